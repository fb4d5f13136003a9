package io.muster.config.parallelcluster;

import io.muster.config.importing.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a file differs from the one in use. The values are text, lists and maps, or null for none.
 *
 * @param parameter like {@code Scheduling.SlurmQueues[gpu].ComputeResources[t4].MaxCount}
 */
public record Change(
        String parameter,
        @Nullable Object current,
        @Nullable Object requested) {
    private static final Pattern FIXED = Pattern.compile(
            "Region|Image.*|Tags.*|CustomS3Bucket|Iam\\.ResourcePrefix|Imds.*|Scheduling\\.Scheduler"
                    + "|HeadNode\\.(InstanceType|Image|LocalStorage|SharedStorage|DisableSim|Ssh\\.KeyName|Networking\\.(SubnetId|ElasticIp|Proxy)).*");
    private static final Pattern LIVE = Pattern.compile(
            ".*\\.(HealthChecks|CustomSlurmSettings|StaticNodePriority|DynamicNodePriority|QueueUpdateStrategy|ScalingStrategy|JobExclusiveAllocation|Iam\\.(AdditionalIamPolicies|S3Access)).*");
    private static final Pattern STOPPED_ONLY = Pattern.compile(
            "Scheduling\\.SlurmSettings.*|DirectoryService.*|Scheduling.*\\.(InstanceType|DisableSimultaneousMultithreading)");

    /** ParallelCluster's update policies. */
    public enum Policy {
        LIVE,
        /** With the compute fleet stopped, or under a QueueUpdateStrategy that replaces its nodes. */
        BY_STRATEGY,
        FLEET_STOPPED,
        NEVER
    }

    /** Of two files that have been imported. */
    public static List<Change> between(Source current, Source requested) {
        var changes = new ArrayList<Change>();
        compare(read(current), read(requested), changes);
        return changes;
    }

    /** Whether a file lets an update replace running nodes. */
    public static boolean replacesNodes(Source file) {
        return read(file)
                .get("Scheduling.SlurmSettings.QueueUpdateStrategy")
                .peek()
                .orElse("")
                .matches("DRAIN|TERMINATE");
    }

    public Policy policy() {
        if (FIXED.matcher(parameter).matches()) {
            return Policy.NEVER;
        }
        if (LIVE.matcher(parameter).matches() || onlyAddsNodes()) {
            return Policy.LIVE;
        }
        if (STOPPED_ONLY.matcher(parameter).matches()) {
            return Policy.FLEET_STOPPED;
        }
        return parameter.matches("(Scheduling|SharedStorage).*") ? Policy.BY_STRATEGY : Policy.LIVE;
    }

    private boolean onlyAddsNodes() {
        if (parameter.endsWith(".MaxCount")) {
            return count(requested) >= count(current);
        }
        return current == null && parameter.matches(".*\\.(SlurmQueues|ComputeResources)");
    }

    private static long count(@Nullable Object maxCount) {
        return maxCount == null ? ComputeResource.USUAL_MAX_COUNT : Long.parseLong(maxCount.toString());
    }

    private static Setting read(Source source) {
        return Reading.of(source, _ -> {}).orElseThrow();
    }

    private static void compare(Setting old, Setting now, List<Change> changes) {
        Setting either = now.isGiven() ? now : old;
        if (either.shape().form() instanceof Shape.Group) {
            Stream.concat(now.parts().keySet().stream(), old.parts().keySet().stream())
                    .distinct()
                    .forEach(key -> compare(old.get(key), now.get(key), changes));
        } else if (either.shape().form() instanceof Shape.Items(var each)
                && each.form() instanceof Shape.Group(var keys)
                && (keys.containsKey("Name") || keys.containsKey("Key"))) {
            for (Setting item : now.items()) {
                namesake(item, old)
                        .ifPresentOrElse(
                                earlier -> compare(earlier, item, changes),
                                () -> changes.add(new Change(either.path(), null, plain(item))));
            }
            old.items().stream()
                    .filter(item -> namesake(item, now).isEmpty())
                    .forEach(item -> changes.add(new Change(either.path(), plain(item), null)));
        } else if (!Objects.equals(plain(old), plain(now))) {
            changes.add(new Change(either.path(), plain(old), plain(now)));
        }
    }

    private static Optional<Setting> namesake(Setting item, Setting list) {
        return list.items().stream()
                .filter(other -> other.path().equals(item.path()))
                .findFirst();
    }

    private static @Nullable Object plain(Setting setting) {
        if (setting.parts().isEmpty()) {
            return setting.peek().orElse(null);
        }
        if (setting.items().getFirst().path().startsWith(setting.path() + "[")) {
            return setting.items().stream().map(Change::plain).toList();
        }
        Map<String, @Nullable Object> group = new LinkedHashMap<>();
        setting.parts().forEach((key, part) -> group.put(key, plain(part)));
        return group;
    }
}
