package io.muster.app.clusters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.core.node.NodeSpec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportedRecipeTest {
    @TempDir
    Path folder;

    @Test
    void aTemplateIsEmulatedWithoutWhatOnlyAzureNeeds() throws IOException {
        Path template = Files.writeString(folder.resolve("two.txt"), """
                [cluster first]
                [cluster second]
                [[node defaults]]
                Region = $Region
                [[nodearray gpu]]
                MachineType = $Size
                MaxCount = 1
                [parameter Region]
                """);
        Path values = Files.writeString(
                folder.resolve("p.json"), "{\"Size\": [\"Standard_NC48ads_A100_v4\"], \"Region\": null}");
        var recipe = new Recipe(template.toString(), "", Recipe.parametersIn(values), "second");

        assertThatThrownBy(() -> recipe.make("")).hasMessageContaining("-P Region=VALUE");
        assertThat(emulated(recipe))
                .singleElement()
                .extracting(NodeSpec::name, NodeSpec::cpus, NodeSpec::gpus)
                .containsExactly("gpu-1", 48, new NodeSpec.Gpus("a100", 2, true));
        assertThat(Recipe.of(recipe.make("", true).submission()).orElseThrow().cluster())
                .isEqualTo("second");
    }

    @Test
    void theHostsOfASlurmConfAreEmulatedAtTheirDeclaredSizes() throws IOException {
        Path file = Files.writeString(
                folder.resolve("slurm.conf"), "NodeName=g1 CPUs=96 RealMemory=500000 Gres=gpu:h100:8");

        assertThat(emulated(new Recipe(file.toString(), "", Map.of())))
                .singleElement()
                .extracting(NodeSpec::cpus, node -> node.memory().mebibytes(), NodeSpec::gpus)
                .containsExactly(96, 500_000L, new NodeSpec.Gpus("h100", 8, true));
    }

    private static List<NodeSpec> emulated(Recipe recipe) throws IOException {
        byte[] yaml = recipe.make("", true).submission().yaml().getBytes(StandardCharsets.UTF_8);
        return Designs.of(Emulation.of(recipe.source(), yaml).file()).layout().nodes();
    }
}
