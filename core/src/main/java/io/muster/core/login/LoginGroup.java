package io.muster.core.login;

/**
 * A group that declared users are members of.
 *
 * @param pinned whether the file gives the id. If not, an image's own group of that name will do, such as {@code docker}
 */
public record LoginGroup(String name, int gid, boolean pinned) {
    private static final int FIRST_DERIVED = 40_000;
    private static final int DERIVED = 20_000;

    /** The id follows from the name alone, so that it stays as it is while other groups come and go. */
    public static LoginGroup named(String name) {
        return new LoginGroup(name, FIRST_DERIVED + Math.floorMod(name.hashCode(), DERIVED), false);
    }
}
