package io.muster.app.standby;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.app.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One cluster's way from SQLite to a standby in another home, as the manual has it, under a job that runs throughout. */
@Tag(RealCluster.TAG)
class StandbyTest {
    private static final String CONFIG = """
            # Our cluster
            name: moving
            nodes:
              - {names: "n[1-2]", cpus: 2, memory: 2G}
            jobs: {killWait: 2s}
            """;

    @Test
    void aClusterMovesToPostgresGainsAStandbyAndFailsOver() throws IOException, InterruptedException, SQLException {
        TestDatabase database = TestDatabase.shared();
        try (var first = RealCluster.start(CONFIG);
                var second = RealCluster.unstarted("standby")) {
            first.output("sbatch --wrap 'echo began >>marks; until [ -e over ]; do sleep 0.1; done'");
            first.await("test -s marks");
            assertThat(first.run("muster token --standby").err()).contains("muster store move");

            move(first, database);
            second.paste(first.output("muster token --standby") + " --name b").succeeded();
            assertThat(second.output("scontrol ping"))
                    .containsPattern("primary.* is UP\nSlurmctld\\(backup\\) at b is UP");
            assertThat(healthAt(second)).isEqualTo(307);
            first.output(
                    "sed 's/killWait: 2s/killWait: 3s/' $MUSTER_HOME/cluster.yaml >new.yaml; muster apply new.yaml");

            first.kill(first.controllerPid());

            assertThat(first.output("sbatch --parsable --wait --wrap 'srun true'"))
                    .isEqualTo("2");
            assertThat(second.output("scontrol show config")).containsPattern("KillWait += 3 sec");
            assertThat(second.output("scontrol ping"))
                    .containsPattern("primary.* is DOWN")
                    .endsWith("at b leads.");
            assertThat(second.run("scontrol takeover 0").err()).contains("is down");
            first.up().succeeded();
            assertThat(second.output("scontrol takeover 0; scontrol ping")).doesNotContain("at b leads");
            first.output("touch over");
            first.awaitOutput("sacct -nXP -o state -j 1; cat marks", "COMPLETED\nbegan");

            second.muster("down").succeeded();
            first.kill(first.controllerPid());
            assertThat(first.run("muster backup saved.zip && muster restore --force saved.zip")
                            .err())
                    .contains("still holds a cluster");
            database.execute("public", "DROP SCHEMA muster_moving CASCADE");
            assertThat(first.up().err()).contains("muster_moving", "Nothing has been started afresh");
            first.kill(first.controllerPid());
            first.output("muster restore saved.zip");
            first.up().succeeded();
            assertThat(first.output("sacct -nXP -o state -j 1")).isEqualTo("COMPLETED");
        }
    }

    private static void move(RealCluster cluster, TestDatabase database) {
        String move = "muster store move " + database.url() + " --password-file ";
        cluster.output("echo wrong >wrong; chmod 600 wrong");
        long before = cluster.controllerPid();
        assertThat(cluster.run(move + "wrong").err()).contains("password authentication failed");
        assertThat(cluster.controllerPid()).isEqualTo(before);

        assertThat(cluster.output(move + database.passwordFile())).contains("and checked them", "is up");

        assertThat(cluster.output("cat $MUSTER_HOME/cluster.yaml"))
                .startsWith(CONFIG)
                .contains(database.url());
        assertThat(cluster.output("squeue -ho %T")).isEqualTo("RUNNING");
        assertThat(cluster.output("cd $MUSTER_HOME; grep -rlFf %s . | xargs stat -c '%%n %%a'"
                        .formatted(database.passwordFile())))
                .isEqualTo("./keys/store.password 600");
    }

    private static int healthAt(RealCluster home) throws IOException, InterruptedException {
        URI health = URI.create("http://127.0.0.1:%s/health".formatted(home.output("cat $MUSTER_HOME/state/port")));
        try (HttpClient client =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            return client.send(HttpRequest.newBuilder(health).build(), HttpResponse.BodyHandlers.discarding())
                    .statusCode();
        }
    }
}
