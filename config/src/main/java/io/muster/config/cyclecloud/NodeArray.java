package io.muster.config.cyclecloud;

import io.muster.config.importing.MachineType;
import io.muster.config.importing.Tree;
import io.muster.core.value.BadInputException;
import io.muster.core.value.TimeLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An array that runs jobs. It becomes one elastic group, or one for each scale set if it has InfiniBand. */
final class NodeArray {
    static final String SLURM = "configuration.slurm.";

    private static final int WITHOUT_LIMIT = 100;
    private static final int USUAL_SCALE_SET = 40;
    private static final Pattern VCPUS_IN_NAME = Pattern.compile("(?i)Standard_[a-z]++([1-9]\\d{0,3}+)");

    /** What the cluster as a whole says to its arrays. */
    record Context(Flavour flavour, Role cluster, String region, String subnet) {}

    final Role role;
    private final Context context;
    private final List<String> types;
    private final List<MachineType> shapes;
    private final String stem;
    private final List<Tree> groups = new ArrayList<>();
    private int count;

    NodeArray(Role role, Context context) {
        this.role = role;
        this.context = context;
        types = Machines.types(role);
        shapes = types.stream()
                .flatMap(type -> MachineType.find("azure", type).stream())
                .toList();
        stem = (role.text(SLURM + "node_prefix") + role.block.name())
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9-]", "-")
                .replaceFirst("^-+", "");
    }

    /** Adds its groups to the cluster, with at most so many nodes, and returns how many they have. */
    int write(int room) {
        boolean scales = !List.of(
                        context.cluster().flag("Autoscale", true),
                        role.flag("configuration.autoscale.enabled", true),
                        role.flag(SLURM + "autoscale", true))
                .contains(false);
        boolean single = role.block.kind().equals("node");
        int fixed = single ? 1 : scales ? 0 : initialCount();
        int limit = single ? 1 : limit(fixed);
        count = Math.min(fixed > 0 ? Math.min(fixed, limit) : limit, room);
        if (limit > room) {
            warn("A cluster has at most 10,000 nodes, so this has %d.".formatted(count));
        }
        if (count == 0
                || (fixed == 0
                        && role.peek(SLURM + "autoscale")
                                .filter(given -> given.is("false"))
                                .isPresent())) {
            role.conversion.notCarried(role.block.place(), role.block.title(), "Its settings allow it no node.");
            count = 0;
            return 0;
        }
        if (!scales && fixed == 0) {
            warn(
                    "Autoscaling is off, but Muster starts nodes when jobs need them. To stop that, run muster cloud pause.");
        }
        boolean infiniband = hasInfiniband();
        int each = infiniband
                ? Math.max(
                        1, role.read("Azure.MaxScalesetSize", Role.Given::count).orElse(USUAL_SCALE_SET))
                : count;
        if (infiniband && role.flag("Azure.SingleScaleset", false)) {
            count = Math.min(count, each);
        }
        each = Math.max(each, Math.ceilDiv(count, 50));
        for (int first = 1; first <= count; first += each) {
            groups.add(group(first, Math.min(count, first + each - 1), fixed > 0, infiniband));
        }
        return count;
    }

    List<Tree> groups() {
        return groups;
    }

    String names() {
        return names(1, count);
    }

    private String names(int first, int last) {
        return first == last ? stem + "-" + first : "%s-[%d-%d]".formatted(stem, first, last);
    }

    private int initialCount() {
        return Stream.of(
                        role.read("InitialCount", Role.Given::count),
                        role.read("Count", Role.Given::count),
                        role.read("InitialCoreCount", given -> Math.ceilDiv(given.count(), largest())))
                .flatMap(Optional::stream)
                .max(Integer::compare)
                .orElse(0);
    }

    /** The lowest of the array's limits and the cluster's. */
    private int limit(int fixed) {
        List.of("InitialCount", "InitialCoreCount").forEach(key -> role.agree(key, "0|false"));
        Optional<Integer> limit = Stream.of(role, context.cluster())
                .flatMap(each -> Stream.of(
                        each.read("MaxCount", Role.Given::count),
                        each.read("MaxCoreCount", given -> given.count() / largest())))
                .flatMap(Optional::stream)
                .min(Integer::compare);
        if (limit.isEmpty() && fixed == 0) {
            warn(
                    "It has neither MaxCount nor MaxCoreCount, so it gets %d nodes. Change their names to set another limit."
                            .formatted(WITHOUT_LIMIT));
        }
        return limit.orElse(fixed > 0 ? fixed : WITHOUT_LIMIT);
    }

    /** The vCPUs of its largest size, by which a limit on cores holds whichever sizes are rented. */
    private int largest() {
        return types.stream().mapToInt(this::vcpus).max().orElseThrow();
    }

    private int vcpus(String type) {
        return MachineType.find("azure", type).map(MachineType::cpus).orElseGet(() -> {
            Matcher named = VCPUS_IN_NAME.matcher(type);
            if (!named.lookingAt()) {
                throw new BadInputException(
                        "Muster does not know how many vCPUs %s has. Check the size's name, or give a count of nodes in place of cores."
                                .formatted(type));
            }
            warn("Muster does not know the size %s, and counts it as %s vCPUs, by its name. Check the spelling."
                    .formatted(type, named.group(1)));
            return Integer.parseInt(named.group(1));
        });
    }

    private boolean hasInfiniband() {
        boolean wanted = role.flag(SLURM + "hpc", true)
                && !role.text("Azure.AllocationMethod").equalsIgnoreCase("StandAlone");
        if (!wanted || shapes.stream().noneMatch(MachineType::fastNetwork)) {
            return false;
        }
        if (types.size() > 1
                || role.peek("Zone").filter(zones -> zones.words().size() > 1).isPresent()) {
            warn(
                    "InfiniBand joins only the VMs of one size in one zone, so these nodes have none. Make an array for each.");
            return false;
        }
        return true;
    }

    private Tree group(int first, int last, boolean fixed, boolean infiniband) {
        Tree group = role.conversion.cluster().entry("nodes", role.block.place());
        group.put("names", names(first, last));
        group.put("provider", "azure");
        group.put("types", types);
        size(group);
        labels(group);
        boolean spot = role.flag("Interruptible", false);
        if (spot) {
            group.put("markets", List.of("spot"));
        }
        Tree elastic = group.section("elastic");
        elastic.put("name", groups.isEmpty() ? stem : stem + "-set" + (groups.size() + 1));
        if (fixed) {
            elastic.put("keep", last - first + 1);
        }
        role.with(
                "configuration.cyclecloud.cluster.autoscale.idle_time_after_jobs",
                given -> elastic.put("idleTimeout", given.count() + "s", given.place()));
        if (role.flag("ThrottleCapacity", false)) {
            elastic.put(
                    "retryAfter",
                    role.read(
                                    "ThrottleCapacityTime",
                                    given -> TimeLimit.parseLength(given.text()).toSeconds() + "s")
                            .orElse("5m"));
        }
        Machines.carry(role, group);
        Tree azure = group.section("azure");
        Machines.region(role)
                .filter(region -> !region.equalsIgnoreCase(context.region()))
                .ifPresent(region -> azure.put("region", region));
        Machines.subnet(role)
                .filter(subnet -> !subnet.equals(context.subnet()))
                .ifPresent(subnet -> azure.put("subnet", subnet));
        if (infiniband) {
            azure.put("infiniband", true);
        }
        if (spot) {
            role.with("MaxPrice", given -> {
                if (given.value().number().signum() > 0) {
                    azure.put("maxSpotPrice", given.text(), given.place());
                }
            });
        }
        role.with("Azure.Identities", given -> {
            azure.put("identity", given.words().stream().findFirst().orElse(given.text()), given.place());
            if (given.words().size() > 1) {
                role.skip(given, "A node has one identity, so those after the first are left out.");
            }
        });
        role.agree("network-interface eth0.AssociatePublicIpAddress", "false");
        return group;
    }

    /** Under Slurm a CPU is a core, unless the array says otherwise. */
    private void size(Tree group) {
        if (context.flavour() != Flavour.SLURM || shapes.size() < types.size()) {
            return;
        }
        boolean byCores = role.flag(SLURM + "use_pcpu", true);
        Optional<Integer> spared = role.read(SLURM + "dampen_memory", given -> Math.min(given.count(), 99));
        if (spared.isPresent() || (byCores && shapes.stream().anyMatch(shape -> shape.cores() < shape.cpus()))) {
            group.put(
                    "cpus",
                    shapes.stream()
                            .mapToInt(shape -> byCores ? shape.cores() : shape.cpus())
                            .min()
                            .orElseThrow());
            group.put(
                    "memory",
                    shapes.stream().mapToLong(MachineType::memory).min().orElseThrow() * (100 - spared.orElse(5)) / 100
                            + "M");
            int gpus = shapes.stream().mapToInt(MachineType::gpus).min().orElseThrow();
            if (gpus > 0) {
                group.section("gpus").put("type", shapes.getFirst().gpuType());
                group.section("gpus").put("count", gpus);
            }
        }
    }

    private void labels(Tree group) {
        String name = role.block.name().replaceAll("[^\\w.-]", "-");
        var features = new ArrayList<>(List.of(name));
        if (types.size() == 1) {
            features.add(types.getFirst());
        }
        role.with(SLURM + "dynamic_feature", given -> features.addAll(given.words()));
        group.put("features", features.stream().distinct().toList());
        if (context.flavour() == Flavour.PBS) {
            Tree resources = group.section("resources");
            resources.put("nodearray", name);
            resources.put(
                    "slot_type",
                    role.take("configuration.pbspro.slot_type")
                            .map(Role.Given::text)
                            .orElse(name));
            resources.put("vm_size", String.join(",", types));
            // One queue has all arrays, and a job that names none should get the smallest VM that fits.
            group.put(
                    "weight",
                    shapes.stream()
                            .mapToInt(shape -> shape.cpus() + 100 * shape.gpus())
                            .max()
                            .orElse(1));
        }
    }

    private void warn(String text) {
        role.conversion.warning(role.block.place(), role.block.title(), text);
    }
}
