package io.muster.app.why;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedTest;
import io.muster.core.job.Exit;
import io.muster.core.job.Report;
import io.muster.core.job.Usage;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class WhyTest extends SimulatedTest {
    private String why(String job) {
        return cluster.as("bob").out("muster why " + job);
    }

    private void runOutOfMemory(String job, long peak) {
        cluster.finish(
                job,
                new Report.Exited(
                        Exit.ZERO, new Usage(Duration.ZERO, Duration.ZERO, peak, 0, 0), false, true, cluster.now()));
    }

    @Test
    void memoryKillGivesThePeakTheLimitAndALargerRequest() {
        runOutOfMemory(cluster.submit("-J fit --mem=2G"), 2150L << 20);
        runOutOfMemory(cluster.submit("-c2 --mem-per-cpu=100"), 200L << 20);

        assertThat(why("1")).isEqualTo("Job 1 (fit) was killed for memory at 2.1G of 2G; try --mem=3G");
        assertThat(why("2")).endsWith("at 200M of 200M; try --mem-per-cpu=150M");
        runOutOfMemory(cluster.submit("--mem=50M"), 107L << 20);
        assertThat(why("3")).endsWith("at 107M of 50M; try --mem=150M");
    }

    @Test
    void timeoutSuggestsWhatThePartitionAllows() {
        cluster.submit("-p debug -t 20");
        cluster.submit("-p debug -t 30");
        cluster.pass(Duration.ofMinutes(30));

        assertThat(why("1")).endsWith("ran out of time at its limit of 00:20:00; try --time=00:30:00");
        assertThat(why("2")).contains("partition debug allows no more");
    }

    @Test
    void failureGivesTheStatusItsMeaningAndTheLogEvenMuchLater() {
        cluster.exit(cluster.submit("-e err-%j"), 127);
        cluster.finish(
                cluster.submit(""), new Report.NotStarted("cannot open /x/out: Disk quota exceeded", cluster.now()));
        cluster.pass(Duration.ofDays(30));

        assertThat(why("1")).contains("exit status 127", "a command was not found", "/work/err-1");
        assertThat(why("2")).contains("could not be started on cpu1: cannot open /x/out: Disk quota exceeded");
    }

    @Test
    void causeOfALaunchFailureIsOnTheJobInSlurmsCommandsToo() {
        String cause = "cannot open /x/out: Permission denied";
        cluster.finish(cluster.submit(""), new Report.NotStarted(cause, cluster.now()));

        assertThat(cluster.out("scontrol show job 1")).contains("SystemComment=" + cause);
        assertThat(cluster.out("squeue -h -t all -O system_comment:")).isEqualTo(cause);
        assertThat(cluster.out("sacct -n -X -P -o ExitCode,SystemComment")).isEqualTo("0:53|" + cause);
    }

    @Test
    void waitSaysForWhatAndUntilWhen() {
        cluster.submit("-N4 --exclusive -t 60");
        cluster.submit("-N4 -c4 -t 30");
        cluster.submit("");

        assertThat(why("2"))
                .contains(
                        "first in line in partition batch",
                        "16 CPUs and 16000M of memory on 4 nodes",
                        "by 2030-01-15T13:00:00 on cpu[1-4]");
        assertThat(why("3")).contains("waits behind jobs", "by 2030-01-15T13:30:00");
    }

    @Test
    void absentNodeIsNamedWithItsReason() {
        cluster.out("scontrol update NodeName=cpu3 State=DRAIN 'Reason=bad fan'");

        assertThat(why(cluster.submit("-w cpu3"))).contains("out of service: cpu3 (drained: bad fan)");
    }

    @Test
    void arrayIsExplainedOnceForEachWayItsTasksStand() {
        cluster.submit("--array=1-6%3");
        cluster.exit("1_1", 2);
        cluster.exit("1_2", 2);

        assertThat(why("1").lines().filter(line -> !line.isEmpty()))
                .satisfiesExactly(
                        failed ->
                                assertThat(failed).startsWith("Job 1_1 (wrap), like 1 other task of its array, failed"),
                        running -> assertThat(running).contains("like 2 other tasks", "has been running"),
                        waiting -> assertThat(waiting).contains("Job 1_6 ", "only 3 tasks at once"));
    }

    @Test
    void jsonHasTheSameFacts() {
        cluster.as("alice").submit("-H");
        cluster.out("scancel 1");

        var explanation = JsonMapper.shared().readTree(why("1 --json")).get(0);
        assertThat(explanation.get("state").asString()).isEqualTo("CANCELLED");
        assertThat(explanation.get("cause").asString()).isEqualTo("was cancelled before it started by root");
    }

    @Test
    void unknownJobIsAnError() {
        assertThat(cluster.run("muster why 9"))
                .isEqualTo(new Person.Result(1, "", "muster: error: There is no job 9\n"));
    }
}
