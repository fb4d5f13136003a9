package io.muster.cloud.head;

/**
 * Something about a design that its cloud would refuse, or that its owner should know.
 *
 * @param check names what found it, like "KeyPairValidator"
 * @param message the cause and the fix
 */
public record Finding(Level level, String check, String message) {
    /** An error stops a start. */
    public enum Level {
        INFO,
        WARNING,
        ERROR
    }
}
