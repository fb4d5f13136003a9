package io.muster.commands.pbs;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.Refusal;
import java.util.List;
import java.util.function.Consumer;

/** PBS's errors, each with its words and its number, of which an exit status keeps the low byte. */
enum PbsError {
    UNKNOWN_JOB(15_001, "Unknown Job Id"),
    UNAUTHORIZED(15_007, "Unauthorized Request "),
    UNKNOWN_SIGNAL(15_013, "Unknown/illegal signal name"),
    BAD_VALUE(15_014, "Illegal attribute or resource value"),
    WHILE_RUNNING(15_015, "Cannot modify attribute while job running "),
    BAD_STATE(15_016, "Request invalid for state of job"),
    UNKNOWN_QUEUE(15_018, "Unknown queue"),
    QUEUE_CLOSED(15_021, "Queue is not enabled"),
    NOT_RERUNNABLE(15_030, "Job is not rerunnable"),
    UNKNOWN_RESOURCE(15_035, "Unknown resource"),
    OVER_LIMIT(15_036, "Job violates queue and/or server resource limits"),
    FINISHED(15_139, "Job has finished");

    /** The exit status for a command line that cannot be read. */
    static final int USAGE = 2;

    private final int number;
    private final String text;

    PbsError(int number, String text) {
        this.number = number;
        this.text = text;
    }

    static PbsError of(Refusal refusal) {
        return switch (refusal.code()) {
            case INVALID_JOB_ID -> UNKNOWN_JOB;
            case ACCESS_DENIED, GROUP_DENIED, ACCOUNT_DENIED, INVALID_NICE, RESERVATION_DENIED -> UNAUTHORIZED;
            case ALREADY_FINISHED -> FINISHED;
            case NOT_PENDING -> WHILE_RUNNING;
            case STILL_PENDING, NOT_RUNNING, NOT_SUSPENDED, DISABLED, NODES_BUSY -> BAD_STATE;
            case BATCH_ONLY -> NOT_RERUNNABLE;
            case INVALID_PARTITION -> UNKNOWN_QUEUE;
            case PARTITION_CLOSED -> QUEUE_CLOSED;
            case INVALID_DEPENDENCY, CIRCULAR_DEPENDENCY, INVALID_ARRAY, INVALID_MIN_TIME, TOO_LARGE, NOT_SUPPORTED ->
                BAD_VALUE;
            default -> OVER_LIMIT;
        };
    }

    /** The error for a refusal, about a job or, if the subject is empty, about the request. */
    static CommandException of(Shell shell, Refusal refusal, String subject) {
        PbsError error = of(refusal);
        String fix = switch (refusal.code()) {
            case INVALID_PARTITION -> "Name a queue with -q; qstat -Q lists them.";
            case INVALID_TIME_LIMIT -> "Lower the walltime, or find a queue with a longer one: qstat -q";
            default -> refusal.fix();
        };
        return error.about(shell, subject, (refusal.cause() + " " + fix).strip());
    }

    int status() {
        return number % 256;
    }

    CommandException about(Shell shell, String subject, String advice) {
        return new CommandException(
                status(),
                shell.name() + ": " + text + (subject.isEmpty() ? "" : " " + Texts.printable(subject)),
                advice);
    }

    /** For what PBS has no fixed words for, so the cause is printed wherever stderr leads. */
    static CommandException usage(Shell shell, String text) {
        return new CommandException(USAGE, shell.name() + ": " + Texts.printable(text), "");
    }

    /** Does something for each operand, whatever goes wrong with the others, and returns the last failure's status. */
    static int forEach(Shell shell, List<String> operands, Consumer<String> action) {
        int status = 0;
        for (String operand : operands) {
            int own = shell.run(_ -> {
                action.accept(operand);
                return 0;
            });
            status = own == 0 ? status : own;
        }
        return status;
    }
}
