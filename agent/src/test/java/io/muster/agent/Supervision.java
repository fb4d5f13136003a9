package io.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.core.job.Exit;
import io.muster.core.job.Report;
import io.muster.core.job.SignalTarget;
import io.muster.core.job.Status;
import io.muster.core.job.Verdict;
import io.muster.core.job.Warning;
import io.muster.core.value.Signal;
import io.muster.protocol.Order;
import java.nio.file.Files;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds for a job's processes, however they are confined. */
abstract class Supervision extends RealNode {
    private static final Signal USR1 = Signal.parse("USR1");
    private static final Signal USR2 = Signal.parse("USR2");

    @Test
    void nothingThatAScriptStartedSurvivesIt() throws Exception {
        Report.Exited end = run("""
                (setsid bash -c 'trap "" TERM; echo $$ >id; mv id daemon; exec sleep 300' &)
                hop() { [ -e go ] || hop & }
                hop
                until [ -e daemon ]; do sleep 0.02; done
                kill -SEGV $$""");

        assertThat(end.exit()).isEqualTo(new Exit(0, 11));
        assertThat(stateOf("daemon")).isEqualTo('X');
    }

    @ParameterizedTest
    @CsvSource({
        "CANCELLED,false,''",
        "TIMEOUT,false,' DUE TO TIME LIMIT'",
        "REQUEUED,true,' DUE TO JOB REQUEUE'",
        "NODE_FAIL,true,' DUE TO NODE FAILURE'"
    })
    void stoppedJobIsToldWhyOnce(Status status, boolean requeue, String why) throws Exception {
        launchAndAwaitStart(PAUSE);
        stopJob(new Verdict(status, null, null, requeue));
        stopJob(new Verdict(status, null, null, requeue));

        Report.Exited end = exited();
        assertThat(end.exit()).isEqualTo(new Exit(0, 15));
        assertThat(end.stopped()).isTrue();
        assertThat(read("out"))
                .matches("slurmstepd-cpu1: error: \\*{3} JOB 7 ON cpu1 CANCELLED AT [\\d-]{10}T[\\d:]{8}" + why
                        + " \\*{3}\n");
    }

    @Test
    void jobThatIgnoresTermIsKilledAfterItsGrace() throws Exception {
        killWait = Duration.ofMillis(100);
        launchAndAwaitStart("trap '' TERM\n" + PAUSE);
        stopJob(CANCELLED);

        assertThat(exited().exit()).isEqualTo(new Exit(0, 9));
    }

    @Test
    void childrenKeepTheirGraceWhenTheScriptDiesAtOnce() throws Exception {
        launchAndAwaitStart("""
                echo $$ >script
                setsid bash -c 'trap "until [ -e go ]; do sleep 0.02; done; touch saved; exit" TERM
                                touch started; while :; do sleep 0.02; done' &
                wait""");
        stopJob(CANCELLED);
        await("the script's end", () -> stateOf("script") == 'X');
        go();

        assertThat(exited().exit()).isEqualTo(new Exit(0, 15));
        assertThat(work.resolve("saved")).exists();
    }

    @Test
    void suspendedJobStandsStillUntilResumedAndCanBeStopped() throws Exception {
        launchAndAwaitStart("setsid sh -c 'echo $$ >child; touch started; exec sleep 300' & wait");

        controller.order(new Order.Steer(ATTEMPT, true, null, null));
        await("the suspension", () -> stateOf("child") == 'T');
        controller.order(new Order.Steer(ATTEMPT, false, null, null));
        await("the resumption", () -> stateOf("child") == 'S');
        controller.order(new Order.Steer(ATTEMPT, true, null, null));
        controller.order(new Order.Steer(ATTEMPT, true, null, CANCELLED));

        assertThat(exited().exit()).isEqualTo(new Exit(0, 15));
    }

    @Test
    void signalsReachOnlyTheirTargets() throws Exception {
        launchAndAwaitStart("""
                trap 'touch script' USR1
                trap 'touch both' USR2
                setsid sh -c 'touch started; exec sleep 300' &
                until [ -e both ]; do sleep 0.02; done 2>/dev/null
                wait $!""");

        controller.order(new Order.Send(ATTEMPT, Signal.KILL, SignalTarget.STEPS));
        controller.order(new Order.Send(ATTEMPT, USR1, SignalTarget.SCRIPT));
        awaitFile("script");
        controller.order(new Order.Send(ATTEMPT, USR2, SignalTarget.ALL));

        assertThat(exited().exit()).isEqualTo(new Exit(128 + USR2.number(), 0));
    }

    @Test
    void warningComesOnceEvenAcrossARestart() throws Exception {
        var warn = new Order.Steer(ATTEMPT, false, new Warning(USR1, SignalTarget.SCRIPT, Duration.ZERO), null);
        launchAndAwaitStart("trap 'echo warned; touch warned' USR1; trap 'touch go' USR2\n" + PAUSE);
        controller.order(warn);
        awaitFile("warned");

        stopAgent();
        startAgent();
        controller.order(warn);
        controller.order(new Order.Send(ATTEMPT, USR2, SignalTarget.SCRIPT));

        exited();
        assertThat(read("out")).isEqualTo("warned\n");
    }

    @Test
    void childKilledForMemoryMarksTheJobThoughItsScriptSucceeds() throws Exception {
        memory = 50;

        Report.Exited end = run("dd if=/dev/zero of=/dev/null bs=200M; true");

        assertThat(end.exit()).isEqualTo(Exit.ZERO);
        assertThat(end.outOfMemory()).isTrue();
        assertThat(end.usage().peakMemory()).isGreaterThan(45L << 20);
        assertThat(read("out"))
                .containsPattern("oom_kill event: out of memory at a peak of \\d+M, with a limit of 50M");
    }

    @Test
    void memoryThatForkedWorkersShareCountsOnce() throws Exception {
        memory = 100;

        Report.Exited end = run("""
                exec bash -c 'printf -v data %20000000s ""
                for worker in {1..12}; do (sleep 1.5; true) & done; wait'""");

        assertThat(end.outOfMemory()).isFalse();
        assertThat(end.exit()).isEqualTo(Exit.ZERO);
    }

    @Test
    void usageCountsWhatDetachedChildrenUsed() throws Exception {
        Report.Exited end = run("""
                dd if=/dev/zero of=/dev/null bs=100M count=1
                mkfifo busy
                (bash -c 'ulimit -t 1; while :; do :; done' >busy &)
                cat busy""");

        assertThat(end.usage().peakMemory()).isBetween(100L << 20, 130L << 20);
        assertThat(end.usage().totalCpu()).isGreaterThan(Duration.ofMillis(700));
        assertThat(end.outOfMemory()).isFalse();
    }

    @Test
    void killedShepherdLeavesNoProcessAndItsAttemptIsLost() throws Exception {
        launchAndAwaitStart("echo $PPID >shepherd; setsid sleep 300 & echo $! >daemon\n" + PAUSE);
        process("shepherd").destroyForcibly();

        assertThat(report(Report.Lost.class).cause()).contains("shepherd died");
        assertThat(stateOf("daemon")).isIn('X', 'Z');
    }

    @Test
    void releaseKillsAtOnceAndLeavesNothingInTheSpool() throws Exception {
        launchAndAwaitStart("trap '' TERM\n" + PAUSE);
        controller.order(new Order.Release(ATTEMPT));

        assertThat(exited().exit()).isEqualTo(new Exit(0, 9));
        await("an empty spool", () -> !Files.exists(attemptFolder().path()));
    }
}
