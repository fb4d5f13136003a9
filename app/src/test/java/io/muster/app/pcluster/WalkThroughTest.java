package io.muster.app.pcluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.app.clusters.Clusters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the commands of docs/pcluster.md as they are written. */
@Tag(RealCluster.TAG)
class WalkThroughTest {
    /** What the manual does not show, done while its cluster is there. */
    private static final String MORE = """
            pcluster ssh -n demo -t sinfo -h -o %P
            sed 's/t3a.medium/t3a.large/' examples/parallelcluster.yaml >"$MUSTER_CLUSTERS.yaml"
            ! pcluster update-cluster -n demo -c "$MUSTER_CLUSTERS.yaml"
            sed 's/MaxCount: 1/MaxCount: 2/' examples/parallelcluster.yaml >"$MUSTER_CLUSTERS.yaml"
            pcluster update-cluster -n demo -c "$MUSTER_CLUSTERS.yaml" --wait --query '[clusterStatus, changeSet]'
            sinfo -h -o %N
            pcluster update-compute-fleet -n demo --status STOP_REQUESTED
            until pcluster describe-compute-fleet -n demo --query status | grep -v STOPPING; do sleep 0.2; done
            pcluster export-cluster-logs -n demo --output-file "$MUSTER_CLUSTERS.tar.gz"
            tar -tf "$MUSTER_CLUSTERS.tar.gz"
            """;

    @Test
    void aBadGpuIsReplacedAndNothingIsLeft() throws IOException {
        List<String> blocks = Pattern.compile("(?s)```bash\n(.*?)```")
                .matcher(Files.readString(RealCluster.CHECKOUT.resolve("docs/pcluster.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        try (RealCluster place = RealCluster.unstarted("unused")) {
            Path registry = place.work().resolve("clusters");
            RealCluster shell =
                    place.on(RealCluster.withVariables("AWS_.*", Map.of(Clusters.VARIABLE, registry.toString())));
            String script = "set -e; cd \"$(dirname \"$MUSTER\")\"\n"
                    + String.join("", blocks.subList(0, blocks.size() - 1))
                    + MORE
                    + blocks.getLast();
            RealCluster.Result result = shell.runOutside(script);
            if (result.status() != 0) {
                shell.muster("cluster", "terminate", "demo");
            }

            assertThat(result.succeeded())
                    .containsSubsequence(
                            "\"clusterStatus\": \"CREATE_IN_PROGRESS\"",
                            "\"type\": \"KeyPairValidator\"",
                            "\"CREATE_COMPLETE\"",
                            "idle~ gpu-dy-g4dn-1",
                            "\ngpu-dy-g4dn-1\n",
                            "The GPU Health Check succeeded",
                            "COMPLETED",
                            "REQUEUED",
                            "COMPLETED",
                            "\ngpu*\n",
                            "updateValidationErrors",
                            "HeadNode.InstanceType",
                            "UPDATE_COMPLETE",
                            "ComputeResources[g4dn].MaxCount",
                            "gpu-dy-g4dn-[1-2]",
                            "\"STOPPED\"",
                            "gpu-dy-g4dn-1.slurm_health_check",
                            "Successfully deleted",
                            "\"clusters\": []");
            assertThat(Pattern.compile("(?m)^\"local-.*\"$")
                            .matcher(result.out())
                            .results()
                            .map(MatchResult::group))
                    .as("the node's machines")
                    .hasSize(2)
                    .doesNotHaveDuplicates();
            assertThat(registry.resolve("demo")).doesNotExist();
        }
    }
}
