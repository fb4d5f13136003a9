package io.muster.app.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedTest;
import io.muster.protocol.Order;
import org.junit.jupiter.api.Test;

/** What holds a job back goes on doing so, and lets go of every record when it should. */
class GateTest extends SimulatedTest {
    @Test
    void jobCancelledWhileItWaitedStillWaitsWhenRequeued() {
        cluster.submit("");
        cluster.submit("-d afterok:1");
        cluster.submit("--begin=now+1hour");
        cluster.out("scancel 2 3");

        cluster.out("scontrol requeue 2,3");

        assertThat(cluster.show("2", "%r")).isEqualTo("Dependency");
        assertThat(cluster.show("3", "%r")).isEqualTo("BeginTime");
    }

    @Test
    void requeuedJobLearnsThatItsParentEndedMeanwhile() {
        cluster.submit("");
        cluster.submit("-d afterok:1");
        cluster.out("scancel 2");
        cluster.exit("1", 0);

        cluster.out("scontrol requeue 2");

        assertThat(cluster.show("2", "%T")).isEqualTo("RUNNING");
    }

    @Test
    void rangeWithGapsWaitsForTheTasksThatExist() {
        cluster.submit("--array=1,3");
        String child = cluster.submit("-d afterany:1_[1-3]");

        cluster.exit("1_1", 0);
        assertThat(cluster.show(child, "%r")).isEqualTo("Dependency");

        cluster.exit("1_3", 0);
        assertThat(cluster.show(child, "%T")).isEqualTo("RUNNING");
    }

    @Test
    void heldTaskOfASingletonArrayDoesNotHoldTheOthers() {
        cluster.submit("-J a");
        cluster.submit("-J a -d singleton --array=1-3");
        cluster.out("scontrol update JobId=2_3 Comment=apart");
        cluster.out("scontrol hold 2_[1-2]");
        cluster.out("scontrol release 2_1");

        cluster.exit("1", 0);

        assertThat(cluster.out("squeue -h -t R -o %i").lines()).containsExactlyInAnyOrder("2_1", "2_3");
    }

    @Test
    void ownerCannotWakeASuspendedJobWithASignal() {
        Person alice = cluster.as("alice");
        alice.submit("");
        cluster.out("scontrol suspend 1");

        alice.run("scancel -f -s CONT 1");

        assertThat(cluster.node("cpu1").orders()).noneMatch(Order.Send.class::isInstance);
    }
}
