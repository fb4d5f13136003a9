package io.muster.app.sbatch;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedCluster;
import io.muster.app.sim.SimulatedTest;
import io.muster.core.api.Layout;
import io.muster.core.node.Partition;
import io.muster.core.value.MemorySize;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A request that can never run is refused at submission, with the limit that it breaks. */
class RefusalsTest extends SimulatedTest {
    private String refusal(Person person, String options) {
        Person.Result result = person.withTerminal().run("sbatch " + options);
        assertThat(result.status()).isNotZero();
        assertThat(result.out()).isEmpty();
        return result.err();
    }

    private String refusal(String options) {
        return refusal(cluster.as("bob"), options + " --wrap true");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "-p debug -t 2:00:00|asks for 02:00:00, but partition debug allows at most 00:30:00",
                "-p gpu --gres=gpu:5|needs 5 GPUs on one node, but no node in partition gpu has more than 4 GPUs",
                "-p gpu --gpus=9|needs 9 GPUs, but partition gpu has 8 in all",
                "-p gpu --gpus=a100:1|needs 1 a100 GPUs, but partition gpu has 0 in all",
                "-p gpu --gres=gpu:4 --cpus-per-gpu=3|needs 12 CPUs on one node",
                "--mem=9G|needs 9G of memory on one node, but no node in partition batch has more than 8000M",
                "-H -c4 --mem-per-cpu=3000|needs 12000M of memory on one node",
                "-c5|needs 5 CPUs on one node, but no node in partition batch has more than 4 CPUs",
                "-N2 -n9|needs 5 CPUs on one node",
                "-n17|needs 17 CPUs, but partition batch has 16 in all",
                "-n 2000000000 -c 2000000000|has 16 in all",
                "-N5|needs 5 nodes, but partition batch has 4",
                "-N1 -n4 --ntasks-per-node=2|4 tasks do not fit on 1 nodes at 2 each",
                "-N1 -w cpu[1-2]|names 2 nodes",
                "-w gpu1|gpu1 is not in partition batch",
                "-N3 -C amd|Too few nodes of partition batch match --constraint=amd",
                "-N4 -x cpu1|--exclude leaves too few",
                "-C sparc|No node has the feature 'sparc'",
                "--tmp=1G|1G of temporary disk",
                "-p nowhere|Use one of: batch, debug, gpu",
                "--deadline=now+10minutes -t 20|past its deadline",
                "-t 10 --time-min=20|Lower --time-min",
                "--array=100001|jobs.maxArraySize allows up to 100000",
                "--array=0-999999999|goes past 4000000 indices",
                "-w n[1-999999999999]|more than 1000000 names",
                "-x a[1-2000]b[1-2000]|more than 1000000 names",
                "-d afterok:77|There is no job 77",
                "-d afterok:|was a shell variable empty?",
                "--nice=-1|Only an administrator",
                "--priority=5|Only an administrator",
                "--uid=alice|Only an administrator"
            })
    void refusalNamesTheRequestAndTheLimit(String options, String message) {
        assertThat(refusal(options)).contains(message);
        assertThat(cluster.out("squeue -h -t all")).isEmpty();
    }

    @Test
    void awayFromATerminalOnlySlurmsLinesArePrinted() {
        assertThat(cluster.run("sbatch -c5 --wrap true").err()).isEqualTo("""
                        sbatch: error: CPU count per node can not be satisfied
                        sbatch: error: Batch job submission failed: Requested node configuration is not available
                        """);
    }

    @Test
    void sizesAreLimited() {
        configure(settings -> settings.withMaxScriptSize(new MemorySize(1)).withMaxJobsPerUser(10));
        String large = "x".repeat(1 << 20);

        assertThat(refusal(cluster.as("bob").withInput("#!/bin/sh\n" + large), ""))
                .contains("over 1M", "jobs.maxScriptSize");
        assertThat(refusal(cluster.as("bob").withVariable("BIG=" + large), "--wrap true"))
                .contains("over 1M", "jobs.maxEnvironmentSize");
        cluster.as("bob").submit("-H --array=1-9");
        assertThat(refusal("--array=1-2")).contains("bob has 9 unfinished jobs", "limit of 10");
        cluster.as("alice").submit("--array=1-10");
        cluster.out("scancel 1_1");
        assertThat(cluster.as("bob").submit("--array=1-2")).isNotEmpty();
    }

    @Test
    void partitionsKeepToTheirAccessLists() {
        Layout layout = SimulatedCluster.standardLayout();
        List<Partition> partitions = layout.partitions();
        cluster.restartWith(new Layout(
                layout.settings(),
                layout.nodes(),
                List.of(
                        partitions.get(0).withAllowGroups(List.of("physics")),
                        partitions.get(1).withAllowAccounts(List.of("lab")),
                        partitions
                                .get(2)
                                .withAllowUsers(List.of("bob"))
                                .withDenyAccounts(List.of("broke"))
                                .withMaxNodes(1))));

        assertThat(refusal("")).contains("only for group physics");
        assertThat(refusal("-p debug")).contains("does not take jobs of account (none)");
        assertThat(refusal("-p gpu -A broke")).contains("does not take jobs of account broke");
        assertThat(refusal("-p gpu -N2")).contains("more than the 1 nodes");
        assertThat(cluster.show(cluster.as("alice").submit(""), "%P")).isEqualTo("batch");
        String held = cluster.as("bob").submit("-H -p batch,debug,gpu -A lab");
        assertThat(cluster.show(held, "%P")).isEqualTo("debug,gpu");
        assertThat(cluster.as("bob")
                        .run("scontrol update JobId=" + held + " Partition=batch")
                        .status())
                .isOne();
    }
}
