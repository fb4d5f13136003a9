package io.muster.core.job;

import static java.util.Objects.requireNonNullElse;

/** The absolute paths of a job's standard streams, with Slurm's filename patterns filled in. */
public record JobFiles(String input, String output, String error) {
    public static JobFiles of(Job job) {
        Batch batch = job.spec().batch();
        String output = path(job, outputPattern(batch, job.array() != null));
        return new JobFiles(
                path(job, requireNonNullElse(batch.input(), "/dev/null")),
                output,
                batch.error() == null ? output : path(job, batch.error()));
    }

    public static String outputPattern(Batch batch, boolean array) {
        return requireNonNullElse(batch.output(), array ? "slurm-%A_%a.out" : "slurm-%j.out");
    }

    public static String path(Job job, String pattern) {
        String node = job.run().map(run -> run.allocation().first().node()).orElse("%N");
        return new FilePattern(pattern)
                .path(
                        new FilePattern.Owner(job, null, node, 0, 0),
                        job.spec().batch().workDir());
    }
}
