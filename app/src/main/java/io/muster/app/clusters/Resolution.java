package io.muster.app.clusters;

import io.muster.cloud.head.Infrastructure;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import io.muster.core.head.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A cluster's file with what has been made for it filled in, as its head runs it. */
record Resolution(Draft file, List<Mailbox.Disk> disks) {
    static final String HOMES = "/home";

    /** The file is changed. {@code head} is that machine's private address. */
    static Resolution of(Draft file, Design design, Infrastructure cloud, String head) {
        var disks = new ArrayList<Mailbox.Disk>();
        var served = new ArrayList<Map<String, Object>>();
        var exported = new ArrayList<Map<String, Object>>();
        for (Storage storage : design.storage()) {
            String place = storage.source().isEmpty() ? cloud.locate(storage) : storage.source();
            if (storage.kind() == Storage.Kind.DISK) {
                disks.add(new Mailbox.Disk(place, storage.path()));
                exported.add(mount(Storage.Kind.NFS, head + ":" + storage.path(), storage.path(), storage.options()));
            } else {
                served.add(mount(storage.kind(), place, storage.path(), storage.options()));
            }
        }
        if (design.storage().stream().noneMatch(storage -> storage.path().equals(HOMES)) && exportsHomes(design)) {
            exported.add(mount(Storage.Kind.NFS, head + ":" + HOMES, HOMES, List.of()));
        }
        cloud.resolve(file);
        // A head of a cloud that is emulated on loopback stays there.
        file.child("hosts").keys().putIfAbsent("listen", head.startsWith("127.") ? head : "all");
        addMounts(file.child("head"), served);
        exported.addAll(served);
        for (Draft entry : file.items("nodes")) {
            if (entry.text("provider").orElse("").equalsIgnoreCase(design.head().provider())) {
                addMounts(entry, exported);
            }
        }
        return new Resolution(file, disks);
    }

    /** Unless it has them from another server. */
    static boolean exportsHomes(Design design) {
        return design.head().boot().mounts().stream()
                .noneMatch(mount -> mount.path().equals(HOMES));
    }

    /** A machine's own mount on a path wins. Each comes after those that it lies within. */
    private static void addMounts(Draft machine, List<Map<String, Object>> shared) {
        var mounts = new TreeMap<Path, Map<String, Object>>(
                Comparator.comparingInt(Path::getNameCount).thenComparing(Comparator.naturalOrder()));
        Draft boot = machine.child("boot");
        Stream.concat(shared.stream().map(Draft::new), boot.items("mounts").stream())
                .forEach(mount -> mounts.put(Path.of(mount.text("path").orElseThrow()), mount.keys()));
        boot.set("mounts", List.copyOf(mounts.values()));
    }

    private static Map<String, Object> mount(Storage.Kind kind, String source, String path, List<String> options) {
        return new TreeMap<>(Map.of(
                "type", kind.name().toLowerCase(Locale.ROOT), "source", source, "path", path, "options", options));
    }
}
