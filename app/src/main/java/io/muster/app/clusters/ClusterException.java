package io.muster.app.clusters;

/** Why something cannot be done to a cluster. The message names the cause and the fix. */
public final class ClusterException extends RuntimeException {
    private final Kind kind;

    /** For callers that answer with a code. */
    public enum Kind {
        NOT_FOUND,
        EXISTS,
        /** Another command is at work on it. */
        BUSY,
        /** Nothing was done. */
        REFUSED,
        /** A step went wrong. */
        FAILED
    }

    ClusterException(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    static ClusterException refused(String message) {
        return new ClusterException(Kind.REFUSED, message);
    }

    static ClusterException failed(String message) {
        return new ClusterException(Kind.FAILED, message);
    }

    /** Muster's own exceptions are whole sentences. Of any other, the class is half the story. */
    static String describe(Exception failure) {
        return failure.getClass().getName().startsWith("io.muster.")
                ? String.valueOf(failure.getMessage())
                : failure.toString();
    }

    public Kind kind() {
        return kind;
    }
}
