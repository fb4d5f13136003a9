package io.muster.core.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job's script is run. Paths are absolute, or relative to the working folder, and may hold patterns.
 *
 * @param command the script's path and arguments, for display; null for a wrapped or piped one
 * @param output null for Slurm's default name
 * @param error null to join the output
 * @param limits the submitter's soft limits that the job gets too
 * @param loginEnvironment lay the job's environment over that of a login shell on the node
 */
@RecordBuilder
public record Batch(
        String workDir,
        @Nullable String command,
        @Nullable String input,
        @Nullable String output,
        @Nullable String error,
        boolean append,
        int umask,
        List<ProcessLimit> limits,
        boolean loginEnvironment)
        implements BatchBuilder.With {

    public static Batch in(String workDir) {
        return BatchBuilder.builder()
                .workDir(workDir)
                .umask(0b000_010_010)
                .limits(List.of())
                .build();
    }
}
