package io.muster.portal.web;

import io.javalin.http.HttpStatus;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import org.jspecify.annotations.Nullable;

/** Ends a request with a no. The message gives the cause and the fix, as whole sentences. */
public final class Problem extends RuntimeException {
    private final HttpStatus status;
    private final @Nullable ErrorCode code;

    public Problem(HttpStatus status, String message) {
        this(status, message, null);
    }

    private Problem(HttpStatus status, String message, @Nullable ErrorCode code) {
        super(message, null, false, false);
        this.code = code;
        this.status = status;
    }

    public static Problem notFound(String message) {
        return new Problem(HttpStatus.NOT_FOUND, message);
    }

    public static Problem forbidden(String message) {
        return new Problem(HttpStatus.FORBIDDEN, message);
    }

    public static Problem of(Refusal refusal) {
        return new Problem(
                refusal.code() == ErrorCode.ACCESS_DENIED
                        ? HttpStatus.FORBIDDEN
                        : refusal.code() == ErrorCode.INVALID_JOB_ID
                                ? HttpStatus.NOT_FOUND
                                : HttpStatus.UNPROCESSABLE_CONTENT,
                refusal.advice(),
                refusal.code());
    }

    /** Set if the cluster refused, for programs to tell refusals apart. */
    public @Nullable ErrorCode code() {
        return code;
    }

    public HttpStatus status() {
        return status;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
