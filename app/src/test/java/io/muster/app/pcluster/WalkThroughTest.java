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

/** Runs the commands of docs/pcluster.md as they are written, and before the last of them some that it does not show. */
@Tag(RealCluster.TAG)
class WalkThroughTest {
    private static final String IN_CHECKOUT = "set -e; cd \"$(dirname \"$MUSTER\")\"\n";

    @Test
    void aBadGpuIsReplacedAndNothingIsLeft() throws Exception {
        List<String> blocks = Pattern.compile("(?s)```bash\n(.*?)```")
                .matcher(Files.readString(RealCluster.CHECKOUT.resolve("docs/pcluster.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        try (RealCluster place = RealCluster.unstarted("unused")) {
            Path registry = place.work().resolve("clusters");
            RealCluster shell =
                    place.on(RealCluster.withVariables("AWS_.*", Map.of(Clusters.VARIABLE, registry.toString())));
            RealCluster.Result last;
            try {
                checkJobs(shell.runOutside(IN_CHECKOUT + String.join("", blocks.subList(0, blocks.size() - 1)))
                        .succeeded());
                checkUpdates(shell, registry);
                checkExport(shell, registry);
            } finally {
                last = shell.runOutside(IN_CHECKOUT + blocks.getLast());
            }

            assertThat(last.succeeded()).containsSubsequence("Successfully deleted", "\"clusters\": []");
            assertThat(registry.resolve("demo")).doesNotExist();
        }
    }

    private static void checkJobs(String output) {
        assertThat(output)
                .containsSubsequence(
                        "\"clusterStatus\": \"CREATE_IN_PROGRESS\"",
                        "\"type\": \"KeyPairValidator\"",
                        "\"CREATE_COMPLETE\"",
                        "idle~ gpu-dy-g4dn-1",
                        "\ngpu-dy-g4dn-1\n",
                        "The GPU Health Check succeeded",
                        "COMPLETED",
                        "REQUEUED",
                        "COMPLETED");
        assertThat(Pattern.compile("(?m)^\"local-.*\"$")
                        .matcher(output)
                        .results()
                        .map(MatchResult::group))
                .as("the node's machines")
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    private static void checkUpdates(RealCluster shell, Path registry) throws IOException, InterruptedException {
        String example = PclusterTest.example();
        Path refused = shell.write("refused.yaml", example.replace("t3a.medium", "t3a.large"));
        assertThat(PclusterTest.run(registry, "update-cluster -n demo -c " + refused)
                        .json()
                        .at("/updateValidationErrors/0/parameter")
                        .asString())
                .isEqualTo("HeadNode.InstanceType");

        shell.write("larger.yaml", example.replace("MaxCount: 1", "MaxCount: 2"));
        assertThat(shell.runOutside("""
                        . clusters/demo/home/env || exit
                        pcluster update-cluster -n demo -c larger.yaml --wait --query '[clusterStatus, changeSet]'
                        sinfo -h -o %N
                        """).succeeded())
                .containsSubsequence("UPDATE_COMPLETE", "ComputeResources[g4dn].MaxCount", "gpu-dy-g4dn-[1-2]");
    }

    private static void checkExport(RealCluster shell, Path registry) throws InterruptedException {
        Path archive = shell.work().resolve("logs.tar.gz");
        assertThat(PclusterTest.run(registry, "export-cluster-logs -n demo --output-file " + archive)
                        .status())
                .isZero();
        assertThat(shell.runOutside("tar -xOf logs.tar.gz").succeeded()).contains("The GPU Health Check failed");
    }
}
