package io.muster.app.standby;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.app.RealCluster;
import io.muster.app.TestServer;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A small run of {@code tools/fault-run}. */
@Tag(RealCluster.TAG)
class FaultRunTest {
    @Test
    void everyJobRunsOnceThroughAFrozenLeaderAndAKilledDatabase() throws IOException, InterruptedException {
        RealCluster.requireRoot();
        var _ = TestServer.program("postgresql", "postgres");
        try (var place = RealCluster.unstarted("unused")) {
            assumeTrue(
                    place.runOutside("unshare --net --uts ip link add one type veth peer name other")
                                    .status()
                            == 0,
                    "This test needs network namespaces.");

            RealCluster.Result run = place.runOutside(
                    RealCluster.CHECKOUT
                            + "/tools/fault-run --seed 1 --jobs 60 --faults 2 --nodes 1 --longest 2 --kinds freeze-leader kill-postgres");

            assertThat(run.succeeded()).contains("freeze-leader: 1 times").endsWith(" 0 violations");
        }
    }
}
