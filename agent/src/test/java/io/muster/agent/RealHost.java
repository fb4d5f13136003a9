package io.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.agent.gpu.Toolbox;
import io.muster.core.api.Hooks;
import io.muster.core.api.Settings;
import io.muster.core.job.Attempt;
import io.muster.core.job.Batch;
import io.muster.core.job.Holder;
import io.muster.core.job.Job;
import io.muster.core.job.JobSpec;
import io.muster.core.job.Payload;
import io.muster.core.job.Report;
import io.muster.core.node.Endpoint;
import io.muster.core.node.NodeSpec;
import io.muster.core.resource.Allocation;
import io.muster.core.step.JobCredential;
import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import io.muster.core.user.UserDirectory.Login;
import io.muster.core.value.Bytes;
import io.muster.core.value.MemorySize;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fixture: real shepherds on this machine's nodes, with the test as their controller and no network between. */
abstract class RealHost {
    static final Attempt ATTEMPT = RealNode.ATTEMPT;
    static final String PAUSE = RealNode.PAUSE;

    @TempDir
    Path home;

    Path work;
    Spool spool;
    Confinement confinement;
    Path shepherd = RealNode.NATIVE.resolve("target/muster-shepherd");
    List<NodeSpec> specs = List.of(spec("n1", 1));
    NodeHost host;
    final Map<String, Served> nodes = new HashMap<>();

    // What the next launch is made of; a test changes what it is about.
    Login login = RealNode.SELF;
    Hooks hooks = Hooks.NONE;
    Duration killWait = Duration.ofMinutes(10);
    String environment = "";
    List<Allocation.Share> shares = List.of(Launches.share("n1", 1, 500, 1));
    long jobId = 7;
    Holder holder;
    boolean awaitGo;

    /** A node, and what it has told the controller and its steps. */
    record Served(NodeAgent agent, BlockingQueue<Notice> notices, FakeSteps steps) {
        <T extends Notice> T next(Class<T> kind) throws InterruptedException {
            Notice notice = notices.poll(RealNode.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(notice).isInstanceOf(kind);
            return kind.cast(notice);
        }

        /** Passes over what comes before. */
        Notice.Finished finished() throws InterruptedException {
            Notice notice = next(Notice.class);
            return notice instanceof Notice.Finished last ? last : finished();
        }

        Report.Exited exited() throws InterruptedException {
            Notice.Finished last = finished();
            assertThat(last.report()).isInstanceOf(Report.Exited.class);
            assertThat(last.fault()).isNull();
            return (Report.Exited) last.report();
        }
    }

    @BeforeAll
    static void build() throws Exception {
        RealNode.buildShepherd();
    }

    @BeforeEach
    void makeHome() throws Exception {
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));
        work = Files.createDirectory(home.toRealPath().resolve("work"));
        Files.setPosixFilePermissions(work, PosixFilePermissions.fromString("rwxrwxrwx"));
        spool = Spool.create(home.resolve("spool"));
        confinement = RealNode.machinesConfinement();
    }

    @AfterEach
    void stopEverything() throws Exception {
        if (host != null) {
            host.close();
            go();
            Shutdown.stopAll(spool);
        }
    }

    static NodeSpec spec(String name, int cpus) {
        return NodeSpec.of(name, cpus, new MemorySize(8000));
    }

    /** Starts the agent, in place of any that runs. Gives the first node's hello. */
    Notice.Hello start() throws Exception {
        if (host != null) {
            host.close();
        }
        host = new NodeHost(
                shepherd,
                Path.of("/cluster/bin"),
                "test",
                spool,
                new Toolbox(false, null),
                confinement,
                new UserDirectory() {
                    @Override
                    public Optional<Login> user(String name) {
                        return Optional.of(login);
                    }

                    @Override
                    public Optional<Identity> group(String name) {
                        return Optional.empty();
                    }
                });
        for (NodeSpec spec : specs) {
            var steps = new FakeSteps();
            nodes.put(
                    spec.name(),
                    new Served(host.serve(spec, Endpoint.UNKNOWN, steps), new LinkedBlockingQueue<>(), steps));
        }
        var hellos = new ArrayList<Notice.Hello>();
        for (NodeSpec spec : specs) {
            Served node = nodes.get(spec.name());
            node.agent().connected(RealNode.withoutHeartbeats(node.notices()), Machine.load());
            hellos.add(node.next(Notice.Hello.class));
        }
        return hellos.getFirst();
    }

    Served node() {
        return nodes.get("n1");
    }

    Settings settings() {
        return Settings.DEFAULT
                .withName("local")
                .withKillWait(killWait)
                .withHooks(hooks)
                .withTmpFolder(home.toString());
    }

    /** Sends the job to each of its nodes. */
    void launch(String lines) throws Exception {
        if (host == null) {
            start();
        }
        JobSpec spec = JobSpec.named("job", work.toString())
                .withBatch(Batch.in(work.toString()).withOutput("out"))
                .withHolder(holder);
        Job job = Launches.job(jobId, login.user(), login.group(), spec, shares.toArray(Allocation.Share[]::new));
        var launch = new Order.Launch(
                job,
                new Payload(
                        Bytes.ofUtf8("#!/bin/bash\n" + lines),
                        Bytes.ofUtf8("PATH=/usr/bin:/bin\0" + environment),
                        Bytes.EMPTY),
                settings(),
                new JobCredential(job.attempt(), job.origin().user(), List.of(), Bytes.EMPTY),
                awaitGo);
        shares.forEach(share -> nodes.get(share.node()).agent().obey(launch));
    }

    /** Gives the job's output. */
    String run(String lines) throws Exception {
        launch(lines);
        node().exited();
        return read("out");
    }

    void stop(Served node) {
        node.agent().obey(new Order.Steer(ATTEMPT, false, null, RealNode.CANCELLED));
    }

    Hooks.Hook hook(String name, String lines) throws IOException {
        Path file = Files.writeString(home.resolve(name), "#!/bin/bash\ncd " + work + "\n" + lines + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
        return new Hooks.Hook(file.toString(), Duration.ofMinutes(10));
    }

    void go() throws IOException {
        Files.writeString(work.resolve("go"), "");
    }

    String read(String file) throws IOException {
        return Files.readString(work.resolve(file));
    }

    void awaitFile(String file) throws Exception {
        RealNode.await("the file " + file, () -> Files.exists(work.resolve(file)));
    }

    /** The letter for the state of the process whose id is in a file, or X once it is gone. */
    char stateOf(String file) throws IOException {
        return RealNode.stateOfProcess(read(file).strip());
    }

    void kill(String file) throws IOException {
        ProcessHandle.of(Long.parseLong(read(file).strip())).orElseThrow().destroyForcibly();
    }

    void needRoot() {
        RealNode.need(RealNode.SELF.user().id() == 0, "this needs root: run the tests with sudo");
    }

    void becomeAnotherUser() {
        needRoot();
        var own = new Identity(54_320, "ada");
        login = new Login(own, own, List.of(own), "/nonexistent", "/usr/sbin/nologin");
    }

    void needCgroups() {
        RealNode.need(confinement.parent() != null, RealNode.HOW_TO_GET_CGROUPS);
    }

    /** Gives the first node three GPUs, whose device files are this test's own names for three harmless devices. */
    void addGpus() throws Exception {
        assumeTrue(confinement.devices() != null, "closing devices needs root on the machine itself");
        var files = new ArrayList<String>();
        for (String minor : List.of("5", "7", "8")) {
            String file = work.resolve("gpu" + files.size()).toString();
            assertThat(new ProcessBuilder("mknod", "-m", "666", file, "c", "1", minor)
                            .start()
                            .waitFor())
                    .isZero();
            assumeTrue(Files.isReadable(Path.of(file)), "the temporary folder must allow device files");
            files.add(file);
        }
        specs = List.of(specs.getFirst().withGpus(new NodeSpec.Gpus("t4", 3, false, files)));
    }

    static void needTwoCpus() {
        assumeTrue(Topology.ofMachine().size() >= 2, "this needs two CPUs");
    }
}
