package io.muster.app.clusters;

import io.muster.app.Folders;
import io.muster.app.ThisMuster;
import io.muster.app.clusters.ClusterRecord.State;
import io.muster.app.clusters.Operation.Kind;
import io.muster.cloud.head.Finding;
import io.muster.cloud.head.LogStream;
import io.muster.cloud.head.Member;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The clusters of one registry. Any number of threads and processes may use it, and one at a time changes a cluster.
 * What cannot be done is a {@link ClusterException}, a mistake in a file a {@code ConfigException}, and a cloud's refusal
 * of a query a {@code CloudException}.
 */
public final class Clusters {
    public static final String VARIABLE = "MUSTER_CLUSTERS";

    /** Someone who only asks whether a cluster is busy has its turn for an instant. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final Duration PATIENCE_OF_TERMINATE = Duration.ofMinutes(15);
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final Registry registry;
    private final Outside outside;

    private interface Query<T> {
        T ask(Hosting hosting) throws IOException, InterruptedException;
    }

    public Clusters(Path folder) {
        this(folder, Outside.REAL);
    }

    Clusters(Path folder, Outside outside) {
        registry = new Registry(folder);
        this.outside = outside;
    }

    /** Those of whoever runs this process. */
    public static Clusters ofThisUser() throws IOException {
        return new Clusters(folderOfThisUser());
    }

    public static Path folderOfThisUser() throws IOException {
        String named = System.getenv().getOrDefault(VARIABLE, "");
        return named.isEmpty() ? Folders.ofState("muster-clusters") : Path.of(named);
    }

    public List<String> names() throws IOException {
        return registry.names();
    }

    public ClusterStatus status(String name) throws IOException {
        ClusterRecord cluster = registry.require(name);
        if (cluster.operation() == null) {
            return new ClusterStatus(cluster, false);
        }
        // It may have finished since, and would then look interrupted.
        return registry.isBusy(name)
                ? new ClusterStatus(cluster, true)
                : new ClusterStatus(registry.require(name), false);
    }

    /** What a start would find wrong, or leave out if it emulates. It asks the cloud, and changes nothing. */
    public List<Finding> check(String name, Submission configuration, boolean emulated) throws IOException {
        ClusterRecord cluster = registry.find(name).orElse(null);
        try (Hosting hosting = hosting(
                Ledger.reading(registry, cluster == null ? fresh(name, configuration, emulated) : cluster),
                configuration)) {
            return hosting.check();
        }
    }

    /** Defines a cluster. Nothing is made until it is started. */
    public ClusterRecord create(String name, Submission configuration, boolean emulated)
            throws IOException, InterruptedException {
        ClusterRecord cluster = fresh(name, configuration, emulated);
        try (var _ = takeTurn(name, PATIENCE)) {
            // Clouds take no heed of case.
            if (names().stream().anyMatch(name::equalsIgnoreCase)) {
                throw new ClusterException(
                        ClusterException.Kind.EXISTS,
                        "There is a cluster %s already. Choose another name, or change it with: muster cluster update"
                                .formatted(name));
            }
            registry.store(cluster);
        }
        return cluster;
    }

    /** Has a cluster of which nothing exists run on this machine from now on. */
    public void emulate(String name) throws IOException, InterruptedException {
        try (var _ = takeTurn(name, PATIENCE)) {
            ClusterRecord cluster = registry.require(name);
            if (cluster.state().exists() && !cluster.emulated()) {
                throw ClusterException.refused(
                        "Cluster %s has been started for real. To emulate it, create another from the same file."
                                .formatted(name));
            }
            var _ = fresh(name, cluster.configuration(), true);
            registry.store(cluster.withEmulated(true));
        }
    }

    /** Why the cluster cannot take this configuration; empty if it can. */
    public List<String> obstaclesTo(String name, Submission configuration) throws IOException {
        ClusterRecord cluster = registry.require(name);
        var _ = fresh(name, configuration, cluster.emulated());
        return cluster.state().exists() ? Designs.obstacles(name, cluster.configuration(), configuration) : List.of();
    }

    /** Changes a running cluster. Any other gets the configuration at its next start. */
    public void update(String name, Submission configuration, Progress progress)
            throws IOException, InterruptedException {
        try (var _ = takeTurn(name, PATIENCE)) {
            if (beginUpdate(name, configuration)) {
                finish(name, progress);
            }
        }
    }

    /** Does anything but an update. If the same was cut short earlier, this goes on with it. */
    public void perform(String name, Kind kind, Progress progress) throws IOException, InterruptedException {
        try (var _ = takeTurnFor(name, kind, progress)) {
            begin(name, kind);
            finish(name, progress);
        }
    }

    /** Records the operation, and leaves it to a process of its own. */
    public void performInBackground(String name, Kind kind) throws IOException, InterruptedException {
        performInBackground(name, kind, Map.of());
    }

    /** That process gets these variables in place of this one's credentials, if there are any. */
    void performInBackground(String name, Kind kind, Map<String, String> credentials)
            throws IOException, InterruptedException {
        try (var _ = takeTurnFor(name, kind, Progress.NONE)) {
            begin(name, kind);
        }
        handOver(name, credentials);
    }

    public void updateInBackground(String name, Submission configuration) throws IOException, InterruptedException {
        try (var _ = takeTurn(name, PATIENCE)) {
            if (!beginUpdate(name, configuration)) {
                return;
            }
        }
        handOver(name, Map.of());
    }

    /** Goes on with whatever was cut short or failed, and says which that was. */
    public Optional<Kind> resume(String name, Progress progress) throws IOException, InterruptedException {
        try (var _ = takeTurn(name, PATIENCE)) {
            Operation operation = registry.require(name).operation();
            if (operation == null) {
                return Optional.empty();
            }
            begin(name, operation.kind());
            finish(name, progress);
            return Optional.of(operation.kind());
        }
    }

    /** Forgets a cluster of which nothing is left, and returns its last record. */
    public ClusterRecord delete(String name) throws IOException, InterruptedException {
        var _ = registry.require(name);
        try (var _ = takeTurn(name, PATIENCE)) {
            ClusterRecord cluster = registry.require(name);
            if (cluster.state().exists()) {
                throw ClusterException.refused(
                        "Cluster %s still has machines or disks. First run: muster cluster terminate %1$s"
                                .formatted(name));
            }
            registry.forget(name);
            return cluster;
        }
    }

    /** The head and the nodes, as their cloud lists them now. */
    public List<Member> members(String name) throws IOException, InterruptedException {
        return registry.require(name).state().exists() ? ask(name, Hosting::members) : List.of();
    }

    /** What is wrong with a cluster that is recorded as running. */
    public Optional<String> trouble(String name) throws IOException, InterruptedException {
        return registry.require(name).state() == State.RUNNING ? ask(name, Hosting::trouble) : Optional.empty();
    }

    /** The elastic groups that have given up launching, until the fleet is started again. */
    public List<String> pausedGroups(String name) throws IOException, InterruptedException {
        return registry.require(name).state() == State.RUNNING ? ask(name, Hosting::pausedGroups) : List.of();
    }

    /**
     * The command line that gives a shell on the head, or runs a command there.
     *
     * @param user empty for the image's own
     * @param arguments as for ssh, after the destination
     */
    public List<String> connect(String name, String user, List<String> arguments)
            throws IOException, InterruptedException {
        ClusterStatus status = status(name);
        if (!status.cluster().state().exists() || status.cluster().state() == State.STOPPED) {
            throw notRunning(status);
        }
        return ask(name, hosting -> hosting.connect(user, arguments));
    }

    public List<LogStream> logStreams(String name) throws IOException, InterruptedException {
        return ask(name, Hosting::logStreams);
    }

    public List<LogStream.Event> logEvents(String name, String stream, Instant from, Instant until)
            throws IOException, InterruptedException {
        return ask(name, hosting -> hosting.logEvents(stream, from, until));
    }

    /** The file to source for the commands of a cluster that runs on this machine. */
    public Optional<Path> env(ClusterRecord cluster) {
        return cluster.state().exists()
                        && (cluster.emulated() || cluster.provider().equals("local"))
                ? Optional.of(
                        LocalHosting.homeIn(registry.folderOf(cluster.name())).env())
                : Optional.empty();
    }

    private ClusterRecord fresh(String name, Submission configuration, boolean emulated) throws IOException {
        var _ = registry.folderOf(name);
        Design design = Designs.check(configuration);
        if (emulated) {
            var _ = Emulation.of(Designs.draft(name, configuration), design);
        }
        return ClusterRecord.of(name, design.head().provider(), emulated, configuration);
    }

    private boolean beginUpdate(String name, Submission configuration) throws IOException {
        List<String> obstacles = obstaclesTo(name, configuration);
        if (!obstacles.isEmpty()) {
            throw ClusterException.refused(
                    String.join("\n", obstacles) + "\nPut that back as it was, or terminate the cluster first.");
        }
        ClusterRecord cluster = registry.require(name);
        Operation last = cluster.operation();
        refuseWhileTerminating(cluster);
        if (cluster.state() == State.RUNNING) {
            boolean resumed = last != null && last.kind() == Kind.UPDATE && configuration.equals(cluster.attempted());
            registry.store(cluster.withAttempted(configuration)
                    .withOperation(
                            new Operation(Kind.UPDATE, last != null && resumed ? last.done() : List.of(), null)));
            return true;
        }
        registry.store(cluster.with()
                .configuration(configuration)
                .attempted(null)
                .provider(Designs.check(configuration).head().provider())
                .updated(Instant.now())
                .operation(
                        last == null || last.kind() == Kind.UPDATE
                                ? null
                                : new Operation(last.kind(), List.of(), last.failure()))
                .build());
        return false;
    }

    private void begin(String name, Kind kind) throws IOException {
        ClusterRecord cluster = registry.require(name);
        Operation last = cluster.operation();
        if (!kind.terminates()) {
            refuseWhileTerminating(cluster);
        }
        boolean possible = kind == Kind.STOP
                ? cluster.state().exists()
                : kind.starts() || kind.terminates() || cluster.state() == State.RUNNING;
        if (!possible) {
            throw notRunning(new ClusterStatus(cluster, false));
        }
        if ((kind == Kind.STOP || kind.terminates()) && cluster.state().exists()) {
            cluster = cluster.withState(State.PARTIAL);
        }
        registry.store(cluster.withOperation(
                new Operation(kind, last != null && last.kind() == kind ? last.done() : List.of(), null)));
    }

    private void finish(String name, Progress progress) throws IOException, InterruptedException {
        ClusterRecord cluster = registry.require(name);
        Kind kind = Objects.requireNonNull(cluster.operation()).kind();
        var ledger = Ledger.writing(registry, cluster, progress);
        Submission configuration =
                kind == Kind.UPDATE || kind.terminates() ? cluster.latest() : cluster.configuration();
        try (Hosting hosting = hosting(ledger, configuration)) {
            new Run(ledger, hosting, progress).toTheEnd();
        }
        if (kind == Kind.TERMINATE_AND_DELETE) {
            ledger.cluster().kept().forEach(what -> progress.say("Kept: " + what));
            registry.forget(name);
        }
    }

    /** {@code muster cluster} on that registry, in a session of its own. */
    static ProcessBuilder command(Path registry, Map<String, String> credentials, String... words) {
        var builder = new ProcessBuilder(
                        Stream.of(List.of("setsid"), ThisMuster.command(), List.of("cluster"), List.of(words))
                                .flatMap(List::stream)
                                .toList())
                .redirectInput(new File("/dev/null"));
        if (!credentials.isEmpty()) {
            builder.environment().keySet().removeAll(List.of("AWS_SESSION_TOKEN", "AZURE_TOKEN_CREDENTIALS"));
        }
        builder.environment().putAll(credentials);
        builder.environment().put(VARIABLE, registry.toString());
        return builder;
    }

    /** Returns once the process has its turn, so that nobody sees the operation as interrupted. */
    private void handOver(String name, Map<String, String> credentials) throws IOException, InterruptedException {
        Process process = command(registry.folder(), credentials, "resume", name)
                .redirectOutput(registry.logOf(name).toFile())
                .redirectErrorStream(true)
                .start();
        while (process.isAlive() && !registry.isBusy(name)) {
            Thread.sleep(PAUSE);
        }
    }

    private <T> T ask(String name, Query<T> query) throws IOException, InterruptedException {
        ClusterRecord cluster = registry.require(name);
        try (Hosting hosting = hosting(Ledger.reading(registry, cluster), cluster.configuration())) {
            return query.ask(hosting);
        }
    }

    private Hosting hosting(Ledger ledger, Submission configuration) throws IOException {
        Draft file = Designs.draft(ledger.cluster().name(), configuration);
        Design design = Designs.of(file);
        if (ledger.cluster().emulated()) {
            Emulation emulation = Emulation.of(file, design);
            return new LocalHosting(ledger, emulation.file(), design, emulation.omissions());
        }
        return design.head().provider().equals("local")
                ? new LocalHosting(ledger, file, design, List.of())
                : new RentedHosting(ledger, configuration, design, outside);
    }

    /** A terminate does not wait for a start to finish, but has it give up at its next step. */
    private Registry.Turn takeTurnFor(String name, Kind kind, Progress progress)
            throws IOException, InterruptedException {
        Operation other = registry.require(name).operation();
        if (!kind.terminates() || other == null || other.kind().terminates() || !registry.isBusy(name)) {
            return takeTurn(name, PATIENCE);
        }
        progress.say("Waiting for the %s to give up".formatted(other.kind().command()));
        Files.write(registry.yieldOf(name), new byte[0]);
        return takeTurn(name, PATIENCE_OF_TERMINATE);
    }

    private Registry.Turn takeTurn(String name, Duration patience) throws IOException, InterruptedException {
        Registry.Turn turn = registry.takeTurn(name, patience)
                .orElseThrow(() -> new ClusterException(
                        ClusterException.Kind.BUSY,
                        "Another command is at work on cluster %s. Wait for it; see: muster cluster show %1$s"
                                .formatted(name)));
        Files.deleteIfExists(registry.yieldOf(name));
        return turn;
    }

    private static void refuseWhileTerminating(ClusterRecord cluster) {
        Operation last = cluster.operation();
        if (last != null && last.kind().terminates() && cluster.state().exists()) {
            throw ClusterException.refused("Cluster %s is half terminated. First run: muster cluster terminate %1$s"
                    .formatted(cluster.name()));
        }
    }

    private static ClusterException notRunning(ClusterStatus status) {
        return ClusterException.refused("Cluster %s is not running (%s). Start it with: muster cluster start %1$s"
                .formatted(status.cluster().name(), status.words()));
    }
}
