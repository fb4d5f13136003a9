package io.muster.config.slurm;

import io.muster.config.importing.Tree;
import io.muster.core.resource.Counts;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Carries over the settings of {@code slurm.conf} that belong to no node or partition. */
final class ClusterSettings {
    static final Duration DAY = Duration.ofDays(1);
    static final Duration YEAR = Duration.ofDays(365);
    private static final Duration DECADE = Duration.ofDays(3650);

    private static final List<Map.Entry<String, String>> WEIGHTS = List.of(
            Map.entry("PriorityWeightAge", "age"),
            Map.entry("PriorityWeightAssoc", "association"),
            Map.entry("PriorityWeightFairshare", "fairShare"),
            Map.entry("PriorityWeightJobSize", "jobSize"),
            Map.entry("PriorityWeightPartition", "partition"),
            Map.entry("PriorityWeightQOS", "qos"));

    private final Settings given;
    private final Tree cluster;

    ClusterSettings(Settings given, Tree cluster) {
        this.given = given;
        this.cluster = cluster;
    }

    void carry() {
        jobs(cluster.section("jobs"));
        given.with("SlurmdTimeout", this::nodeTimeout);
        given.with(
                "SchedulerParameters",
                setting -> setting.parts().forEach(part -> given.check(part, _ -> schedulerParameter(setting, part))));
        hooks(cluster.section("hooks"));
        given.carry(
                "Licenses", cluster, "licenses", setting -> counts(Counts.parse(String.join(",", setting.words()))));
        Tree policy = cluster.section("policy");
        given.with("AccountingStorageEnforce", setting -> enforce(setting, policy));
        priority(policy);
        preemption(policy.section("preemption"));
    }

    /** Takes PriorityFlags, of which only MAX_TRES has a counterpart, and that in each partition. */
    boolean billsLargestOnly() {
        return given.read("PriorityFlags", flags -> {
                    flags.words().stream()
                            .filter(flag -> !flag.matches("(?i)MAX_TRES|FAIR_TREE"))
                            .forEach(flag -> skip(flags, flag));
                    return flags.words().stream().anyMatch("MAX_TRES"::equalsIgnoreCase);
                })
                .orElse(false);
    }

    static Map<String, Long> counts(Counts counts) {
        var map = new LinkedHashMap<String, Long>();
        counts.names().forEach(name -> map.put(name, counts.get(name)));
        return map;
    }

    /** For the cluster or a partition. Zero is Slurm's word for no default. */
    static void defaultMemory(Settings given, Tree to) {
        given.with("DefMemPerCPU", setting -> {
            if (!setting.isUnlimited() && setting.number() > 0) {
                to.put("defaultMemoryPerCpu", given.number(setting, 1, 1 << 30) + "M", setting.place());
            }
        });
    }

    /** GANG and the like only qualify a mode. */
    static String preemptMode(Settings given, Setting setting) {
        String mode = "off";
        for (String word : setting.words()) {
            String known = new Setting(setting.key(), word, setting.place())
                    .oneOf("OFF", "CANCEL", "REQUEUE", "SUSPEND", "GANG", "WITHIN", "PRIORITY");
            if (known.matches("gang|within|priority")) {
                given.skip(setting, word, "Muster preempts only by QOS or tier, and never lets jobs take turns.");
            } else {
                mode = known;
            }
        }
        return mode;
    }

    private void jobs(Tree jobs) {
        given.carry("FirstJobId", jobs, "firstId", setting -> given.number(setting, 1, 2_000_000_000));
        defaultMemory(given, jobs);
        given.carry("KillWait", jobs, "killWait", setting -> given.seconds(setting, 0, DAY));
        given.carry("UnkillableStepTimeout", jobs, "stuckWait", setting -> given.seconds(setting, 1, YEAR));
        given.carry("MaxArraySize", jobs, "maxArraySize", setting -> given.number(setting, 1, 4_000_001));
        given.carry(
                "MinJobAge", jobs, "minJobAge", setting -> setting.is("0") ? "365d" : given.seconds(setting, 0, YEAR));
        given.carry("TmpFS", jobs, "tmpFolder", ClusterSettings::wholePath);
        given.with("MpiDefault", setting -> {
            if (setting.is("(mpi/)?(none|pmi2|pmix(_v\\d)?)")) {
                jobs.put("defaultMpi", setting.lower().replaceAll("mpi/|_v\\d", ""), setting.place());
            } else {
                given.skip(setting, "Muster serves pmi2 and pmix.");
            }
        });
    }

    private void nodeTimeout(Setting setting) {
        cluster.section("scheduling")
                .put("nodeTimeout", setting.is("0") ? "365d" : given.seconds(setting, 1, YEAR), setting.place());
    }

    private void schedulerParameter(Setting whole, Setting part) {
        switch (part.key().toLowerCase(Locale.ROOT)) {
            case "bf_max_job_test" ->
                cluster.section("scheduling").put("backfillDepth", given.number(part, 1, 1_000_000), part.place());
            case "max_switch_wait" ->
                cluster.section("topology").put("maxWait", given.seconds(part, 0, YEAR), part.place());
            case "max_script_size" ->
                cluster.section("jobs")
                        .put(
                                "maxScriptSize",
                                Math.ceilDiv(given.number(part, 1, 128 << 20), 1 << 20) + "M",
                                part.place());
            default -> skip(whole, part.key());
        }
    }

    private void skip(Setting setting, String item) {
        given.skip(setting, item, Settings.CLUSTER.of(setting.key()).orElseThrow());
    }

    private void hooks(Tree hooks) {
        for (String key : List.of("Prolog", "Epilog")) {
            given.with(key, setting -> {
                if (setting.value().matches(".*[*?\\[].*")) {
                    given.skip(
                            setting,
                            "A hook is one program. Write one that runs these in turn, and name it under hooks.");
                } else {
                    hooks.section(key.toLowerCase(Locale.ROOT)).put("path", wholePath(setting), setting.place());
                }
            });
        }
        if (hooks.get("prolog").isPresent() || hooks.get("epilog").isPresent()) {
            Optional<String> both = given.read("PrologEpilogTimeout", setting -> given.seconds(setting, 1, DAY));
            for (String key : List.of("Prolog", "Epilog")) {
                if (hooks.get(key.toLowerCase(Locale.ROOT)).orElse(null) instanceof Tree hook) {
                    // Slurm waits for ever unless it is told otherwise, and a day is Muster's longest.
                    hook.put(
                            "timeLimit",
                            given.read(key + "Timeout", setting -> given.seconds(setting, 1, DAY))
                                    .or(() -> both)
                                    .orElse("1d"));
                }
            }
        }
        given.carry("TaskProlog", hooks, "taskProlog", ClusterSettings::wholePath);
        given.carry("TaskEpilog", hooks, "taskEpilog", ClusterSettings::wholePath);
        given.with("HealthCheckProgram", setting -> {
            Tree check = hooks.section("nodeCheck");
            check.put("path", wholePath(setting), setting.place());
            check.put("timeLimit", "1m");
            check.put(
                    "interval",
                    given.read("HealthCheckInterval", each -> each.is("0") ? "1d" : given.seconds(each, 1, DAY))
                            .orElse("1d"));
            given.warn(setting, "Muster drains a node for as long as this program exits with an error.");
        });
    }

    private static String wholePath(Setting setting) {
        if (!setting.value().startsWith("/")) {
            throw setting.wrong("a whole path, beginning with /");
        }
        return setting.value();
    }

    private void enforce(Setting setting, Tree policy) {
        var enforced = new LinkedHashSet<String>();
        for (String word : setting.words()) {
            switch (word.toLowerCase(Locale.ROOT)) {
                case "0", "none" -> {}
                case "1", "association", "associations" -> enforced.add("associations");
                case "2", "limits" -> enforced.add("limits");
                case "qos", "safe" -> enforced.add(word.toLowerCase(Locale.ROOT));
                case "all" -> enforced.addAll(List.of("associations", "limits", "qos", "safe"));
                case "nojobs", "nosteps", "wckeys" ->
                    given.skip(setting, word, "Muster records every job and step, and has no WCKeys.");
                default -> throw setting.wrong("a list of associations, limits, qos and safe");
            }
        }
        if (!enforced.isEmpty()) {
            policy.put("enforce", enforced, setting.place());
            given.warn(
                    setting,
                    "Users' jobs are refused until their accounts are there. Bring them over with sacctmgr dump and sacctmgr load.");
        }
    }

    private void priority(Tree policy) {
        Optional<String> type =
                given.read("PriorityType", setting -> setting.oneOf("priority/basic", "priority/multifactor"));
        Tree weights = policy.section("priorityWeights");
        if (!type.equals(Optional.of("priority/basic"))) {
            WEIGHTS.forEach(weight -> given.carry(
                    weight.getKey(),
                    weights,
                    weight.getValue(),
                    setting -> given.number(setting, 0, Integer.MAX_VALUE)));
        }
        if (type.isPresent() && weights.toMap().isEmpty()) {
            // Naming one weight sets the others to 0, as they are in Slurm.
            weights.put("age", 0);
        }
        given.carry("PriorityMaxAge", policy, "priorityMaxAge", setting -> given.length(setting, 1, DECADE));
        given.carry("PriorityFavorSmall", policy, "priorityFavorSmall", Setting::flag);
        given.carry("PriorityCalcPeriod", policy, "fairSharePeriod", setting -> given.length(setting, 1, DAY));
        given.carry(
                "PriorityDecayHalfLife",
                policy,
                "usageHalfLife",
                setting -> setting.length().isZero() ? "never" : given.length(setting, 1, DECADE));
        given.with("PriorityUsageResetPeriod", setting -> {
            String period = setting.oneOf("NONE", "NOW", "DAILY", "WEEKLY", "MONTHLY", "QUARTERLY", "YEARLY");
            policy.put("usageReset", period.matches("none|now") ? "never" : period, setting.place());
        });
    }

    private void preemption(Tree preemption) {
        given.with("PreemptType", setting -> {
            String type = setting.oneOf("preempt/none", "preempt/qos", "preempt/partition_prio");
            if (!type.equals("preempt/none")) {
                preemption.put("by", type.equals("preempt/qos") ? "qos" : "partition", setting.place());
                preemption.put(
                        "mode",
                        given.read("PreemptMode", mode -> preemptMode(given, mode))
                                .orElse("off"));
                given.carry("PreemptExemptTime", preemption, "exemptTime", time -> given.length(time, 0, YEAR));
            }
        });
        given.agree("PreemptMode", "off");
    }
}
