package io.muster.app.clusters;

import io.muster.config.ClusterFile;
import io.muster.core.cloud.Fitting;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.MachineType;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.HostList;
import io.muster.core.value.MemorySize;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A cluster rewritten to run on this machine alone, with no call to anything beyond it.
 *
 * @param omissions what it does without, as sentences
 */
public record Emulation(Draft file, List<String> omissions) {
    private static final String BOOT_DELAY = "2s";

    /** Of a {@code cluster.yaml} that is in no registry. */
    public static Emulation of(String source, byte[] yaml) throws IOException {
        Draft file = ClusterFile.draft(source, yaml);
        return of(file, Designs.of(file));
    }

    /** The design is the file's, which is changed. */
    static Emulation of(Draft file, Design design) {
        var emulation = new Emulation(file, new ArrayList<>());
        if (!design.head().provider().equals("local")) {
            emulation.omit("the head node, with its boot hooks and permissions; this machine stands in for it");
            file.remove("head");
        }
        design.storage()
                .forEach(storage -> emulation.omit("storage %s at %s".formatted(storage.name(), storage.path())));
        file.remove("storage", "hosts");
        emulation.drop(file, "users", "the declared users; this machine's own are used");
        emulation.drop(file, "directory", "the directory's users; this machine's own are used");
        emulation.drop(file, "hooks", "prologs, epilogs and the node check");
        emulation.drop(file, "mail", "mail");
        emulation.drop(file, "webhook", "the webhook");
        emulation.drop(file, "logs", "CloudWatch; the logs stay on this machine");
        emulation.drop(file, "portal", "the portal's settings; it is on loopback");
        if (file.has("jobs")) {
            emulation.drop(file.child("jobs"), "tmpFolder", "jobs.tmpFolder; /tmp is used");
        }
        if (file.has("gpuHealth")) {
            Draft health = file.child("gpuHealth");
            emulation.drop(health, "rebootProgram", "the program that reboots nodes");
            health.remove("dcgmi", "nvidiaSmi", "kernelLog");
            if (health.has("parallelCluster")) {
                health.child("parallelCluster").remove("logFolder");
            }
        }
        Iterator<Group> groups = design.layout().groups().iterator();
        for (Draft entry : file.items("nodes")) {
            String provider = entry.text("provider").orElse("local").toLowerCase(Locale.ROOT);
            if (provider.equals("joined")) {
                if (!entry.has("cpus")) {
                    emulation.omit("the true size of %s; each has this machine's"
                            .formatted(String.join(",", entry.words("names"))));
                }
            } else if (!provider.equals("local") || entry.has("elastic")) {
                emulation.localise(entry, groups.next());
            }
            entry.set("provider", "local");
            simulateGpus(entry);
        }
        return emulation;
    }

    private void localise(Draft entry, Group group) {
        if (group.emulated()) {
            return;
        }
        if (!group.sized()) {
            NodeSpec size = Fitting.least(
                    group.shape(),
                    group.types().stream().map(type -> described(group, type)).toList());
            entry.set("cpus", size.cpus());
            entry.set("threadsPerCore", size.threadsPerCore());
            entry.set("memory", size.memory().mebibytes() + "M");
            NodeSpec.Gpus gpus = size.gpus();
            if (gpus != null) {
                entry.child("gpus").keys().putAll(Map.of("type", gpus.type(), "count", gpus.count()));
            }
        }
        if (!group.boot().mounts().isEmpty()) {
            omit("the mounts of group " + group.name());
        }
        if (!group.boot().beforeMounts().isEmpty() || !group.boot().onStart().isEmpty()) {
            omit("the boot hooks of group " + group.name());
        }
        entry.remove("boot", group.venue().provider());
        var _ = entry.child("elastic");
        entry.set("bootDelay", BOOT_DELAY);
    }

    private static MachineType described(Group group, String name) {
        var known = io.muster.config.importing.MachineType.find(group.venue().provider(), name)
                .orElseThrow(() -> ClusterException.refused(
                        "Only the cloud knows the size of %s, in group %s. To emulate it, give the group 'cpus' and 'memory', or use another type."
                                .formatted(name, group.name())));
        return new MachineType(
                name,
                known.cpus(),
                known.cpus() / known.cores(),
                new MemorySize(known.memory()),
                known.gpus() == 0 ? null : new NodeSpec.Gpus(known.gpuType(), known.gpus(), true),
                null,
                null);
    }

    private static void simulateGpus(Draft entry) {
        if (entry.has("gpus")) {
            Draft gpus = entry.child("gpus");
            if (!gpus.has("count")) {
                gpus.set(
                        "count",
                        gpus.list("files").stream()
                                .flatMap(files -> HostList.expand(files.toString()).stream())
                                .distinct()
                                .count());
            }
            gpus.remove("files");
            gpus.set("simulated", true);
        }
    }

    private void drop(Draft from, String key, String what) {
        if (from.has(key)) {
            from.remove(key);
            omit(what);
        }
    }

    private void omit(String what) {
        omissions.add("Emulation leaves out %s.".formatted(what));
    }
}
