package io.muster.config.slurm;

import io.muster.core.value.HostList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns Slurm's power saving into the {@code elastic} keys of the nodes that have {@code State=CLOUD}. */
final class PowerSaving {
    private static final long NEVER = ClusterSettings.YEAR.toSeconds();

    private final Nodes nodes;
    private final boolean used;
    private long idleTimeout = NEVER;
    private long bootTimeout = -1;
    private List<String> keptPartitions = List.of();

    /** Without cloud nodes it takes no setting, so that they are all listed. */
    PowerSaving(Settings cluster, Nodes nodes) {
        this.nodes = nodes;
        used = nodes.has(Node.Kind.CLOUD);
        if (used) {
            cluster.with("SuspendTime", setting -> idleTimeout = seconds(setting));
            cluster.with("ResumeTimeout", setting -> bootTimeout = seconds(setting));
            cluster.with("SuspendExcParts", setting -> keptPartitions = setting.words());
            cluster.with("SuspendExcNodes", this::keep);
        }
    }

    /** Takes what a partition says of its nodes. */
    void readPartition(String name, Settings given, List<Node> members) {
        if (used && members.stream().anyMatch(node -> node.declared.kind() == Node.Kind.CLOUD)) {
            long idle = given.read("SuspendTime", PowerSaving::seconds).orElse(-1L);
            long boot = given.read("ResumeTimeout", PowerSaving::seconds).orElse(-1L);
            for (Node node : members) {
                node.idleTimeout = Math.max(node.idleTimeout, keptPartitions.contains(name) ? NEVER : idle);
                node.bootTimeout = Math.max(node.bootTimeout, boot);
            }
        }
    }

    /** For a group of so many nodes like this one. */
    Map<String, Object> keys(Node node, int count) {
        var keys = new LinkedHashMap<String, Object>();
        keys.put("keep", node.kept ? count : 0);
        keys.put("idleTimeout", Settings.duration(node.idleTimeout < 0 ? idleTimeout : node.idleTimeout));
        long boot = node.bootTimeout < 0 ? bootTimeout : node.bootTimeout;
        if (boot > 0) {
            keys.put("bootTimeout", Settings.duration(Math.min(boot, ClusterSettings.DAY.toSeconds())));
        }
        return keys;
    }

    /** An item like {@code n[1-9]:2} keeps two of those nodes. */
    private void keep(Setting setting) {
        for (String item : HostList.items(setting.value())) {
            String[] parts = item.split(":", 2);
            long most =
                    parts.length > 1 ? new Setting(setting.key(), parts[1], setting.place()).number() : Long.MAX_VALUE;
            nodes.among(nodes.expand(parts[0])).stream().limit(most).forEach(node -> node.kept = true);
        }
    }

    private static long seconds(Setting setting) {
        return setting.isUnlimited() || setting.is("none") ? NEVER : Math.min(setting.number(), NEVER);
    }
}
