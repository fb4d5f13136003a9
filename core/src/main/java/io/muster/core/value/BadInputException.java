package io.muster.core.value;

/** Text that is not a valid value. The message names the cause and shows a form that works. */
public final class BadInputException extends RuntimeException {
    public BadInputException(String message) {
        super(message, null, false, false);
    }
}
