package io.muster.config.slurm;

import static io.muster.config.importing.Finding.Level.ERROR;
import static io.muster.config.importing.Finding.Level.NOT_CARRIED;
import static io.muster.config.importing.Outcome.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.config.importing.ImportOptions;
import io.muster.config.importing.Outcome;
import io.muster.config.importing.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmImporterTest {
    private static final String SITE = """
            ClusterName=Lab
            NodeName=DEFAULT Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=64000 State=UNKNOWN
            NodeName=cpu[01-02] Features=intel,ib
            NodeName=cpu03 Features=intel,ib
            NodeName=gpu1 CPUs=16 Gres=gpu:a100:4(S:0,1),fpga:2 Weight=50
            NodeSet=fast Feature=ib
            PartitionName=DEFAULT MaxTime=2-0 State=UP
            PartitionName=batch Nodes=fast DefaultTime=60 Default=YES TRESBillingWeights="CPU=1.0,Mem=0.25G"
            PartitionName=all Nodes=ALL MaxTime=INFINITE PriorityTier=5 AllowGroups=staff,wheel
            """;

    @TempDir
    Path folder;

    @Test
    void nodesBecomeHostsThatJoinAndLikeOnesShareAnEntry() throws IOException {
        Outcome result = convert(SITE);

        assertThat(result.at("name")).isEqualTo("lab");
        assertThat(result.at("hosts.listen")).isEqualTo("all");
        assertThat(result.at("nodes")).isEqualTo(yaml("""
                - {names: "cpu[01-03]", provider: joined, cpus: 32, sockets: 2, threadsPerCore: 2, memory: 64000M, features: [intel, ib]}
                - {names: gpu1, provider: joined, cpus: 16, sockets: 2, memory: 64000M, weight: 50, gres: {fpga: 2}, gpus: {type: a100, count: 4}}
                """));
        assertThat(result.at("partitions")).isEqualTo(yaml("""
                - {name: batch, nodes: "cpu[01-03]", default: true, state: up, maxTime: "2-00:00:00", defaultTime: "01:00:00",
                   billingWeights: {cpu: "1", memory: "0.25"}}
                - {name: all, nodes: ALL, state: up, maxTime: UNLIMITED, tier: 5, allowGroups: [staff, wheel]}
                """));
        assertThat(result.settings(NOT_CARRIED)).isEmpty();
    }

    @Test
    void aDefaultLineThatNothingFollowsIsListed() throws IOException {
        assertThat(convert("NodeName=a\nPartitionName=default Nodes=ALL MaxTime=60")
                        .settings(NOT_CARRIED))
                .containsExactly("2 PartitionName=default");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            KillWait=90 | jobs.killWait | 90s
            DefMemPerCPU=2048 | jobs.defaultMemoryPerCpu | 2048M
            DefMemPerCPU=0 | jobs | absent
            MpiDefault=pmix_v4 | jobs.defaultMpi | pmix
            SlurmdTimeout=600 | scheduling.nodeTimeout | 10m
            SchedulerParameters= bf_continue, bf_max_job_test=50 | scheduling.backfillDepth | 50
            Licenses=matlab:10,ansys@flex | licenses | {ansys@flex: 1, matlab: 10}
            Prolog=/etc/p PrologEpilogTimeout=120 | hooks | {prolog: {path: /etc/p, timeLimit: 2m}}
            HealthCheckProgram=/usr/sbin/nhc HealthCheckInterval=300 | hooks.nodeCheck.interval | 5m
            AccountingStorageEnforce=limits,wckeys,qos | policy.enforce | [limits, qos]
            PriorityWeightFairShare=500 PriorityWeightAge=7 | policy.priorityWeights | {age: 7, fairShare: 500}
            PriorityType=priority/basic PriorityWeightAge=7 | policy.priorityWeights | {age: 0}
            PriorityDecayHalfLife=14-0 | policy.usageHalfLife | 14d
            PreemptType=preempt/partition_prio PreemptMode=SUSPEND,GANG | policy.preemption | {by: partition, mode: suspend}
            PartitionName=long QOS=Week | policy.qos | [{name: week}]
            PartitionName=p PreemptMode=CLUSTER | partitions.2.preemptMode | absent
            PartitionName=p TRESBillingWeights=CPU=1e-3 | partitions.2.billingWeights.cpu | "0.001"
            PriorityFlags=MAX_TRES | partitions.0.billingWeights.largestOnly | true
            PartitionName=empty Nodes= Default=YES | partitions.2 | {name: empty, nodes: [], default: true, state: up, maxTime: 2-00:00:00}
            NodeName=localhost Gres=gpu:2 | nodes.2.gpus | {type: gpu, count: 2, simulated: true}
            """)
    void carriesOver(String line, String path, String expected) throws IOException {
        assertThat(convert(SITE + line).at(path)).isEqualTo(yaml(expected));
    }

    @Test
    void cloudNodesBecomeElasticGroups() throws IOException {
        Outcome result = convert("""
                SuspendTime=600 ResumeTimeout=900 SuspendExcNodes=c[1-4]:1
                NodeName=c[1-6] CPUs=2 State=CLOUD
                PartitionName=quick Nodes=c[5-6] SuspendTime=30
                """);

        assertThat(result.at("nodes")).isEqualTo(yaml("""
                - {names: c1, provider: local, cpus: 2, elastic: {name: c, keep: 1, idleTimeout: 10m, bootTimeout: 15m}}
                - {names: "c[2-4]", provider: local, cpus: 2, elastic: {name: c-2, keep: 0, idleTimeout: 10m, bootTimeout: 15m}}
                - {names: "c[5-6]", provider: local, cpus: 2, elastic: {name: c-3, keep: 0, idleTimeout: 30s, bootTimeout: 15m}}
                """));
    }

    @Test
    void listsWhatIsLeftOutWithItsLine() throws IOException {
        Outcome result = convert("""
                SlurmctldPort=6817
                KillWait=10
                KillWait=20
                SchedulerParameters=defer,bf_max_job_test=5
                NodeName=n1 Gres=mps:100 \\
                    MemSpecLimit=100 State=DRAIN
                PartitionName=p Nodes=n1 OverSubscribe=FORCE Hidden=NO
                DownNodes=n1 Reason="bad # fan"
                SomethingOfTheFuture=1
                """);

        assertThat(result.settings(ERROR)).isEmpty();
        assertThat(result.settings(NOT_CARRIED))
                .containsExactly(
                        "1 SlurmctldPort",
                        "2 KillWait",
                        "4 SchedulerParameters=defer",
                        "5 Gres=mps:100",
                        "6 State",
                        "6 MemSpecLimit",
                        "7 OverSubscribe",
                        "8 DownNodes",
                        "9 SomethingOfTheFuture");
    }

    @Test
    void reportsAllMistakesInOneGo() throws IOException {
        Outcome result = convert("""
                KillWiat=30
                NodeName=n[1-2] CPUs=four RealMemory=8G
                NodeName=n2
                PartitionName=p Nodes=n[1-3] MaxTime=soon
                Default=YES
                stray words
                Include nowhere.conf
                """);

        assertThat(result.settings(ERROR))
                .containsExactly(
                        "1 KillWiat",
                        "2 CPUs",
                        "2 RealMemory",
                        "3 NodeName",
                        "4 Nodes",
                        "4 MaxTime",
                        "5 Default",
                        "6",
                        "7");
    }

    @Test
    void readsAFileAsPeopleSaveIt() throws IOException {
        String saved = "\uFEFF# クラスタ\n"
                + SITE.replace("Features=intel,ib", "\\\n\tfeatures = intel, ib\u00a0# réseau")
                        .strip();

        assertThat(convert(saved.replace("\n", " \r\n")).imported().soundYaml())
                .isEqualTo(convert(SITE).imported().soundYaml());
    }

    @Test
    void readsTheFilesBesideIt() throws IOException {
        Files.createDirectory(folder.resolve("lab.d"));
        Files.writeString(folder.resolve("lab.d/a.conf"), "NodeName=g[1-2] Gres=gpu:2");
        Files.writeString(folder.resolve("lab.d/b.conf"), "NodeName=localhost Gres=gpu:2");
        Files.writeString(folder.resolve("parts.conf"), "PartitionName=p Nodes=ALL");
        Files.writeString(
                folder.resolve("gres.conf"),
                "NodeName=g1 Name=gpu Type=t4\nName=gpu Type=v100 File=/dev/nvidia[0-1] Cores=0-3");
        Files.writeString(
                folder.resolve("topology.conf"),
                "SwitchName=top Switches=s[1-2]\nSwitchName=s1 Nodes=g[1-2]\nSwitchName=s2 Nodes=gone");
        Files.writeString(folder.resolve("cgroup.conf"), "ConstrainCores=no");

        Outcome result = convert("ClusterName=lab\nInclude %c.d/*.conf\ninclude /no/such/folder/parts.conf");

        assertThat(result.at("nodes.0.gpus")).isEqualTo(yaml("{type: t4, count: 2}"));
        assertThat(result.at("nodes.2.gpus")).isEqualTo(yaml("{type: v100, count: 2, files: '/dev/nvidia[0-1]'}"));
        assertThat(result.at("partitions.0.name")).isEqualTo("p");
        assertThat(result.at("topology.switches"))
                .isEqualTo(yaml("[{name: s1, nodes: 'g[1-2]'}, {name: top, switches: s1}]"));
        assertThat(result.settings(NOT_CARRIED))
                .containsExactly("1 ConstrainCores", "2 File", "2 Cores", "3 Nodes=gone", "3 SwitchName=s2");
    }

    @Test
    void refusesWhatHasNoEnd() throws IOException {
        Files.writeString(folder.resolve("other.conf"), "Include ./slurm.conf");
        Files.writeString(folder.resolve("topology.conf"), "SwitchName=a Switches=b\nSwitchName=b Switches=a");

        assertThat(String.join(
                        "\n",
                        convert("Include other.conf\nNodeName=n[1-999999999]").texts(ERROR)))
                .contains("includes itself", "more than 1000000 names", "lies under itself");
    }

    @Test
    void stopsReadingAFileThatIsAllMistakes() throws IOException {
        assertThat(convert("ClusterName=x\n" + "x y\n".repeat(5000)).texts(ERROR))
                .hasSize(501)
                .first()
                .asString()
                .contains("Reading stopped");
    }

    private Outcome convert(String text) throws IOException {
        return Outcome.of(Source.read(Files.writeString(folder.resolve("slurm.conf"), text)), ImportOptions.NONE);
    }
}
