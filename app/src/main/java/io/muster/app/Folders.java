package io.muster.app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/** Makes and removes folders, whatever the umask. */
public final class Folders {
    private Folders() {}

    /** Where this user's lasting state of that name belongs. */
    public static Path ofState(String name) throws IOException {
        String own = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return Home.ownUserId() == 0 ? Path.of("/var/lib", name) : Path.of(own, ".local/state", name);
    }

    /** Any user may enter those that it makes. One that exists keeps its mode. */
    public static void createOpen(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createOpen(Objects.requireNonNull(folder.getParent()));
            Files.setPosixFilePermissions(Files.createDirectories(folder), PosixFilePermissions.fromString(Home.OPEN));
        }
    }

    /** Replaces a file that only its owner may read, and returns once the change would outlast a power cut. */
    public static void writePrivately(Path file, byte[] content) throws IOException {
        Home.writeDurably(file, content, "rw-------");
    }

    /** With all that is in it, if it exists. Links are not followed. */
    public static void remove(Path folder) throws IOException {
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> all = Files.walk(folder)) {
                for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(each);
                }
            }
        }
    }
}
