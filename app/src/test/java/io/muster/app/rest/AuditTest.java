package io.muster.app.rest;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.SimulatedTest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The audit log, and {@code muster audit}. */
class AuditTest extends SimulatedTest {
    @Test
    void everyChangeButASubmissionHasALineThatOutlivesARestart() {
        cluster.as("alice").submit("--hold --array=1-3");
        cluster.as("alice").out("scontrol update job=1 TimeLimit=5 Comment=hello");
        cluster.as("alice").out("scancel 1_2");
        cluster.out("scontrol update node=cpu[1-2] state=drain reason=fan");
        cluster.out("scontrol update partition=gpu state=down");
        cluster.out("scontrol create reservation ReservationName=r users=bob nodes=cpu3 duration=60 starttime=now");
        cluster.out("sacctmgr -i modify qos normal set priority=5");
        cluster.submit("--hold --uid=bob");
        String token = cluster.as("bob").out("scontrol token lifespan=60");
        cluster.restart();

        assertThat(lines("").reversed())
                .containsExactly(
                        "alice command update job 1_[1-3] TimeLimit=00:05:00 Comment=hello",
                        "alice command cancel job 1_2 ",
                        "root command drain node cpu[1-2] Reason=fan",
                        "root command update partition gpu State=DOWN",
                        "root command create reservation r StartTime=2030-01-15T12:00:00Z Duration=01:00:00 Nodes=cpu3 Users=bob",
                        "root command update qos QOS normal Priority=5",
                        "root command submit job 3 for bob",
                        "bob command issue token bob Lifespan=60");
        assertThat(cluster.out("muster audit")).contains("2030-01-15T12:00:00").doesNotContain(token.substring(20));
    }

    @Test
    void whatChangedNothingHasNoLine() {
        cluster.as("alice").submit("--hold");
        cluster.as("bob").run("scancel 1");
        cluster.as("bob").run("scontrol update node=cpu1 state=drain reason=no");
        cluster.as("alice").out("scontrol hold 1");
        cluster.setDiskFull(true);
        cluster.run("scancel 1");
        cluster.setDiskFull(false);

        assertThat(lines("")).isEmpty();
    }

    @Test
    void itIsReadByPagesAndOnlyByAdministrators() {
        List.of("100%", "a_b", "axb")
                .forEach(reason -> cluster.out("scontrol update node=cpu1 state=drain reason=" + reason));

        assertThat(lines("--limit=1 --before=3")).singleElement().asString().endsWith("a_b");
        assertThat(lines("--search=A_B")).hasSize(1);
        assertThat(lines("--search=%")).hasSize(1);
        assertThat(lines("--way=command --user=root --since=today")).hasSize(3);
        assertThat(lines("--way=rest")).isEmpty();
        assertThat(cluster.as("bob").run("muster audit").err()).contains("Only an administrator");
    }

    private List<String> lines(String options) {
        return Shapes.each(
                Shapes.parse(cluster.out("muster audit --json " + options)), "user way action subject detail");
    }
}
