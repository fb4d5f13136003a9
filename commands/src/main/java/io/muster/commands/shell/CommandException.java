package io.muster.commands.shell;

/**
 * Ends a command with an error. The message is printed as it is, and is what Slurm prints; the advice follows it,
 * under the command's name, and says what was wrong and what to do.
 */
public final class CommandException extends RuntimeException {
    private final int status;
    private final String advice;

    public CommandException(int status, String message, String advice) {
        super(message, null, false, false);
        this.status = status;
        this.advice = advice;
    }

    public int status() {
        return status;
    }

    /** Empty when the message says it all. */
    public String advice() {
        return advice;
    }
}
