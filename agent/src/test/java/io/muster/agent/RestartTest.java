package io.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.core.job.Exit;
import io.muster.core.job.Report;
import io.muster.protocol.Notice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Jobs outlive every daemon. The spool lies deeper than a socket's address can name. */
class RestartTest extends RealNode {
    @Override
    String spoolName() {
        return "deep".repeat(40);
    }

    @Test
    void restartedAgentFindsItsRunningJobAndRunsItOnce() throws Exception {
        String script = "echo ran >>runs\n" + PAUSE + "exit 4";
        String incarnation = hello.facts().incarnation();
        launchAndAwaitStart(script);

        stopAgent();
        startAgent();
        launch(script);
        go();

        assertThat(hello.running()).containsExactly(ATTEMPT);
        assertThat(hello.facts().incarnation()).isEqualTo(incarnation);
        assertThat(exited().exit()).isEqualTo(new Exit(4, 0));
        assertThat(read("runs")).isEqualTo("ran\n");
    }

    @Test
    void jobThatEndsWhileNoAgentRunsIsInTheFirstHello() throws Exception {
        launchAndAwaitStart(PAUSE + "exit 5");
        stopAgent();
        go();
        await("the exit record", () -> attemptFolder().report().isPresent());

        startAgent();

        assertThat(endOfTheJobInHello().exit()).isEqualTo(new Exit(5, 0));
    }

    @Test
    void launchThatRepeatsOneTheAgentMissedJoinsTheFirst() throws Exception {
        String script = "echo ran >>runs\n" + PAUSE + "exit 6";
        Path folder = attemptFolder().path();
        launchAndAwaitStart(script);
        stopAgent();
        Path hidden = Files.move(folder, folder.resolveSibling("hidden"));
        startAgent();
        Files.move(hidden, folder);

        launch(script);
        stopJob(CANCELLED);

        assertThat(hello.running()).isEmpty();
        assertThat(exited().exit()).isEqualTo(new Exit(0, 15));
        assertThat(read("runs")).isEqualTo("ran\n");
    }

    @Test
    void agentComesBackToARestartedController() throws Exception {
        launchAndAwaitStart(PAUSE);

        controller.close();
        controller.listen();

        assertThat(controller.next(Notice.Hello.class).running()).containsExactly(ATTEMPT);
        go();
        assertThat(exited().exit()).isEqualTo(Exit.ZERO);
    }

    @Test
    void forkerThatDiesIsStartedAgain() throws Exception {
        String socket = spool.forkerSocket().toString();
        ProcessHandle forker = ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").endsWith(socket))
                .findFirst()
                .orElseThrow();
        forker.destroyForcibly();
        forker.onExit().join();

        assertThat(run("exit 2").exit()).isEqualTo(new Exit(2, 0));
    }

    @Test
    void stoppingAllJobsLeavesTheirReportsForTheNextAgent() throws Exception {
        killWait = Duration.ofMillis(100);
        launchAndAwaitStart("trap '' TERM\n" + PAUSE);
        stopAgent();

        Agent.stopJobs(spool.folder());
        startAgent();

        Report.Exited end = endOfTheJobInHello();
        assertThat(end.exit()).isEqualTo(new Exit(0, 9));
        assertThat(end.stopped()).isTrue();
    }

    @Test
    void exitRecordThatWasCutShortIsNoReport() throws Exception {
        run("true");
        stopAgent();
        Path record = attemptFolder().path().resolve("exit");
        Files.write(record, Arrays.copyOf(Files.readAllBytes(record), 40));

        startAgent();

        Notice.Finished finished =
                hello.running().isEmpty() ? hello.finished().getFirst() : controller.next(Notice.Finished.class);
        assertThat(finished.report()).isEqualTo(new Report.Lost("the job's shepherd died without a word"));
    }

    @Test
    void spoolMadeAnewChangesTheIncarnation() throws Exception {
        String before = hello.facts().incarnation();
        stopAgent();
        spool = Spool.create(home.resolve("another"));

        startAgent();

        assertThat(hello.facts().incarnation()).isNotEqualTo(before);
    }

    /** Its steps are wound up on another thread. A hello that comes first lists it as running, and its end follows. */
    private Report.Exited endOfTheJobInHello() throws InterruptedException {
        if (hello.finished().isEmpty()) {
            assertThat(hello.running()).containsExactly(ATTEMPT);
            return exited();
        }
        assertThat(hello.running()).isEmpty();
        assertThat(hello.finished()).extracting(Notice.Finished::attempt).containsExactly(ATTEMPT);
        return (Report.Exited) hello.finished().getFirst().report();
    }
}
