package io.muster.app.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.app.portal.SimulatedPortal;
import io.muster.app.rest.Program;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** What programs see of a cluster that rents its nodes, which is also one that has every metric. */
class CloudOverRestTest extends ElasticTest {
    private static final Pattern SERIES = Pattern.compile("(muster_\\w+)\\{([^}]*)}");
    private static final Pattern MATCHER = Pattern.compile("(\\w+)=~?\"([^\"$]*)\"");

    @Test
    void theApiAndTheDashboardFindWhatTheyAskFor() throws IOException {
        assertThat(site.apply(CONFIG + "    prices: 3600\nbudgets: [{name: lab, limit: 100}]\n")
                        .err())
                .isEmpty();
        running("-c 4");
        try (var portal = new SimulatedPortal(cluster)) {
            Program bob = Program.of(cluster, portal, "bob");

            assertThat(bob.call("GET", "/api/v1/cloud?events=5", "").at("machines/0/state"))
                    .isEqualTo("200 up");
            assertThat(bob.call("GET", "/api/v1/cost?by=job", "").at("by budgets/0/name"))
                    .isEqualTo("200 job lab");
            assertDashboardFinds(bob.send("GET", "/metrics", "").body().lines().toList());
        }
    }

    private static void assertDashboardFinds(List<String> scraped) {
        List<String> queries = JsonMapper.shared()
                .readTree(RealCluster.CHECKOUT.resolve("deploy/grafana/muster.json"))
                .findValuesAsString("expr");
        assertThat(queries).isNotEmpty().allSatisfy(query -> assertThat(query).containsPattern(SERIES));
        for (String query : queries) {
            SERIES.matcher(query).results().forEach(series -> {
                List<String> lines = scraped.stream()
                        .filter(line -> line.matches(series.group(1) + "[{ ].*"))
                        .toList();
                assertThat(lines).as(series.group(1)).isNotEmpty();
                MATCHER.matcher(series.group(2)).results().forEach(label -> {
                    for (String value : label.group(2).split("\\|", -1)) {
                        assertThat(lines)
                                .as(query)
                                .anyMatch(line -> line.contains(label.group(1) + "=\"" + value + "\""));
                    }
                });
            });
        }
    }
}
