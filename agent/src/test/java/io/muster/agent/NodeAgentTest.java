package io.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.agent.gpu.NodeGpus;
import io.muster.agent.gpu.Toolbox;
import io.muster.core.api.Settings;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.JobId;
import io.muster.core.job.JobSpec;
import io.muster.core.job.Report;
import io.muster.core.job.SignalTarget;
import io.muster.core.job.Status;
import io.muster.core.job.Usage;
import io.muster.core.job.Verdict;
import io.muster.core.node.Endpoint;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeLoad;
import io.muster.core.node.NodeSpec;
import io.muster.core.user.Identity;
import io.muster.core.value.MemorySize;
import io.muster.core.value.Signal;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NodeAgentTest {
    private static final NodeFacts FACTS = new NodeFacts(
            "boot/1",
            "host",
            "x86_64",
            "Linux",
            "1",
            "polling",
            Launches.START,
            Launches.START,
            false,
            Endpoint.UNKNOWN);
    private static final NodeLoad LOAD = new NodeLoad(0.5, new MemorySize(100));
    private static final Order.Launch LAUNCH = Launches.of(Launches.job(
            7, Identity.ROOT, Identity.ROOT, JobSpec.named("job", "/"), Launches.share("cpu1", 1, 100, 1)));
    private static final Attempt ATTEMPT = LAUNCH.job().attempt();
    private static final Order.Steer STOP = new Order.Steer(ATTEMPT, false, null, Verdict.of(Status.CANCELLED));
    private static final Report EXITED = new Report.Exited(new Exit(3, 0), Usage.NONE, false, false, Launches.START);
    private static final Notice.Finished FINISHED = new Notice.Finished(ATTEMPT, EXITED);

    private final FakeLauncher launcher = new FakeLauncher();
    private final FakeSteps steps = new FakeSteps();
    private Consumer<Notice.Checked> checks;
    private final NodeAgent node = new NodeAgent(
            () -> FACTS,
            launcher,
            steps,
            (_, verdicts) -> checks = verdicts,
            new NodeGpus(NodeSpec.of("cpu1", 1, MemorySize.ZERO), Path.of("/nonexistent"), new Toolbox(false, null)),
            Runnable::run);
    private final List<Notice> heard = new ArrayList<>();

    @BeforeEach
    void connect() {
        hello();
        heard.clear();
    }

    @Test
    void repeatedLaunchStartsNothingWhileRunningOrFinished() {
        node.obey(LAUNCH);
        node.obey(LAUNCH);
        launcher.end(ATTEMPT);
        node.obey(LAUNCH);

        assertThat(launcher.calls).containsExactly("start 7.0");
        assertThat(heard).containsExactly(FINISHED);
    }

    @Test
    void reportIsRepeatedInEveryHelloUntilItIsReleased() {
        node.obey(LAUNCH);
        assertThat(hello().running()).containsExactly(ATTEMPT);
        launcher.end(ATTEMPT);

        assertThat(hello()).isEqualTo(new Notice.Hello(Notice.VERSION, FACTS, LOAD, List.of(), List.of(FINISHED)));
        assertThat(hello().finished()).containsExactly(FINISHED);
        node.obey(new Order.Release(ATTEMPT));

        assertThat(hello().finished()).isEmpty();
        assertThat(launcher.calls).containsExactly("start 7.0", "forget 7.0");
    }

    @Test
    void nothingIsSentWhileTheControllerIsAway() {
        node.obey(LAUNCH);
        node.disconnected();
        launcher.end(ATTEMPT);
        node.heartbeat(LOAD, List.of());

        assertThat(heard).isEmpty();
        assertThat(hello().finished()).containsExactly(FINISHED);
    }

    @Test
    void stopForAnUnknownAttemptIsAnsweredWithLostAndOtherOrdersAreDropped() {
        node.obey(new Order.Steer(ATTEMPT, true, null, null));
        node.obey(new Order.Send(ATTEMPT, Signal.TERM, SignalTarget.ALL));
        node.obey(new Order.Release(ATTEMPT));
        node.obey(STOP);

        assertThat(heard)
                .containsExactly(new Notice.Finished(ATTEMPT, new Report.Lost("the node has no trace of the job")));
        assertThat(launcher.calls).isEmpty();
    }

    @Test
    void stopThatCrossesTheReportDoesNotChangeIt() {
        node.obey(LAUNCH);
        launcher.end(ATTEMPT);
        node.obey(STOP);

        assertThat(heard).containsExactly(FINISHED);
    }

    @Test
    void releasedAttemptIsKilledListedWhileItLastsAndThenForgotten() {
        node.obey(LAUNCH);
        node.obey(new Order.Release(ATTEMPT));
        assertThat(hello().running()).containsExactly(ATTEMPT);
        launcher.end(ATTEMPT);

        assertThat(heard.getLast()).isEqualTo(FINISHED);
        assertThat(launcher.calls).containsExactly("start 7.0", "kill 7.0", "forget 7.0");
        assertThat(hello().finished()).isEmpty();
    }

    @Test
    void recoveredAttemptsAreInTheHelloAndTakeOrders() {
        var other = new Attempt(new JobId(8), 1);
        launcher.over.add(other);
        node.recover(List.of(ATTEMPT, other));
        node.obey(LAUNCH);
        node.obey(STOP);
        node.obey(new Order.Send(ATTEMPT, Signal.TERM, SignalTarget.SCRIPT));

        assertThat(hello().running()).containsExactly(ATTEMPT);
        assertThat(hello().finished()).containsExactly(new Notice.Finished(other, EXITED));
        assertThat(launcher.calls).containsExactly("steer 7.0", "SIGTERM to SCRIPT of 7.0");
    }

    @Test
    void reportWaitsForTheSteps() {
        steps.vacated = new CompletableFuture<>();
        node.obey(LAUNCH);
        node.obey(STOP);
        node.obey(STOP);
        launcher.end(ATTEMPT);
        assertThat(heard).isEmpty();
        steps.vacated.complete(null);

        assertThat(heard).containsExactly(FINISHED);
        assertThat(steps.calls).containsExactly("connected", "admit", "stopping 7.0", "vacate 7.0");
    }

    @Test
    void stepsOfAJobThatEndedUnwatchedAreWoundUpAfterRecovery() {
        launcher.over.add(ATTEMPT);
        node.recover(List.of(ATTEMPT));

        assertThat(steps.calls).containsExactly("connected", "admit", "recovered", "vacate 7.0");
    }

    @Test
    void progressAndTheNodeCheckAreRepeatedAfterEveryHello() {
        var prepared = new Notice.Prepared(ATTEMPT);
        var exited = new Notice.Exited(ATTEMPT, EXITED);
        var well = new Notice.Checked(null);
        var sick = new Notice.Checked("no disk");
        node.obey(new Order.Configure(Settings.DEFAULT));
        node.obey(LAUNCH);
        List.of(prepared, prepared, exited, exited).forEach(launcher.listeners.get(ATTEMPT));
        List.of(well, well, sick, sick).forEach(checks);
        Notice.Hello hello = hello();

        assertThat(heard).containsExactly(prepared, exited, well, sick, sick, hello, prepared, exited, sick);
    }

    @Test
    void stepsCannotWriteToAStreamThatHasEnded() {
        Consumer<Notice> old = steps.controller;
        node.disconnected();
        old.accept(new Notice.Steps(1, List.of()));

        assertThat(heard).isEmpty();
        assertThat(steps.controller).isNull();
    }

    private Notice.Hello hello() {
        int before = heard.size();
        node.connected(heard::add, LOAD);
        return (Notice.Hello) heard.get(before);
    }

    private static final class FakeLauncher implements Launcher {
        final List<String> calls = new ArrayList<>();
        final Set<Attempt> over = new HashSet<>();
        final Map<Attempt, Consumer<Notice>> listeners = new HashMap<>();

        void end(Attempt attempt) {
            listeners.remove(attempt).accept(new Notice.Finished(attempt, EXITED));
        }

        @Override
        public Taken start(Order.Launch launch, Consumer<Notice> news) {
            calls.add("start " + launch.job().attempt());
            return find(launch.job().attempt(), news);
        }

        @Override
        public Taken find(Attempt attempt, Consumer<Notice> news) {
            var room =
                    Room.of(LAUNCH, NodeSpec.of("cpu1", 1, MemorySize.ZERO), List.of(), Confinement.POLLING, List.of());
            return new Taken(
                    shepherd(attempt, news),
                    new Tenant(room, List.of(), null, null),
                    over.contains(attempt) ? new Notice.Finished(attempt, EXITED) : null);
        }

        @Override
        public void forget(Attempt attempt) {
            calls.add("forget " + attempt);
        }

        private Shepherd shepherd(Attempt attempt, Consumer<Notice> news) {
            listeners.put(attempt, news);
            return new Shepherd() {
                @Override
                public void go() {
                    calls.add("go " + attempt);
                }

                @Override
                public void steer(Order.Steer steer) {
                    calls.add("steer " + attempt);
                }

                @Override
                public void send(Signal signal, SignalTarget target) {
                    calls.add(signal + " to " + target + " of " + attempt);
                }

                @Override
                public void kill() {
                    calls.add("kill " + attempt);
                }
            };
        }
    }
}
