package io.muster.agent.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the system's own tools, and writes its files. Each word is one argument: no shell reads a name or a key. */
final class Programs {
    private static final Logger LOG = LoggerFactory.getLogger(Programs.class);
    private static final String LONGEST_IN_A_HOME = "20s";
    private static final Duration LONGEST = Duration.ofMinutes(10);
    private static final String PATH = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    /** getent's status when it lacks some of what it was asked for. */
    private static final int NOT_FOUND = 2;

    private Programs() {}

    static void run(String... words) throws IOException {
        var _ = output(words[0], List.of(words), Set.of(0));
    }

    /** The entries of those names or ids that the system knows, each split into its fields. */
    static List<List<String>> entries(String database, List<String> keys) throws IOException {
        if (keys.isEmpty()) {
            return List.of();
        }
        List<String> words =
                Stream.concat(Stream.of("getent", database), keys.stream()).toList();
        return output("getent", words, Set.of(0, NOT_FOUND))
                .lines()
                .map(line -> List.of(line.split(":", -1)))
                .filter(fields -> fields.size() > 3)
                .distinct()
                .toList();
    }

    /** A task of {@code logins.sh}. {@code what} begins the complaint. */
    static void task(String what, String... words) throws IOException {
        var _ = output(what, script(List.of(words)).toList(), Set.of(0));
    }

    /** The same in a user's home. One that is full or in disorder must not keep a machine from the others, so that is only logged. */
    static void taskAs(Account user, String what, String task, List<String> arguments) throws IOException {
        Stream<String> becoming = Stream.of(
                "timeout",
                "--signal=KILL",
                LONGEST_IN_A_HOME,
                "setpriv",
                "--reuid=" + user.uid(),
                "--regid=" + user.gid(),
                "--clear-groups");
        List<String> words =
                Stream.concat(Stream.of(task, user.home()), arguments.stream()).toList();
        try {
            var _ = output(what, Stream.concat(becoming, script(words)).toList(), Set.of(0));
        } catch (InterruptedIOException e) {
            throw e;
        } catch (IOException e) {
            LOG.warn("{}", e.getMessage());
        }
    }

    /** Replaces a file in one step, and says whether it was different. Until then only root can read the text. */
    static boolean write(Path file, String text, String mode) throws IOException {
        if (Files.exists(file) && new String(Files.readAllBytes(file), UTF_8).equals(text)) {
            return false;
        }
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            run("install", "-d", "-m", "755", folder.toString());
        }
        Path next = Files.writeString(Files.createTempFile(folder, ".muster", ".new"), text);
        Files.setPosixFilePermissions(next, PosixFilePermissions.fromString(mode));
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        return true;
    }

    static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Programs.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static Stream<String> script(List<String> words) throws IOException {
        return Stream.concat(Stream.of("sh", "-c", resource("logins.sh"), "logins"), words.stream());
    }

    private static String output(String what, List<String> words, Set<Integer> good) throws IOException {
        Path printed = Files.createTempFile("muster-logins", "");
        try {
            Process process = new ProcessBuilder(Stream.concat(Stream.of("env", PATH), words.stream())
                            .toList())
                    .directory(new File("/"))
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(printed.toFile())
                    .redirectErrorStream(true)
                    .start();
            if (!process.waitFor(LONGEST)) {
                process.destroyForcibly();
                throw new IOException("%s did not end within %d minutes.".formatted(what, LONGEST.toMinutes()));
            }
            String text = new String(Files.readAllBytes(printed), UTF_8).strip();
            if (!good.contains(process.exitValue())) {
                throw new IOException("%s failed with status %d: %s"
                        .formatted(what, process.exitValue(), text.substring(text.lastIndexOf('\n') + 1)));
            }
            return text;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(what + " was interrupted.");
        } finally {
            Files.delete(printed);
        }
    }
}
