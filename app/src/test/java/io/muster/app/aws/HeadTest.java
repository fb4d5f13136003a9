package io.muster.app.aws;
import java.util.TreeMap;
import java.util.Optional;
import java.util.stream.Stream;
import static org.assertj.core.api.Assertions.assertThat;
import java.util.Map;
import org.junit.jupiter.api.Test;

import io.muster.app.RealCluster;
import io.muster.app.boot.TestMachine;
import io.muster.app.boot.TestMachines;
import io.muster.core.cloud.Owner;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

/** What a head does when things go wrong. It really boots, and moto is its depot. */
@Tag(RealCluster.TAG)
class HeadTest {
    private static final String FILE = """
            head:
              provider: ec2
              types: [t3a.small]
              zones: [%s]
              ec2: {region: %s}
              boot: {onStart: ["%s"]}
            storage: [{name: homes, path: /home, size: 10G}]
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
        machines.useImage(TestMachines.WITH_OWN_USER, variables);
        writeFile("echo no licence; exit 3");
        var first = CompletableFuture.supplyAsync(() -> cluster("create", "sturdy", "cluster.yaml", "--start"));
        String id = Moto.await("the head", () -> {
            assertThat(first.getNow(null)).isNull();
            return moto.instances(Owner.CLUSTER_TAG, "sturdy").stream().map(head -> head.instanceId()).findFirst();
        });
        TestMachine head = machines.ec2(id, moto.userDataOf(id));
        assertThat(first.get().err()).contains("Hook 1 of boot.onStart failed with status 3: no licence");

        writeFile("echo started >>/var/lib/starts");
        cluster("update", "sturdy").succeeded();
        cluster("start", "sturdy").succeeded();
        String job = on(head, "azureuser", "sbatch --parsable --hold --wrap true 2>&1; grep ^/home /etc/exports.d/*").out();
        assertThat(job).contains("/home -rw,", "mountpoint 10.0.0.0/8");

        head.reboot();
        Moto.await("the controller", () -> Optional.of(head.log()).filter(log -> log.contains("is up") && !log.contains("PATH")));
        assertThat(on(head, "root", "sinfo -h; cat /var/lib/starts").succeeded()).endsWith("started\nstarted");
        assertThat(head.calls()).containsOnlyOnce("mkfs.ext4");

        String pid = on(head, "root", "cat /var/lib/muster/run/controller.pid").succeeded();
        on(head, "root", "kill -9 " + pid).succeeded();
        Moto.await("again", () -> Optional.of(on(head, "root", "cat /var/lib/muster/run/controller.pid").out().strip()).filter(p -> !p.equals(pid)));
        System.out.println(cluster("fleet", "sturdy", "stop").succeeded());
        System.out.println(cluster("show", "sturdy").succeeded());
        System.out.println(cluster("stop", "sturdy").succeeded());
        head.reboot();
        System.out.println(cluster("start", "sturdy").succeeded());
        System.out.println(on(head, "azureuser", "sinfo; squeue; ls -la /home"));
        System.out.println(cluster("fleet", "sturdy", "start").succeeded());
        assertThat(cluster("terminate", "sturdy").succeeded()).doesNotContain("Going on without").endsWith("Nothing was kept.");
        throw new AssertionError("see output");
    }

    private void writeFile(String hook) {
        place.write("cluster.yaml", FILE.formatted(subnet, Sandbox.REGION, hook));
    }

    private RealCluster.Result on(TestMachine machine, String user, String script) {
        return place.on(machine.loggedInAs(user)).runOutside(script);
    }

    private RealCluster.Result cluster(String... words) {
        return place.on(RealCluster.withVariables("AWS_.*", variables))
                .muster(Stream.concat(Stream.of("cluster"), Stream.of(words)).toArray(String[]::new));
    }
}
