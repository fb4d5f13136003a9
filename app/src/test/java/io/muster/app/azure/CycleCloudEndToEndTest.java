package io.muster.app.azure;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.app.boot.TestMachine;
import io.muster.app.boot.TestMachines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A CycleCloud template's whole life. The head and the nodes really boot, and the head has only the roles that it was given. */
@Tag(RealCluster.TAG)
class CycleCloudEndToEndTest {
    private static final Path SAMPLE = RealCluster.CHECKOUT.resolveSibling("shared/samples/cyclecloud/pbs.txt");

    /** For a checkout without the sample. */
    private static final String TEMPLATE = """
            [cluster pi]
              [[node defaults]]
              Region = japaneast
              SubnetId = $SubnetId
                [[[cluster-init cyclecloud/pbspro:default]]]
              [[node server]]
              MachineType = Standard_D4s_v5
                [[[cluster-init cyclecloud/pbspro:server]]]
                [[[volume results]]]
                Size = 64
                Mount = results
                Persistent = true
                [[[configuration cyclecloud.mounts.results]]]
                mountpoint = /results
              [[nodearray execute]]
              MachineType = Standard_F4s_v2
              MaxCount = 2
            [parameter SubnetId]
            Required = true
            """;

    /** Each task takes every fourth slice of the area under 4 / (1 + x * x), once it is told to. */
    private static final String PI = """
            #PBS -N pi
            #PBS -J 0-3
            until [ -e go ]; do sleep 0.2; done
            awk -v first=$PBS_ARRAY_INDEX 'BEGIN {
              for (i = first; i < 1e4; i += 4) sum += 4 / (1 + ((i + 0.5) / 1e4) ^ 2)
              printf "%.9f", sum / 1e4 }' >part.$PBS_ARRAY_INDEX
            """;

    private static final String USERS = """
            users: [{name: ann, uid: 20001, groups: [optics], sshKeys: [ssh-ed25519 AAAAann]}]
            homeFiles: {demo/hello: hello}
            directory: {uris: ldap.test, base: test, bindUser: cn=reader, passwordFile: /run/password}
            """;

    private FakeAzure azure;
    private TestMachines machines;
    private RealCluster laptop;

    @BeforeEach
    void begin() throws IOException {
        TestMachines.assumePossible();
        azure = new FakeAzure("muster-pi");
        machines = new TestMachines();
        RealCluster place = RealCluster.unstarted("home");
        var variables = new HashMap<>(azure.environment());
        variables.put("MUSTER_CLUSTERS", place.work().resolve("clusters").toString());
        laptop = place.on(RealCluster.withVariables("(AZURE|IDENTITY|MSI)_.*", variables));
        Path exports =
                Files.createDirectories(place.work().resolve("exports/home")).getParent();
        machines.useImage(
                """
                ln -s '%s' /run/exports
                umount --lazy /home && umount --lazy /home
                case $MUSTER_INSTANCE in
                  *-head) /bin/mount --bind /run/exports/home /home ;;
                  *) /bin/mount -t tmpfs /dev/own-partition /home
                %s;;
                esac
                """.formatted(exports, TestMachines.WITH_MUSTER) + TestMachines.WITH_OWN_USER,
                Map.of("AZURE_TOKEN_CREDENTIALS", "ManagedIdentityCredential", "AZURE_METADATA_ENDPOINT", azure.url()));
        azure.settleAtOnce();
        azure.change(state -> {
            state.onBoot = vm -> machines.azure(vm.name, vm.customData());
            state.onDelete = vm -> machines.stop(vm.name);
        });
    }

    @AfterEach
    void end() {
        if (azure != null) {
            machines.close();
            azure.close();
            laptop.close();
        }
    }

    @Test
    void aPbsClusterStartsComputesPiOnNewNodesReturnsToZeroAndIsTerminated() throws IOException {
        azure.addSubnet("site/net/hpc");
        List<String> before = azure.everything();
        laptop.write("pi.txt", Files.exists(SAMPLE) ? Files.readString(SAMPLE) : TEMPLATE);

        cluster("create pi pi.txt -P SubnetId=site/net/hpc");
        cluster("start pi");
        TestMachine head = machines.all().getFirst();
        RealCluster user = laptop.on(head.loggedInAs("azureuser"));
        String job = user.runOutside("qsub " + laptop.write("pi.sh", PI)).succeeded();

        await(user, "[ $(qstat -at | grep -c ' R ') = 4 ]");
        assertThat(user.runOutside("qstat -a").succeeded()).contains(job.replaceFirst("\\..*", ""), " pi ", " B ");
        TestMachine node = machines.all().get(1);
        assertThat(node.calls()).contains("127.0.0.1:/home /home", "127.0.0.1:/results /results");
        usersThatAreAddedReach(head, node);
        user.runOutside("touch go").succeeded();
        await(user, "[ -z \"$(qstat -a)\" ]");
        assertThat(user.runOutside("awk '{sum += $1} END {printf \"%.6f\", sum}' part.*")
                        .succeeded())
                .isEqualTo("3.141593");

        // The template's nodes would wait for five minutes.
        laptop.on(head.loggedInAs("root"))
                .runOutside(
                        "sed 's/^\\( *\\)name: execute$/&\\n\\1idleTimeout: 0/' /var/lib/muster/cluster.yaml >/run/idle.yaml && muster apply /run/idle.yaml")
                .succeeded();
        await(user, "[ \"$(sinfo -h -o %t)\" = 'idle~' ]");
        assertThat(azure.resources()).allMatch(name -> name.startsWith(head.id()));

        String kept = cluster("terminate pi");
        List<String> left =
                azure.everything().stream().filter(id -> !before.contains(id)).toList();
        assertThat(left).hasSize(2).startsWith(azure.group);
        assertThat(left.getLast()).contains("/disks/", "results");
        assertThat(kept).contains(left.getLast());
        assertThat(machines.all()).noneMatch(TestMachine::isRunning);
    }

    private void usersThatAreAddedReach(TestMachine head, TestMachine node) {
        laptop.on(head.loggedInAs("root"))
                .runOutside("umask 077; echo hunter2 >/run/password")
                .succeeded();
        laptop.write(
                "more.yaml",
                laptop.muster("import", "pi.txt", "--name", "pi", "-P", "SubnetId=site/net/hpc")
                                .succeeded() + "\n" + USERS);

        cluster("update pi more.yaml");

        await(laptop.on(node.loggedInAs("root")), "grep -q hunter2 /etc/sssd/sssd.conf");
        String look =
                "id; cat demo/hello .ssh/authorized_keys; grep -rls hunter2 /etc/sssd /var/lib/muster /run/password; true";
        assertThat(laptop.on(node.loggedInAs("ann")).runOutside(look).succeeded())
                .contains("uid=20001(ann)", "(optics)", "hello", "AAAAann (from cluster.yaml)")
                .doesNotContain("/etc/sssd", "/var/lib/muster", "/run/password")
                .isEqualTo(laptop.on(head.loggedInAs("ann")).runOutside(look).succeeded());
    }

    private String cluster(String words) {
        return laptop.runOutside("\"$MUSTER\" cluster %s 2>&1".formatted(words)).succeeded();
    }

    private static void await(RealCluster where, String condition) {
        where.runOutside("for _ in $(seq 1500); do %s && exit; sleep 0.2; done; qstat -at; muster cloud; false"
                        .formatted(condition))
                .succeeded();
    }
}
