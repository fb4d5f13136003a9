package io.muster.core.api;

import io.muster.core.cloud.CloudWatch;
import io.muster.core.cost.Budget;
import io.muster.core.gpu.GpuHealth;
import io.muster.core.login.Logins;
import io.muster.core.step.Mpi;
import io.muster.core.upkeep.Upkeep;
import io.muster.core.value.MemorySize;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cluster-wide settings of {@code cluster.yaml}.
 *
 * @param defaultMemoryPerCpu null to give each CPU an even share of its node's memory
 * @param killWait the time between SIGTERM and SIGKILL
 * @param maxArraySize one more than the largest index
 * @param maxJobsPerUser unfinished jobs, each task of an array counted
 * @param minJobAge how long an ended job stays in squeue; sacct keeps it longer
 * @param maxEndedJobs how many ended jobs squeue keeps at most
 * @param nodeTimeout how long a node may be silent before its jobs are given up
 * @param backfillDepth how many distinct requests a pass tries in vain behind each partition's first in line
 * @param stuckWait how long past SIGKILL and the epilog's limit a job may stay on a node before the node is drained
 * @param tmpFolder where every node makes its jobs' private temporary folders
 * @param cloudWatch null to keep logs only on their machines
 */
@RecordBuilder
public record Settings(
        String name,
        long firstJobId,
        @Nullable MemorySize defaultMemoryPerCpu,
        Duration killWait,
        int maxArraySize,
        int maxJobsPerUser,
        MemorySize maxScriptSize,
        MemorySize maxEnvironmentSize,
        Duration minJobAge,
        int maxEndedJobs,
        Duration nodeTimeout,
        int backfillDepth,
        Scheduling scheduling,
        Duration stuckWait,
        String tmpFolder,
        Mpi defaultMpi,
        Hooks hooks,
        Notifications notifications,
        GpuHealth gpuHealth,
        Policy policy,
        List<Budget> budgets,
        PortalSettings portal,
        Logins logins,
        @Nullable CloudWatch cloudWatch,
        Upkeep upkeep)
        implements SettingsBuilder.With {

    public static final Settings DEFAULT = SettingsBuilder.builder()
            .name("muster")
            .firstJobId(1)
            .killWait(Duration.ofSeconds(30))
            .maxArraySize(1_000_001)
            .maxJobsPerUser(5_000_000)
            .maxScriptSize(new MemorySize(16))
            .maxEnvironmentSize(new MemorySize(1))
            .minJobAge(Duration.ofMinutes(5))
            .maxEndedJobs(100_000)
            .nodeTimeout(Duration.ofMinutes(5))
            .backfillDepth(1000)
            .scheduling(Scheduling.DEFAULT)
            .stuckWait(Duration.ofMinutes(1))
            .tmpFolder("/tmp")
            .defaultMpi(Mpi.PMI)
            .hooks(Hooks.NONE)
            .notifications(Notifications.NONE)
            .gpuHealth(GpuHealth.DEFAULT)
            .policy(Policy.DEFAULT)
            .budgets(List.of())
            .portal(PortalSettings.DEFAULT)
            .logins(Logins.NONE)
            .upkeep(Upkeep.DEFAULT)
            .build();

    /** The spool has the settings that running jobs were launched with, perhaps by an earlier build. */
    public Settings {
        upkeep = Objects.requireNonNullElse(upkeep, Upkeep.DEFAULT);
    }
}
