package io.muster.app.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.portal.SimulatedPortal;
import io.muster.app.portal.WebClient;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class CloudPagesTest extends ElasticTest {
    @Test
    void thePortalShowsCostBudgetsAndEventsAndPausesAGroup() throws IOException {
        String priced = CONFIG.replace("markets:", "prices: 3600\n    markets:");
        assertThat(site.apply(priced + "budgets: [{name: all, limit: 100, period: month}]\n")
                        .err())
                .isEmpty();
        cluster.as("alice").submit("-c 4 -A physics");
        site.pass(135);

        try (var portal = new SimulatedPortal(cluster)) {
            WebClient root = portal.as("root");
            WebClient.Answer bill = root.get("/cost.csv?by=account");
            while (bill.status() == 503) {
                bill = root.get("/cost.csv?by=account");
            }
            assertThat(bill.body()).containsPattern("account,physics,jobs,[\\d.]+,[\\d.]+,10\\d\\.");
            assertThat(root.get("/cost?by=user").text()).contains("alice jobs", "of 100.00 a month", "is spent until");
            assertThat(root.get("/nodes").text()).contains("n[2-10] No machine Budget all");
            assertThat(root.get("/overview").text()).contains("Budget all is spent");
            assertThat(root.get("/cloud?kind=READY").text())
                    .contains("Ready n n1")
                    .doesNotContain("Asked n");
            assertThat(root.follow(root.post("/cloud/pause", "group", "n")).text())
                    .contains("n Paused");
            assertThat(root.get("/cloud.csv").body()).contains(",Paused,");
        }
    }
}
