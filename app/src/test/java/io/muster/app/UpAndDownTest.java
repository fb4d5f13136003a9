package io.muster.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(RealCluster.TAG)
class UpAndDownTest {
    private static final String NODES = "sinfo -h -o %N";

    @Test
    void withNoChangeNothingIsBuilt() {
        try (var cluster = RealCluster.unstarted("home")) {
            cluster.muster("--version").succeeded();

            Result again = cluster.muster("--version");

            assertThat(again.out()).matches("Muster \\d+\\.\\d+\\.\\d+\n");
            assertThat(again.err()).isEmpty();
        }
    }

    @Test
    void upStartsOnlyWhatIsMissing() {
        try (var cluster = RealCluster.start(RealCluster.TWO_NODES)) {
            long controller = cluster.controllerPid();
            long agent = cluster.agentPid("n1");

            cluster.up().succeeded();
            assertThat(List.of(cluster.controllerPid(), cluster.agentPid("n2"))).containsExactly(controller, agent);

            cluster.kill(controller);
            cluster.output("muster up --detach");
            assertThat(cluster.controllerPid()).isNotEqualTo(controller);
            assertThat(cluster.agentPid("n1")).isEqualTo(agent);

            controller = cluster.controllerPid();
            cluster.kill(agent);
            cluster.up().succeeded();
            assertThat(cluster.controllerPid()).isEqualTo(controller);
            assertThat(cluster.output("sinfo -h -o '%N %t'")).isEqualTo("n[1-2] idle");
        }
    }

    @Test
    void downEndsRunningJobsAndKeepsWaitingOnes() {
        try (var cluster = RealCluster.start(RealCluster.TWO_NODES)) {
            cluster.output("sbatch --no-requeue --wrap 'echo $$ >pid; exec sleep 600'");
            String held = cluster.output("sbatch --parsable --hold --wrap true");
            cluster.await("test -s pid");
            var pids =
                    List.of(Long.parseLong(cluster.output("cat pid")), cluster.controllerPid(), cluster.agentPid("n1"));

            cluster.output("muster down");

            pids.forEach(cluster::awaitGone);
            assertThat(cluster.home().resolve("run")).isEmptyDirectory();
            assertThat(cluster.run("squeue"))
                    .isEqualTo(new Result(
                            1, "", "slurm_load_jobs error: Unable to contact slurm controller (connect failure)\n"));

            cluster.up().succeeded();
            cluster.awaitOutput("squeue -h -o '%i %T'", held + " PENDING");
        }
    }

    @Test
    void clustersRunSideBySideWhateverTheirPaths() {
        try (var plain = RealCluster.start(RealCluster.TWO_NODES);
                var odd = RealCluster.unstarted("it's a $HOME/" + "deep/".repeat(30) + "home")) {
            odd.up("--config", odd.write("c.yaml", "nodes: [{names: odd}]").toString())
                    .succeeded();

            assertThat(plain.output(NODES)).isEqualTo("n[1-2]");
            assertThat(odd.output("sbatch -Q --wait -o out --wrap '%s'; cat out".formatted(NODES)))
                    .isEqualTo("odd");
            assertThat(odd.output("MUSTER_HOME=/elsewhere muster down")).contains(odd.home() + " is down");
            assertThat(plain.output(NODES)).isEqualTo("n[1-2]");
        }
    }

    @Test
    void upsAtTheSameTimeStartOneCluster() {
        try (var cluster = RealCluster.unstarted("home")) {
            cluster.runOutside("\"$MUSTER\" up --detach & \"$MUSTER\" up --detach && wait $!")
                    .succeeded();

            assertThat(cluster.output("cat \"$MUSTER_HOME\"/log/* | grep -c 'of Muster .* has started'"))
                    .isEqualTo("2");
            assertThat(cluster.output(NODES)).isEqualTo(cluster.output("uname -n | cut -d. -f1"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"077", "000"})
    void everyUserCanRunJobsAndNoneCanReadSecretsWhateverTheUmask(String umask) {
        RealCluster.requireRoot();
        try (var cluster = RealCluster.unstarted("new/home")) {
            assertThat(cluster.runOutside("umask %s; \"$MUSTER\" up --detach".formatted(umask))
                            .err())
                    .isEmpty();

            assertThat(cluster.runAs("daemon", "sbatch -Q --wait -o out --wrap 'id -un'; cat out")
                            .succeeded())
                    .isEqualTo("daemon");
            assertThat(cluster.output("cd \"$MUSTER_HOME\"; stat -c %a keys keys/authority.key state log"))
                    .isEqualTo("700\n600\n700\n700");
            assertThat(cluster.output("stat -c %a \"$MUSTER_HOME\"/state/muster.db* | sort -u"))
                    .isEqualTo("600");
            assertThat(cluster.runAs("daemon", "find \"$MUSTER_HOME\"/.. ! -type s ! -type l -writable")
                            .out())
                    .isEmpty();
        }
    }

    @Test
    void upWarnsOfAHomeThatOthersCannotReach() {
        RealCluster.requireRoot();
        try (var cluster = RealCluster.unstarted("home")) {
            Result up = cluster.runOutside("mkdir -m 700 \"$MUSTER_HOME\"; \"$MUSTER\" up --detach");

            assertThat(up.status()).isZero();
            assertThat(up.err())
                    .contains(
                            "Other users cannot reach this cluster",
                            cluster.home().toString());
        }
    }

    @Test
    void aBadFileStartsNothing() {
        try (var cluster = RealCluster.unstarted("home")) {
            cluster.write("bad.yaml", "name: x\nnodse: []\n");

            Result up = cluster.up("--config", "bad.yaml");

            assertThat(up.status()).isEqualTo(1);
            assertThat(up.err()).contains("bad.yaml:2: Unknown key 'nodse'. Did you mean 'nodes'?");
            assertThat(cluster.home()).doesNotExist();
        }
    }

    @Test
    void aNewConfigurationWaitsForDown() {
        try (var cluster = RealCluster.start(RealCluster.TWO_NODES)) {
            cluster.write("new.yaml", "nodes: [{names: fresh}]");

            Result refused = cluster.up("--config", "new.yaml");
            assertThat(refused.status()).isEqualTo(1);
            assertThat(refused.err()).contains("running with another configuration", "muster down");
            assertThat(cluster.home().resolve("cluster.yaml")).hasContent(RealCluster.TWO_NODES);

            cluster.muster("down").succeeded();
            cluster.up("--config", "new.yaml").succeeded();
            assertThat(cluster.output(NODES)).isEqualTo("fresh");
        }
    }

    @Test
    void aStoredConfigurationEditedInPlaceWaitsForDownToo() {
        try (var cluster = RealCluster.start(RealCluster.TWO_NODES)) {
            cluster.output("echo 'nodes: [{names: fresh}]' >\"$MUSTER_HOME/cluster.yaml\"");

            assertThat(cluster.up().err()).contains("running with another configuration");

            cluster.muster("down").succeeded();
            cluster.up().succeeded();
            assertThat(cluster.output(NODES)).isEqualTo("fresh");
        }
    }

    @Test
    void runWithoutAScriptFailsAndStartsNothing() {
        try (var cluster = RealCluster.unstarted("home")) {
            Result run = cluster.muster("run");

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).contains("Name the script to run");
            assertThat(cluster.home()).doesNotExist();
        }
    }

    @Test
    void runStartsAControllerThatWasKilled() {
        try (var cluster = RealCluster.start(RealCluster.TWO_NODES)) {
            cluster.kill(cluster.controllerPid());

            assertThat(cluster.output("printf '#!/bin/sh\\necho back' >job.sh; muster run job.sh"))
                    .isEqualTo("back");
        }
    }

    @Test
    void aPortInUseIsNamed() throws IOException {
        try (var cluster = RealCluster.unstarted("home");
                var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Result up = cluster.up("--port", Integer.toString(taken.getLocalPort() - 1));

            assertThat(up.status()).isEqualTo(1);
            assertThat(up.err()).contains("Cannot listen on port " + taken.getLocalPort(), "--port");
        }
    }

    @Test
    void aDaemonThatCannotStartHasItsCauseShownAndLeavesNothingRunning() {
        try (var cluster = RealCluster.unstarted("home")) {
            cluster.runOutside("mkdir -p \"$MUSTER_HOME/state\"; seq 1000 >\"$MUSTER_HOME/state/muster.db\"");

            Result up = cluster.up();

            assertThat(up.status()).isEqualTo(1);
            assertThat(up.err()).contains("The controller did not start", "not a database");
            assertThat(cluster.runOutside("grep -lsz \"^$MUSTER_HOME$\" /proc/[0-9]*/cmdline")
                            .out())
                    .isEmpty();
        }
    }

    @Test
    void inTheForegroundASignalTakesTheClusterDown() {
        try (var cluster = RealCluster.unstarted("home")) {
            String log = cluster.runOutside("""
                    "$MUSTER" up >log &
                    until grep -q Ctrl-C log; do kill -0 $! || exit; sleep 0.05; done
                    kill -TERM $!; wait $!; cat log
                    """).succeeded();

            assertThat(log).endsWith("The cluster is down. Its data is kept.");
            assertThat(cluster.home().resolve("run")).isEmptyDirectory();
        }
    }

    @Test
    void runStartsAClusterAndEndsAsTheJobDoes() {
        try (var cluster = RealCluster.unstarted("home")) {
            cluster.write("job.sh", "#!/bin/sh\necho \"$1 in ${LC_ALL-no locale}, umask $(umask)\"; exit 3\n");

            Result run = cluster.runOutside("unset LC_ALL; umask 027; LANG=C \"$MUSTER\" run job.sh $'\\xc3\\xa9'");

            assertThat(run.out()).contains("é in no locale, umask 0027");
            assertThat(run.status()).isEqualTo(3);
        }
    }

    /** Runs from a copy of the build, since the checkout may be in a folder that only root can enter. */
    @Test
    void withoutRootItIsAPersonalCluster() {
        RealCluster.requireRoot();
        try (var cluster = RealCluster.unstarted("work/home")) {
            cluster.runOutside("""
                    "$MUSTER" --version && cp -r "${MUSTER%%/*}"/target/run/{lib,libexec} . &&
                    setpriv --reuid=daemon --regid=daemon --init-groups "$PWD/libexec/launch" '%s' up --detach
                    """.formatted(Installation.java())).succeeded();
            try {
                assertThat(cluster.runAs("daemon", "sbatch -Q --wait -o out --wrap 'id -un'; cat out")
                                .succeeded())
                        .isEqualTo("daemon");
                assertThat(cluster.runAs("bin", "squeue").err()).contains("personal cluster");
                assertThat(cluster.up().err()).contains("belongs to daemon");
            } finally {
                cluster.runAs("daemon", "muster down && rm -r \"$MUSTER_HOME\"").succeeded();
            }
        }
    }
}
