package io.muster.app.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.InMemory;
import io.muster.app.sim.SimulatedCluster;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Found by {@link SimulationTest}, whose seeds mean other runs whenever the controller changes. */
class StandstillTest {
    @Test
    void timeThatTheControllerMissedDoesNotCountTowardsTheNodeTimeout(@InMemory Path folder) {
        try (SimulatedCluster cluster = SimulatedCluster.standard(folder)) {
            String job = cluster.submit("-w cpu1 --no-requeue");
            cluster.node("cpu1").disconnect();
            cluster.pass(Duration.ofMinutes(3));

            cluster.engine().standStill(Duration.ofMinutes(20));
            cluster.pass(Duration.ofMinutes(1));
            assertThat(cluster.show(job, "%T")).isEqualTo("RUNNING");

            cluster.pass(Duration.ofMinutes(1));
            assertThat(cluster.show(job, "%T")).isEqualTo("NODE_FAIL");
        }
    }
}
