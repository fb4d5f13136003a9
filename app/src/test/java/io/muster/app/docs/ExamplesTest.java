package io.muster.app.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The examples run as their comments say, on the example cluster. */
@Tag(RealCluster.TAG)
class ExamplesTest {
    private static final Path EXAMPLES = RealCluster.CHECKOUT.resolve("examples");
    private static RealCluster cluster;

    @BeforeAll
    static void start() throws IOException {
        cluster = RealCluster.start(Files.readString(EXAMPLES.resolve("cluster.yaml")));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void piIsEstimated() {
        assertThat(cluster.output("muster run '" + EXAMPLES + "/pi.sh'"))
                .contains("after 3000000 points, pi is about 3.1");
    }

    @Test
    void pipelineAddsUpTheSweep() {
        assertThat(cluster.output("'" + EXAMPLES + "/pipeline.sh'")).isEqualTo("The squares of 1 to 10 add up to 385");
    }

    @Test
    void checkpointedJobRequeuesItselfAndFinishes() {
        assertThat(cluster.output("muster run '" + EXAMPLES + "/checkpoint.sh'"))
                .contains("time is nearly up", "attempt 1 starts", "all 8 steps are done");
    }
}
