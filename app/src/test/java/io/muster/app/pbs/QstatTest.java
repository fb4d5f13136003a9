package io.muster.app.pbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.core.catalog.UseReading;
import io.muster.core.job.Attempt;
import io.muster.core.job.JobId;
import io.muster.core.node.NodeLoad;
import io.muster.core.value.Bytes;
import io.muster.core.value.MemorySize;
import io.muster.protocol.Notice;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class QstatTest extends PbsTest {
    private List<String> states(String options) {
        return cluster.run("qstat " + options).lines().stream()
                .skip(2)
                .map(line -> line.split(" +"))
                .map(cells -> cells[0] + " " + cells[4])
                .toList();
    }

    @Test
    void tablesHavePbssColumns() {
        assertThat(cluster.run("qstat")).isEqualTo(new Person.Result(0, "", ""));
        qsub("-N train -l select=2:ncpus=4:mem=2gb");
        qsub("-N a-rather-long-name -q gpu -J 1-3 -h");
        cluster.pass(Duration.ofMinutes(2));
        for (String node : List.of("cpu1", "cpu2")) {
            var reading = new UseReading(new Attempt(new JobId(1), 0), 0.75, 0, null);
            cluster.node(node).tell(new Notice.Heartbeat(new NodeLoad(0, MemorySize.ZERO), List.of(reading)));
        }

        assertThat(cluster.run("qstat").out()).isEqualTo("""
                Job id            Name             User              Time Use S Queue
                ----------------  ---------------- ----------------  -------- - -----
                1.local           train            alice             00:03:00 R batch          \s
                2[].local         a-rather-long-n* alice                    0 H gpu            \s
                """);
        assertThat(cluster.run("qstat -u alice").out()).isEqualTo("""

                local:\s
                                                                            Req'd  Req'd   Elap
                Job ID          Username Queue    Jobname    SessID NDS TSK Memory Time  S Time
                --------------- -------- -------- ---------- ------ --- --- ------ ----- - -----
                1.local         alice    batch    train         --    2   8    4gb 01:00 R 00:02
                2[].local       alice    gpu      a-rather-*    --    1   1    --    --  H   --\s
                """);
        assertThat(cluster.out("qstat -n1 1")).endsWith("R 00:02 cpu1/0*4+cpu2/0*4");
        assertThat(cluster.out("qstat -Q batch"))
                .endsWith("batch                0     1 yes yes     0     1     0     0     0     0 Exec");
        assertThat(cluster.out("qstat -u bob")).isEmpty();
    }

    @Test
    void arrayIsOneLineUntilItsSubjobsAreAskedFor() {
        String array = qsub("-J 1-7:2%1");
        cluster.exit("1_1", 0);
        alice().out("qdel 1[7]");

        assertThat(array).isEqualTo("1[].local");
        assertThat(states("")).containsExactly("1[].local B");
        assertThat(states("-Jt")).containsExactly("1[1].local X", "1[3].local R", "1[5].local Q", "1[7].local X");
        assertThat(states("1[1] 1[5].local")).containsExactly("1[1].local X", "1[5].local Q");
        assertThat(attribute(array, "array_state_count")).isEqualTo("Queued:1 Running:1 Exiting:0 Expired:2");
        assertThat(attribute(array, "Output_Path")).isEqualTo("head:/work/STDIN.o1.^array_index^");
        assertThat(cluster.out("qselect -T -s RQ").lines()).containsExactly("1[3].local", "1[5].local");

        alice().out("qdel " + array);
        assertThat(states("-x")).containsExactly("1[].local F");
    }

    @Test
    void finishedJobIsShownOnlyOnRequestHoweverLongAgoItEnded() {
        qsub("");
        cluster.exit("1", 0);
        cluster.pass(Duration.ofDays(1));
        qsub("");

        assertFails(
                cluster.run("qstat 1"),
                35,
                "qstat: 1.local Job has finished, use -x or -H to obtain historical job information");
        assertFails(cluster.run("qstat 99 2"), 153, "qstat: Unknown Job Id 99.local");
        assertFails(cluster.run("qstat 2.elsewhere"), 153, "qstat: Unknown Job Id 2.elsewhere");
        assertFails(cluster.run("qstat 1[x]"), 1, "qstat: illegally formed job identifier: 1[x]");
        assertThat(states("99 2")).containsExactly("2.local R");
        assertThat(states("-x")).containsExactly("1.local F", "2.local R");
        assertThat(cluster.out("qstat -H")).contains("1.local").doesNotContain("2.local");
    }

    @Test
    void qdelTakesJobsOutOfHistoryButNotOutOfTheAccounts() {
        qsub("");
        cluster.exit("1", 0);
        cluster.pass(Duration.ofDays(1));
        qsub("-J 1-30");
        assertThat(cluster.as("bob").run("qdel -x 1").status()).isEqualTo(159);

        alice().out("qdel -x 1 2[]");
        cluster.restart();

        assertThat(cluster.out("qstat -xt")).isEmpty();
        assertFails(cluster.run("qstat -x 1"), 153, "qstat: Unknown Job Id 1.local");
        assertThat(cluster.out("sacct -nPX -j 1 -o State")).isEqualTo("COMPLETED");
    }

    @Test
    void jsonNestsDottedNamesAndKeepsVariablesFromOtherUsers() {
        assertThat(cluster.out("qstat -f -F json")).contains("pbs_server").doesNotContain("Jobs");
        qsub("-N 123 -v SECRET=" + "x".repeat(200) + " -l select=1:ncpus=2");

        JsonNode job = JsonMapper.shared()
                .readTree(alice().out("qstat -f -F json"))
                .path("Jobs")
                .path("1.local");

        assertThat(job.path("Job_Name").isString()).isTrue();
        assertThat(job.path("Resource_List").path("ncpus").intValue()).isEqualTo(2);
        assertThat(job.path("Variable_List").path("PBS_O_WORKDIR").stringValue())
                .isEqualTo("/work");
        assertThat(alice().run("qstat -f").lines()).allMatch(line -> line.length() < 80);
        assertThat(alice().out("qstat -f").replace("\n\t", "")).contains("x".repeat(200));
        assertThat(cluster.as("bob").out("qstat -fw")).doesNotContain("Variable_List = PBS_O_TZ");
    }

    @Test
    void slurmJobReadsAsAPbsOne() {
        alice().submit("-N2 -n4 --mem=1G");

        assertThat(attribute("1", "Resource_List.select")).isEqualTo("2:ncpus=2:mpiprocs=2:mem=1gb");
        assertThat(attribute("1", "Output_Path")).isEqualTo("head:/work/slurm-1.out");
    }

    @Test
    void administratorTakesANodeOfflineAndClearsIt() {
        qsub("-l ncpus=2");
        assertThat(alice().run("pbsnodes -o cpu1").status()).isEqualTo(159);

        cluster.out("pbsnodes -o -C fan cpu1");
        assertThat(cluster.out("pbsnodes -l")).matches("cpu1 +offline fan");
        cluster.out("pbsnodes -r cpu1 cpu2");

        assertThat(cluster.out("pbsnodes cpu1"))
                .contains(
                        "     state = free\n",
                        "jobs = 1.local/0, 1.local/1",
                        "resources_available.mem = 8192000kb",
                        "resources_available.ib = True");
        assertThat(JsonMapper.shared()
                        .readTree(cluster.out("pbsnodes -a -F json"))
                        .at("/nodes/gpu1/resources_available/ngpus")
                        .intValue())
                .isEqualTo(4);
    }

    @Test
    void nextflowSubmitsPollsAndCancels() {
        cluster.files().put(".command.run", Bytes.ofUtf8("""
                #!/bin/bash
                #PBS -N nf-align
                #PBS -o /work/ab/.command.log
                #PBS -j oe
                #PBS -q debug
                #PBS -l select=1:ncpus=2:mem=100mb
                #PBS -l walltime=00:10:00
                #PBS -P tide
                """));

        assertThat(alice().run("qsub -N nf-align .command.run")).isEqualTo(new Person.Result(0, "1.local\n", ""));
        assertThat(alice().out("qsub -J 0-1 .command.run")).isEqualTo("2[].local");
        assertThat(alice().out("qstat -B -f")).startsWith("Server: local\n");
        for (String destination : List.of("debug", "@local")) {
            assertThat(alice().out("qstat -f " + destination)).contains("Job Id: 1.local\n", "    job_state = R\n");
        }
        assertThat(alice().run("qdel 1.local 2[0].local 2[1].local")).isEqualTo(new Person.Result(0, "", ""));
        assertThat(cluster.out("squeue -h")).isEmpty();
    }

    @Test
    void batchspawnerFindsItsServersHost() {
        String job =
                alice().withVariable("JUPYTERHUB_API_TOKEN=t").withInput("""
                #!/bin/sh
                #PBS -q debug@headnode.example.org
                #PBS -l walltime=00:20:00
                #PBS -l select=1:ncpus=1:mem=1gb
                #PBS -o /home/alice/.jupyterhub.pbs.out
                #PBS -e /home/alice/.jupyterhub.pbs.err
                #PBS -v JUPYTERHUB_API_TOKEN,LANG
                batchspawner-singleuser
                """).out("qsub");

        assertThat(alice().out("qstat -fx " + job)).contains("job_state = R", "exec_host = cpu1/");
        alice().out("qdel " + job);
        assertThat(alice().out("qstat -fx " + job)).contains("job_state = F");
    }
}
