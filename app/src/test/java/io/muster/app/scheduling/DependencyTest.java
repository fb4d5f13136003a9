package io.muster.app.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.SimulatedTest;
import io.muster.core.job.Exit;
import io.muster.core.job.Report;
import io.muster.core.job.Usage;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class DependencyTest extends SimulatedTest {
    @Test
    void failedParentIsNamedInTheReason() {
        String parent = cluster.submit("");
        String child = cluster.submit("-d afterok:" + parent);
        cluster.exit(parent, 3);

        assertThat(cluster.show(child, "%r %E")).isEqualTo("DependencyNeverSatisfied afterok:1(failed)");
        assertThat(cluster.out("muster why " + child))
                .contains("can never start, because it needs job 1 to succeed (it is FAILED)");
    }

    @Test
    void killOnInvalidCancelsAWholeChainHoweverLong() {
        String last = cluster.submit("");
        for (int link = 0; link < 300; link++) {
            last = cluster.submit("--kill-on-invalid-dep=yes -d afterok:" + last);
        }
        cluster.exit("1", 1);

        assertThat(cluster.out("squeue -h")).isEmpty();
        assertThat(cluster.show(last, "%T %r")).isEqualTo("CANCELLED DependencyNeverSatisfied");
    }

    @Test
    void parentThatEndedADayAgoIsJudgedFromHistory() {
        cluster.exit(cluster.submit(""), 1);
        cluster.exit(cluster.submit(""), 0);
        cluster.submit("--array=1-2");
        cluster.exit("3_1", 0);
        cluster.exit("3_2", 1);
        cluster.pass(Duration.ofDays(1));
        cluster.restart();
        assertThat(cluster.out("squeue -h -t all")).isEmpty();

        for (String never : List.of("afterok:1", "afternotok:2", "afterok:3", "afterok:3_2")) {
            assertThat(cluster.show(cluster.submit("-d " + never), "%r"))
                    .as(never)
                    .isEqualTo("DependencyNeverSatisfied");
        }
        for (String met : List.of("afternotok:1", "afterok:2", "afternotok:3", "afterok:3_1")) {
            assertThat(cluster.show(cluster.submit("-d " + met), "%T")).as(met).isEqualTo("RUNNING");
        }
    }

    @Test
    void taskThatFailedLongAgoStillCountsForItsArrayAfterARestart() {
        cluster.submit("--array=1-2 -t 600");
        String child = cluster.submit("-d afterok:1");
        cluster.exit("1_1", 1);
        cluster.pass(Duration.ofHours(1));
        cluster.restart();
        cluster.exit("1_2", 0);

        assertThat(cluster.show(child, "%r")).isEqualTo("DependencyNeverSatisfied");
    }

    @Test
    void afterCountsItsDelayFromTheParentsStart() {
        String parent = cluster.submit("");
        cluster.pass(Duration.ofMinutes(4));
        String child = cluster.submit("-d after:" + parent + "+10");

        cluster.pass(Duration.ofMinutes(5));
        assertThat(cluster.show(child, "%r")).isEqualTo("Dependency");
        cluster.pass(Duration.ofMinutes(1));
        assertThat(cluster.show(child, "%T")).isEqualTo("RUNNING");
    }

    @Test
    void afterCorrFollowsEachTasksOwnCounterpart() {
        cluster.submit("--array=1-4");
        cluster.exit("1_1", 0);
        String child = cluster.submit("--array=1-4 -d aftercorr:1");
        cluster.exit("1_2", 1);
        cluster.exit("1_4", 0);

        assertThat(cluster.run("squeue -h -r -j " + child + " -o '%K %T %r'").lines())
                .containsExactlyInAnyOrder(
                        "1 RUNNING None",
                        "2 PENDING DependencyNeverSatisfied",
                        "3 PENDING Dependency",
                        "4 RUNNING None");
    }

    @Test
    void anyOfIsBrokenOnlyWhenEveryConditionIs() {
        cluster.submit("");
        cluster.submit("");
        String child = cluster.submit("-d afterok:1?afterok:2");

        cluster.exit("1", 1);
        assertThat(cluster.show(child, "%r")).isEqualTo("Dependency");
        cluster.exit("2", 1);
        assertThat(cluster.show(child, "%r")).isEqualTo("DependencyNeverSatisfied");
    }

    @Test
    void requeuedParentHasNotEnded() {
        cluster.submit("");
        String child = cluster.submit("-d afterany:1");
        cluster.out("scontrol requeue 1");

        assertThat(cluster.show(child, "%r")).isEqualTo("Dependency");
    }

    @Test
    void jobKilledForMemoryReleasesNoAfterOkJobEvenIfItsScriptSucceeded() {
        cluster.submit("");
        String child = cluster.submit("-d afterok:1");
        cluster.finish("1", new Report.Exited(Exit.ZERO, Usage.NONE, false, true, cluster.now()));

        assertThat(cluster.show("1", "%T")).isEqualTo("OUT_OF_MEMORY");
        assertThat(cluster.show(child, "%r")).isEqualTo("DependencyNeverSatisfied");
    }

    @Test
    void circleIsRefused() {
        cluster.submit("-H");
        cluster.submit("-d afterok:1");

        assertThat(cluster.run("scontrol update JobId=1 Dependency=afterany:2").err())
                .contains("Circular job dependency");
        assertThat(cluster.run("sbatch -d afterany:3 --wrap true").err()).contains("Circular job dependency");
    }

    @Test
    void singletonGoesAheadWhenItsNamesakeIsRenamed() {
        cluster.submit("-J a");
        String second = cluster.submit("-J a -d singleton");
        assertThat(cluster.show(second, "%r")).isEqualTo("Dependency");

        cluster.out("scontrol update JobId=1 JobName=b");
        assertThat(cluster.show(second, "%T")).isEqualTo("RUNNING");
    }
}
