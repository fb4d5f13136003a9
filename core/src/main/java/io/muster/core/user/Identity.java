package io.muster.core.user;

/** A user or a group. The name is the id in digits where the directory does not know it. */
public record Identity(long id, String name) {
    public static final Identity ROOT = new Identity(0, "root");

    public static Identity unnamed(long id) {
        return new Identity(id, Long.toString(id));
    }
}
