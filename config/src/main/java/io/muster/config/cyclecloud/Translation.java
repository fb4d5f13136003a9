package io.muster.config.cyclecloud;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Place;
import io.muster.config.importing.Tree;
import io.muster.config.slurm.SlurmSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes a head node, groups, storage and partitions of one cluster of a template. */
final class Translation {
    private static final int MOST_NODES = 10_000;
    private static final String HEAD = "scheduler|server|master|head|headnode|manager";
    private static final String USUAL_REGION = "eastus";
    private static final List<String> ROLE_KEYS = List.of("configuration.slurm.role", "configuration.pbspro.role");

    private final Conversion conversion;
    private final Tree cluster;
    private final Role whole;
    private final List<Role> roles;
    private final Role head;
    private final Flavour flavour;

    Translation(Conversion conversion, Block template, Parameters parameters) {
        this.conversion = conversion;
        cluster = conversion.cluster();
        whole = new Role(template, template.attributes(), parameters, conversion);
        var inheritance = new Inheritance(conversion, template, parameters);
        roles = inheritance.roles();
        flavour = Flavour.of(roles);
        List<Role> single =
                roles.stream().filter(role -> role.block.kind().equals("node")).toList();
        head = single.stream()
                .filter(role -> purpose(role).matches(HEAD))
                .findFirst()
                .or(() -> single.stream()
                        .filter(role -> !purpose(role).equals("execute"))
                        .findFirst())
                .orElseGet(() -> inheritance.role(new Block("added node", "head", template.place())));
    }

    void write() {
        var mounts = new Mounts(cluster);
        NodeArray.Context context = head();
        mounts.readDisks(head);
        mounts.read(head);
        cluster.put("nodes", List.of());
        var machines = new LinkedHashMap<Role, List<Tree>>(Map.of(head, List.of(cluster.section("head"))));
        var arrays = new ArrayList<NodeArray>();
        int room = MOST_NODES;
        for (Role role : roles) {
            if (runsJobs(role)) {
                var array = new NodeArray(role, context);
                room -= array.write(room);
                if (!array.groups().isEmpty()) {
                    arrays.add(array);
                    mounts.read(role);
                    machines.put(role, array.groups());
                }
            } else if (!role.equals(head)) {
                conversion.notCarried(
                        role.block.place(),
                        role.block.title(),
                        "Muster makes one head node, on which users log in, and the nodes that run jobs. This is neither.");
            }
        }
        mounts.write(machines);
        partitions(arrays);
        arrays.forEach(this::switches);
        cluster(arrays);
        head.with(
                NodeArray.SLURM + "additional.config",
                given -> SlurmSettings.embedded(conversion, given.value().text(), given.place()));
        for (Role role : machines.keySet()) {
            ROLE_KEYS.forEach(role::take);
            // These are for the scheduler's own node or for all, and what the head has of them has been read.
            Stream.of(NodeArray.SLURM + "additional.config", NodeArray.SLURM + "node_prefix")
                    .filter(key -> role.peek(key).equals(head.peek(key)))
                    .forEach(role::take);
            role.agree(NodeArray.SLURM + "use_nodename_as_hostname", "true");
            role.finish();
        }
        whole.finish();
    }

    /** What a node is for: by its stated role, else by the scheduler's spec that it runs, else by its name. */
    private static String purpose(Role role) {
        return ROLE_KEYS.stream()
                .flatMap(key -> role.peek(key).stream())
                .map(Role.Given::text)
                .findFirst()
                .or(() -> role.keys("cluster-init ").stream()
                        .map(key -> key.split(":", -1))
                        .filter(parts -> parts.length > 1
                                && parts[0].matches("(?i).*[ /](slurm|pbspro|gridengine|lsf|htcondor)"))
                        .map(parts -> parts[1])
                        .filter(spec -> spec.matches("(?i)login|execute|" + HEAD))
                        .findFirst())
                .orElse(role.block.name())
                .toLowerCase(Locale.ROOT);
    }

    private boolean runsJobs(Role role) {
        String purpose = purpose(role);
        return role.block.kind().equals("node") ? purpose.equals("execute") : !purpose.matches("login.*|proxy|" + HEAD);
    }

    private NodeArray.Context head() {
        Tree tree = cluster.section("head");
        tree.put("provider", "azure", head.block.place());
        if (roles.contains(head) || head.peek("MachineType").isPresent()) {
            tree.put("types", Machines.types(head), head.block.place());
        } else {
            tree.put("types", List.of(Machines.USUAL_SIZE));
        }
        if (!roles.contains(head)) {
            conversion.warning(
                    whole.block.place(),
                    whole.block.title(),
                    "It has no node for the scheduler, so a head node is added.");
        }
        Tree azure = tree.section("azure");
        String region = Machines.region(head)
                .or(() -> roles.stream()
                        .flatMap(role -> role.peek("Region").stream())
                        .map(Role.Given::text)
                        .findFirst())
                .orElse(conversion.options().region());
        if (region.isEmpty()) {
            head.missing("Region", USUAL_REGION);
        }
        azure.put("region", region.isEmpty() ? USUAL_REGION : region);
        whole.with("ResourceGroup", given -> azure.put("resourceGroup", given.text(), given.place()));
        Optional<String> subnet = Machines.subnet(head);
        subnet.ifPresent(named -> azure.put("subnet", named));
        // CycleCloud gives none unasked, but in a network that Muster makes there is no other way in.
        azure.put("publicAddress", head.flag("network-interface eth0.AssociatePublicIpAddress", subnet.isEmpty()));
        Machines.carry(head, tree);
        return new NodeArray.Context(flavour, whole, region, subnet.orElse(""));
    }

    private void cluster(List<NodeArray> arrays) {
        whole.agree("Autoscale", "true|false");
        if (arrays.size() > 1) {
            Stream.of("MaxCount", "MaxCoreCount")
                    .flatMap(key -> whole.peek(key).stream())
                    .forEach(given -> whole.warn(
                            given,
                            "This bounds each array, not their sum. To bound the cluster's cost, set a budget."));
        }
        if (flavour == Flavour.OTHER) {
            conversion.warning(
                    whole.block.place(),
                    whole.block.title(),
                    "It installs neither Slurm nor PBS, whose commands are those that Muster has.");
        }
    }

    private void partitions(List<NodeArray> arrays) {
        var members = new LinkedHashMap<String, List<String>>();
        String usual = "";
        if (flavour == Flavour.PBS) {
            usual = "workq";
            List.of(usual, "htcq").forEach(queue -> members.put(queue, List.of("ALL")));
        }
        for (NodeArray array : arrays) {
            Role role = array.role;
            String name = role.take(NodeArray.SLURM + "partition")
                    .map(Role.Given::text)
                    .orElse(role.block.name().replaceAll("[^\\w.-]", "-"));
            members.merge(
                    name,
                    List.of(array.names()),
                    (some, more) -> some.contains("ALL")
                            ? some
                            : Stream.concat(some.stream(), more.stream()).toList());
            if (role.flag(NodeArray.SLURM + "default_partition", false)) {
                String first = usual.isEmpty() ? name : usual;
                role.peek(NodeArray.SLURM + "default_partition")
                        .filter(_ -> !first.equals(name))
                        .ifPresent(given -> role.skip(
                                given, "Partition %s is the default already, so %s is not.".formatted(first, name)));
                usual = first;
            }
        }
        for (Map.Entry<String, List<String>> each : members.entrySet()) {
            Tree partition = cluster.entry("partitions", whole.block.place());
            partition.put("name", each.getKey());
            partition.put("nodes", String.join(",", each.getValue()));
            if (each.getKey().equals(usual)) {
                partition.put("default", true);
            }
        }
    }

    /** A switch for each scale set draws a job's nodes into one. */
    private void switches(NodeArray array) {
        if (array.groups().size() > 1) {
            Place place = array.role.block.place();
            conversion.warning(
                    place,
                    array.role.block.title(),
                    "It is %d scale sets, and InfiniBand joins only the nodes of one. A job stays within one with --switches=1."
                            .formatted(array.groups().size()));
            for (Tree group : array.groups()) {
                Tree leaf = cluster.section("topology").entry("switches", place);
                leaf.put("name", group.section("elastic").get("name").orElseThrow());
                leaf.put("nodes", group.get("names").orElseThrow());
            }
        }
    }
}
