package io.muster.portal.web;

import io.javalin.http.HttpStatus;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;

/** Ends a request with a no. The message gives the cause and the fix, as whole sentences. */
public final class Problem extends RuntimeException {
    private final HttpStatus status;

    public Problem(HttpStatus status, String message) {
        super(message, null, false, false);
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
                refusal.advice());
    }

    public HttpStatus status() {
        return status;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
