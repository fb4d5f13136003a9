package io.muster.config.cyclecloud;

import static io.muster.config.importing.Finding.Level.ERROR;
import static io.muster.config.importing.Finding.Level.MISSING;
import static io.muster.config.importing.Finding.Level.NOT_CARRIED;
import static io.muster.config.importing.Outcome.yaml;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.config.importing.ImportOptions;
import io.muster.config.importing.Importers;
import io.muster.config.importing.Outcome;
import io.muster.config.importing.Parameter;
import io.muster.config.importing.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CycleCloudImporterTest {
    private static final Map<String, String> SUBNET = Map.of("subnet", "rg/net/nodes");
    private static final String LAB = """
            [cluster Lab]
            Category = Schedulers
              [[node defaults]]
              Region = westeurope
              SubnetId = $Subnet
              Tags.Team = physics
                [[[cluster-init cyclecloud/slurm:default]]]
                [[[configuration cyclecloud.mounts.data]]]
                disabled = ${Filer is undefined}
                type = nfs
                address = $Filer
                mountpoint = /data
                options = vers=3,hard
                [[[configuration cyclecloud.mounts.shared]]]
                type = nfs
                mountpoint = /shared
              [[node boss]]
              MachineType = Standard_D4s_v5
                [[[cluster-init cyclecloud/slurm:scheduler]]]
                [[[volume shared]]]
                Size = 100
                Mount = builtin
                Persistent = true
                [[[configuration]]]
                cyclecloud.mounts.builtin.mountpoint = /shared
                slurm.additional.config = '''KillWait=45
            PartitionName=short Nodes=htc-1 MaxTime=10'''
              [[nodearray login]]
              MachineType = Standard_D4s_v5
              [[node cheap]]
              Abstract = true
              Interruptible = true
              MaxPrice = 0.5
              MaxCount = 99
              [[nodearray htc]]
              Extends = cheap
              MachineType = $Sizes
              MaxCoreCount = $Cores
              Zone = 2
              ImageName = cycle.image.ubuntu22
              [[nodearray hpc]]
              MachineType = Standard_HB120rs_v3
              MaxCount = 5
              Azure.MaxScalesetSize = 3
              ImageName = almalinux8
              Tags.Team := undefined
                [[[configuration]]]
                slurm.default_partition = true
            [parameters Settings]
              [[parameter Subnet]]
              Label = Subnet ID
              Description = group, network and subnet
              ParameterType = Azure.Subnet
              Required = True
              [[parameter Filer]]
              DefaultValue = =undefined
              [[parameter Sizes]]
              DefaultValue = Standard_F4s_v2
              Config.Entries := {[Value="Standard_F4s_v2"], [Value="Standard_F8s_v2"]}
              [[parameter Cores]]
              DefaultValue = 40
              Config.MaxValue = 32,000
            """;

    @Test
    void makesAHeadStorageGroupsAndPartitions() {
        Outcome result = convert(LAB, SUBNET);

        assertThat(result.at("head")).isEqualTo(yaml("""
                {provider: azure, types: [Standard_D4s_v5], tags: {Team: physics},
                 azure: {region: westeurope, subnet: rg/net/nodes, publicAddress: false}}"""));
        assertThat(result.at("storage"))
                .isEqualTo(yaml("[{name: builtin, path: /shared, type: disk, size: 100G, keep: true}]"));
        assertThat(result.at("nodes.0")).isEqualTo(yaml("""
                {names: "htc-[1-10]", provider: azure, types: [Standard_F4s_v2], cpus: 2, memory: 7782M, markets: [spot], zones: ["2"],
                 features: [htc, Standard_F4s_v2], elastic: {name: htc}, tags: {Team: physics},
                 azure: {image: "microsoft-dsvm:ubuntu-hpc:2204:latest", maxSpotPrice: "0.5"}}"""));
        assertThat(result.at("partitions")).isEqualTo(yaml("""
                [{name: htc, nodes: "htc-[1-10]"}, {name: hpc, nodes: "hpc-[1-5]", default: true}, {name: short, nodes: htc-1, maxTime: "00:10:00"}]"""));
        assertThat(result.at("jobs.killWait")).isEqualTo("45s");
    }

    @Test
    void anInfinibandArrayIsAGroupForEachScaleSet() {
        Outcome result = convert(LAB, SUBNET);

        assertThat(result.at("nodes.2.azure")).isEqualTo(yaml("{infiniband: true}"));
        assertThat(result.at("nodes.2.tags")).isEqualTo("absent");
        assertThat(result.at("topology.switches"))
                .isEqualTo(yaml("[{name: hpc, nodes: 'hpc-[1-3]'}, {name: hpc-set2, nodes: 'hpc-[4-5]'}]"));
    }

    @Test
    void listsWhatIsLeftOutWithItsLine() {
        assertThat(convert(LAB, SUBNET).settings(NOT_CARRIED))
                .containsExactly(
                        "2 Category",
                        "7 cluster-init cyclecloud/slurm:default",
                        "19 cluster-init cyclecloud/slurm:scheduler",
                        "28 nodearray login",
                        "45 ImageName");
    }

    @Test
    void aMissingParameterStopsACloudButNotAnImport() {
        Outcome result = convert(LAB, Map.of());

        assertThat(result.settings(MISSING)).containsExactly("50 Subnet");
        assertThat(result.at("nodes.0.names")).isEqualTo("htc-[1-10]");
        assertThatThrownBy(result.imported()::soundYaml).hasMessageContaining("-P Subnet=VALUE");
    }

    @Test
    void givenParametersReplaceDefaults() {
        Outcome result =
                convert(LAB, Map.of("filer", "10.0.0.4", "Cores", "16", "Sizes", "Standard_F4s_v2, Standard_F8s_v2"));

        assertThat(result.at("nodes.0.names")).isEqualTo("htc-[1-2]");
        assertThat(result.at("storage.1"))
                .isEqualTo(yaml(
                        "{name: data, path: /data, type: nfs, source: '10.0.0.4:/data', options: [vers=3, hard]}"));
    }

    @Test
    void describesItsParametersForAForm() {
        List<Parameter> parameters = Importers.parameters(new Source("t.txt", LAB), ImportOptions.NONE);

        assertThat(parameters)
                .hasSize(4)
                .contains(
                        new Parameter(
                                "Subnet",
                                "Subnet ID",
                                "group, network and subnet",
                                "Azure.Subnet",
                                "",
                                true,
                                List.of(),
                                "Settings"),
                        new Parameter(
                                "Sizes",
                                "Sizes",
                                "",
                                "String",
                                "Standard_F4s_v2",
                                false,
                                List.of("Standard_F4s_v2", "Standard_F8s_v2"),
                                "Settings"));
    }

    @Test
    void takesOneOfSeveralClusters() {
        var two = new Source("t.txt", LAB + "[cluster other]\n[[node server]]\nMachineType = Standard_B2s");

        assertThat(Outcome.of(two, ImportOptions.NONE).settings(NOT_CARRIED)).contains("63 cluster other");
        assertThat(Outcome.of(two, new ImportOptions("", "uksouth", Map.of(), "OTHER"))
                        .at("head.types.0"))
                .isEqualTo("Standard_B2s");
    }

    @Test
    void reportsAllMistakesInOneGo() {
        String wrong = LAB.replace("Size = 100", "Size = big")
                .replace("Extends = cheap", "Extends = chep")
                .replace("MaxCount = 5", "MaxCuont = 5")
                .replace("Zone = 2", "Zone 2")
                .replace("${Filer is undefined}", "${Filer is}")
                .replace("[[nodearray login]]", "[[nodearray login]");

        assertThat(convert(wrong, Map.of("Cores", "40000", "Sizes", "Standard_F72s_v2", "Subnett", "x"))
                        .settings(ERROR))
                .containsExactly(
                        "0 Subnett",
                        "9 cyclecloud.mounts.data.disabled",
                        "21 volume shared.Size",
                        "28",
                        "36 Extends",
                        "39",
                        "43 MaxCuont",
                        "60 Cores");
    }

    @Test
    void readsAFileAsPeopleSaveIt() {
        String saved = "\uFEFF# 集群\n"
                + LAB.replace("Region = westeurope", "\tREGION=\u00a0west\\\n  europe  # région")
                        .replace("[[node cheap]]", "[[ Node  Cheap ]] # bon marché")
                        .strip();

        assertThat(convert(saved.replace("\n", "\r\n"), SUBNET).imported().soundYaml())
                .isEqualTo(convert(LAB, SUBNET).imported().soundYaml());
    }

    @Test
    void refusesWhatHasNoEnd() {
        String doubling = IntStream.range(0, 10)
                .mapToObj(n -> "[parameter P%d]\nDefaultValue = x%s\n".formatted(n, ("${P" + (n + 1) + "}").repeat(20)))
                .collect(joining());

        assertThat(convert(LAB.replace("Abstract = true", "Extends = htc"), SUBNET)
                        .texts(ERROR))
                .anyMatch(text -> text.contains("extends itself"));
        assertThat(convert(LAB.replace("DefaultValue = 40", "DefaultValue = ${Cores + 1}"), SUBNET)
                        .texts(ERROR))
                .anyMatch(text -> text.contains("depends on itself"));
        assertThat(convert(LAB + doubling + "[parameter P10]\nDefaultValue = x", SUBNET)
                        .texts(ERROR))
                .anyMatch(text -> text.contains("grow too large"));
    }

    @Test
    void aValueNeverBecomesPartOfAScriptsCode() {
        String script = LAB.replace("Zone = 2", "CloudInit = '''#!/bin/sh\necho $Word ${HOME:-/} $PATH'''");

        assertThat(convert(script, Map.of("Word", "hello")).at("nodes.0.boot.beforeMounts.0"))
                .isEqualTo("#!/bin/sh\necho hello ${HOME:-/} $PATH\n");
        Outcome hostile = convert(script, Map.of("Word", "x; touch /tmp/never"));
        assertThat(hostile.at("nodes.0.boot")).isEqualTo("absent");
        assertThat(hostile.settings(NOT_CARRIED)).contains("39 CloudInit");
    }

    @Test
    void choicesMayBeSectionsAndASizeMayBeNewerThanMuster() {
        var source = new Source("new.txt", """
                [cluster New]
                [[nodearray gpu]]
                Region = westeurope
                MachineType = Standard_NC144ds_xl_Next_v9
                MaxCoreCount = 300
                ImageName = MicrosoftWindowsServer:WindowsServer:2022:latest
                [parameter Policy]
                [[list Config.Entries]]
                Name = Terminate
                Label = Delete it
                [[list Config.Entries]]
                Name = Deallocate
                """);
        var options = new ImportOptions("", "", Map.of(), "");
        Outcome result = Outcome.of(source, options);

        assertThat(result.at("nodes.0.names")).isEqualTo("gpu-[1-2]");
        assertThat(result.settings(NOT_CARRIED)).containsExactly("6 ImageName");
        assertThat(Importers.parameters(source, options).getFirst().choices())
                .containsExactly("Terminate", "Deallocate");
    }

    @Test
    void aPbsTemplateHasOneQueueOfAllArraysAndCountsVcpus() {
        Outcome result = convert(
                LAB.replace("cyclecloud/slurm", "cyclecloud/pbspro")
                        .replaceAll("(?s)slurm.additional.*10'''|slurm.default_partition = true", ""),
                SUBNET);

        assertThat(result.at("partitions.0")).isEqualTo(yaml("{name: workq, nodes: ALL, default: true}"));
        assertThat(result.at("nodes.0.cpus")).isEqualTo("absent");
        assertThat(result.at("nodes.0.resources.slot_type")).isEqualTo("htc");
    }

    @Test
    void importsTheSharedSample() throws IOException {
        Path sample = Path.of("../../shared/samples/cyclecloud/pbs.txt");
        assumeTrue(Files.exists(sample), "Optional: the shared samples are not here");

        Outcome result = Outcome.of(Source.read(sample), ImportOptions.NONE);

        assertThat(List.of(result.at("nodes.0.names"), result.at("nodes.1.names")))
                .containsExactly("execute-[1-16]", "mpi-[1-3]");
    }

    private static Outcome convert(String text, Map<String, String> parameters) {
        return Outcome.of(new Source("t.txt", text), new ImportOptions("", "", parameters));
    }
}
