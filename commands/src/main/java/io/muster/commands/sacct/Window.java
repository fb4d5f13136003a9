package io.muster.commands.sacct;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.table.Display;
import io.muster.commands.text.Times;
import io.muster.core.value.BadInputException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The stretch of time that sacct looks at, both ends included. */
record Window(Instant from, Instant to) {
    static final Window ALWAYS = new Window(Instant.EPOCH, Instant.MAX);

    /** Slurm's defaults depend on whether jobs or states are named. */
    static Window of(Shell shell, Display display, SacctOptions options, boolean byId) {
        boolean byState = options.states.length() > 0;
        Times times = display.times();
        Instant from;
        if (options.from != null) {
            from = parse(times, options.from);
        } else if (byId) {
            from = Instant.EPOCH;
        } else {
            from = byState ? display.now() : times.parsePast("today");
        }
        Instant to;
        if (options.to != null) {
            to = parse(times, options.to);
        } else {
            to = byState && options.from != null ? from : display.now();
        }
        if (from.getEpochSecond() > to.getEpochSecond()) {
            throw shell.error(
                    "Start time (%s) requested is after end time (%s).".formatted(times.format(from), times.format(to)),
                    "Give an earlier --starttime or a later --endtime.");
        }
        // Users name seconds, and jobs are timed more finely than that.
        return new Window(
                from.truncatedTo(ChronoUnit.SECONDS),
                to.truncatedTo(ChronoUnit.SECONDS).plusMillis(999));
    }

    Instant clamp(Instant time) {
        if (time.isBefore(from)) {
            return from;
        }
        return time.isAfter(to) ? to : time;
    }

    private static Instant parse(Times times, String text) {
        try {
            return times.parsePast(text);
        } catch (BadInputException e) {
            throw new CommandException(
                    1, "Invalid time specification (pos=0): " + text, String.valueOf(e.getMessage()));
        }
    }
}
