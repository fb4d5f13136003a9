package io.muster.core.node;

import io.muster.core.job.PreemptMode;
import io.muster.core.resource.Totals;
import io.muster.core.user.Caller;
import io.muster.core.value.MemorySize;
import io.muster.core.value.TimeLimit;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A queue: some nodes, with limits and access lists. An empty allow list admits everyone.
 *
 * @param nodes in host-list order
 * @param byDefault it takes the jobs that name no partition
 * @param defaultTime null to default to {@code maxTime}
 * @param maxNodes per job; 0 for no limit
 * @param tier jobs of a partition with a higher tier are considered first
 * @param priorityFactor what it adds to its jobs' priority, as a part of the highest of any partition
 * @param billing null to charge for CPUs alone
 * @param preemptMode how its jobs make way for others; null, like {@code graceTime}, for the cluster's setting
 * @param qos the QOS whose limits apply to all its jobs
 * @param exclusive a job that is submitted to it gets whole nodes, as if it had asked
 */
@RecordBuilder
public record Partition(
        String name,
        List<String> nodes,
        boolean byDefault,
        State state,
        TimeLimit maxTime,
        @Nullable TimeLimit defaultTime,
        int maxNodes,
        int tier,
        @Nullable MemorySize defaultMemoryPerCpu,
        List<String> allowUsers,
        List<String> allowGroups,
        List<String> allowAccounts,
        List<String> denyAccounts,
        @Nullable String qos,
        List<String> allowQos,
        List<String> denyQos,
        int priorityFactor,
        @Nullable Billing billing,
        @Nullable PreemptMode preemptMode,
        @Nullable Duration graceTime,
        boolean exclusive)
        implements PartitionBuilder.With {

    public static final int USUAL_FACTOR = 1;

    /** Of a tier or a factor, as in Slurm. */
    public static final int HIGHEST_PRIORITY = 65_533;

    public enum State {
        UP,
        /** Takes jobs, starts none. */
        DOWN,
        /** Starts the jobs it has, takes no more. */
        DRAIN,
        /** Neither takes nor starts any. */
        INACTIVE;

        public boolean takesJobs() {
            return this == UP || this == DOWN;
        }

        public boolean startsJobs() {
            return this == UP || this == DRAIN;
        }
    }

    /** A partition that is up, without limits, and open to all. */
    public static Partition of(String name, List<String> nodes) {
        return PartitionBuilder.builder()
                .name(name)
                .nodes(nodes)
                .state(State.UP)
                .maxTime(TimeLimit.UNLIMITED)
                .tier(1)
                .priorityFactor(USUAL_FACTOR)
                .allowUsers(List.of())
                .allowGroups(List.of())
                .allowAccounts(List.of())
                .denyAccounts(List.of())
                .allowQos(List.of())
                .denyQos(List.of())
                .build();
    }

    /** This declaration, with what scontrol changed since the last, unless it says something new about the same. */
    public Partition keeping(Partition changed, Partition declaredThen) {
        Function<Function<Partition, @Nullable Object>, Partition> latest =
                part -> Objects.equals(part.apply(this), part.apply(declaredThen)) ? changed : this;
        return with().state(latest.apply(Partition::state).state)
                .maxTime(latest.apply(Partition::maxTime).maxTime)
                .defaultTime(latest.apply(Partition::defaultTime).defaultTime)
                .maxNodes(latest.apply(Partition::maxNodes).maxNodes)
                .tier(latest.apply(Partition::tier).tier)
                .priorityFactor(latest.apply(Partition::priorityFactor).priorityFactor)
                .qos(latest.apply(Partition::qos).qos)
                .allowQos(latest.apply(Partition::allowQos).allowQos)
                .denyQos(latest.apply(Partition::denyQos).denyQos)
                .allowAccounts(latest.apply(Partition::allowAccounts).allowAccounts)
                .denyAccounts(latest.apply(Partition::denyAccounts).denyAccounts)
                .build();
    }

    /** The limit of a job that asked for the given one, or for none. */
    public TimeLimit limitFor(@Nullable TimeLimit asked) {
        if (asked != null) {
            return asked;
        }
        return defaultTime == null || defaultTime.exceeds(maxTime) ? maxTime : defaultTime;
    }

    /** What holding these costs each second. */
    public double costOf(Totals totals) {
        return billing == null ? totals.cpus() : billing.of(totals);
    }

    /** A user on either allow list is in. */
    public boolean admits(Caller caller) {
        return (allowUsers.isEmpty() && allowGroups.isEmpty())
                || allowUsers.contains(caller.user().name())
                || caller.groups().stream().anyMatch(allowGroups::contains);
    }

    /** The line is the job's account and those above it, for which the lists speak too. As in Slurm, an allow list sets the deny list aside. */
    public boolean admitsAccount(List<String> line) {
        return allowAccounts.isEmpty()
                ? Collections.disjoint(denyAccounts, line)
                : !Collections.disjoint(allowAccounts, line);
    }

    public boolean admitsQos(String name) {
        return allowQos.isEmpty() ? !denyQos.contains(name) : allowQos.contains(name);
    }
}
