package io.muster.app.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Looking after a real cluster while it works. */
@Tag(RealCluster.TAG)
class OperationsTest {
    private static RealCluster cluster;

    @BeforeAll
    static void start() {
        cluster = RealCluster.unstarted("home");
        Path work = cluster.work();
        cluster.write("hook", """
                #!/bin/sh
                cd %s
                [ "$SLURM_JOB_NAME" = "${0##*/}" ] || exit 0
                echo >>"$SLURM_JOB_NAME.hooked"
                until [ -e hooks.go ]; do sleep 0.1; done
                """.formatted(work));
        cluster.write("reboot", "#!/bin/sh\necho $SLURMD_NODENAME >>%s/rebooted\n".formatted(work));
        cluster.runOutside("chmod +x hook reboot && ln -s hook prolog && ln -s hook epilog")
                .succeeded();
        Path config = cluster.write("cluster.yaml", """
                nodes: [{names: "n[1-2]", cpus: 4, memory: 2G}]
                jobs: {killWait: 1s}
                hooks: {prolog: %1$s/prolog, epilog: %1$s/epilog}
                reboot: {program: %1$s/reboot, controllerHost: true, awaitBoot: false}
                logs: {maxSize: 1M, keep: 2}
                """.formatted(work));
        cluster.up("--config", config.toString()).succeeded();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void jobsAndStepsRunOnThroughAnUpgradeAndThenStartMoreSteps() {
        cluster.write("across.sh", """
                #!/bin/sh
                srun sh -c 'echo before; until [ -e across.go ]; do sleep 0.1; done; echo after'
                srun echo later
                exit 7
                """);
        String job = cluster.output("sbatch --parsable -N2 -o across.log across.sh");
        cluster.awaitOutput("cat across.log", "before\nbefore");
        List<Long> before = List.of(cluster.controllerPid(), cluster.agentPid("n1"));
        cluster.output("echo another | tee $MUSTER_HOME/state/*.build");
        assertThat(cluster.up().err()).contains("still runs another build");

        cluster.output("cp $MUSTER_HOME/spool/.format format; echo 999 >$MUSTER_HOME/spool/.format");
        assertThat(cluster.run("muster restart").err()).contains("newer Muster");
        assertThat(cluster.controllerPid()).isIn(before);
        cluster.output("cp format $MUSTER_HOME/spool/.format; muster restart; touch across.go");

        assertThat(List.of(cluster.controllerPid(), cluster.agentPid("n1"))).doesNotContainAnyElementsOf(before);
        cluster.awaitOutput(
                "sacct -nP -o State,ExitCode -j " + job, "FAILED|7:0\nFAILED|7:0\nCOMPLETED|0:0\nCOMPLETED|0:0");
        assertThat(cluster.output("xargs <across.log")).isEqualTo("before before after after later later");
    }

    @Test
    void aKilledControllerIsRestoredUnderJobsInTheirPrologRunningAndCompleting() {
        String jobs = cluster.output("""
                for name in prolog running epilog; do
                  sbatch --parsable -J $name --wrap "echo >>$name.runs; [ $name != running ] || until [ -e hooks.go ]; do sleep 0.1; done; exit ${#name}"
                done | paste -sd,""");
        cluster.await("test -e prolog.hooked -a -e running.runs -a -e epilog.hooked");
        cluster.awaitOutput("squeue -h -n epilog -o %T", "COMPLETING");
        cluster.output("muster backup saved.zip");
        assertThat(cluster.output("stat -c %a saved.zip")).isEqualTo("600");
        assertThat(cluster.run("muster restore --force saved.zip").err()).contains("is running");

        cluster.kill(cluster.controllerPid());
        cluster.output("touch hooks.go; head -c 3000 saved.zip >cut.zip; rm $MUSTER_HOME/state/muster.db*");
        assertThat(cluster.run("muster restore cut.zip").err()).contains("is damaged");
        assertThat(cluster.output("muster restore saved.zip")).contains("Jobs that were running: 3");
        cluster.up().succeeded();

        cluster.awaitOutput("sacct -nXPD -o State,ExitCode -j " + jobs, "FAILED|6:0\nFAILED|7:0\nFAILED|6:0");
        assertThat(cluster.output("cat *.runs | wc -l")).isEqualTo("3");
        assertThat(Long.parseLong(cluster.output("sbatch --parsable --wrap true")))
                .isGreaterThan(1_000_000);
    }

    @Test
    void shellsThatSubmitWhileOthersPollGetDistinctIdsAndNoError() {
        assertThat(cluster.output("""
                for poller in 1 2; do
                  until [ -e load.done ]; do squeue >/dev/null; sleep 0.05; done 2>>load.err &
                done
                seq 16 | xargs -P16 -I@ sh -c 'for job in $(seq 500); do sbatch --parsable --hold -J load --wrap true; done' >load.ids 2>>load.err
                touch load.done; wait
                sort -u load.ids | wc -l; squeue -h -n load | wc -l; cat load.err; scancel -n load""")).isEqualTo("8000\n8000");
        assertThat(cluster.output("sdiag")).containsPattern("sbatch +\\( +0\\) count:8\\d{3} ");
    }

    @Test
    void theRebootProgramRunsOnceForEachNode() {
        cluster.output("scontrol reboot ASAP ALL");

        cluster.awaitOutput("sort rebooted; sinfo -h -o %t", "n1\nn2\nidle");
    }

    @Test
    void theDoctorHearsFromTheAgent() {
        assertThat(cluster.run("muster doctor .").out())
                .containsPattern("clocks +ok")
                .containsPattern("users +ok")
                .containsPattern("folders +ok");

        RealCluster.Result result = cluster.run("muster doctor --json nowhere");
        assertThat(result.out()).contains("There is no folder");
        assertThat(result.status()).isOne();
    }

    @Test
    void aFullLogIsRotatedAndTheDaemonWritesToTheNewOne() {
        cluster.output("seq 200000 >>$MUSTER_HOME/log/agent.log");

        cluster.await("cd $MUSTER_HOME/log; grep -q 'has been rotated' agent.log && grep -qx 200000 agent.log.1");
    }
}
