package io.muster.app.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.SimulatedTest;
import io.muster.core.job.Attempt;
import io.muster.core.job.JobId;
import io.muster.core.job.SignalTarget;
import io.muster.core.job.Warning;
import io.muster.core.value.Signal;
import io.muster.protocol.Order;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LifecycleTest extends SimulatedTest {
    @Test
    void requeuedJobRunsAgainAtOnceUntilItLooksLikeACrashLoop() {
        cluster.submit("");
        for (int requeues = 1; requeues <= 5; requeues++) {
            cluster.out("scontrol requeue 1");
            assertThat(cluster.show("1", "%T")).isEqualTo("RUNNING");
        }

        cluster.out("scontrol requeue 1");
        assertThat(cluster.show("1", "%r %S")).isEqualTo("BeginTime 2030-01-15T12:00:02");
        assertThat(cluster.out("muster why 1")).contains("requeued 6 times in a row");
        cluster.pass(Duration.ofSeconds(2));
        cluster.pass(Duration.ofMinutes(2));
        cluster.out("scontrol requeue 1");
        assertThat(cluster.show("1", "%T")).isEqualTo("RUNNING");
    }

    @Test
    void jobIsCompletingUntilItsNodeAnswersAndKeepsItsResources() {
        cluster.node("cpu1").ignoreStops();
        cluster.submit("-w cpu1 -c4");
        String next = cluster.submit("-w cpu1");
        cluster.out("scancel 1");

        assertThat(cluster.out("squeue -h -S i -o %t")).isEqualTo("CG\nPD");
        assertThat(cluster.run("scontrol requeue 1").status()).isOne();
        cluster.exit("1", 0);
        assertThat(cluster.show("1," + next, "%t").lines()).containsExactlyInAnyOrder("CA", "R");
    }

    @Test
    void warningComesOnceBeforeTheTimeLimit() {
        cluster.submit("-t 10 --signal=B:USR1@90");
        cluster.pass(Duration.ofSeconds(509));
        assertThat(cluster.node("cpu1").orders()).hasSize(1);

        cluster.pass(Duration.ofSeconds(1));
        cluster.pass(Duration.ofSeconds(1));
        assertThat(cluster.node("cpu1").orders())
                .hasSize(2)
                .last()
                .isEqualTo(new Order.Steer(
                        new Attempt(new JobId(1), 0),
                        false,
                        new Warning(Signal.parse("USR1"), SignalTarget.SCRIPT, Duration.ofSeconds(90)),
                        null));
        cluster.pass(Duration.ofSeconds(89));
        assertThat(cluster.show("1", "%T %r")).isEqualTo("TIMEOUT TimeLimit");
    }

    @Test
    void jobIsDroppedOnceItCannotMeetItsDeadline() {
        cluster.submit("-H -t 10 --deadline=now+30minutes");

        cluster.pass(Duration.ofMinutes(19));
        assertThat(cluster.show("1", "%T")).isEqualTo("PENDING");
        cluster.pass(Duration.ofMinutes(1));
        assertThat(cluster.show("1", "%T")).isEqualTo("DEADLINE");
    }

    @Test
    void silentNodeIsGivenUpAndItsOldAttemptIsKilledWhenItReturns() {
        cluster.submit("");
        cluster.submit("--no-requeue");
        cluster.node("cpu1").disconnect();

        cluster.pass(Duration.ofMinutes(4));
        assertThat(cluster.out("squeue -h -o %N")).isEqualTo("cpu1\ncpu1");
        cluster.pass(Duration.ofMinutes(1));
        assertThat(cluster.show("1", "%T %N")).isEqualTo("RUNNING cpu2");
        assertThat(cluster.show("2", "%T")).isEqualTo("NODE_FAIL");
        assertThat(cluster.out("muster why 1")).contains("requeued because node cpu1 stopped responding");

        cluster.connect("cpu1");
        assertThat(cluster.node("cpu1").running()).isEmpty();
        assertThat(cluster.out("sinfo -h -n cpu1 -o %T")).isEqualTo("idle");
    }

    @Test
    void attemptIsNeverSentTwiceToANodeThatHasRebooted() {
        cluster.submit("-w cpu1");
        cluster.node("cpu1").reboot();
        cluster.connect("cpu1");

        assertThat(cluster.node("cpu1").orders())
                .filteredOn(Order.Launch.class::isInstance)
                .extracting(order -> ((Order.Launch) order).job().restarts())
                .containsExactly(0, 1);
    }

    @Test
    void endedJobsLeaveTheQueueByAgeAndByCountButStayInAccounting() {
        configure(settings -> settings.withMaxEndedJobs(2));
        IntStream.range(0, 3).forEach(_ -> cluster.exit(cluster.submit(""), 0));

        cluster.pass(Duration.ofSeconds(1));
        assertThat(cluster.out("squeue -h -t all -S i -o %i")).isEqualTo("2\n3");
        cluster.pass(Duration.ofMinutes(5));
        assertThat(cluster.out("squeue -h -t all")).isEmpty();
        assertThat(cluster.out("sacct -n -X -P -o JobID")).isEqualTo("1\n2\n3");
    }

    @Test
    void refusedActionOnOneTaskLeavesItsArrayFolded() {
        cluster.submit("-H --array=1-3");

        assertThat(cluster.run("scontrol update JobId=1_2 Partition=nowhere").status())
                .isOne();
        assertThat(cluster.out("squeue -h -o %i")).isEqualTo("1_[1-3]");
    }
}
