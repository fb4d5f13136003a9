package io.muster.config.cyclecloud;

import static java.util.Objects.requireNonNull;

import io.muster.config.importing.Place;
import io.muster.config.importing.Tree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns the head node's volumes into shared disks, and mounts of other servers into storage or a group's own mounts. */
final class Mounts {
    private static final String MOUNTS = "configuration.cyclecloud.mounts.";
    private static final String EXPORTS = "configuration.cyclecloud.exports.";

    /** A file system that a server outside the cluster has. */
    record Remote(String name, String type, String source, String path, List<String> options) {}

    private final Tree cluster;
    private final Set<String> disks = new HashSet<>();
    private final Map<Remote, Place> places = new LinkedHashMap<>();
    private final Map<Role, List<Remote>> remotes = new LinkedHashMap<>();

    Mounts(Tree cluster) {
        this.cluster = cluster;
    }

    /** Comes before the others, whose mounts may be of its disks. */
    void readDisks(Role head) {
        var byMount = new TreeMap<String, List<String>>(String.CASE_INSENSITIVE_ORDER);
        for (String volume : head.sections("volume ")) {
            String prefix = "volume " + volume + ".";
            Optional<Role.Given> mount = head.peek(prefix + "Mount");
            if (!isOff(head, prefix) && mount.isPresent()) {
                byMount.computeIfAbsent(mount.get().text(), _ -> new ArrayList<>())
                        .add(prefix);
            }
        }
        byMount.forEach((name, volumes) -> {
            String prefix = MOUNTS + name + ".";
            if (isOff(head, prefix)) {
                head.take(volumes.getFirst() + "Mount")
                        .ifPresent(given -> head.skip(given, "Its mount is disabled, so the disk is not made."));
                volumes.forEach(head::takeAll);
            } else {
                head.with(prefix + "mountpoint", point -> disk(head, name, path(point), volumes, point.place()));
            }
        });
    }

    private void disk(Role head, String name, String path, List<String> volumes, Place place) {
        Tree disk = cluster.entry("storage", place);
        disk.put("name", name);
        disk.put("path", path);
        disk.put("type", "disk");
        disks.add(path);
        Optional<Role.Given> existing =
                volumes.size() == 1 ? head.take(volumes.getFirst() + "VolumeId") : Optional.empty();
        existing.ifPresent(id -> disk.put("id", id.text(), id.place()));
        long size = 0;
        boolean keep = false;
        for (String prefix : volumes) {
            var _ = head.take(prefix + "Mount");
            head.agree(prefix + "SSD", "true");
            size += head.read(prefix + "Size", Role.Given::count).orElse(0);
            keep |= head.flag(prefix + "Persistent", false);
        }
        if (size > 0 && existing.isEmpty()) {
            disk.put("size", size + "G");
        }
        disk.put("keep", keep);
    }

    void read(Role role) {
        var found = new ArrayList<Remote>();
        role.sections("volume ").forEach(volume -> isOff(role, "volume " + volume + "."));
        for (String name : role.sections(MOUNTS)) {
            if (!isOff(role, MOUNTS + name + ".")) {
                mount(role, name, MOUNTS + name + ".").ifPresent(found::add);
            }
        }
        for (String name : role.sections(EXPORTS)) {
            String prefix = EXPORTS + name + ".";
            if (!isOff(role, prefix)
                    && role.peek(prefix + "export_path")
                            .filter(path -> disks.contains(path.text()))
                            .isPresent()) {
                var _ = role.take(prefix + "export_path");
                role.agree(prefix + "type", "nfs");
                role.agree(prefix + "options", "no_root_squash");
            }
            role.agree(prefix + "samba.enabled", "false");
        }
        remotes.put(role, found);
    }

    private Optional<Remote> mount(Role role, String name, String prefix) {
        Optional<Role.Given> point = role.peek(prefix + "mountpoint");
        Optional<Role.Given> address = role.peek(prefix + "address");
        String type = role.peek(prefix + "type")
                .map(given -> given.text().toLowerCase(Locale.ROOT))
                .orElse("");
        if (point.isEmpty() || (type.isEmpty() && address.isEmpty())) {
            return Optional.empty();
        }
        var _ = role.take(prefix + "type");
        Optional<String> path = role.read(prefix + "mountpoint", Mounts::path);
        String export = role.take(prefix + "export_path")
                .map(Role.Given::text)
                .or(() -> path)
                .orElse("/");
        if (!type.matches("nfs4?|lustre|")) {
            role.skip(point.get(), "Muster mounts NFS and Lustre. Mount this one in a script under boot.onStart.");
            role.takeAll(prefix);
        } else if (address.isPresent()) {
            List<String> options =
                    role.take(prefix + "options").map(Role.Given::words).orElse(List.of());
            Optional<Remote> remote = role.read(
                            prefix + "address", given -> source(role, given, type.equals("lustre"), export))
                    .flatMap(source -> path.map(
                            at -> new Remote(name, type.equals("lustre") ? type : "nfs", source, at, options)));
            remote.ifPresent(each -> places.putIfAbsent(each, point.get().place()));
            return remote;
        } else if (role.peek(prefix + "cluster_name").isPresent()
                || !disks.contains(export)
                || !export.equals(path.orElse(""))) {
            role.skip(
                    point.get(),
                    "It has no address, and is no disk of the head node at the same path. Give the address of its server.");
            role.takeAll(prefix);
        } else {
            var _ = role.take(prefix + "node_name");
        }
        return Optional.empty();
    }

    private static String source(Role role, Role.Given address, boolean lustre, String export) {
        var _ = address.matching("\\w[\\w.:@, -]*", "the server's host name or IP address");
        if (address.words().size() > 1) {
            role.warn(address, "All machines mount the first of these addresses.");
        }
        String server = address.words().getFirst();
        if (lustre) {
            return server.replaceFirst("@tcp0?$", "") + "@tcp:/" + export.replaceFirst("^(tcp0?:)?/?", "");
        }
        return server + ":/" + export.replaceFirst("^/", "");
    }

    /** What every machine mounts is the cluster's storage, and the rest is each one's own. */
    void write(Map<Role, List<Tree>> machines) {
        places.keySet().stream().sorted(Comparator.comparing(Remote::path)).forEach(remote -> {
            Place place = requireNonNull(places.get(remote));
            List<Role> users = remotes.keySet().stream()
                    .filter(role -> requireNonNull(remotes.get(role)).contains(remote))
                    .toList();
            boolean nested = Stream.concat(
                            disks.stream(),
                            places.keySet().stream()
                                    .filter(other -> !other.equals(remote))
                                    .map(Remote::path))
                    .anyMatch(outer -> (remote.path() + "/").startsWith(outer + "/"));
            if (users.size() == remotes.size() && !nested) {
                Tree entry = cluster.entry("storage", place);
                entry.put("name", remote.name());
                fill(entry, remote);
            } else {
                users.stream()
                        .flatMap(role -> machines.getOrDefault(role, List.of()).stream())
                        .forEach(machine -> fill(machine.section("boot").entry("mounts", place), remote));
            }
        });
    }

    private static void fill(Tree entry, Remote remote) {
        entry.put("path", remote.path());
        entry.put("type", remote.type());
        entry.put("source", remote.source());
        if (!remote.options().isEmpty()) {
            entry.put("options", remote.options());
        }
    }

    private static String path(Role.Given point) {
        return point.matching("/[\\w./+@-]+", "a whole path of letters, digits and . _ - + @")
                .replaceFirst("/$", "");
    }

    /** A section that is switched off has nothing to carry over. */
    private static boolean isOff(Role role, String prefix) {
        boolean off = role.flag(prefix + "disabled", false);
        if (off) {
            role.takeAll(prefix);
        }
        return off;
    }
}
