package io.muster.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.core.api.Settings;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobSpec;
import io.muster.core.job.Payload;
import io.muster.core.node.Endpoint;
import io.muster.core.node.NodeSpec;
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
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fixture for other packages: a job that idles under a real shepherd, for steps to run in. */
public abstract class RealJob {
    protected static final Attempt JOB = RealNode.ATTEMPT;

    private static final Path NATIVE = Path.of(System.getProperty("muster.checkout"), "native");
    private static final Login SELF =
            new SystemDirectory().user(System.getProperty("user.name")).orElseThrow();

    @TempDir
    Path home;

    // What the job is made of. It is launched when it is first asked for, so that a test can change these before.
    protected Duration killWait = Duration.ofMinutes(10);
    protected boolean cgroups = true;
    private Login login = SELF;

    private final List<NodeAgent> nodes = new ArrayList<>();
    private final List<Tenancy> tenancies = new ArrayList<>();
    private final List<Notice> notices = new CopyOnWriteArrayList<>();
    private Path work;
    private NodeHost host;

    @BeforeAll
    static void build() throws Exception {
        run("make", "-s", "-C", NATIVE.toString());
    }

    @BeforeEach
    void makeFolders() throws IOException {
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));
        work = Files.createDirectory(home.toRealPath().resolve("work"));
        Files.setPosixFilePermissions(work, PosixFilePermissions.fromString("rwxrwxrwx"));
    }

    @AfterEach
    void stop() throws IOException {
        if (host != null) {
            host.close();
            Agent.stopJobs(home.resolve("spool"));
        }
    }

    protected Tenancy tenancy() throws Exception {
        return tenancy(0);
    }

    /** The job on the node at this position: cpu1 or cpu2. */
    protected Tenancy tenancy(int position) throws Exception {
        if (host == null) {
            startHost();
        }
        while (nodes.size() <= position) {
            launchOn("cpu" + (nodes.size() + 1));
        }
        return tenancies.get(position);
    }

    /** Nodes are larger than any machine, so that the job is not bound to one CPU. */
    private void launchOn(String name) throws Exception {
        var steps = new FakeSteps();
        NodeAgent node = host.serve(NodeSpec.of(name, 4096, new MemorySize(8000)), Endpoint.UNKNOWN, steps);
        node.connected(RealNode.withoutHeartbeats(notices), Machine.load());
        nodes.add(node);
        Job job = Launches.job(
                7,
                login.user(),
                login.group(),
                JobSpec.named("job", work.toString()),
                Launches.share("cpu1", 1, 2000, 1),
                Launches.share("cpu2", 1, 2000, 1));
        node.obey(new Order.Launch(
                job,
                new Payload(Bytes.ofUtf8("#!/bin/sh\nexec sleep 1000"), Bytes.EMPTY, Bytes.EMPTY),
                Settings.DEFAULT.withName("local").withKillWait(killWait),
                new JobCredential(JOB, login.user(), List.of(), Bytes.EMPTY),
                false));
        eventually("the job", () -> steps.tenancy != null);
        tenancies.add(steps.tenancy);
    }

    private void startHost() throws IOException {
        Spool spool = Spool.create(home.resolve("spool"));
        var options = new AgentOptions(
                null,
                null,
                null,
                Endpoint.UNKNOWN,
                List.of(),
                spool.folder(),
                NATIVE.resolve("target/muster-shepherd"),
                Path.of("/cluster/bin"),
                "test",
                false,
                Grounds.OWN);
        host = new NodeHost(
                options, spool, cgroups ? Confinement.detect(spool.label()) : Confinement.POLLING, new UserDirectory() {
                    @Override
                    public Optional<Login> user(String name) {
                        return Optional.of(login);
                    }

                    @Override
                    public Optional<Identity> group(String name) {
                        return Optional.empty();
                    }
                });
    }

    protected void cancelJob() {
        nodes.forEach(node -> node.obey(new Order.Steer(JOB, false, null, RealNode.CANCELLED)));
    }

    protected void awaitJobEnd() throws Exception {
        eventually("the job's end", () -> notices.stream().anyMatch(Notice.Finished.class::isInstance));
    }

    /** Runs the job as a user that the test makes up. */
    protected void becomeUser(Identity user) {
        need(SELF.user().id() == 0, "running jobs as other users needs root: run the tests with sudo");
        login = new Login(user, user, List.of(user), "/nonexistent", "/usr/sbin/nologin");
    }

    /** In the job's working folder. */
    protected Path file(String name) {
        return work.resolve(name);
    }

    protected static void run(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    public static void eventually(String what, Callable<Boolean> condition) throws Exception {
        RealNode.await(what, condition);
    }

    protected static void need(boolean condition, String howToGetIt) {
        RealNode.need(condition, howToGetIt);
    }
}
