package io.muster.app.clusters;

/** Whoever watches an operation. */
public interface Progress {
    Progress NONE = _ -> {};

    /** A step that begins, or indented, news of it. */
    void say(String line);
}
