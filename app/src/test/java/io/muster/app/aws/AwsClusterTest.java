package io.muster.app.aws;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.app.boot.TestMachines;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;

/** Real daemons against moto. */
@Tag(RealCluster.TAG)
class AwsClusterTest {
    private final Moto moto = Moto.shared();

    @AutoClose
    private final RealCluster cluster = RealCluster.unstarted("home").on(Sandbox.words());

    AwsClusterTest() throws Exception {}

    @Test
    void aClusterAtZeroRunsAJobOnAnInstanceAndReturnsToZeroKeepingItsLog() throws Exception {
        TestMachines.assumePossible();
        up("""
                name: zero
                hosts: {listen: loopback}
                logs: {cloudWatch: {region: us-east-1, endpoint: "%1$s", retention: 30d}}
                nodes:
                  - names: cpu[1-2]
                    provider: ec2
                    types: c5.large
                    zones: %2$s
                    elastic: {idleTimeout: 1s}
                    ec2: {region: us-east-1, endpoint: "%1$s"}
                """.formatted(moto.url, moto.subnet()));
        assertThat(cluster.output("sinfo -h -o '%D %t %c %m'")).isEqualTo("2 idle~ 2 3891");
        assertThat(instances()).isEmpty();

        String job = cluster.output("sbatch --parsable -o ran --wrap 'hostname; until [ -e go ]; do sleep 0.1; done'");
        String id =
                Moto.await("a launch", () -> instances().stream().findFirst()).instanceId();
        cluster.awaitOutput("scontrol show node cpu1 | grep -o 'InstanceId=[^ ]*'", "InstanceId=" + id);
        assertThat(cluster.output("squeue -h -o %t")).isEqualTo("CF");
        try (var machines = new TestMachines()) {
            machines.useImage("", Sandbox.variables());
            machines.ec2(id, moto.userDataOf(id));
            moto.awaitLine("/muster/zero", "cpu1." + id + ".agent", "has started");
            moto.awaitLine("/muster/zero", "cpu1." + id + ".boot", "Fetching Muster");
            cluster.write("go", "");
            cluster.awaitOutput("sacct -nXP -o state -j " + job, "COMPLETED");
            cluster.awaitOutput("sinfo -h -o '%D %t'", "2 idle~");
        }

        assertThat(cluster.output("cat ran")).isEqualTo("cpu1");
        assertThat(instances()).extracting(each -> each.state().name()).containsExactly(InstanceStateName.TERMINATED);
        assertThat(moto.retentionOf("/muster/zero")).isEqualTo(30);
    }

    @Test
    void jobsRunWhileTheLogServiceHangsAndTheirChecksLogsFollow() throws Exception {
        String config = """
                nodes: [{names: gpu1, cpus: 2, memory: 2G, gpus: {type: t4, count: 1, simulated: true}}]
                partitions: [{name: gpu, nodes: gpu1, default: true}]
                gpuHealth: {parallelCluster: {partitions: [gpu]}}
                logs: {cloudWatch: {region: us-east-1, group: /site/hpc, endpoint: "%s"}}
                """;
        try (var silent = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            up(config.formatted("http://127.0.0.1:" + silent.getLocalPort()));
            cluster.output("sbatch --wait --gres=gpu:1 --wrap true");
            cluster.write("../home/cluster.yaml", config.formatted(moto.url));
            cluster.output("scontrol reconfigure");
        }

        String host = cluster.output("hostname -s");
        moto.awaitLine("/site/hpc", host + ".controller", "has started");
        moto.awaitLine("/site/hpc", host + ".agent", "has started");
        moto.awaitLine("/site/hpc", "gpu1.slurm_health_check", "JobID 1 - The GPU Health Check succeeded");
        assertThat(moto.retentionOf("/site/hpc")).isEqualTo(180);
    }

    private void up(String config) {
        cluster.up("--config", cluster.write("cluster.yaml", config).toString()).succeeded();
    }

    private List<Instance> instances() {
        Filter ours = Filter.builder().name("tag:muster-cluster").values("zero").build();
        return moto.ec2.describeInstances(all -> all.filters(ours)).reservations().stream()
                .flatMap(reservation -> reservation.instances().stream())
                .toList();
    }
}
