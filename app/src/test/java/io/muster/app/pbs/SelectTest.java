package io.muster.app.pbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedCluster;
import io.muster.core.api.Layout;
import io.muster.core.job.PbsVariables;
import io.muster.core.resource.Counts;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectTest extends PbsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-l select=3:ncpus=2|cpu1/0*2+cpu1/1*2+cpu2/0*2",
                "-l select=3:ncpus=1,place=scatter|cpu1/0+cpu2/0+cpu3/0",
                "-l select=2:ncpus=1+1:ncpus=2 -l place=pack|cpu1/0+cpu1/1+cpu1/2*2",
                "-l select=2:mem=5gb|cpu1/0+cpu2/0",
                "-l select=1:amd=true+1:ib=true|cpu3/0+cpu1/0",
                "-l select=1:intel=false|cpu3/0",
                "-l select=1:cpu_type=amd|cpu3/0",
                "-l select=1+1:host=cpu1,place=scatter|cpu2/0+cpu1/0",
                "-q gpu -l select=2:ngpus=3:gpu_model=T4|gpu1/0+gpu2/0",
                "-l nodes=2:ppn=4|cpu1/0*4+cpu2/0*4",
                "-l nodes=1:amd+cpu2:ppn=2|cpu3/0+cpu2/0*2",
                "-l ncpus=4,mem=2gb|cpu1/0*4"
            })
    void chunksLieWhereSelectAndPlaceSay(String options, String hosts) {
        assertThat(attribute(qsub(options), "exec_host")).isEqualTo(hosts);
    }

    @Test
    void nodeFileHasEachChunksRanksInOrderAndTheScriptRunsWithTheFirst() {
        qsub("-l select=1:ncpus=4:amd=true:ompthreads=3+2:ncpus=2:mpiprocs=2:intel=true");

        var job = cluster.launches().getFirst().job();
        assertThat(job.hasScriptOn("cpu3")).isTrue();
        assertThat(PbsVariables.nodeFile(job).lines()).containsExactly("cpu3", "cpu1", "cpu1", "cpu1", "cpu1");
        assertThat(PbsVariables.ofThreads(job)).containsExactly("NCPUS=3", "OMP_NUM_THREADS=3");
        assertThat(cluster.show("1", "%D %C")).isEqualTo("2 8");
    }

    @Test
    void exclusiveJobWaitsForAWholeNodeAndKeepsOthersOffIt() {
        qsub("-q debug -l select=2,place=scatter");
        String whole = qsub("-q debug -l select=1+1,place=pack:excl");
        assertThat(state(whole)).isEqualTo("Q");

        cluster.exit("1", 0);

        assertThat(cluster.out("pbsnodes cpu1")).contains("state = job-exclusive", "resources_assigned.ncpus = 4");
    }

    @Test
    void sitesOwnResourcesAreMatchedCountedAndGroupedBy() {
        Layout layout = SimulatedCluster.standardLayout();
        cluster.restartWith(new Layout(
                layout.settings(),
                layout.nodes().stream()
                        .map(node -> node.withGres(Counts.of("fpga", 2))
                                .withFeatures(List.of(node.name().equals("cpu1") ? "rack=a" : "rack=b")))
                        .toList(),
                layout.partitions()));

        assertThat(attribute(qsub("-l select=3:fpga=1,place=group=rack"), "exec_host"))
                .isEqualTo("cpu2/0+cpu2/1+cpu3/0");
        assertThat(attribute(qsub("-l nodes=1,rack=a"), "exec_host")).isEqualTo("cpu1/0");
        assertThat(attribute("1", "Resource_List.fpga")).isEqualTo("3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-q nowhere|170|qsub: Unknown queue|qstat -Q",
                "-l select=1:ncpus=5|188|qsub: Job violates queue and/or server resource limits|has 5 CPUs",
                "-l select=5,place=scatter|188|qsub: Job violates queue and/or server resource limits|cannot hold",
                "-l select=1:gpu_model=a100|188|qsub: Job violates queue and/or server resource limits|gpu_model=a100",
                "-l walltime=49:00:00|188|qsub: Job violates queue and/or server resource limits|Lower the walltime",
                "-l select=1:ncpu=2|187|qsub: Unknown resource Resource_List.ncpu|pbsnodes -a",
                "-l select=1:mem=lots|166|qsub: Illegal attribute or resource value Resource_List.select|2gb",
                "-l walltime=1h|166|qsub: Illegal attribute or resource value Resource_List.walltime|HH:MM:SS",
                "-l place=pack:scatter|166|qsub: Illegal attribute or resource value Resource_List.place|Keep one",
                "-l select=1,mem=1gb|166|qsub: \"-lresource=\" cannot be used with \"select\" or \"place\", resource is: mem|chunk",
                "-J 3-3|2|qsub: illegal -J value|rising",
                "-J 1,3|2|qsub: illegal -J value|one rising range",
                "-W depend=afterok:|2|qsub: illegal -W value|variable",
                "-W depend=afterany:99|153|qsub: Unknown Job Id 99.local|99",
                "-u bob|159|'qsub: Unauthorized Request '|administrator",
                "-X|2|qsub: -X is not supported: displays are not forwarded; use ssh -X|ssh",
                "missing.pbs|1|qsub: script file:: No such file or directory|missing.pbs"
            })
    void badRequestIsRefusedInPbssWordsWithItsCause(String options, int status, String line, String cause) {
        Person.Result result = alice().withTerminal().withInput("true\n").run("qsub " + options);

        assertFails(result, status, line);
        assertThat(result.err()).contains(cause);
        assertThat(cluster.out("qstat -x")).isEmpty();
    }

    @Test
    void onlyQalterChangesTheSizeOfASelection() {
        String job = qsub("-h -l select=1:ncpus=2:mem=1gb,place=excl");

        assertThat(cluster.run("scontrol update JobId=1 NumTasks=4").status()).isNotZero();
        alice().out("qalter -l ncpus=3,walltime=90 " + job);
        cluster.restart();

        assertThat(attribute(job, "Resource_List.select")).isEqualTo("1:mem=1gb:ncpus=3");
        assertThat(attribute(job, "Resource_List.place")).isEqualTo("excl");
        assertThat(cluster.show("1", "%C %m %l")).isEqualTo("3 1G 1:30");
    }
}
