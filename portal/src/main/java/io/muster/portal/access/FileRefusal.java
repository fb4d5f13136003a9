package io.muster.portal.access;

import io.javalin.http.HttpStatus;
import java.io.IOException;

/** The system refused the user something. The message is the path and the system's own words. */
public final class FileRefusal extends IOException {
    private final Kind kind;

    public enum Kind {
        MISSING,
        DENIED,
        EXISTS,
        /** The disk, or the user's quota. */
        FULL,
        OTHER
    }

    /** The numbers are those of Linux on x86 and Arm. */
    FileRefusal(String path, int errno, String words) {
        super("%s: %s.".formatted(path, words));
        kind = switch (errno) {
            case 2, 20 -> Kind.MISSING;
            case 1, 13, 30 -> Kind.DENIED;
            case 17, 39 -> Kind.EXISTS;
            case 28, 122 -> Kind.FULL;
            default -> Kind.OTHER;
        };
    }

    public Kind kind() {
        return kind;
    }

    public HttpStatus status() {
        return switch (kind) {
            case MISSING -> HttpStatus.NOT_FOUND;
            case DENIED -> HttpStatus.FORBIDDEN;
            case EXISTS -> HttpStatus.CONFLICT;
            case FULL -> HttpStatus.INSUFFICIENT_STORAGE;
            case OTHER -> HttpStatus.UNPROCESSABLE_CONTENT;
        };
    }
}
