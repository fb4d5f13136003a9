package io.muster.commands.sacct;

import io.muster.commands.shell.Shell;
import io.muster.core.job.Job;
import io.muster.core.job.Payload;
import io.muster.core.value.Bytes;
import java.util.ArrayList;
import java.util.Optional;
import java.util.function.Function;

/** What is kept with a job besides its record. Only its owner and administrators may read it. */
enum Attachment {
    SCRIPT("job scripts", "Batch Script for %s", payload -> payload.script()),
    ENVIRONMENT(
            "the job environment",
            "Environment used for %s (must be batch to display)",
            payload -> Bytes.ofRaw(payload.environment().raw().replace('\0', '\n')));

    private static final String RULE = "-".repeat(80);
    private static final Bytes NONE = Bytes.ofUtf8("NONE\n");

    private final String description;
    private final String heading;

    @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
    private final Function<Payload, Bytes> content;

    Attachment(String description, String heading, Function<Payload, Bytes> content) {
        this.description = description;
        this.heading = heading;
        this.content = content;
    }

    /** Prints the bytes as they were submitted, so that a script can be saved and run again. */
    void print(Shell shell, Search search) {
        if (!search.byId()) {
            throw Search.fatal(
                    "When requesting %s you must also request specific jobs with the '-j' option."
                            .formatted(description),
                    "");
        }
        var jobs = new ArrayList<Job>();
        search.forEachOwnPage(page -> page.forEach(view -> jobs.add(view.job())));
        for (Job job : jobs) {
            shell.println(heading.formatted(job.label()) + "\n" + RULE);
            Optional<Payload> payload = shell.cluster().payload(shell.caller(), job.id());
            shell.terminal()
                    .out(payload.filter(_ -> job.spec().hasScript())
                            .map(content)
                            .orElse(NONE)
                            .toArray());
            shell.println("");
            if (payload.isEmpty()) {
                shell.hint("Only a job's owner and administrators may read this.");
            }
        }
    }
}
