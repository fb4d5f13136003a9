package io.muster.app.clusters;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.app.ThisMuster;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A built-in template on this machine, with real daemons. */
@Tag(RealCluster.TAG)
class LocalClusterTest {
    private final RealCluster place = RealCluster.unstarted("clusters/demo/home");
    private final Path registry = place.home().getParent().getParent();

    @AfterEach
    void removeAll() {
        place.close();
    }

    @Test
    void bothDemosComputePiAndTheirResultsOutlastTheCluster() throws Exception {
        cluster("create demo pbs --start");
        place.write("slurm.sh", ThisMuster.script("demo/runpi-slurm.sh"));

        assertThat(cluster("connect demo 'demo/runpi.sh 2 && cp %s/slurm.sh demo && sh demo/slurm.sh 2'"
                        .formatted(place.work())))
                .containsSubsequence("[]", "pi is about 3.1415926536", "pi is about 3.1415926536");

        assertThat(cluster("terminate demo")).endsWith("Kept: The files in " + registry.resolve("demo/work"));
        assertThat(place.home()).doesNotExist();
    }

    private String cluster(String words) {
        return place.runOutside("MUSTER_CLUSTERS=%s \"$MUSTER\" cluster %s".formatted(registry, words))
                .succeeded();
    }
}
