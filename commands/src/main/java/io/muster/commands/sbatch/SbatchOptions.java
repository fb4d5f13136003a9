package io.muster.commands.sbatch;

import io.muster.commands.allocation.Client;
import io.muster.commands.allocation.JobOptions;
import io.muster.commands.pbs.PbsLines;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.ErrorCode;
import io.muster.core.value.IndexSet;
import org.jspecify.annotations.Nullable;

/** What sbatch's options have said so far. Directives, then variables, then the command line each write over it. */
final class SbatchOptions {
    final JobOptions job;

    @Nullable
    IndexSet tasks;

    int throttle;

    @Nullable
    String wrap;

    @Nullable
    String export;

    @Nullable
    String exportFile;

    boolean parsable;
    boolean wait;
    boolean testOnly;
    boolean ignoreForeign;

    SbatchOptions(Shell shell, String name) {
        job = new JobOptions(Client.SBATCH, shell, name);
    }

    /** What {@code #PBS} lines say beyond the job's own options. */
    void take(PbsLines.Rest rest) {
        if (rest.array() != null) {
            array(rest.array());
        }
        if (rest.export() != null) {
            export = rest.export();
        }
    }

    void array(String value) {
        if (value.isEmpty()) {
            tasks = null;
            throttle = 0;
            return;
        }
        int percent = value.indexOf('%');
        String indices = (percent < 0 ? value : value.substring(0, percent))
                .replaceFirst("^\\[(.*)]$", "$1")
                // A list that a shell loop has built often ends in a comma.
                .replaceFirst(",$", "");
        tasks = job.orRefusal(ErrorCode.INVALID_ARRAY, () -> IndexSet.parse(indices));
        throttle = percent < 0 || value.endsWith("%")
                ? 0
                : job.orRefusal(ErrorCode.INVALID_ARRAY, () -> Texts.count(value.substring(percent + 1), 0));
    }
}
