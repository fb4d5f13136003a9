package io.muster.app.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.app.MemoryNotebook;
import io.muster.app.Orders;
import io.muster.cloud.azure.AzureInfrastructure;
import io.muster.cloud.azure.AzureProvider;
import io.muster.cloud.azure.BlobDepot;
import io.muster.cloud.azure.KeyVault;
import io.muster.cloud.head.Depot;
import io.muster.cloud.head.Infrastructure;
import io.muster.cloud.head.Member;
import io.muster.cloud.head.Step;
import io.muster.config.ClusterFile;
import io.muster.config.Machine;
import io.muster.core.cloud.AzureVenue;
import io.muster.core.cloud.Group;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What a whole cluster makes in Azure and removes again. No machine boots here. */
class WholeClusterTest {
    private static final String FILE = """
            name: lab
            head: {provider: azure, types: [Standard_D4s_v5, Standard_F4s_v2], tags: {team: x}, azure: {region: japaneast, %s}}
            nodes:
              - {names: "cpu[1-4]", provider: azure, types: [Standard_F4s_v2]}
              - {names: "mpi[1-2]", provider: azure, types: [Standard_HB120rs_v3], azure: {infiniband: true}}
            %s
            """;

    private static final String DISKS =
            "storage: [{name: results, path: /results, size: 256G, keep: true}, {name: scratch, path: /scratch}]";

    private final FakeAzure azure = new FakeAzure("muster-lab");
    private final MemoryNotebook notebook = new MemoryNotebook(() -> this.folder);
    private List<String> before;
    private byte[] file;
    private Infrastructure cloud;

    @TempDir
    Path folder;

    @BeforeEach
    void begin() {
        azure.settleAtOnce();
        before = azure.everything();
    }

    @AfterEach
    void stop() {
        azure.close();
    }

    @Test
    void terminateNeedsNoHeadAndLeavesOnlyTheDiskThatIsKeptWhichTheNextStartFinds() throws Exception {
        design("", DISKS);
        start();
        launchNodes();
        JsonNode disks = head().body.at("/properties/storageProfile/dataDisks").deepCopy();
        assertThat(cloud.members())
                .extracting(member ->
                        member.group() + " " + member.type() + " " + member.state() + " " + member.publicAddress())
                .containsExactly(
                        " Standard_D4s_v5 RUNNING 127.0.0.2",
                        "cpu Standard_F4s_v2 RUNNING ",
                        "mpi Standard_HB120rs_v3 RUNNING ");

        terminate();

        String disk = disks.at("/0/managedDisk/id").asString();
        assertThat(added()).containsExactly(azure.group, disk);
        assertThat(notebook.kept)
                .containsExactly(
                        "Disk " + disk + " of storage results", "Resource group muster-lab, which is not empty");
        azure.inventory.all.get(disk).put("content", "results");
        start();
        assertThat(head().body.at("/properties/storageProfile/dataDisks")).isEqualTo(disks);
        assertThat(azure.inventory.all.get(disk).has("content")).isTrue();
    }

    @Test
    void aStartThatIsCutShortAtAnyChangeCanBeRepeatedOrTerminated() throws Exception {
        design("sshKey: 'ssh-ed25519 AAAAkey'", "storage: [{name: scratch, path: /scratch}]");
        start();
        int made = added().size();
        long changes = azure.count("PUT .*");
        terminate();

        for (int done = 0; done < changes; done++) {
            cloud = new AzureInfrastructure(parse(file), notebook, azure.environment());
            azure.refuseAfter(done, "PUT .*", Response.error(403, "AuthorizationFailed", "Not now."));
            assertThatThrownBy(this::start).hasMessageContaining("Not now.");
            if (done % 6 == 3) {
                start();
                assertThat(added()).hasSize(made);
            }
            terminate();
            assertThat(added()).as("after %d changes", done).isEmpty();
        }
    }

    @Test
    void aHeadPassesOverAFullSizeButIsNeverReplacedOnceItHasRun() throws Exception {
        design("", "");
        azure.change(state -> state.stock.putAll(Map.of("Standard_D4s_v5", 0, "Standard_F4s_v2", 1)));
        azure.loseReplyTo("PUT .*storageAccounts.*");
        start();
        Vm first = head();

        run(cloud.headDown());
        assertThat(first.power).isEqualTo("deallocated");
        assertThat(cloud.members()).extracting(Member::state).containsExactly(Member.State.STOPPED);
        assertThatThrownBy(() -> cloud.connect("", List.of())).hasMessageContaining("Start the cluster first");
        assertThatThrownBy(this::start).hasMessageContaining("AllocationFailed");
        azure.change(state -> state.stock.clear());
        start();

        assertThat(head()).isSameAs(first);
        assertThat(Vm.size(first.body) + " " + first.power).isEqualTo("Standard_F4s_v2 running");
        assertThat(first.body.findValue("keyData").asString())
                .isEqualTo(Files.readString(folder.resolve("id_ed25519.pub")).strip());
        assertThat(cloud.connect("", List.of("sinfo")))
                .startsWith("ssh", "-l", "azureuser")
                .endsWith("-i", folder.resolve("id_ed25519").toString(), "127.0.0.2", "sinfo");
    }

    @Test
    void whatTheFileNamesIsUsedAndOutlastsTheCluster() throws Exception {
        azure.addSubnet("muster-lab/net/nodes");
        String identity = azure.add("Microsoft.ManagedIdentity/userAssignedIdentities/ours");
        String firewall = azure.add("Microsoft.Network/networkSecurityGroups/ours");
        String disk = azure.add("Microsoft.Compute/disks/ours");
        before = azure.everything();
        design(
                "resourceGroup: Muster-Lab, subnet: net/nodes, publicAddress: false, identity: %s, securityGroup: %s"
                        .formatted(identity, firewall),
                "storage: [{name: old, path: /old, id: %s}]".formatted(disk));

        start();

        assertThat(cloud.check()).isEmpty();
        assertThat(added())
                .noneMatch(id ->
                        id.matches(".*(Authorization|Identities|SecurityGroups|virtualNetworks|publicIP|disks).*"));
        assertThat(cloud.connect("ann", List.of()))
                .contains("ann")
                .doesNotContain("-i")
                .endsWith("127.0.0.1");
        terminate();
        assertThat(azure.everything()).isEqualTo(before);
        assertThat(notebook.kept).containsExactly("Disk " + disk + " of storage old");
    }

    @Test
    void anUpdateChangesRulesRolesAddressesAndDisksOfARunningHead() throws Exception {
        String vault =
                azure.addSubnet("keys/net/x").replaceFirst("Microsoft.Network.*", "Microsoft.KeyVault/vaults/corp");
        azure.inventory.add(vault);
        design("roles: [{role: Storage Blob Data Reader}]", "storage: [{name: scratch, path: /scratch}]");
        start();
        assertThat(rolesOfHead(azure.group)).contains("Storage Blob Data Reader");

        design(
                "sshFrom: [192.0.2.0/24], publicAddress: false, nodeRoles: [{role: Storage Blob Data Reader}]",
                DISKS + """

                directory: {uris: ldap.test, base: test, bindUser: cn=x, passwordSecret: "https://corp.vault.azure.net/secrets/bind"}""");
        start();

        assertThat(rolesOfHead(azure.group)).doesNotContain("Storage Blob Data Reader");
        assertThat(rolesOfHead(vault + "/secrets/bind")).contains("Key Vault Secrets User");
        assertThat(rolesOfHead(vault + "/secrets/other")).doesNotContain("Key Vault Secrets User");
        assertThat(azure.inventory.all.values().toString()).doesNotContain("publicIP");
        assertThat(azure.inventory.all.values().stream()
                        .flatMap(each -> each.at("/properties/securityRules").valueStream()))
                .map(rule -> Stream.of("access", "destinationPortRange", "sourceAddressPrefixes/0")
                        .map(key -> rule.at("/properties/" + key).asString())
                        .collect(Collectors.joining(" ")))
                .containsExactly("Allow 22 192.0.2.0/24", "Allow 2049 10.64.0.0/16", "Deny 2049 0.0.0.0/0");
        assertThat(head().body.findValues("lun")).extracting(JsonNode::asInt).containsExactly(0, 1);
        assertThat(cloud.locate(parse(file).storage().getFirst())).startsWith("/dev/disk/azure/scsi1/lun1 ");
        launchNodes();
        assertThat(azure.compute.vms.values())
                .filteredOn(vm -> !vm.equals(head()))
                .allMatch(vm -> vm.body.path("identity").toString().contains("-nodes"));
    }

    @Test
    void allThatAzureWouldRefuseIsFoundBeforeAnythingIsMade() {
        design("subnet: absent/net/nodes, roles: [{role: Emperor}]", """
                  - {names: arm1, provider: azure, types: [Standard_D2p_v5, Standard_Z9], azure: {resourceGroup: other}}
                storage: [{name: old, path: /old, id: vol-1}]""");

        assertThat(cloud.check())
                .extracting(finding -> finding.level() + " " + finding.check())
                .containsExactly(
                        "ERROR Subnet",
                        "WARNING SshFrom",
                        "ERROR ResourceGroup",
                        "ERROR Architecture",
                        "ERROR Size",
                        "ERROR Storage",
                        "ERROR Role");
        assertThat(added()).isEmpty();
    }

    @Test
    void aResourceGroupThatOthersHaveUsedIsKept() throws Exception {
        design("", "");
        start();
        String theirs = azure.add("Microsoft.Sql/servers/theirs");

        terminate();

        assertThat(added()).containsExactly(azure.group, theirs);
    }

    @Test
    void theHeadReadsAndWritesTheDepotWithItsOwnIdentity() throws Exception {
        design("", "");
        start();
        var bundle = new byte[9 << 20];
        new Random(1).nextBytes(bundle);
        cloud.depot().put("bundle", Files.write(folder.resolve("bundle"), bundle));

        Depot onHead = BlobDepot.at(cloud.depot().address(), asHead());
        onHead.put("report", "ready".getBytes(UTF_8));

        assertThat(onHead.get("bundle").orElseThrow()).isEqualTo(bundle);
        assertThat(onHead.get("order")).isEmpty();
        assertThat(cloud.depot().get("report").orElseThrow()).asString(UTF_8).isEqualTo("ready");
        assertThat(KeyVault.read(azure.url() + "/secrets/bind", azure.environment()))
                .isEqualTo("the secret bind");
    }

    private void design(String keys, String more) {
        file = FILE.formatted(keys, more).getBytes(UTF_8);
        cloud = new AzureInfrastructure(parse(file), notebook, azure.environment());
    }

    private void start() throws Exception {
        run(cloud.foundations());
        run(cloud.headUp("#!/bin/sh\n"));
    }

    private void terminate() throws Exception {
        run(cloud.headRemoval());
        run(cloud.removal());
    }

    /** One of each group, as the head's controller would: from the resolved file, and with the head's roles alone. */
    private void launchNodes() {
        Draft draft = ClusterFile.draft("lab", file);
        cloud.resolve(draft);
        for (Group group : parse(ClusterFile.print(draft)).layout().groups()) {
            var provider =
                    new AzureProvider((AzureVenue) group.venue(), notebook.owner(), asHead(), InstantSource.system());
            assertThat(provider.launch(Orders.order(
                                    notebook.owner(), group, group.choices().getFirst(), "t" + group.name(), 1, 1))
                            .failure())
                    .isNull();
            assertThat(Orders.given(provider.list())).isNotEmpty();
        }
    }

    private Map<String, String> asHead() {
        return Map.of("AZURE_TOKEN_CREDENTIALS", "ManagedIdentityCredential");
    }

    private List<String> rolesOfHead(String scope) {
        String identity = head().body
                .at("/identity/userAssignedIdentities")
                .propertyNames()
                .iterator()
                .next();
        return azure.inventory.rolesOf(identity, scope).stream()
                .map(role -> role.at("/properties/roleName").asString())
                .toList();
    }

    private Vm head() {
        return azure.compute
                .singles()
                .filter(vm -> vm.name.endsWith("-head"))
                .findFirst()
                .orElseThrow();
    }

    private List<String> added() {
        return azure.everything().stream().filter(id -> !before.contains(id)).toList();
    }

    private static Design parse(byte[] content) {
        return ClusterFile.design("lab.yaml", content, new Machine(NodeSpec.of("n", 1, new MemorySize(1))));
    }

    private static void run(List<Step> steps) throws Exception {
        for (Step step : steps) {
            step.action().run();
        }
    }
}
