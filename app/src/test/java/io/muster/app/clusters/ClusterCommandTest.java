package io.muster.app.clusters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.core.cloud.Group;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import io.muster.core.node.NodeSpec;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ClusterCommandTest {
    @TempDir
    Path folder;

    private final PretendAccount account = new PretendAccount();

    @ParameterizedTest
    @EnumSource
    void eachTemplateIsSoundForEachProviderAndCanBeEmulated(BuiltIn template) throws Exception {
        run("create", "local", template.word());
        for (String provider : List.of("ec2", "azure")) {
            run(
                    "create",
                    provider,
                    template.word(),
                    "--emulate",
                    "-Pprovider=" + provider,
                    "-Pspot=true",
                    "-Puser=ada",
                    "-PsshKey=ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGv0 ada: #1",
                    "-PsshFrom=203.0.113.0/24",
                    "--region=" + (provider.equals("ec2") ? "eu-west-1" : "westeurope"));

            Design design = design(provider);
            assertThat(design.head().provider()).isEqualTo(provider);
            assertThat(design.layout()
                            .settings()
                            .logins()
                            .users()
                            .getFirst()
                            .sshKeys()
                            .getFirst())
                    .endsWith("ada: #1");
            assertThat(design.layout().settings().logins().homeFiles().get("demo/runpi.sh"))
                    .contains(template == BuiltIn.PBS ? "qsub" : "sbatch");
        }
        assertThat(JsonMapper.shared()
                        .readTree(run("list", "--json"))
                        .valueStream()
                        .map(row -> row.path("name").asString()))
                .containsExactly("azure", "ec2", "local");
    }

    @Test
    void allThatIsWrongWithTheParametersIsSaidAtOnce() {
        assertThatThrownBy(() -> run("create", "lab", "slurm", "-Pprovider=ec2", "-PmaxNodes=many", "-Pnodes=3"))
                .hasMessageContainingAll("maxNodes cannot be 'many'", "region is missing", "no parameter 'nodes'");
        assertThat(folder.resolve("registry/lab")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF{\r\n\t\"maxNodes\": 3,\r\n\t\"cpus\": \"9\",\r\n\t\"memory\": null\r\n}",
                "# größer\nmaxNodes: 3\ncpus: 9",
                "# größer\r\nMaxNodes = 3 \r\ncpus=9"
            })
    void parametersComeFromAFileAndAreRememberedForAnUpdate(String parameters) throws Exception {
        run(
                "create",
                "lab",
                "slurm",
                "-p",
                Files.writeString(folder.resolve("values"), parameters).toString(),
                "-Pcpus=2");
        run("update", "lab", "-PkeepNodes=1");

        Group group = design("lab").layout().groups().getFirst();
        assertThat(List.of(group.nodes().size(), group.shape().cpus(), group.keep()))
                .containsExactly(3, 2, 1);
    }

    @Test
    void aMistakeInAFileHasItsLineAndNoNameLeavesTheRegistry() throws Exception {
        Path file = Files.writeString(folder.resolve("lab.yaml"), "name: lab\nhead: {provider: ec3}\n");

        assertThatThrownBy(() -> run("create", file.toString())).hasMessageContaining("lab.yaml:2");
        assertThatThrownBy(() -> run("create", "lab", "missing.yaml")).hasMessageContaining("There is no file");
        assertThatThrownBy(() -> run("create", "../lab", "slurm")).hasMessageContaining("cannot name a cluster");
        assertThatThrownBy(() -> run("stop", "lab")).hasMessageContaining("There is no cluster lab");
        run("create", "lab", "slurm");
        assertThatThrownBy(() -> run("create", "LAB", "pbs")).hasMessageContaining("already");
    }

    @Test
    void showListsTheMachinesAndConnectHandsTheRestToSsh() throws Exception {
        run("create", "lab", "slurm", "-Pprovider=ec2", "-Pregion=eu-west-1", "-PheadType=any.large", "--start");

        JsonNode shown = JsonMapper.shared().readTree(run("show", "lab", "--json"));
        assertThat(shown.path("state").asString()).isEqualTo("running");
        assertThat(shown.path("machines")
                        .valueStream()
                        .map(row -> row.path("role").asString()))
                .containsExactly("head", "node");
        assertThat(run("connect", "-n", "lab", "--user=ada", "--", "squeue", "-u", "a b"))
                .isEqualTo("ssh 'ada@10.0.0.4' squeue -u 'a b'");
        assertThat(run("terminate", "lab")).endsWith("Nothing was kept.");
    }

    @Test
    void anEmulationHasTheRightSizesReachesNothingAndSaysWhatItLeavesOut() throws Exception {
        Draft file = Designs.draft("lab", new Submission("lab.yaml", """
                head: {provider: ec2, types: [t3a.small], ec2: &aws {region: eu-west-1}}
                storage: [{name: data, path: /data}]
                users: [{name: ada, uid: 20001}]
                hooks: {prolog: /opt/prolog}
                logs: {cloudWatch: *aws}
                gpuHealth: {rebootProgram: /sbin/reboot}
                nodes:
                  - {names: fixed, cpus: 1, gpus: {type: a100, files: "/dev/nvidia[0-1]"}}
                  - {names: far, provider: joined}
                  - names: gpu[1-2]
                    provider: ec2
                    types: [g4dn.12xlarge, g4dn.xlarge]
                    ec2: {<<: *aws, efa: false}
                    boot: {mounts: [{source: "a:/b", path: /b}], onStart: [/b/start]}
                """, Map.of()));

        Emulation emulation = Emulation.of(file, Designs.of(file));

        Design design = Designs.of(emulation.file());
        assertThat(design.layout().localNames()).containsExactlyInAnyOrder("fixed", "far", "gpu1", "gpu2");
        NodeSpec node = design.layout().groups().getFirst().shape();
        assertThat(List.of(node.cpus(), node.memory().mebibytes(), node.gpus()))
                .containsExactly(4, 15_564L, new NodeSpec.Gpus("t4", 1, true));
        assertThat(design.layout().nodes().get(1).gpus()).isEqualTo(new NodeSpec.Gpus("a100", 2, true));
        assertThat(emulation.file().keys().toString()).doesNotContain("eu-west-1", "reboot", "prolog", "ada");
        assertThat(String.join("\n", emulation.omissions()))
                .contains(
                        "storage data", "declared users", "prologs", "mounts of group gpu", "boot hooks of group gpu");
    }

    private Design design(String name) throws Exception {
        return Designs.check(new Submission(name, run("show", name, "--config"), Map.of()));
    }

    private String run(String... words) throws Exception {
        var bytes = new ByteArrayOutputStream();
        var out = new PrintStream(bytes, true, StandardCharsets.UTF_8);
        assertThat(new ClusterCommand(new Clusters(folder.resolve("registry"), account), out, out).run(List.of(words)))
                .isZero();
        return bytes.toString(StandardCharsets.UTF_8).strip();
    }
}
