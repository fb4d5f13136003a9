package io.muster.app.aws;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.app.boot.TestMachine;
import io.muster.app.boot.TestMachines;
import io.muster.core.cloud.Owner;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a head does when things go wrong. It really boots, and moto is its depot. */
@Tag(RealCluster.TAG)
class HeadTest {
    private static final String FILE = """
            head:
              provider: ec2
              types: [t3a.small]
              zones: [%s]
              ec2: {region: %s, sshFrom: %s}
              boot: {onStart: ["%s"]}
            storage: [{name: homes, path: /home, size: 10G}, {name: apps, path: /apps, type: efs}]
            nodes: []
            """;

    private final Moto moto = Moto.shared();
    private final String subnet = moto.subnet();
    private final Map<String, String> variables = new TreeMap<>(Sandbox.variables());

    @AutoClose
    private final RealCluster place = RealCluster.unstarted("home");

    @AutoClose
    private final TestMachines machines = new TestMachines();

    HeadTest() throws Exception {
        variables.put("AWS_ENDPOINT_URL", moto.url);
        variables.put("MUSTER_CLUSTERS", place.work().resolve("clusters").toString());
    }

    @Test
    void aHeadReportsAFailedHookTakesTheMendedFileAndComesBackAfterAReboot() throws Exception {
        TestMachines.assumePossible();
        machines.useImage(
                "mkdir -p /var/lib/efs && ln -s /var/lib/efs /run/exports\n" + TestMachines.WITH_OWN_USER
                        + TestMachines.WITH_MUSTER,
                variables);
        writeFile("echo no licence; exit 3", "0.0.0.0/0");
        var first = CompletableFuture.supplyAsync(() -> cluster("create", "sturdy", "cluster.yaml", "--start"));
        String id = Moto.await("the head", () -> {
            assertThat(first.getNow(null)).isNull();
            return moto.instances(Owner.CLUSTER_TAG, "sturdy").stream()
                    .map(head -> head.instanceId())
                    .findFirst();
        });
        TestMachine head = machines.ec2(id, moto.userDataOf(id));
        assertThat(first.get().err()).contains("Hook 1 of boot.onStart failed with status 3: no licence");

        writeFile("echo started >>/var/lib/starts", "192.0.2.0/24");
        cluster("update", "sturdy").succeeded();
        cluster("start", "sturdy").succeeded();
        assertThat(on(head, "azureuser", "touch /apps/mine && pwd; sinfo; cat /etc/exports.d/*")
                        .succeeded())
                .contains("/home/azureuser", "batch*", "/home -rw,", "mountpoint 10.0.0.0/8");
        assertThat(moto.ec2.describeSecurityGroups().securityGroups())
                .filteredOn(group -> group.groupName().matches("muster-sturdy-.*-head"))
                .singleElement()
                .extracting(group -> group.ipPermissions().toString())
                .asString()
                .contains("192.0.2.0/24")
                .doesNotContain("0.0.0.0/0");

        head.reboot();
        Moto.await(
                "the controller",
                () -> Optional.of(head.log()).filter(log -> log.contains("is up") && !log.contains("PATH")));
        assertThat(on(head, "root", "sinfo -h; cat /var/lib/starts").succeeded())
                .endsWith("started\nstarted");
        assertThat(head.calls()).containsOnlyOnce("mkfs.ext4");

        assertThat(cluster("terminate", "sturdy").succeeded())
                .doesNotContain("Going on without")
                .endsWith("Nothing was kept.");
    }

    private void writeFile(String hook, String sshFrom) {
        place.write("cluster.yaml", FILE.formatted(subnet, Sandbox.REGION, sshFrom, hook));
    }

    private RealCluster.Result on(TestMachine machine, String user, String script) {
        return place.on(machine.loggedInAs(user)).runOutside(script);
    }

    private RealCluster.Result cluster(String... words) {
        return place.on(RealCluster.withVariables("AWS_.*", variables))
                .muster(Stream.concat(Stream.of("cluster"), Stream.of(words)).toArray(String[]::new));
    }
}
