package io.muster.app.pbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a PBS job finds on a real node. */
@Tag(RealCluster.TAG)
class PbsJobsTest {
    private static RealCluster cluster;

    @BeforeAll
    static void start() {
        cluster = RealCluster.start("""
                name: srv
                nodes:
                  - {names: n1, cpus: 4, memory: 4G}
                  - {names: n2, cpus: 4, memory: 4G, resources: {slot_type: mpi, fast: true}}
                """);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void scriptStartsAtHomeWithPbssVariablesAndRunsStepsOnItsChunks() {
        cluster.write("job.pbs", """
                #PBS -l select=1:ncpus=2:mpiprocs=2:slot_type=mpi:fast=true+1:ncpus=1:mem=100mb,place=scatter
                [ "$PWD" = "$HOME" ] && echo "home $PBS_ENVIRONMENT $NCPUS ${UNSENT-unsent}"
                xargs <"$PBS_NODEFILE"
                srun printenv SLURMD_NODENAME | sort | xargs
                pbsdsh -- sh -c 'echo $PBS_VNODENUM:$PBS_NODENUM' | sort | xargs
                echo complaint >&2
                exit 4
                """.replace("\n", "\r\n"));

        assertThat(cluster.run("UNSENT=sent qsub -W block=true job.pbs").status())
                .isEqualTo(4);

        assertThat(cluster.output("cat job.pbs.o* job.pbs.e*; stat -c %a job.pbs.o*")
                        .lines())
                .containsExactly("home PBS_BATCH 2 unsent", "n2 n2 n1", "n1 n2 n2", "0:0 1:0 2:1", "complaint", "600");
    }

    @Test
    void subjobsWriteIntoAFolderThatExists() {
        assertThat(cluster.output("""
                mkdir logs
                id=$(qsub -J 1-2 -o logs -j oe -W block=true -- printenv PBS_ARRAY_INDEX)
                cat "logs/${id/[]/[1]}.OU" "logs/${id/[]/[2]}.OU"
                """).lines()).containsExactly("1", "2");
    }

    @Test
    void filesAreStagedThroughASandboxThatIsThenRemoved() {
        cluster.write("it's input", "small\n");

        assertThat(cluster.output("""
                echo 'tr a-z A-Z <in >out; echo "$PWD" >>out' |
                  qsub -z -N staged -R oe -W "block=true,sandbox=PRIVATE,stagein=in@head:it's input,stageout=out@head:result"
                head -1 result
                [ -e "$(tail -1 result)" ] || compgen -G 'staged.*' || echo gone
                """).lines()).containsExactly("SMALL", "gone");
    }

    @Test
    void blockedQsubTellsOfAJobThatWasDeletedBeforeItRan() {
        assertThat(cluster.run("""
                qsub -h -W block=true -- true | { read -r id; qdel "$id"; }
                exit "${PIPESTATUS[0]}"
                """).status()).isEqualTo(3);
    }

    @Test
    void interactiveJobHasATerminalOnItsFirstNode() {
        String shown = cluster.output("""
                echo 'test -t 0 && echo "$PBS_ENVIRONMENT" on "$SLURMD_NODENAME" of $(srun echo x | wc -l); exit' |
                  script -qec 'qsub -I -S /bin/sh -l select=1:host=n2+1:host=n1' /dev/null
                """);

        assertThat(shown)
                .containsSubsequence(
                        "qsub: waiting for job", ".srv ready", "PBS_INTERACTIVE on n2 of 2", ".srv completed");
    }
}
