package io.muster.core.job;

import static java.util.Objects.requireNonNullElse;

import io.muster.core.resource.Allocation;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.value.HostList;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The variables that describe a running job wherever it is looked at. Those for options that were not given stay unset. */
public final class JobVariables {
    /** How far off the end of a job without a limit is said to be. */
    private static final Duration NO_LIMIT = Duration.ofDays(365);

    private final List<String> entries = new ArrayList<>(64);

    private JobVariables() {}

    /** NAME=value entries, to be laid over what the job exported. */
    public static List<String> of(Job job, String cluster) {
        Run run = job.run().orElseThrow();
        var variables = new JobVariables();
        variables.identity(job, cluster);
        variables.place(run);
        variables.tasks(job.spec().resources(), run.allocation());
        variables.memory(job.spec().resources().memoryOfSteps());
        variables.gpus(job.spec().resources());
        if (job.array() != null) {
            variables.array(job.array());
        }
        return variables.entries;
    }

    private void identity(Job job, String cluster) {
        Origin origin = job.origin();
        set("SLURM_CLUSTER_NAME", cluster);
        set("SLURM_JOB_ID", job.id());
        set("SLURM_JOBID", job.id());
        set("SLURM_JOB_NAME", job.spec().name());
        set("SLURM_JOB_USER", origin.user().name());
        set("SLURM_JOB_UID", origin.user().id());
        set("SLURM_JOB_GID", origin.group().id());
        set("SLURM_JOB_ACCOUNT", job.spec().account());
        set("SLURM_JOB_QOS", requireNonNullElse(job.spec().qos(), "normal"));
        set("SLURM_SUBMIT_DIR", origin.folder());
        set("SLURM_SUBMIT_HOST", origin.host());
        setCount("SLURM_RESTART_COUNT", job.restarts());
    }

    private void place(Run run) {
        Allocation allocation = run.allocation();
        String nodeList = allocation.nodeList();
        Instant end = run.limit().unlimited() ? run.start().plus(NO_LIMIT) : run.expectedEnd();
        set("SLURM_JOB_PARTITION", run.partition());
        set("SLURM_JOB_RESERVATION", allocation.reservation());
        set("SLURM_JOB_LICENSES", allocation.licenses().isEmpty() ? null : allocation.licenses());
        set("SLURM_JOB_START_TIME", run.start().getEpochSecond());
        set("SLURM_JOB_END_TIME", end.getEpochSecond());
        set("SLURM_JOB_NODELIST", nodeList);
        set("SLURM_NODELIST", nodeList);
        set("SLURM_JOB_NUM_NODES", allocation.shares().size());
        set("SLURM_NNODES", allocation.shares().size());
        set(
                "SLURM_JOB_CPUS_PER_NODE",
                perNode(allocation, share -> share.resources().cpus()));
    }

    private void tasks(ResourceRequest request, Allocation allocation) {
        boolean countedByGpus = request.tasksPerGpu() > 0 || (request.gpus() != null && request.gpusPerTask() != null);
        if (request.tasks() > 0 || request.tasksPerNode() > 0 || countedByGpus) {
            int tasks = allocation.totals().tasks();
            set("SLURM_NTASKS", tasks);
            set("SLURM_NPROCS", tasks);
            set("SLURM_TASKS_PER_NODE", perNode(allocation, Allocation.Share::tasks));
        } else {
            int cpusPerTask = Math.max(1, request.cpusPerTask());
            set(
                    "SLURM_TASKS_PER_NODE",
                    perNode(allocation, share -> Math.max(1, share.resources().cpus() / cpusPerTask)));
        }
        setCount("SLURM_NTASKS_PER_NODE", request.tasksPerNode());
        setCount("SLURM_NTASKS_PER_SOCKET", request.tasksPerSocket());
        setCount("SLURM_NTASKS_PER_GPU", request.tasksPerGpu());
        setCount("SLURM_CPUS_PER_TASK", request.cpusPerTask());
        setCount("SLURM_THREADS_PER_CORE", request.threadsPerCore());
        setCount("SLURM_OVERCOMMIT", request.overcommit() ? 1 : 0);
    }

    private void memory(@Nullable MemoryRequest memory) {
        if (memory != null) {
            setCount("SLURM_MEM_PER_" + memory.per().name(), memory.size().mebibytes());
        }
    }

    private void gpus(ResourceRequest request) {
        set("SLURM_GPUS", request.gpus());
        set("SLURM_GPUS_PER_TASK", request.gpusPerTask());
        setCount("SLURM_CPUS_PER_GPU", request.cpusPerGpu());
    }

    private void array(ArrayPart part) {
        set("SLURM_ARRAY_JOB_ID", part.arrayId());
        set("SLURM_ARRAY_TASK_ID", part.tasks().first());
        set("SLURM_ARRAY_TASK_COUNT", part.shape().count());
        set("SLURM_ARRAY_TASK_MIN", part.shape().min());
        set("SLURM_ARRAY_TASK_MAX", part.shape().max());
        set("SLURM_ARRAY_TASK_STEP", part.shape().step());
    }

    private static String perNode(Allocation allocation, ToIntFunction<Allocation.Share> count) {
        return HostList.foldCounts(allocation.shares().stream().mapToInt(count).toArray());
    }

    private void set(String name, @Nullable Object value) {
        if (value != null) {
            entries.add(name + "=" + value);
        }
    }

    private void setCount(String name, long count) {
        if (count > 0) {
            set(name, count);
        }
    }
}
