package io.muster.app.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.api.Assertions.tuple;

import io.muster.app.MemoryNotebook;
import io.muster.app.RealCluster;
import io.muster.cloud.head.Depot;
import io.muster.cloud.head.Finding;
import io.muster.cloud.head.Infrastructure;
import io.muster.cloud.head.Infrastructures;
import io.muster.cloud.head.Member;
import io.muster.cloud.head.Notebook;
import io.muster.cloud.head.Step;
import io.muster.config.ClusterFile;
import io.muster.config.Machine;
import io.muster.core.cloud.Ec2Template;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Owner;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import io.muster.core.head.Storage;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.TagSpecification;
import software.amazon.awssdk.services.ec2.model.Volume;

/** What a whole cluster makes in an account, and leaves there. No machine boots. */
@Tag(RealCluster.TAG)
class Ec2InfrastructureTest {
    private static final Machine LAPTOP = new Machine(NodeSpec.of("laptop", 2, new MemorySize(1024)));
    private static final String READ_ONLY = "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess";
    private static final String BARE = "head: {provider: ec2, types: t3a.small, zones: SUBNET, ec2: {ACCESS, %s}}\n";

    private static final String EVERYTHING = """
            head:
              provider: ec2
              types: t3a.small
              zones: SUBNET
              tags: {team: physics}
              ec2: {ACCESS, elasticIp: true, sshFrom: 203.0.113.0/24, keepLogs: false}
            storage:
              - {name: data, path: /data, size: 100G, ec2: {iops: 4000}}
              - {name: apps, path: /apps, type: efs}
              - {name: fast, path: /fast, type: lustre, size: 2400G, ec2: {compression: LZ4}}
            nodes:
              - names: cpu[1-4]
                provider: ec2
                types: c5.large
                ec2: {ACCESS, policies: "%s", s3: [{bucket: results, write: true}]}
            logs: {cloudWatch: {ACCESS, group: /lab/everything, retention: 30d}}
            """.formatted(READ_ONLY);

    private final Moto moto = Moto.shared();
    private final String subnet = moto.subnet();
    private final MemoryNotebook notebook = new MemoryNotebook(() -> fail("EC2 keeps no files"));
    private final List<String> before = moto.inventory();
    private byte[] file = {};
    private Infrastructure cloud;

    Ec2InfrastructureTest() throws Exception {}

    @AfterEach
    void close() {
        cloud.close();
    }

    @Test
    void aSecondStartMakesNothingMoreAndATerminateLeavesNothing() throws Exception {
        open(EVERYTHING);
        assertThat(cloud.check()).isEmpty();
        assertThat(moto.addedTo(before)).isEmpty();
        start();
        List<String> made = moto.addedTo(before);
        open(EVERYTHING);
        start();
        assertThat(moto.addedTo(before)).containsExactlyInAnyOrderElementsOf(made);

        Instance head = head();
        assertThat(head.tags())
                .anyMatch(tag -> tag.value().equals("physics"))
                .noneMatch(tag -> tag.key().equals(Owner.ID_TAG));
        assertThat(cloud.connect("", List.of("-i", "key")))
                .containsExactly("ssh", "ubuntu@" + head.publicIpAddress(), "-i", "key");
        assertThat(moto.retentionOf("/lab/everything")).isEqualTo(30);
        assertThat(moto.lustres().toString()).contains("\"StorageCapacity\":2400", "LZ4");
        List<String> sources =
                design(file).storage().stream().map(cloud::locate).toList();
        Volume disk = moto.ec2.describeVolumes().volumes().stream()
                .filter(volume -> sources.getFirst().contains(volume.volumeId().replace("-", "")))
                .findFirst()
                .orElseThrow();
        assertThat(List.of(
                        disk.size(),
                        disk.iops(),
                        disk.encrypted(),
                        disk.attachments().getFirst().instanceId()))
                .containsExactly(100, 4000, true, head.instanceId());
        assertThat(sources.get(1)).matches("fs-\\w+\\.efs\\.us-east-1\\.amazonaws\\.com:/");
        assertThat(sources.get(2)).matches("fs-\\w+\\.fsx\\.us-east-1\\.amazonaws\\.com@tcp:/fsx");

        Group group = resolved().layout().groups().getFirst();
        var template = (Ec2Template) group.template();
        assertThat(group.zones()).containsExactly(subnet);
        assertThat(ingressOf(head))
                .contains("203.0.113.0/24", template.securityGroups().getFirst())
                .doesNotContain("0.0.0.0/0");
        assertThat(rightsOf(template.instanceProfile()))
                .contains(READ_ONLY, "s3:PutObject", "arn:aws:s3:::results/*", "log-group:/lab/everything:*")
                .doesNotContain("ec2:", "muster-" + id());
        assertThat(rightsOf(head.iamInstanceProfile().arn().replaceFirst(".*/", "")))
                .contains(
                        "\"aws:ResourceTag/muster-cluster-id\":\"" + id(),
                        "role/muster/" + id() + "/" + template.instanceProfile())
                .doesNotContain("results");

        launchNode(template);
        assertThat(cloud.members()).extracting(Member::group).containsExactly("", "cpu");
        terminate();
        assertThat(moto.addedTo(before)).isEmpty();
        assertThat(notebook.kept).isEmpty();
    }

    @Test
    void whatIsKeptIsListedAndFoundByTheNextStart() throws Exception {
        String storage = """
                storage:
                  - {name: data, path: /data, keep: true}
                  - {name: apps, path: /apps, type: efs, keep: true}
                  - {name: fast, path: /fast, type: lustre, keep: true}
                """;
        String logs = "logs: {cloudWatch: {ACCESS, group: /lab/kept}}\n";
        open(BARE.formatted("keepRootVolume: true") + logs + storage
                + "  - {name: old, path: /old, ec2: {lastSnapshot: true}}");
        start();
        open(BARE.formatted("keepRootVolume: true") + logs + storage);
        List<String> sources = design(file).storage().stream().map(this::locate).toList();
        terminate();

        assertThat(notebook.kept)
                .map(line -> line.replaceAll("[ ,]*\\S+-[0-9a-f]{8,},?", ""))
                .containsExactlyInAnyOrder(
                        "Root volume of the head",
                        "Disk of storage data",
                        "Snapshot of storage old",
                        "EFS of storage apps",
                        "Lustre of storage fast",
                        "Security group which the kept Lustre has",
                        "Log group /lab/kept");
        assertThat(moto.addedTo(before))
                .hasSameSizeAs(notebook.kept)
                .allMatch(name -> notebook.kept.toString().contains(name));
        start();
        assertThat(design(file).storage()).map(this::locate).isEqualTo(sources);
        terminate();
    }

    @Test
    void aStopKeepsTheHeadOtherCredentialsAreRefusedAndALostHeadIsReplaced() throws Exception {
        open(BARE.formatted("sshFrom: []"));
        start();
        String first = head().instanceId();
        run(cloud.headDown());
        assertThat(cloud.members()).extracting(Member::state).containsExactly(Member.State.STOPPED);
        assertThatThrownBy(() -> cloud.connect("", List.of())).hasMessageContaining("Start the cluster first");
        start();
        assertThat(cloud.members())
                .extracting(Member::id, Member::state)
                .containsExactly(tuple(first, Member.State.RUNNING));
        assertThat(cloud.connect("", List.of("echo", "it's")))
                .containsSubsequence("aws", "ssm", "start-session", "--target", first)
                .endsWith("{\"command\":[\"sudo su -l ubuntu -c 'echo it'\\\\''s'\"]}");
        assertThat(String.join(" ", cloud.connect("ann", List.of("-i", "key"))))
                .matches("ssh -o ProxyCommand=aws ssm start-session .*AWS-StartSSHSession.* ann@%s -i key"
                        .formatted(first));
        assertThatThrownBy(() -> cloud.connect("ann; id", List.of())).hasMessageContaining("not a user's name");

        String account = notebook.get("ec2.account").orElseThrow();
        notebook.put("ec2.account", "999999999999");
        open(BARE.formatted("sshFrom: []"));
        assertThatThrownBy(this::terminate).hasMessageContainingAll("in account 999999999999", account);
        assertThat(head().instanceId()).isEqualTo(first);
        notebook.put("ec2.account", account);

        moto.ec2.terminateInstances(end -> end.instanceIds(first));
        start();
        assertThat(head().instanceId()).isNotEqualTo(first);
        terminate();
        assertThat(moto.addedTo(before)).isEmpty();
    }

    @Test
    void anUpdateTakesAwayWhatTheFileNoLongerGives() throws Exception {
        open(BARE.formatted("policies: '%s'".formatted(READ_ONLY)));
        start();
        open(BARE.formatted("sshFrom: 198.51.100.7/32") + "storage: [{name: new, path: /new}]");
        start();

        assertThat(ingressOf(head())).contains("198.51.100.7/32").doesNotContain("0.0.0.0/0");
        assertThat(rightsOf(head().iamInstanceProfile().arn().replaceFirst(".*/", "")))
                .doesNotContain(READ_ONLY);
        assertThat(head().blockDeviceMappings()).hasSize(2);
        terminate();
        assertThat(moto.addedTo(before)).isEmpty();
    }

    @Test
    void aHeadTakesTheNextTypeAndAGroupGetsItsPlacementGroup() throws Exception {
        try (var front = new MotoFront(moto.url)) {
            open("""
                    head: {provider: ec2, types: [%s, t3a.small], zones: SUBNET, ec2: {ACCESS}}
                    nodes: [{names: "mpi[1-2]", provider: ec2, types: c5.large, ec2: {ACCESS, newPlacementGroup: true}}]
                    """.formatted(MotoFront.SOLD_OUT).replace("ACCESS", access(front.url())));
            start();
            start();

            assertThat(head().instanceTypeAsString()).isEqualTo("t3a.small");
            var template = (Ec2Template) resolved().layout().groups().getFirst().template();
            assertThat(front.placementGroups).containsOnlyKeys(template.placementGroup());
            terminate();
            assertThat(front.placementGroups).isEmpty();
        }
    }

    @Test
    void aStartThatWasCutShortLeavesNothingEither() throws Exception {
        open(EVERYTHING);
        terminate();
        run(cloud.foundations().subList(0, 3));
        terminate();
        assertThat(moto.addedTo(before)).isEmpty();
    }

    @Test
    void whatTheFileNamesIsUsedAndLeftAsItWas() throws Exception {
        String role = moto.iam
                .createRole(create -> create.roleName("site").assumeRolePolicyDocument("{}"))
                .role()
                .arn();
        String firewall = moto.ec2
                .createSecurityGroup(
                        create -> create.groupName("site").description("site").vpcId(networkOf(subnet)))
                .groupId();
        String address = moto.ec2.allocateAddress().publicIp();
        String disk = moto.ec2
                .createVolume(create -> create.size(1).availabilityZone("us-east-1b"))
                .volumeId();
        moto.s3.createBucket(create -> create.bucket("site"));
        moto.s3.putObject(put -> put.bucket("site").key("theirs"), RequestBody.fromString("text"));
        moto.logs.createLogGroup(create -> create.logGroupName("/site"));
        List<String> sites = moto.inventory();

        open(BARE.formatted("role: '%s', securityGroups: %s, elasticIp: %s, bucket: site, keepLogs: false"
                        .formatted(role, firewall, address))
                + "storage: [{name: data, path: /data, id: %s}]\n".formatted(disk)
                + "logs: {cloudWatch: {ACCESS, group: /site}}");
        assertThat(cloud.check()).isEmpty();
        start();
        assertThat(cloud.check()).isEmpty();
        assertThat(head().publicIpAddress()).isEqualTo(address);
        assertThat(head().securityGroups()).extracting(group -> group.groupId()).containsExactly(firewall);
        try (Depot depot = cloud.depot();
                Depot heads = Infrastructures.depot("ec2", depot.address())) {
            assertThat(heads.get("order")).isEmpty();
            depot.put("order", "text".getBytes(UTF_8));
            assertThat(heads.get("order").orElseThrow()).asString(UTF_8).isEqualTo("text");
        }
        terminate();

        assertThat(moto.inventory()).containsExactlyInAnyOrderElementsOf(sites);
        assertThat(moto.s3.listObjectsV2(list -> list.bucket("site")).contents())
                .hasSize(1);
        assertThat(notebook.kept).containsExactly("Log group /site");
    }

    @Test
    void everyMistakeThatOnlyTheAccountShowsIsFoundAtOnce() {
        open(BARE.formatted("keyPair: lost, role: nobody, bucket: missing, elasticIp: 192.0.2.1")
                + """
                storage:
                  - {name: a, path: /a, id: vol-00000000}
                  - {name: b, path: /b, type: efs, id: fs-00000000}
                  - {name: c, path: /c, type: lustre, id: fs-00000001}
                nodes:
                  - {names: a1, provider: ec2, types: c6g.large, zones: subnet-xxxxxxxxxxxxxxxxx, ec2: {ACCESS}}
                  - names: b1
                    provider: ec2
                    types: c5.large
                    zones: %s
                    ec2: {ACCESS, additionalSecurityGroups: sg-00000000, policies: "arn:aws:iam::aws:policy/Nothing"}
                """.formatted(moto.subnet()));

        assertThat(cloud.check())
                .allMatch(finding -> finding.level() == Finding.Level.ERROR)
                .map(Finding::message)
                .satisfiesExactlyInAnyOrder(
                        saying("Key pair lost does not exist"),
                        saying("nobody"),
                        saying("Bucket missing"),
                        saying("no elastic IP 192.0.2.1"),
                        saying("Volume vol-00000000 does not exist"),
                        saying("Storage b: "),
                        saying("FSx has no fs-00000001"),
                        saying("Subnet subnet-xxxxxxxxxxxxxxxxx does not exist"),
                        saying("Group a: Type c6g.large is not"),
                        saying("Keep the cluster in one VPC"),
                        saying("Security group sg-00000000 does not exist"),
                        saying("policy/Nothing"));
    }

    private void open(String text) {
        if (cloud != null) {
            cloud.close();
        }
        file = ("name: lab\n" + text)
                .replace("SUBNET", subnet)
                .replace("ACCESS", access(moto.url))
                .getBytes(UTF_8);
        cloud = Infrastructures.open(design(file), notebook);
    }

    private static String access(String endpoint) {
        return "region: us-east-1, endpoint: '%s'".formatted(endpoint);
    }

    private static Design design(byte[] content) {
        return ClusterFile.design("cluster.yaml", content, LAPTOP);
    }

    private Design resolved() {
        Draft draft = ClusterFile.draft("cluster.yaml", file);
        cloud.resolve(draft);
        return design(ClusterFile.print(draft));
    }

    private void start() throws Exception {
        run(cloud.foundations());
        run(cloud.headUp("#!/bin/sh\n"));
    }

    private void terminate() throws Exception {
        run(cloud.headRemoval());
        run(cloud.removal());
    }

    private static void run(List<Step> steps) throws Exception {
        for (Step step : steps) {
            step.action().run();
        }
    }

    /** A disk's second name depends on the order in which disks were attached. */
    private String locate(Storage storage) {
        return cloud.locate(storage).replaceFirst(" .*", "");
    }

    private String id() {
        return notebook.owner().id();
    }

    private Instance head() {
        List<Instance> heads = moto.instances(Notebook.PART_OF_TAG, id());
        assertThat(heads).hasSize(1);
        return heads.getFirst();
    }

    /** As the controller would have, before it died. */
    private void launchNode(Ec2Template template) {
        var tags = Map.of(Owner.ID_TAG, id(), Owner.GROUP_TAG, "cpu").entrySet().stream()
                .map(tag -> software.amazon.awssdk.services.ec2.model.Tag.builder()
                        .key(tag.getKey())
                        .value(tag.getValue())
                        .build())
                .toList();
        moto.ec2.runInstances(run -> run.imageId("ami-0000000a")
                .minCount(1)
                .maxCount(1)
                .subnetId(subnet)
                .securityGroupIds(template.securityGroups())
                .tagSpecifications(TagSpecification.builder()
                        .resourceType(ResourceType.INSTANCE)
                        .tags(tags)
                        .build()));
    }

    private String ingressOf(Instance instance) {
        return moto.ec2
                .describeSecurityGroups(
                        ask -> ask.groupIds(instance.securityGroups().getFirst().groupId()))
                .securityGroups()
                .getFirst()
                .ipPermissions()
                .toString();
    }

    /** A role is named as its profile is. */
    private String rightsOf(String role) {
        String own = moto.iam
                .getRolePolicy(get -> get.roleName(role).policyName("muster"))
                .policyDocument();
        return URLDecoder.decode(own, UTF_8).replace(" ", "")
                + moto.iam.listAttachedRolePolicies(list -> list.roleName(role));
    }

    private String networkOf(String id) {
        return moto.ec2
                .describeSubnets(ask -> ask.subnetIds(id))
                .subnets()
                .getFirst()
                .vpcId();
    }

    private static Consumer<String> saying(String words) {
        return message -> assertThat(message).contains(words);
    }
}
