package io.muster.app.pcluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.muster.app.RealCluster;
import io.muster.app.clusters.Clusters;
import io.muster.commands.shell.CommandException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What needs no running cluster. Whatever would ask a cloud is emulated. */
class PclusterTest {
    @TempDir
    Path folder;

    record Outcome(int status, String out) {
        JsonNode json() {
            return JsonMapper.shared().readTree(out);
        }
    }

    @Test
    void aDryRunThatWouldSucceedWarnsAndExitsWithOne() throws Exception {
        Outcome outcome = create(example(), "--dryrun true");

        assertThat(outcome.status()).isOne();
        assertThat(outcome.json().get("message").asString())
                .isEqualTo("Request would have succeeded, but DryRun flag is set.");
        assertThat(outcome.json().at("/validationMessages/0/type").asString()).isEqualTo("KeyPairValidator");
        assertThat(run("list-clusters").out()).isEqualTo("{\n  \"clusters\": []\n}\n");
    }

    @Test
    void allMistakesComeAtOnceUnderTheirValidatorsNames() throws Exception {
        JsonNode reply = create(example().replace("ubuntu2404", "ubuntu").replace("Name: gpu", "Name: GPU"), "")
                .json();

        assertThat(reply.get("message").asString()).isEqualTo("Invalid cluster configuration.");
        assertThat(reply.findValuesAsString("type")).containsExactly("ConfigSchemaValidator", "NameValidator");
        assertThat(reply.at("/configurationValidationErrors/0/message").asString())
                .contains("cluster.yaml:6: Image.Os");
    }

    @Test
    void warningsCanBeMadeFatalOrSuppressed() throws Exception {
        String file = example() + "AdditionalResources: https://example.org/stack.yaml\n";
        String strict = "--dryrun true --validation-failure-level WARNING --suppress-validators type:KeyPairValidator";

        assertThat(create(file, strict).out()).contains("Invalid cluster configuration.", "AdditionalResources");
        assertThat(create(file, strict + " type:NotCarriedOverValidator").out()).contains("would have succeeded");
    }

    @Test
    void aBadQueryOrRegionStopsACreation() throws Exception {
        assertThat(create(example(), "--query [[").out()).contains("Invalid query string.");
        assertThat(create(example(), "-r us-east-2").out()).contains("the file's Region is eu-west-1");
        assertThat(run("describe-cluster -n demo").out()).contains("Cluster 'demo' does not exist");
    }

    @Test
    void aQueryGivesJsonOrNothing() throws Exception {
        assertThat(run("version --query version")).isEqualTo(new Outcome(0, "\"" + Pcluster.VERSION + "\"\n"));
        assertThat(run("list-clusters --query clusters[].clusterName")).isEqualTo(new Outcome(0, ""));
    }

    @Test
    void whatMusterLacksIsRefusedByName() throws Exception {
        assertThat(run("build-image -i x").out()).contains("pcluster build-image is not supported");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create",
                "create-cluster -n demo",
                "describe-cluster -n demo extra",
                "list-clusters --cluster-status CREATE_COMPLETE DONE",
                "update-compute-fleet -n demo --status STOPPED",
                "get-cluster-log-events -n demo --log-stream-name a --start-time yesterday"
            })
    void aMisuseExitsWithTwo(String line) {
        assertThatExceptionOfType(CommandException.class)
                .isThrownBy(() -> run(line))
                .extracting(CommandException::status)
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "2026, 2026-01-01T00:00:00Z",
        "2026-06-13T01:37, 2026-06-13T01:37:00Z",
        "2026-06-13T01:37:00.250Z, 2026-06-13T01:37:00.250Z",
        "2026-06-13T03:37:00+02:00, 2026-06-13T01:37:00Z"
    })
    void timesMayBeCutShort(String written, Instant meant) {
        var given = new Arguments();
        Arguments.START_TIME.action().accept(given, written);

        assertThat(given.from).isEqualTo(meant);
    }

    @ParameterizedTest
    @CsvSource({
        "-i key.pem -n demo --dryrun true, -n demo --dryrun true -- -i key.pem",
        "--cluster-name=demo -i key.pem squeue -r -n job, --cluster-name=demo -- -i key.pem squeue -r -n job",
        "-n demo -t sinfo -h, -n demo -- -t sinfo -h"
    })
    void sshGetsAllThatIsNotPclustersOwn(String written, String sorted) {
        assertThat(String.join(" ", Ssh.sorted(List.of(written.split(" "))))).isEqualTo(sorted);
    }

    static String example() throws IOException {
        return Files.readString(RealCluster.CHECKOUT.resolve("examples/parallelcluster.yaml"));
    }

    private Outcome create(String text, String options) throws IOException, InterruptedException {
        Path file = Files.writeString(folder.resolve("cluster.yaml"), text);
        return run("create-cluster -n demo --emulate true -c " + file + " " + options);
    }

    private Outcome run(String line) throws InterruptedException {
        return run(folder.resolve("clusters"), line);
    }

    static Outcome run(Path registry, String line) throws InterruptedException {
        var out = new ByteArrayOutputStream();
        int status = new Pcluster(new Clusters(registry), new PrintStream(out, true, StandardCharsets.UTF_8))
                .run(List.of(line.split(" ")));
        return new Outcome(status, out.toString(StandardCharsets.UTF_8));
    }
}
