package io.muster.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.core.api.Settings;
import io.muster.core.job.Attempt;
import io.muster.core.job.Batch;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobSpec;
import io.muster.core.job.Payload;
import io.muster.core.job.Report;
import io.muster.core.job.Status;
import io.muster.core.job.Verdict;
import io.muster.core.node.Endpoint;
import io.muster.core.node.NodeSpec;
import io.muster.core.step.JobCredential;
import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import io.muster.core.user.UserDirectory.Login;
import io.muster.core.value.Bytes;
import io.muster.core.value.MemorySize;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fixture: a real agent and real shepherds for one node, and one job at a time to run there. */
abstract class RealNode {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final Attempt ATTEMPT = new Attempt(new JobId(7), 0);
    static final Verdict CANCELLED = Verdict.of(Status.CANCELLED);

    static final String HOW_TO_GET_CGROUPS = "cgroups need root, and under v2 a cgroup of their own: run the tests with"
            + " sudo systemd-run --scope -p Delegate=yes";

    /** Script lines that say the script is under way, and then wait for the test's word. */
    static final String PAUSE = "touch started; until [ -e go ]; do sleep 0.02; done\n";

    static final Path NATIVE = Path.of(System.getProperty("muster.checkout"), "native");
    static final Login SELF =
            new SystemDirectory().user(System.getProperty("user.name")).orElseThrow();

    @TempDir
    static Path keys;

    private static CertificateAuthority authority;
    private static Confinement detected;

    @TempDir
    Path home;

    Path work;
    Spool spool;
    FakeController controller;
    Confinement confinement;
    Notice.Hello hello;

    // What the next launch is made of; a test changes what it is about.
    Login login = SELF;
    Identity group = SELF.group();
    volatile Function<String, Optional<Login>> directory = _ -> Optional.of(login);
    Batch batch;
    long memory = 500;
    Duration killWait = Duration.ofMinutes(10);
    Bytes environment = Bytes.ofUtf8("PATH=/usr/bin:/bin\0");
    Bytes arguments = Bytes.EMPTY;

    private Agent agent;

    @BeforeAll
    static void build() throws Exception {
        buildShepherd();
        authority = CertificateAuthority.open(keys);
    }

    static void buildShepherd() throws Exception {
        Process make = new ProcessBuilder("make", "-s", "-C", NATIVE.toString(), "target/muster-shepherd")
                .redirectErrorStream(true)
                .start();
        String output = new String(make.getInputStream().readAllBytes(), UTF_8);
        assertThat(make.waitFor()).as(output).isZero();
    }

    @BeforeEach
    void start() throws Exception {
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));
        work = Files.createDirectory(home.toRealPath().resolve("work"));
        Files.setPosixFilePermissions(work, PosixFilePermissions.fromString("rwxrwxrwx"));
        batch = Batch.in(work.toString()).withOutput("out");
        spool = Spool.create(home.resolve(spoolName()));
        confinement = confinement();
        controller = new FakeController(authority.controller());
        startAgent();
    }

    @AfterEach
    void stop() throws Exception {
        if (agent != null) {
            agent.close();
            controller.close();
            Files.writeString(work.resolve("go"), "");
            Agent.stopJobs(spool.folder());
        }
    }

    String spoolName() {
        return "spool";
    }

    Confinement confinement() throws IOException {
        return machinesConfinement();
    }

    /** Detected once, since under v2 each detection moves this process one cgroup deeper. */
    static synchronized Confinement machinesConfinement() throws IOException {
        if (detected == null) {
            detected =
                    Confinement.detect("muster-tests-" + ProcessHandle.current().pid());
        }
        return detected;
    }

    void startAgent() throws Exception {
        var options = new AgentOptions(
                controller.address(),
                authority.localAgent(),
                null,
                Endpoint.UNKNOWN,
                List.of(NodeSpec.of("cpu1", 4, new MemorySize(8000))),
                spool.folder(),
                NATIVE.resolve("target/muster-shepherd"),
                Path.of("/cluster/bin"),
                "test",
                false,
                Grounds.OWN);
        agent = Agent.start(options, spool, confinement, new UserDirectory() {
            @Override
            public Optional<Login> user(String name) {
                return directory.apply(name);
            }

            @Override
            public Optional<Identity> group(String name) {
                return Optional.empty();
            }
        });
        hello = controller.next(Notice.Hello.class);
    }

    void stopAgent() {
        agent.close();
    }

    void launch(String lines) {
        launchScript("#!/bin/bash\n" + lines);
    }

    void launchScript(String script) {
        JobSpec spec = JobSpec.named("job", work.toString()).withBatch(batch);
        Job job = Launches.job(7, login.user(), group, spec, Launches.share("cpu1", 1, memory, 1));
        controller.order(new Order.Launch(
                job,
                new Payload(Bytes.ofUtf8(script), environment, arguments),
                Settings.DEFAULT.withName("local").withKillWait(killWait).withTmpFolder(home.toString()),
                new JobCredential(job.attempt(), job.origin().user(), List.of(), Bytes.EMPTY),
                false));
    }

    /** Launches a script that makes the file "started", and waits until it has. */
    void launchAndAwaitStart(String lines) throws Exception {
        launch(lines);
        awaitFile("started");
    }

    Report.Exited run(String lines) throws InterruptedException {
        launch(lines);
        return exited();
    }

    void stopJob(Verdict verdict) {
        controller.order(new Order.Steer(ATTEMPT, false, null, verdict));
    }

    void go() throws IOException {
        Files.writeString(work.resolve("go"), "");
    }

    <T extends Report> T report(Class<T> kind) throws InterruptedException {
        Notice.Finished finished = controller.next(Notice.Finished.class);
        assertThat(finished.attempt()).isEqualTo(ATTEMPT);
        assertThat(finished.report()).isInstanceOf(kind);
        return kind.cast(finished.report());
    }

    Report.Exited exited() throws InterruptedException {
        return report(Report.Exited.class);
    }

    AttemptFolder attemptFolder() throws IOException {
        return spool.node("cpu1").of(ATTEMPT);
    }

    String read(String file) throws IOException {
        return Files.readString(work.resolve(file), ISO_8859_1);
    }

    /** The process whose id the script wrote to a file. */
    ProcessHandle process(String file) throws IOException {
        return ProcessHandle.of(Long.parseLong(read(file).strip())).orElseThrow();
    }

    /** The letter for a process's state, or X once it is gone. */
    char stateOf(String file) throws IOException {
        return stateOfProcess(read(file).strip());
    }

    static char stateOfProcess(String id) {
        Path stat = Path.of("/proc", id, "stat");
        try {
            String line = Files.readString(stat);
            return line.charAt(line.lastIndexOf(')') + 2);
        } catch (IOException _) {
            return 'X';
        }
    }

    void awaitFile(String file) throws Exception {
        await("the file " + file, () -> Files.exists(work.resolve(file)));
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.call()) {
            assertThat(Instant.now()).as("waiting for " + what).isBefore(deadline);
            Thread.sleep(5);
        }
    }

    /** Runs the next job as a user that the test makes up. */
    void becomeAnotherUser() {
        need(SELF.user().id() == 0, "running jobs as other users needs root: run the tests with sudo");
        group = new Identity(54_321, "project");
        var own = new Identity(54_320, "ada");
        login = new Login(own, own, List.of(own, new Identity(54_322, "lab")), "/nonexistent", "/usr/sbin/nologin");
    }

    static void need(boolean condition, String howToGetIt) {
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            assertThat(condition).as(howToGetIt).isTrue();
        }
        assumeTrue(condition, howToGetIt);
    }

    /** A host sends its jobs' readings on a timer, so they may come between any two notices. */
    static Consumer<Notice> withoutHeartbeats(Collection<Notice> notices) {
        return notice -> {
            if (!(notice instanceof Notice.Heartbeat)) {
                notices.add(notice);
            }
        };
    }
}
