package io.muster.app.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedCluster;
import io.muster.app.sim.SimulatedTest;
import io.muster.core.api.Layout;
import io.muster.core.value.TimeLimit;
import io.muster.protocol.Order;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestartTest extends SimulatedTest {
    private static final String EVERYTHING =
            "sacct -D -P -S 2030-01-01 -o JobID,JobIDRaw,State,ExitCode,Submit,Start,End,NodeList,AllocTRES,Timelimit";

    @Test
    void everythingIsAsItWas() {
        cluster.submit("-p gpu --gpus=5 -n3");
        cluster.submit("-H --array=0-20:2%3 -C intel|amd");
        cluster.exit(cluster.submit(""), 4);
        cluster.submit("-d afterok:1?afterok:3 --begin=now+1hour");
        cluster.out("scontrol update NodeName=cpu4 State=DRAIN Reason=fan");
        cluster.out("scontrol update PartitionName=debug State=DOWN");
        List<String> queries = List.of("scontrol show job", "sinfo", "sinfo -R", EVERYTHING);
        List<String> before = queries.stream().map(cluster::out).toList();

        cluster.restart();

        assertThat(queries.stream().map(cluster::out)).containsExactlyElementsOf(before);
        assertThat(cluster.node("gpu1").orders())
                .filteredOn(Order.Launch.class::isInstance)
                .hasSize(1);
    }

    @Test
    void idsAreNeverHandedOutTwice() {
        cluster.exit(cluster.submit(""), 0);
        cluster.pass(Duration.ofDays(1));
        cluster.restart();

        assertThat(cluster.submit("")).isEqualTo("2");
    }

    @Test
    void jobThatEndedWhileTheControllerWasAwayKeepsItsTrueOutcomeAndTime() {
        cluster.submit("-t 10");
        cluster.node("cpu1").disconnect();
        cluster.pass(Duration.ofMinutes(4));
        cluster.exit("1", 7);
        cluster.out("scontrol update JobId=1 TimeLimit=4");
        cluster.pass(Duration.ofSeconds(30));
        assertThat(cluster.show("1", "%T")).isEqualTo("COMPLETING");

        cluster.restart();

        assertThat(cluster.out("sacct -n -X -P -D -j 1 -o State,ExitCode,Elapsed"))
                .isEqualTo("FAILED|7:0|00:04:00");
    }

    @Test
    void submissionRepeatedAfterALostReplyMakesOneJob() {
        Person alice = cluster.as("alice").withRequestId(42);
        String id = alice.submit("-H");
        cluster.restart();

        assertThat(alice.submit("-H")).isEqualTo(id);
        assertThat(cluster.as("bob").withRequestId(42).submit("-H")).isNotEqualTo(id);
    }

    @Test
    void submissionRepeatedAfterItsJobHasLeftTheQueueMakesOneJob() {
        Person alice = cluster.as("alice").withRequestId(42);
        String id = alice.submit("");
        cluster.exit(id, 0);
        cluster.pass(Duration.ofMinutes(6));
        assertThat(cluster.out("squeue -h -t all")).isEmpty();

        assertThat(alice.submit("")).isEqualTo(id);
        cluster.restart();
        assertThat(alice.submit("")).isEqualTo(id);
        assertThat(cluster.as("bob").withRequestId(42).submit("")).isNotEqualTo(id);
    }

    @Test
    void failedCommitRefusesNewWorkAndLosesNoReport() {
        cluster.submit("");
        cluster.setDiskFull(true);

        assertThat(cluster.run("sbatch --wrap true"))
                .isEqualTo(new Person.Result(1, "", "sbatch: error: The disk is full\n"));
        cluster.exit("1", 5);
        assertThat(cluster.out("squeue -h -o '%i %T'")).isEqualTo("1 RUNNING");

        cluster.setDiskFull(false);
        cluster.pass(Duration.ofSeconds(1));
        assertThat(cluster.out("sacct -n -X -P -o JobID,ExitCode")).isEqualTo("1|5:0");
    }

    @Test
    void jobsOnWhatLeftTheConfigurationAreRequeuedOrSayWhyTheyWait() {
        cluster.submit("-p gpu --gpus=1");
        cluster.submit("-C amd");
        Layout old = SimulatedCluster.standardLayout();

        cluster.restartWith(new Layout(
                old.settings(),
                old.nodes().subList(0, 2),
                List.of(old.partitions().getFirst().withNodes(List.of("cpu1", "cpu2")))));

        assertThat(cluster.out("squeue -h -S i -o '%T %r'"))
                .isEqualTo("PENDING PartitionConfig\nPENDING BadConstraints");
    }

    @Test
    void scontrolsChangeToAPartitionStandsUntilTheFileChangesThatSetting() {
        cluster.out("scontrol update PartitionName=debug MaxTime=10 State=DOWN");
        cluster.restart();
        assertThat(cluster.out("sinfo -h -p debug -o '%l %a'")).isEqualTo("10:00 down");

        Layout old = SimulatedCluster.standardLayout();
        cluster.restartWith(new Layout(
                old.settings(), old.nodes(), List.of(old.partitions().get(1).withMaxTime(new TimeLimit(45)))));
        assertThat(cluster.out("sinfo -h -p debug -o '%l %a'")).isEqualTo("45:00 down");
    }
}
