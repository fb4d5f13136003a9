package io.muster.agent;

import io.muster.core.node.Endpoint;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeLoad;
import io.muster.core.value.IndexSet;
import io.muster.core.value.MemorySize;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;

/** What the kernel says about this machine. */
final class Machine {
    private static final Path PROC = Path.of("/proc");

    private Machine() {}

    static NodeFacts facts(
            String spoolId,
            String version,
            Confinement confinement,
            boolean bindsCpus,
            Instant started,
            Endpoint endpoint) {
        String architecture = System.getProperty("os.arch");
        return new NodeFacts(
                boot() + "/" + spoolId,
                kernel("hostname"),
                architecture.equals("amd64") ? "x86_64" : architecture,
                String.join(" ", kernel("ostype"), kernel("osrelease"), kernel("version")),
                version,
                confinement.kind().toString(),
                Instant.ofEpochSecond(Long.parseLong(firstWord("stat", "btime"))),
                started,
                bindsCpus,
                endpoint);
    }

    static String boot() {
        return kernel("random/boot_id");
    }

    /** The numbers of the CPUs that this process may use. */
    static IndexSet allowedCpus() {
        return IndexSet.parse(lineAfter("self/status", "Cpus_allowed_list:"));
    }

    /** Whether this process has CAP_SYS_ADMIN over the machine itself, as root in a container often has not. */
    static boolean isAdministrator() {
        int sysAdmin = 21;
        return (Long.parseUnsignedLong(lineAfter("self/status", "CapEff:"), 16) >> sysAdmin & 1) == 1
                && (!Files.exists(PROC.resolve("self/uid_map"))
                        || lineAfter("self/uid_map", "").endsWith(" 4294967295"));
    }

    static NodeLoad load() {
        long freeKibibytes = Long.parseLong(firstWord("meminfo", "MemAvailable:"));
        return new NodeLoad(Double.parseDouble(firstWord("loadavg", "")), new MemorySize(freeKibibytes >> 10));
    }

    private static String kernel(String setting) {
        return lineAfter("sys/kernel/" + setting, "");
    }

    private static String firstWord(String file, String label) {
        return lineAfter(file, label).split(" ", 2)[0];
    }

    private static String lineAfter(String file, String label) {
        try (Stream<String> lines = Files.lines(PROC.resolve(file))) {
            return lines.filter(line -> line.startsWith(label))
                    .map(line -> line.substring(label.length()).strip())
                    .findFirst()
                    .orElseThrow(() -> new IOException("/proc/%s has no line '%s'".formatted(file, label)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
