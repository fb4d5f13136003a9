package io.muster.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.protocol.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The folder in which a cluster's local nodes record their attempts. Nothing in it is synced: only a reboot loses
 * unsynced files, and a reboot changes the nodes' incarnation.
 */
record Spool(Path folder) {
    /** Users pass through to their scripts, and can list nothing. */
    private static final String PASSABLE = "rwx--x--x";

    static Spool create(Path folder) throws IOException {
        Path format = passable(folder).resolve(".format");
        int found = formatOf(folder);
        if (found > Notice.VERSION) {
            throw new IOException(
                    "%s was written by a newer Muster (format %d, not %d), whose jobs this one cannot take over. Start that build again."
                            .formatted(folder, found, Notice.VERSION));
        }
        if (found < Notice.VERSION) {
            Files.writeString(format, Notice.VERSION + "\n");
        }
        return new Spool(folder.toRealPath());
    }

    /** That of the newest build to have served it; 0 if none has said. */
    private static int formatOf(Path folder) throws IOException {
        Path file = folder.resolve(".format");
        String text = Files.exists(file) ? Files.readString(file).strip() : "";
        return text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    }

    /** Begins the name of every cgroup of this cluster, and of no other's. */
    String label() {
        return "muster-"
                + UUID.nameUUIDFromBytes(folder.toString().getBytes(UTF_8))
                        .toString()
                        .substring(0, 8);
    }

    NodeSpool node(String name) throws IOException {
        return new NodeSpool(this, name, passable(folder.resolve(name)));
    }

    List<NodeSpool> nodes() throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(Files::isDirectory)
                    .map(node -> new NodeSpool(this, node.getFileName().toString(), node))
                    .toList();
        }
    }

    /** Notes where cgroups are made, since the next agent may be started in another cgroup. */
    void remember(Confinement confinement) throws IOException {
        for (Path parent : confinement.parents()) {
            if (!cgroupParents().contains(parent)) {
                Files.writeString(cgroupList(), parent + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            }
        }
    }

    Path forkerSocket() {
        return folder.resolve(".forker");
    }

    List<Path> cgroupParents() throws IOException {
        return Files.exists(cgroupList())
                ? Files.readAllLines(cgroupList()).stream().map(Path::of).toList()
                : List.of();
    }

    /** Its name starts with a dot, which no node's does. */
    private Path cgroupList() {
        return folder.resolve(".cgroups");
    }

    static Path passable(Path folder) throws IOException {
        return Files.setPosixFilePermissions(
                Files.createDirectories(folder), PosixFilePermissions.fromString(PASSABLE));
    }
}
