package io.muster.app.clusters;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's walk-through, with real daemons. */
@Tag(RealCluster.TAG)
class EmulatedClusterTest {
    private final RealCluster place = RealCluster.unstarted("unused");
    private final Path registry = place.work().resolve("clusters");

    @AfterEach
    void removeAll() {
        place.runOutside("\"$MUSTER\" down --home %s/demo/home".formatted(registry));
        place.close();
    }

    @Test
    void aGpuClusterForEc2RunsHereAndReplacesANodeWithABadGpu() {
        assertThat(cluster("create demo gpu -P provider=ec2 -P region=eu-west-1 -P maxNodes=1 --emulate --start"))
                .contains("Emulation leaves out the head node", "Cluster demo: running.");

        assertThat(cluster("""
                        connect demo '
                          set -e
                          sinfo -h -o "%N %t %c %m %G"
                          demo/runpi.sh 2
                          muster gpu inject gpu1 0 bad-memory
                          sbatch --wait --gres=gpu:1 --wrap true
                          muster cloud
                          muster cluster logs demo gpu1.slurm_health_check'"""))
                .contains("gpu1 idle~ 4 15564 gpu:t4:1", "pi is about 3.1415926536", "retiring")
                .contains("The GPU Health Check failed")
                .endsWith("The GPU Health Check succeeded");

        cluster("fleet demo stop");
        assertThat(cluster("connect demo sinfo -h -o %a,%t")).isEqualTo("inactive,idle~");

        cluster("terminate demo --detach");
        String state;
        do {
            state = cluster("list");
        } while (state.contains("terminating"));
        assertThat(state).contains("terminated");
        cluster("delete demo");
        assertThat(registry.resolve("demo")).doesNotExist();
    }

    private String cluster(String words) {
        return place.runOutside("MUSTER_CLUSTERS=%s \"$MUSTER\" cluster %s".formatted(registry, words))
                .succeeded();
    }
}
