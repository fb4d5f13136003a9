package io.muster.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.muster.agent.Hardware;
import io.muster.config.ClusterFile;
import io.muster.config.Machine;
import io.muster.core.api.Layout;
import io.muster.core.node.NodeSpec;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.Credentials;
import io.muster.protocol.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;

/** The folder that holds everything of one cluster. Modes are always set outright, whatever the umask. */
record Home(Path folder) {
    static final String OPEN = "rwxr-xr-x";
    static final String PRIVATE = "rwx------";
    static final String READABLE = "rw-r--r--";
    static final String SECRET = "rw-------";

    /** Relative, since the whole path may be too long for a socket. The stub knows it too. */
    static final Path SOCKET = Path.of("run", "muster.sock");

    /** With a shared store the agent serves {@link #SOCKET}, and the stub comes here to the leader if that is away. */
    static final Path SPARE_SOCKET = Path.of("run", "muster.sock.spare");

    /** Where the stub takes srun, salloc and sstat. */
    static final Path AGENT_SOCKET = Path.of("run", "agent.sock");

    Home {
        folder = folder.toAbsolutePath().normalize();
    }

    static Home byDefault() throws IOException {
        String named = System.getenv("MUSTER_HOME");
        if (named != null && !named.isEmpty()) {
            return new Home(Path.of(named));
        }
        return new Home(Folders.ofState("muster"));
    }

    static long ownUserId() throws IOException {
        return ownerOf(Path.of("/proc/self"));
    }

    Path env() {
        return folder.resolve("env");
    }

    Path config() {
        return folder.resolve("cluster.yaml");
    }

    Path bin() {
        return folder.resolve("bin");
    }

    Path libexec() {
        return folder.resolve("libexec");
    }

    Path stub() {
        return libexec().resolve("muster");
    }

    Path shepherd() {
        return libexec().resolve("muster-shepherd");
    }

    Path run() {
        return folder.resolve("run");
    }

    Path spool() {
        return folder.resolve("spool");
    }

    Path logs() {
        return folder.resolve("log");
    }

    Path keys() {
        return folder.resolve("keys");
    }

    /** Private. It holds the locks too, since whoever can read a file can lock it. */
    Path state() {
        return folder.resolve("state");
    }

    Path store() {
        return state().resolve("muster.db");
    }

    /** What the daemons are running with, since {@link #config} may be edited meanwhile. */
    Path runningConfig() {
        return state().resolve("running.yaml");
    }

    /** Only in the home of a host that has joined another's cluster. */
    Path affiliation() {
        return state().resolve("joined.json");
    }

    boolean hasJoined() {
        return Files.exists(affiliation());
    }

    /** Whether it has a controller of its own, or has had one. */
    boolean hasStore() {
        return Files.exists(store()) || Files.exists(new HomeStore(this).noteFile());
    }

    boolean isStandby() {
        return hasJoined() && hasStore();
    }

    /** Only in a standby's home. */
    Path firstMachineFile() {
        return state().resolve("first-machine.json");
    }

    /** The machine of the controller that made the cluster. It has the local nodes, whichever controller leads. */
    NodeSpec firstMachine() throws IOException {
        return isStandby() ? Json.decode(Files.readAllBytes(firstMachineFile()), NodeSpec.class) : Hardware.detect();
    }

    Layout parse(String name, byte[] config) throws IOException {
        return ClusterFile.parse(name, config, new Machine(firstMachine()));
    }

    Credentials hostCredentials() throws IOException {
        return Credentials.in(keys(), "host");
    }

    CertificateAuthority authority(Layout layout) throws IOException {
        return CertificateAuthority.open(keys()).lasting(layout.joining().certificateLifetime());
    }

    Path portFile() {
        return state().resolve("port");
    }

    boolean holdsCluster() {
        return Files.isDirectory(state());
    }

    boolean belongsToAnother() throws IOException {
        return holdsCluster() && ownerOf(state()) != ownUserId();
    }

    /** The stored configuration; without one, this machine. */
    Layout layout() throws IOException {
        return layoutIn(config());
    }

    Layout runningLayout() throws IOException {
        return layoutIn(runningConfig());
    }

    void keepRunningConfig(byte[] content) throws IOException {
        write(runningConfig(), content, READABLE);
    }

    /** SQLite would make it as the umask says, and gives its journal the same mode. */
    void createStore() throws IOException {
        if (Files.notExists(store(), LinkOption.NOFOLLOW_LINKS)) {
            write(store(), "", SECRET);
        }
    }

    /** Makes the folders that are missing. A home that already exists keeps its mode. */
    void create() throws IOException {
        Folders.createOpen(folder);
        for (Path open : List.of(bin(), libexec(), run(), spool())) {
            Files.setPosixFilePermissions(Files.createDirectories(open), PosixFilePermissions.fromString(OPEN));
        }
        for (Path closed : List.of(state(), logs())) {
            Files.setPosixFilePermissions(Files.createDirectories(closed), PosixFilePermissions.fromString(PRIVATE));
        }
    }

    /** The first folder on the way here that other users cannot pass through. */
    Optional<Path> closedToOthers() throws IOException {
        Path real = folder.toRealPath();
        Path step = real.getRoot();
        for (Path name : real) {
            step = step.resolve(name);
            if (!Files.getPosixFilePermissions(step).contains(PosixFilePermission.OTHERS_EXECUTE)) {
                return Optional.of(step);
            }
        }
        return Optional.empty();
    }

    /** Replaces a file in one step, so that nobody reads or runs half of it. */
    static void write(Path file, byte[] content, String mode) throws IOException {
        Path draft = Files.write(Files.createTempFile(file.getParent(), ".", null), content);
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(mode));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Replaces a readable file likewise, and returns once the change would outlast a power cut. */
    static void writeDurably(Path file, byte[] content) throws IOException {
        writeDurably(file, content, READABLE);
    }

    static void writeDurably(Path file, byte[] content, String mode) throws IOException {
        Path draft = Files.createTempFile(file.getParent(), ".", null);
        Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(mode));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel folder = FileChannel.open(requireNonNull(file.getParent()))) {
            folder.force(true);
        }
    }

    static Layout layoutOf(String name, byte[] config) throws IOException {
        return ClusterFile.parse(name, config, new Machine(Hardware.detect()));
    }

    static void write(Path file, String text, String mode) throws IOException {
        write(file, text.getBytes(UTF_8), mode);
    }

    @Override
    public String toString() {
        return folder.toString();
    }

    private Layout layoutIn(Path file) throws IOException {
        return parse(file.toString(), contentOf(file));
    }

    static byte[] contentOf(Path file) throws IOException {
        return Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
    }

    private static long ownerOf(Path file) throws IOException {
        return Integer.toUnsignedLong((Integer) Files.getAttribute(file, "unix:uid"));
    }
}
