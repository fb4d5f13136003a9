package io.muster.config.importing;

/**
 * Something that the author of a file should be told.
 *
 * @param check the name of the rule that found it, where the format's own tools have such names; else empty
 * @param setting as the file spells it, or empty
 * @param text whole sentences: the cause, then the fix or what Muster does instead
 */
public record Finding(Level level, Place place, String check, String setting, String text) {
    /** In rising order of gravity. */
    public enum Level {
        /** The setting has no equivalent, and is left out. */
        NOT_CARRIED("not carried over"),
        /** The setting is carried over, but may not do what its author expects. */
        WARNING("warning"),
        /** A template needs a value that was not given. The result is good for reading and emulating, but not for a cloud. */
        MISSING("to fill in"),
        /** The file cannot be used. */
        ERROR("error");

        private final String label;

        Level(String label) {
            this.label = label;
        }
    }

    /** Without the place and the level. */
    public String message() {
        return setting.isEmpty() ? text : setting + ": " + text;
    }

    @Override
    public String toString() {
        return place + ": " + level.label + ": " + message();
    }
}
