package io.muster.core.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What only a job described in PBS's terms has. Such a job gets the {@link PbsVariables}. Letters are as qsub takes them.
 *
 * @param account as it was written, where accounting has it in lower case
 * @param joinedFile the pattern of the stream that {@code join} sends into the other's file
 * @param remove the streams whose files are removed if the job succeeds
 * @param shell null for the user's own
 * @param sandbox it runs in a folder of its own, which is removed afterwards
 * @param awaited how many jobs have yet to name this one in a {@code before} dependency; it is held until all have
 * @param forgotten by {@code qdel -x}, so that qstat does not show it once it has ended
 */
@RecordBuilder
public record Pbs(
        @Nullable String account,
        int priority,
        String join,
        @Nullable String joinedFile,
        String keep,
        String remove,
        String mailPoints,
        @Nullable String shell,
        boolean sandbox,
        List<Staged> stageIn,
        List<Staged> stageOut,
        int awaited,
        boolean forgotten)
        implements PbsBuilder.With {

    public static final Pbs DEFAULT =
            new Pbs(null, 0, "n", null, "n", "", "a", null, false, List.of(), List.of(), 0, false);

    /** Stands for a subjob's index in a path. */
    public static final String INDEX = "^array_index^";

    /** From SIGTERM to SIGKILL, unless the cluster's own wait is shorter. */
    public static final Duration KILL_DELAY = Duration.ofSeconds(10);

    /** A file that is copied between the job's folder and where it is kept. */
    public record Staged(String local, String host, String stored) {
        @Override
        public String toString() {
            return local + "@" + host + ":" + stored;
        }
    }

    /** The letter of the stream that has no file of its own, or 0. */
    public char joinedStream() {
        return join.length() == 2 ? join.charAt(1) : 0;
    }

    /** {@code 12.srv}, a subjob's {@code 13[2].srv}, or {@code 13[].srv} for subjobs that are folded together. */
    public static String id(Job job, String server) {
        ArrayPart part = job.array();
        return job.leadId()
                + (part == null ? "" : part.folded() ? "[]" : "[" + part.tasks().first() + "]") + "." + server;
    }
}
