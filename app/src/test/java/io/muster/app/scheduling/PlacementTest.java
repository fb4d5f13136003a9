package io.muster.app.scheduling;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.SimulatedTest;
import io.muster.core.api.Layout;
import io.muster.core.api.Settings;
import io.muster.core.job.Job;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.value.MemorySize;
import io.muster.protocol.Order;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The values are those that Slurm gives on the same nodes. */
class PlacementTest extends SimulatedTest {
    /** Like {@code cpu1:4/2g}: each node with its CPUs and GPUs. */
    private String placed(String options) {
        String id = cluster.submit(options);
        Job job = cluster.launches().stream()
                .map(Order.Launch::job)
                .filter(each -> each.label().equals(id))
                .findFirst()
                .orElseThrow();
        return job.run().orElseThrow().allocation().shares().stream()
                .map(share -> share.node() + ":" + share.resources().cpus()
                        + (share.resources().gpus().isEmpty()
                                ? ""
                                : "/" + share.resources().gpus()))
                .collect(joining(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "-n5; cpu1:4 cpu2:1",
                "-n7 -N3; cpu1:4 cpu2:2 cpu3:1",
                "-N1-3 -n4; cpu1:2 cpu2:1 cpu3:1",
                "-N2-4 -n3; cpu1:1 cpu2:1 cpu3:1",
                "-N3 -n2; cpu1:1 cpu2:1",
                "-N2-4 --use-min-nodes; cpu1:1 cpu2:1",
                "-n8 -O -N1; cpu1:1",
                "--mincpus=3; cpu1:3",
                "-n4 --spread-job; cpu1:1 cpu2:1 cpu3:1 cpu4:1",
                "-w cpu[1-2] -n4; cpu1:3 cpu2:1",
                "-n4 --mem-per-cpu=4000; cpu1:2 cpu2:2",
                "-N3 -C amd*2; cpu1:1 cpu3:1 cpu4:1",
                "-N2 -x cpu1 -C [intel|amd]; cpu3:1 cpu4:1",
                "-C [intel*1&amd*1]; cpu1:1 cpu3:1",
                "-C (intel|amd)&ib -x cpu1; cpu2:1",
                "--prefer=amd; cpu3:1",
                "-N2 -x cpu2 --contiguous; cpu3:1 cpu4:1",
                "-p gpu -G5; gpu1:1/0-3 gpu2:1/0",
                "-p gpu -G3 -N2 -n4; gpu1:3/0-1 gpu2:1/0",
                "-p gpu -n6 --gpus-per-task=1; gpu1:4/0-3 gpu2:2/0-1",
                "-p gpu -G2 --ntasks-per-gpu=2; gpu1:4/0-1",
                "-p gpu -G4 --gpus-per-node=2; gpu1:1/0-1 gpu2:1/0-1",
                "-p gpu --gres=gpu --cpus-per-gpu=2; gpu1:2/0",
                "-p gpu --tres-per-task=cpu=2,gres/gpu=1 -n2; gpu1:4/0-1",
                "-p gpu --exclusive --gres=gpu:1; gpu1:8/0-3",
                "-p batch,gpu --gpus=1; gpu1:1/0"
            })
    void requestGetsItsShape(String options, String expected) {
        assertThat(placed(options)).isEqualTo(expected);
    }

    @Test
    void jobTakesOneNodeWithRoomRatherThanTheScrapsOfTwo() {
        cluster.submit("-w cpu1 -c2");

        assertThat(placed("-n3")).isEqualTo("cpu2:3");
    }

    @Test
    void eachGpuIsHeldByOneJob() {
        assertThat(placed("-p gpu --gres=gpu:3")).isEqualTo("gpu1:1/0-2");
        assertThat(placed("-p gpu --gres=gpu:2")).isEqualTo("gpu2:1/0-1");
        assertThat(placed("-p gpu --gpus=3")).isEqualTo("gpu1:1/3 gpu2:1/2-3");
    }

    @Test
    void noMultithreadTakesWholeCoresAndLighterNodesFillFirst() {
        NodeSpec threaded =
                NodeSpec.of("a", 8, new MemorySize(8000)).withSockets(1).withThreadsPerCore(2);
        cluster.restartWith(new Layout(
                Settings.DEFAULT,
                List.of(threaded.withWeight(5), threaded.withName("b")),
                List.of(Partition.of("all", List.of("a", "b")).withByDefault(true))));

        assertThat(placed("-c3 --hint=nomultithread")).isEqualTo("b:6");
        assertThat(cluster.out("squeue -h -O tres-alloc:")).startsWith("cpu=6,mem=3000M");
    }
}
