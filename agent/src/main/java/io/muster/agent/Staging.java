package io.muster.agent;

import io.muster.core.job.ArrayPart;
import io.muster.core.job.Job;
import io.muster.core.job.JobFiles;
import io.muster.core.job.Pbs;
import io.muster.core.job.PbsVariables;
import java.util.ArrayList;

/**
 * The shell commands that the job's user runs around a PBS script, for its sandbox, its staged files and {@code qsub -R}.
 * Each is empty if there is nothing to do.
 *
 * @param after is given {@code ok} as its argument if the script succeeded
 */
record Staging(String before, String after) {
    static Staging of(Job job, String server) {
        Pbs pbs = job.spec().pbs();
        if (pbs == null) {
            return new Staging("", "");
        }
        String folder = quoted(PbsVariables.folder(job, server));
        var before = new ArrayList<String>();
        var after = new ArrayList<String>();
        if (pbs.sandbox()) {
            before.add("mkdir -p -m 700 " + folder);
        }
        pbs.stageIn().forEach(file -> before.add(copy(job, folder, file.stored(), file.local())));
        pbs.stageOut().forEach(file -> after.add(copy(job, folder, file.local(), file.stored())));
        if (pbs.sandbox()) {
            after.add("cd / && rm -rf -- " + folder);
        }
        JobFiles files = JobFiles.of(job);
        for (char stream : pbs.remove().toCharArray()) {
            String file = quoted(stream == 'o' ? files.output() : files.error());
            if (stream != pbs.joinedStream()) {
                after.add("if [ \"$1\" = ok ] && [ -f %1$s ]; then rm -f -- %1$s; fi".formatted(file));
            }
        }
        // What could not be copied out stays in the sandbox, and the error file stays to say so.
        return new Staging(String.join(" && ", before), String.join(" && ", after));
    }

    private static String copy(Job job, String folder, String from, String to) {
        String source = quoted(indexed(job, from)).replaceAll("[*?]", "'$0'");
        return "cd %s && cp -Rp -- %s %s".formatted(folder, source, quoted(indexed(job, to)));
    }

    private static String indexed(Job job, String path) {
        ArrayPart part = job.array();
        return part == null
                ? path
                : path.replace(Pbs.INDEX, Integer.toString(part.tasks().first()));
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
