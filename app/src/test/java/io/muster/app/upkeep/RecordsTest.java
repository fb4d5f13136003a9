package io.muster.app.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.SimulatedTest;
import io.muster.core.user.Identity;
import io.muster.core.user.Way;
import java.time.Duration;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What the cluster tells of its own past: nodes' events, and sdiag. */
class RecordsTest extends SimulatedTest {
    private static final String EVENTS = "sacctmgr -n -P show event ";

    @Test
    void eachCauseOfANodesAbsenceIsAnEvent() {
        cluster.out("scontrol update NodeName=cpu1 State=DRAIN Reason=fan");
        cluster.pass(Duration.ofMinutes(10));
        cluster.out("scontrol update NodeName=cpu1 State=DOWN 'Reason=new fan'");
        cluster.pass(Duration.ofMinutes(10));
        cluster.out("scontrol update NodeName=cpu1 State=RESUME");
        cluster.restart();
        cluster.pass(Duration.ofMinutes(1));
        cluster.out("scontrol update NodeName=gpu2 State=DRAIN Reason=hot");

        assertThat(cluster.out(EVENTS + "nodes=cpu[1-2]").lines())
                .containsExactly(
                        "local|cpu1|2030-01-15T12:00:00|2030-01-15T12:10:00|DRAIN|fan|root(0)",
                        "local|cpu1|2030-01-15T12:10:00|2030-01-15T12:20:00|DOWN|new fan|root(0)");
        assertThat(nodes("")).isEqualTo("cpu1 cpu1 gpu2");
        assertThat(nodes("states=drain")).isEqualTo("gpu2");
        assertThat(nodes("where states=drained start=2030-01-01")).isEqualTo("cpu1 gpu2");
        assertThat(nodes("condflags=open")).isEqualTo("gpu2");
        assertThat(nodes("reason=new user=root")).isEqualTo("cpu1");
        assertThat(nodes("end=2030-01-15T12:05:00 maxcpus=4")).isEqualTo("cpu1");
        assertThat(nodes("mincpus=5")).isEqualTo("gpu2");
        assertThat(nodes("event=cluster")).isEmpty();
        assertThat(cluster.run(EVENTS + "colour=red").err()).contains("Unknown condition");
        cluster.node("cpu3").disconnect();
        cluster.pass(Duration.ofDays(3));
        assertThat(cluster.out(EVENTS + "format=node,state,reason,duration").lines())
                .containsExactly("gpu2|DRAIN|hot|3-00:00:00", "cpu3|DOWN*|Not responding|00:00:00");
        assertThat(nodes("all_time")).isEqualTo("cpu1 cpu1 gpu2 cpu3");
    }

    @Test
    void sdiagCountsJobsAndCallersUntilAnAdministratorResetsIt() {
        cluster.exit(cluster.submit(""), 0);
        cluster.exit(cluster.submit(""), 1);
        cluster.submit("");
        cluster.out("scancel " + cluster.submit("--hold"));
        cluster.controller()
                .stay(new Identity(1001, "alice"), Way.COMMAND, "squeue")
                .close();

        assertThat(cluster.as("bob").out("sdiag"))
                .contains(
                        "Jobs submitted: 4",
                        "Jobs started:   3",
                        "Jobs completed: 1",
                        "Jobs canceled:  1",
                        "Jobs failed:    1",
                        "Jobs running:   1")
                .containsPattern("Total cycles: [1-9]")
                .containsPattern("alice +\\( +1001\\) count:1 ");
        assertThat(cluster.as("bob").run("sdiag --reset").err()).contains("Only an administrator");
        assertThat(cluster.out("sdiag -r")).isEqualTo("Reset scheduling statistics");
        assertThat(cluster.out("sdiag --json"))
                .containsPattern("\"jobs_submitted\" ?: 0")
                .containsPattern("\"jobs_running\" ?: 1")
                .doesNotContain("alice");
    }

    private String nodes(String conditions) {
        return cluster.out(EVENTS + conditions + " format=NodeName").lines().collect(Collectors.joining(" "));
    }
}
