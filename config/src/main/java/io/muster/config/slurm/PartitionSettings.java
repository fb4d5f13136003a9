package io.muster.config.slurm;

import io.muster.config.importing.Tree;
import io.muster.core.value.HostList;
import io.muster.core.value.TimeLimit;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Carries over a partition's settings, apart from its name, its nodes and whether it is the default. */
final class PartitionSettings {
    private static final int HIGHEST = 65_533;
    private static final Pattern WEIGHT =
            Pattern.compile("((?:\\d{1,9}(?:\\.\\d{0,20})?|\\.\\d{1,20})(?:e-?0?\\d)?)([kmgtp]?)");

    private PartitionSettings() {}

    static void carry(Settings given, Tree partition, boolean largestOnly) {
        given.carry("State", partition, "state", setting -> setting.oneOf("UP", "DOWN", "DRAIN", "INACTIVE"));
        times(given, partition);
        given.with("MaxNodes", setting -> {
            if (!setting.isUnlimited()) {
                partition.put("maxNodes", given.number(setting, 1, HostList.MOST_NAMES), setting.place());
            }
        });
        given.with(
                "Priority",
                setting -> List.of("tier", "priorityFactor")
                        .forEach(key -> partition.put(key, given.number(setting, 0, HIGHEST), setting.place())));
        given.carry("PriorityTier", partition, "tier", setting -> given.number(setting, 0, HIGHEST));
        given.carry("PriorityJobFactor", partition, "priorityFactor", setting -> given.number(setting, 0, HIGHEST));
        given.agree("PreemptMode", "cluster");
        given.carry("PreemptMode", partition, "preemptMode", setting -> ClusterSettings.preemptMode(given, setting));
        given.carry("GraceTime", partition, "graceTime", setting -> given.seconds(setting, 0, ClusterSettings.YEAR));
        ClusterSettings.defaultMemory(given, partition);
        given.with(
                "TRESBillingWeights",
                setting -> billing(given, setting, partition.section("billingWeights"), largestOnly));
        for (String key : List.of("AllowGroups", "AllowAccounts", "AllowQos", "DenyAccounts", "DenyQos")) {
            given.with(key, setting -> {
                if (!(key.startsWith("Allow") && setting.is("all"))) {
                    partition.put(
                            Character.toLowerCase(key.charAt(0)) + key.substring(1), setting.words(), setting.place());
                }
            });
        }
        given.agree("QOS", "n/a");
        given.with("QOS", setting -> qos(given, setting, partition));
        for (String key : List.of("OverSubscribe", "Shared")) {
            if (given.agree(key, "exclusive")) {
                partition.put("exclusive", true);
            }
        }
        given.agree("RootOnly", "no");
        List.of("OverSubscribe", "Shared", "ExclusiveUser", "Hidden", "LLN", "ReqResv", "DisableRootJobs")
                .forEach(key -> given.agree(key, "no"));
        List.of("MaxMemPerCPU", "MaxMemPerNode", "MaxCPUsPerNode", "DefMemPerNode")
                .forEach(key -> given.agree(key, "0|unlimited|infinite"));
        given.agree("MinNodes", "0|1");
        given.agree("AllocNodes", "all");
    }

    /** A partition's QOS must exist, or the cluster would not start. */
    private static void qos(Settings given, Setting setting, Tree partition) {
        String name = Hosts.name(setting.lower());
        partition.put("qos", name, setting.place());
        Tree policy = given.cluster().section("policy");
        if (!((Collection<?>) policy.get("qos").orElse(List.of())).contains(Map.of("name", name))) {
            policy.add("qos", Map.of("name", name), setting.place());
        }
        given.warn(
                setting,
                "Slurm keeps the limits of QOS %s in its database, so it has none yet. Set them with sacctmgr, or under policy.qos."
                        .formatted(name));
    }

    private static void times(Settings given, Tree partition) {
        Optional<TimeLimit> most = given.read("MaxTime", setting -> TimeLimit.parse(setting.value()));
        most.ifPresent(limit -> partition.put("maxTime", limit));
        given.agree("DefaultTime", "none");
        given.with("DefaultTime", setting -> {
            TimeLimit usual = TimeLimit.parse(setting.value());
            if (usual.exceeds(most.orElse(TimeLimit.UNLIMITED))) {
                given.skip(setting, "It is over MaxTime, which a job without a time limit gets instead.");
            } else {
                partition.put("defaultTime", usual, setting.place());
            }
        });
    }

    private static void billing(Settings given, Setting setting, Tree weights, boolean largestOnly) {
        for (Setting part : setting.parts()) {
            Matcher weight = WEIGHT.matcher(part.lower());
            if (!weight.matches()) {
                throw setting.wrong("weights like CPU=1.0,Mem=0.25G,GRES/gpu=2");
            }
            var price = new BigDecimal(weight.group(1));
            switch (part.key().toLowerCase(Locale.ROOT)) {
                case "cpu", "node" -> weights.put(part.key().toLowerCase(Locale.ROOT), plain(price), part.place());
                case "gres/gpu" -> weights.put("gpu", plain(price), part.place());
                case "mem" -> weights.put("memory", plain(perGibibyte(price, weight.group(2))), part.place());
                default -> given.skip(setting, part.key(), "Muster bills CPUs, memory, GPUs of any type, and nodes.");
            }
        }
        if (largestOnly) {
            weights.put("largestOnly", true);
        }
    }

    /** Slurm's weight is for one of the unit, or for a mebibyte. */
    private static BigDecimal perGibibyte(BigDecimal price, String unit) {
        int steps = "kmgtp".indexOf(unit.isEmpty() ? "m" : unit);
        return price.multiply(BigDecimal.valueOf(1L << 20))
                .divide(BigDecimal.valueOf(1L << (10 * steps)), 12, RoundingMode.HALF_UP);
    }

    private static String plain(BigDecimal price) {
        return price.stripTrailingZeros().toPlainString();
    }
}
