package io.muster.core.job;

import io.muster.core.resource.ResourceRequest;
import io.muster.core.value.TimeLimit;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job asks for; the part that {@code scontrol update} changes. Null stands for an option not given.
 *
 * @param partitions empty for the default one; once admitted, those of them that could run the job
 * @param timeLimit null for the default of whichever partition runs it
 * @param minTime the shortest limit that the job accepts in order to start sooner
 * @param priority set by an administrator, in place of the computed one
 * @param requeue whether the job may run again from the top
 * @param holder null for a batch job
 * @param deepGpuCheck it waits for a deep check of its GPUs
 * @param pbs null unless qsub or {@code #PBS} lines described it
 */
@RecordBuilder
public record JobSpec(
        String name,
        List<String> partitions,
        ResourceRequest resources,
        Batch batch,
        @Nullable TimeLimit timeLimit,
        @Nullable TimeLimit minTime,
        @Nullable Instant deadline,
        @Nullable Warning warning,
        int nice,
        @Nullable Long priority,
        boolean requeue,
        boolean killOnInvalidDependency,
        @Nullable String account,
        @Nullable String qos,
        @Nullable String wckey,
        @Nullable String comment,
        @Nullable String adminComment,
        List<MailEvent> mailEvents,
        @Nullable String mailUser,
        @Nullable Holder holder,
        boolean deepGpuCheck,
        @Nullable Pbs pbs)
        implements JobSpecBuilder.With {

    public boolean hasScript() {
        return holder == null;
    }

    /** A job with every option at its default. */
    public static JobSpec named(String name, String workDir) {
        return JobSpecBuilder.builder()
                .name(name)
                .partitions(List.of())
                .resources(ResourceRequest.DEFAULT)
                .batch(Batch.in(workDir))
                .requeue(true)
                .mailEvents(List.of())
                .build();
    }
}
