package io.muster.commands.scontrol;

import io.muster.commands.option.OptionTable;
import io.muster.core.api.Cluster;
import io.muster.core.api.ControllerView;
import io.muster.core.api.Hooks;
import io.muster.core.api.Policy;
import io.muster.core.api.Preemption;
import io.muster.core.api.Settings;
import io.muster.core.priority.PrioritySettings;
import io.muster.core.priority.Weights;
import io.muster.core.usage.Decay;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** {@code show config}: the settings under Slurm's keys, and the plugins whose behaviour Muster has built in. */
final class Configuration {
    private static final int KEY_WIDTH = 23;
    private static final Map<String, String> BUILT_IN = Map.ofEntries(
            Map.entry("AccountingStorageTRES", "cpu,mem,node,billing,gres/gpu"),
            Map.entry("AccountingStorageType", "accounting_storage/slurmdbd"),
            Map.entry("AccountingStoreFlags", "job_comment,job_env,job_script"),
            Map.entry("EnforcePartLimits", "ANY"),
            Map.entry("GresTypes", "gpu"),
            Map.entry("JobFileAppend", "0"),
            Map.entry("JobRequeue", "1"),
            Map.entry("MaxMemPerNode", "UNLIMITED"),
            Map.entry("OverTimeLimit", "0 min"),
            Map.entry("PriorityType", "priority/multifactor"),
            Map.entry("PrivateData", "none"),
            Map.entry("PropagateResourceLimits", "ALL"),
            Map.entry("SchedulerType", "sched/backfill"),
            Map.entry("SelectType", "select/cons_tres"),
            Map.entry("SelectTypeParameters", "CR_CPU_MEMORY"),
            Map.entry("SLURM_VERSION", OptionTable.SLURM_VERSION));

    private Configuration() {}

    static void show(Session session) {
        session.refuseJson("the configuration");
        var text =
                new StringBuilder("Configuration data as of " + session.times().format(session.shell.now()) + "\n");
        values(session)
                .forEach((key, value) -> text.append(key)
                        .append(" ".repeat(Math.max(0, KEY_WIDTH - key.length())))
                        .append(" = ")
                        .append(value)
                        .append('\n'));
        session.shell.println(text);
        Controllers.ping(session);
    }

    private static SortedMap<String, Object> values(Session session) {
        Cluster.About about = session.cluster().about();
        Settings settings = about.settings();
        var values = new TreeMap<String, Object>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(BUILT_IN);
        values.put(
                "AccountingStorageEnforce",
                Block.commaList(
                        Arrays.stream(Policy.Enforce.values())
                                .filter(settings.policy()::enforces)
                                .map(each -> each.name().toLowerCase(Locale.ROOT))
                                .toList(),
                        "none"));
        values.put("BOOT_TIME", session.times().format(about.startedAt()));
        values.put("ClusterName", settings.name());
        if (settings.defaultMemoryPerCpu() != null) {
            values.put("DefMemPerCPU", settings.defaultMemoryPerCpu().mebibytes());
        }
        values.put("FirstJobId", settings.firstJobId());
        values.put("KillWait", seconds(settings.killWait()));
        values.put("MaxArraySize", settings.maxArraySize());
        values.put("MaxEndedJobs", settings.maxEndedJobs());
        values.put("MaxEnvironmentSize", settings.maxEnvironmentSize());
        values.put("MaxJobCount", settings.maxJobsPerUser());
        values.put("MinJobAge", seconds(settings.minJobAge()));
        Preemption preemption = settings.policy().preemption();
        values.put("PreemptExemptTime", TimeLimit.clock(preemption.exemptTime()));
        values.put("PreemptMode", preemption.modeIn(null));
        values.put(
                "PreemptType",
                switch (preemption.by()) {
                    case NONE -> "preempt/none";
                    case QOS -> "preempt/qos";
                    case PARTITION -> "preempt/partition_prio";
                });
        values.put("MUSTER_VERSION", about.version());
        values.put("NEXT_JOB_ID", about.nextJobId());
        values.put(
                "SchedulerParameters",
                "bf_max_job_part=" + settings.backfillDepth() + ",max_script_size="
                        + settings.maxScriptSize().bytes());
        List<ControllerView> controllers = session.cluster().controllers();
        for (int index = 0; index < controllers.size(); index++) {
            values.put("SlurmctldHost[" + index + "]", controllers.get(index).host());
        }
        values.put("SlurmdTimeout", seconds(settings.nodeTimeout()));
        values.put("SlurmUser", Block.identity(about.administrator()));
        values.put(
                "MpiDefault",
                switch (settings.defaultMpi()) {
                    case NONE -> "none";
                    case PMI -> "pmi2";
                    case PMIX -> "pmix";
                });
        values.put("TmpFS", settings.tmpFolder());
        values.put("UnkillableStepTimeout", seconds(settings.stuckWait()));
        addHooks(values, settings.hooks());
        addPriority(values, settings.policy().priority(), session.cluster().weights());
        return values;
    }

    private static void addPriority(Map<String, Object> values, PrioritySettings priority, Weights weights) {
        Decay.Reset reset = priority.decay().reset();
        values.put("PriorityCalcPeriod", TimeLimit.clock(priority.period()));
        values.put("PriorityDecayHalfLife", TimeLimit.clock(priority.decay().halfLife()));
        values.put("PriorityFavorSmall", priority.favorSmall() ? "Yes" : "No");
        values.put("PriorityMaxAge", TimeLimit.clock(priority.maxAge()));
        values.put("PriorityUsageResetPeriod", reset == Decay.Reset.NEVER ? "NONE" : reset);
        values.put("PriorityWeightAge", weights.age());
        values.put("PriorityWeightAssoc", weights.association());
        values.put("PriorityWeightFairShare", weights.fairShare());
        values.put("PriorityWeightJobSize", weights.jobSize());
        values.put("PriorityWeightPartition", weights.partition());
        values.put("PriorityWeightQOS", weights.qos());
    }

    private static void addHooks(Map<String, Object> values, Hooks hooks) {
        addHook(values, "Prolog", hooks.prolog());
        addHook(values, "Epilog", hooks.epilog());
        addHook(values, "TaskProlog", hooks.taskProlog());
        addHook(values, "TaskEpilog", hooks.taskEpilog());
        Hooks.Hook check = hooks.nodeCheck();
        values.put("HealthCheckProgram", check == null ? Block.NULL : check.path());
        values.put("HealthCheckInterval", seconds(check == null ? Duration.ZERO : hooks.nodeCheckInterval()));
    }

    private static void addHook(Map<String, Object> values, String key, Hooks.@Nullable Hook hook) {
        values.put(key, hook == null ? Block.NULL : hook.path());
        if (hook != null) {
            values.put(key + "Timeout", seconds(hook.limit()));
        }
    }

    private static String seconds(Duration length) {
        return length.toSeconds() + " sec";
    }
}
