package io.muster.config.parallelcluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.config.ClusterFile;
import io.muster.config.Machine;
import io.muster.config.importing.Finding;
import io.muster.config.importing.ImportOptions;
import io.muster.config.importing.Imported;
import io.muster.config.importing.Importers;
import io.muster.config.importing.Source;
import io.muster.core.cloud.Group;
import io.muster.core.head.Design;
import io.muster.core.head.Storage;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.value.MemorySize;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelClusterImporterTest {
    private static final Path SAMPLES = Path.of("../../shared/samples/pcluster");

    /** Its last lines are those of a compute resource, so that a test can add to any level. */
    private static final String SMALL = """
            Region: eu-west-1
            Image: {Os: ubuntu2404}
            HeadNode:
              InstanceType: t3.small
              Networking: {SubnetId: subnet-11111111}
              Ssh: {KeyName: mine}
            Scheduling:
              Scheduler: slurm
              SlurmQueues:
                - Name: work
                  Networking: {SubnetIds: [subnet-11111111]}
                  ComputeResources:
                    - Name: t4
                      InstanceType: g4dn.xlarge
            """;

    @Test
    void nodesGetTheNamesAndSizesThatParallelClusterGivesThem() {
        Design design = design(SMALL + """
                          MinCount: 1
                          MaxCount: "3"
                        - Name: mpi
                          Instances: [{InstanceType: c5n.18xlarge}, {InstanceType: c5n.metal}]
                          DisableSimultaneousMultithreading: yes
                          SchedulableMemory: 100000
                          DynamicNodePriority: 7
                          MaxCount: 1
                          Efa: {Enabled: true}
                          Networking: {PlacementGroup: {Enabled: true}}
                  SlurmSettings: {ScaledownIdletime: 5}
                """);

        assertThat(design.layout().groups())
                .extracting(
                        Group::nodes,
                        Group::keep,
                        group -> group.shape().cpus(),
                        group -> group.shape().memory().mebibytes(),
                        group -> group.shape().weight(),
                        group -> String.join(",", group.shape().features()))
                .containsExactly(
                        tuple(List.of("work-st-t4-1"), 1, 4, 15564L, 1, "static,g4dn.xlarge,t4,gpu"),
                        tuple(
                                List.of("work-dy-t4-1", "work-dy-t4-2"),
                                0,
                                4,
                                15564L,
                                1000,
                                "dynamic,g4dn.xlarge,t4,gpu"),
                        tuple(List.of("work-dy-mpi-1"), 0, 36, 100000L, 7, "dynamic,mpi,efa"));
        Group dynamic = design.layout().groups().get(1);
        assertThat(dynamic.shape().gpus()).isEqualTo(new NodeSpec.Gpus("t4", 1, false));
        assertThat(dynamic.idleTimeout()).isEqualTo(Duration.ofMinutes(5));
    }

    @Test
    void customSlurmSettingsMeanWhatTheyWouldInSlurmConf() {
        Imported imported = convert(SMALL + """
                          CustomSlurmSettings: {TmpDisk: 2048}
                      JobExclusiveAllocation: true
                      CustomSlurmSettings: {MaxTime: 04:00:00}
                  SlurmSettings:
                    CustomSlurmSettings:
                      - MaxArraySize: 2001
                      - JobCompType: jobcomp/filetxt
                      - {Nodes: "work-dy-t4-[1-2]", PartitionName: debug}
                      - {Nodes: work_nodes, PartitionName: long}
                """);

        assertThat(imported.soundYaml()).contains("tmpDisk: 2048M", "maxArraySize: 2001", "exclusive: true");
        assertThat(design(imported).layout().partitions())
                .extracting(
                        Partition::name,
                        each -> each.nodes().size(),
                        each -> each.maxTime().toString())
                .containsExactly(
                        tuple("work", 10, "04:00:00"), tuple("debug", 2, "UNLIMITED"), tuple("long", 10, "UNLIMITED"));
        assertThat(imported.findings()).extracting(Finding::setting).containsExactly("JobCompType");
    }

    @Test
    void tooManyNodesInAllAreRefusedBeforeAnyIsNamed() {
        Imported imported = convert(SMALL + """
                        - {Name: a, InstanceType: c5.large, MaxCount: 60000}
                        - {Name: b, InstanceType: c5.large, MaxCount: 60000}
                """);

        assertThat(imported.errors()).extracting(Finding::setting).containsExactly("Scheduling");
    }

    @Test
    void aNameThatIsNoHostListIsReportedBesideCustomSettings() {
        Imported imported = convert(SMALL.replace("Name: work", "Name: 'w[k'")
                + "  SlurmSettings: {CustomSlurmSettings: [{KillWait: soon}]}\n");

        assertThat(imported.errors())
                .extracting(Finding::setting)
                .contains("KillWait", "Scheduling.SlurmQueues[w[k].Name");
    }

    @Test
    void whatIsNotCarriedOverIsListedWithItsLine() {
        Imported imported = convert(SMALL.replace("ubuntu2404", "centos7") + """
                          SpotPrice: 0.5
                LoginNodes: {Pools: [{Name: login, Count: 2}]}
                SharedStorage:
                  - {Name: old, MountDir: old, StorageType: Ebs, EbsSettings: {VolumeId: vol-11111111, Size: 9}}
                Monitoring: {Alarms: {Enabled: true}, Dashboards: {CloudWatch: {Enabled: false}}}
                """);

        assertThat(imported.findings())
                .allMatch(each -> each.level() == Finding.Level.NOT_CARRIED)
                .extracting(each -> each.place().line() + " " + each.setting())
                .containsExactly(
                        "2 Image.Os",
                        "15 Scheduling.SlurmQueues[work].ComputeResources[t4].SpotPrice",
                        "16 LoginNodes",
                        "18 SharedStorage[old].EbsSettings.Size",
                        "19 Monitoring.Alarms");
        assertThat(design(imported).storage())
                .extracting(Storage::path, Storage::id)
                .containsExactly(tuple("/old", "vol-11111111"));
    }

    @Test
    void theSchemasFaultsDoNotHideTheValidators() {
        Imported imported = convert(SMALL.replace("subnet-11111111}", "<<subnet>>}") + """
                          Mincount: 11
                          Efa: {Enabled: true}
                      CapacityType: spot
                SlurmSettings: {}
                Region: eu-west-2
                """);

        assertThat(imported.errors())
                .extracting(each -> each.place().line() + " " + each.text().replaceFirst("(?<=\\.) .*", ""))
                .containsExactly(
                        "5 '<<subnet>>' is a blank, still to be filled in.",
                        "15 Unknown key 'Mincount'.",
                        "15 11 is more than MaxCount, which is 10 unless given.",
                        "16 g4dn.xlarge has no EFA.",
                        "16 EFA is fast only within a placement group, and none is chosen.",
                        "17 'spot' will not do.",
                        "18 Unknown key 'SlurmSettings'.",
                        "19 Region is given twice.");
        assertThat(imported.errors().get(6).text()).contains("It belongs under Scheduling");
    }

    @Test
    void aTemplatesBlanksAreNamedAsSuch() {
        Imported imported = convert(SMALL.replace("t3.small", "{{ type }}").replace("eu-west-1", "!Ref Region"));

        assertThat(imported.errors())
                .extracting(Finding::text)
                .satisfiesExactly(
                        text -> assertThat(text).startsWith("!Ref means nothing here"),
                        text -> assertThat(text).contains("still to be filled in"));
    }

    @Test
    void aComplaintOfMustersOwnReaderPointsIntoTheImportedFile() {
        Imported imported = convert(SMALL + """
                DirectoryService:
                  DomainName: example.org
                  DomainAddr: ldap.example.org
                  DomainReadOnlyUser: reader
                  PasswordSecretArn: hunter2
                """);

        assertThat(imported.errors()).extracting(each -> each.place().line()).containsExactly(19);
    }

    @Test
    void aTypeThatIsTooNewLeavesItsSizeToTheCloud() {
        Imported imported = convert(SMALL.replace("g4dn.xlarge", "z99.large"));

        assertThat(imported.findings()).extracting(Finding::check).containsExactly("InstanceTypeValidator");
        assertThat(design(imported).layout().groups().getFirst().sized()).isFalse();
    }

    @Test
    void aFileAsPeopleSaveItGivesTheSameResult() {
        String second = "- {Name: two, InstanceType: g4dn.xlarge}\n";
        String saved = "\uFEFF# 計算機\n---\n" + SMALL.replace("- Name: t4", "- &first\n          Name  :   t4\t# größe")
                + "\u00A0\u00A0      - {<<: *first, Name: two}  ";

        assertThat(convert(saved.replace("\n", "\r\n")).soundYaml())
                .isEqualTo(convert(SMALL + "        " + second).soundYaml());
    }

    @Test
    void aScriptsArgumentsStayText(@TempDir Path folder) throws Exception {
        String hook = design(SMALL + """
                      CustomActions:
                        OnNodeConfigured:
                          Script: https://example.org/$(touch${IFS}x).sh
                          Args: ["a b; touch y", "it's `touch z`", "", 007]
                """)
                .layout()
                .groups()
                .getFirst()
                .boot()
                .onStart()
                .getFirst();
        String curl = "curl() { printf '#!/bin/sh\\nprintf \"[%%s]\" \"$@\"' >\"$script\"; }\n";

        Process shell = new ProcessBuilder("bash", "-ec", curl + hook, "./hook")
                .directory(folder.toFile())
                .start();

        assertThat(shell.getInputStream()).hasContent("[a b; touch y][it's `touch z`][][007]");
        assertThat(folder.toFile().list()).containsExactly("hook.fetched");
    }

    @Test
    void changesHaveParallelClustersPolicies() {
        String changed = SMALL.replace("t3.small", "t3.large") + """
                          MinCount: 1
                          MaxCount: 20
                        - {Name: more, InstanceType: c5.large}
                  SlurmSettings: {ScaledownIdletime: 5}
                """;

        assertThat(Change.between(new Source("a", SMALL), new Source("b", changed)))
                .extracting(change -> change.parameter().replaceAll(".*\\.", ""), Change::policy)
                .containsExactly(
                        tuple("InstanceType", Change.Policy.NEVER),
                        tuple("MinCount", Change.Policy.BY_STRATEGY),
                        tuple("MaxCount", Change.Policy.LIVE),
                        tuple("ComputeResources", Change.Policy.LIVE),
                        tuple("ScaledownIdletime", Change.Policy.FLEET_STOPPED));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gpu-healthcheck",
                "multi-queue",
                "public/aws-placement-groups",
                "public/aws-slurm-full",
                "public/aws-slurm-required",
                "public/cmaq-hpc6a",
                "public/monitoring-efa-gpu"
            })
    void validSamplesImport(String name) throws IOException {
        assertThat(design(sample(name)).layout().groups()).isNotEmpty().allMatch(Group::sized);
    }

    @Test
    void everyMistakeOfTheSampleIsFound() throws IOException {
        assertThat(sample("mistakes").errors())
                .extracting(each -> each.place().line())
                .containsExactly(5, 7, 11, 12, 17, 19, 21, 22, 24, 28, 37, 38, 39, 40, 41, 52, 57);
    }

    private static Imported sample(String name) throws IOException {
        assumeTrue(Files.isDirectory(SAMPLES), "Optional: needs ../shared/samples");
        return Importers.convert(Source.read(SAMPLES.resolve(name + ".yaml")), ImportOptions.NONE);
    }

    private static Imported convert(String text) {
        return Importers.convert(new Source("lab.yaml", text), ImportOptions.NONE);
    }

    private static Design design(String text) {
        return design(convert(text));
    }

    private static Design design(Imported imported) {
        return ClusterFile.design(
                "cluster.yaml",
                imported.soundYaml().getBytes(StandardCharsets.UTF_8),
                new Machine(NodeSpec.of("here", 1, new MemorySize(1))));
    }
}
