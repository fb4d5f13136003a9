package io.muster.app.aws;

import static io.muster.app.Orders.OWNER;
import static io.muster.app.Orders.failure;
import static io.muster.app.Orders.given;
import static io.muster.app.Orders.order;
import static io.muster.app.aws.Ec2Orders.group;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.muster.app.Orders;
import io.muster.config.ConfigException;
import io.muster.core.cloud.Boot;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.LaunchOrder;
import io.muster.core.cloud.MachineType;
import io.muster.core.cloud.Price;
import io.muster.core.cloud.Provider;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a group in {@code cluster.yaml} to what EC2 is asked. */
class Ec2LaunchTest {
    @AutoClose
    private final FakeEc2 ec2 = new FakeEc2();

    @AutoClose
    private final Provider provider = Ec2Orders.provider(ec2.url(), OWNER, InstantSource.system());

    Ec2LaunchTest() throws IOException {}

    @Test
    void aPlainGroupGetsTheNewestStockImageAndEverySafeguard() {
        Call call = launch(group("types: c7i.large, tags: {team: 'R&D é'}", ""));

        assertThat(call.fields())
                .contains(
                        entry("ImageId", Catalogue.STOCK_IMAGE),
                        entry("InstanceType", "c7i.large"),
                        entry("ClientToken", "token"),
                        entry("MinCount", "2"),
                        entry("MaxCount", "3"),
                        entry("InstanceInitiatedShutdownBehavior", "terminate"),
                        entry("MetadataOptions.HttpTokens", "required"),
                        entry("BlockDeviceMapping.1.Ebs.Encrypted", "true"),
                        entry("UserData", Base64.getEncoder().encodeToString(Orders.SCRIPT.getBytes(UTF_8))));
        assertThat(call.list("BlockDeviceMapping.%d.DeviceName")).containsExactly("/dev/sda1", "/dev/sdf");
        assertThat(call.list("BlockDeviceMapping.%d.Ebs.DeleteOnTermination")).containsExactly("true", "true");
        assertThat(call.fields().keySet())
                .noneMatch(
                        name -> name.matches("(InstanceMarket|Capacity|Network|Key|Iam|Subnet|Security|Placement).*"));
        assertThat(List.of("instance", "volume", "network-interface"))
                .allSatisfy(resource -> assertThat(call.tagsOf(resource))
                        .containsOnly(
                                entry("Name", "lab-cpu"),
                                entry("team", "R&D é"),
                                entry("muster-cluster", "lab"),
                                entry("muster-cluster-id", OWNER.id()),
                                entry("muster-group", "cpu"),
                                entry("muster-launch", "token")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            zones: subnet-0000000b | securityGroups: [sg-0000000a, sg-0000000b] | SubnetId=subnet-0000000b&SecurityGroupId.2=sg-0000000b
            zones: us-east-1c      | placementGroup: tight                | Placement.AvailabilityZone=us-east-1c&Placement.GroupName=tight&SubnetId=
            tags: {}               | placementGroup: pg-0123456789abcdef0 | Placement.GroupId=pg-0123456789abcdef0&Placement.GroupName=
            tags: {}               | keyPair: ops, instanceProfile: node  | KeyName=ops&IamInstanceProfile.Name=node
            tags: {}               | instanceProfile: "arn:aws:iam::1:instance-profile/n" | IamInstanceProfile.Arn=arn:aws:iam::1:instance-profile/n
            tags: {}               | image: ami-00000005                  | ImageId=ami-00000005
            zones: subnet-0000000a | publicAddress: false                 | NetworkInterface.1.AssociatePublicIpAddress=false&NetworkInterface.1.SubnetId=subnet-0000000a&SubnetId=
            markets: spot          | maxSpotPrice: 0.05                   | InstanceMarketOptions.MarketType=spot&InstanceMarketOptions.SpotOptions.MaxPrice=0.05&InstanceMarketOptions.SpotOptions.SpotInstanceType=one-time
            markets: [spot, on-demand] | capacityReservation: cr-0000000a | CapacityReservationSpecification.CapacityReservationTarget.CapacityReservationId=
            tags: {}               | capacityReservation: cr-0000000a, capacityBlock: true | CapacityReservationSpecification.CapacityReservationTarget.CapacityReservationId=cr-0000000a&InstanceMarketOptions.MarketType=capacity-block
            tags: {}               | capacityReservation: "arn:aws:resource-groups:r:1:group/g" | CapacityReservationSpecification.CapacityReservationTarget.CapacityReservationResourceGroupArn=arn:aws:resource-groups:r:1:group/g&InstanceMarketOptions.MarketType=
            rootVolume: {size: 1T, throughput: 500} | kmsKey: alias/k     | BlockDeviceMapping.1.Ebs.VolumeSize=1024&BlockDeviceMapping.1.Ebs.VolumeType=gp3&BlockDeviceMapping.1.Ebs.Throughput=500&BlockDeviceMapping.1.Ebs.KmsKeyId=alias/k
            rootVolume: {type: io2, iops: 9000, encrypted: no} | efa: no  | BlockDeviceMapping.1.Ebs.VolumeType=io2&BlockDeviceMapping.1.Ebs.Iops=9000&BlockDeviceMapping.1.Ebs.Encrypted=
            """)
    void eachSettingReachesTheLaunch(String keys, String own, String expected) {
        Call call = launch(group("types: c7i.large, " + keys, own));

        Call.parse(expected)
                .fields()
                .forEach((name, value) -> assertThat(call.get(name)).as(name).isEqualTo(value));
    }

    @Test
    void aRootVolumeGrowsToHoldTheImageWithDrivers() {
        Call call = launch(group("types: p5.48xlarge, rootVolume: {size: 4G}", "detailedMonitoring: true"));

        assertThat(call.get("BlockDeviceMapping.1.Ebs.VolumeSize")).isEqualTo("8");
        assertThat(call.get("Monitoring.Enabled")).isEqualTo("true");
    }

    @Test
    void everyCardOfAnEfaInstanceGetsAnInterfaceAndOnlyTheFirstAnAddress() {
        Call call =
                launch(group("types: p5.48xlarge, zones: subnet-0000000a", "efa: true, securityGroups: sg-0000000a"));

        List<String> kinds = call.list("NetworkInterface.%d.InterfaceType");
        assertThat(kinds).hasSize(32).startsWith("efa").containsOnlyOnce("efa").endsWith("efa-only");
        assertThat(call.list("NetworkInterface.%d.NetworkCardIndex")).doesNotHaveDuplicates();
        assertThat(call.list("NetworkInterface.%d.SecurityGroupId.1")).hasSize(32);
        assertThat(call.fields()).doesNotContainKeys("SubnetId", "SecurityGroupId.1");
    }

    @Test
    void aGroupWithGpusGetsTheImageWithDrivers() {
        assertThat(launch(group("types: [c7i.large, g4dn.xlarge]", "")).get("ImageId"))
                .isEqualTo(Catalogue.DRIVER_IMAGE);
    }

    @Test
    void typesComeInTheGroupsOrderWithTheirSizesAndPrices() {
        Group group = group("types: [g4dn.xlarge, c7i.large], markets: spot, zones: [subnet-0000000a, us-east-1b]", "");

        assertThat(given(provider.describe(group)))
                .containsExactly(
                        new MachineType(
                                "g4dn.xlarge",
                                4,
                                2,
                                new MemorySize(16_384),
                                new NodeSpec.Gpus("t4", 1, false),
                                new Price(526_000),
                                new Price(34_500)),
                        new MachineType(
                                "c7i.large", 2, 2, new MemorySize(4096), null, new Price(89_250), new Price(34_500)));
        Call prices = ec2.calls("GetProducts").getFirst();
        assertThat(prices.get("Query")).contains("\"AmazonEC2\"", "\"us-east-1\"", "\"Linux\"", "\"Shared\"");
        assertThat(prices.get("Signature")).contains("Credential=testing/", "/us-east-1/pricing/aws4_request");
    }

    @Test
    void aPriceThatCannotBeHadIsUnknownOrStaysAsItWas() {
        Group group = group("types: c7i.large, markets: spot", "");
        refusePrices();
        MachineType unknown = given(provider.describe(group)).getFirst();
        MachineType known = given(provider.describe(group)).getFirst();
        refusePrices();

        assertThat(unknown).extracting(MachineType::onDemand, MachineType::spot).containsOnlyNulls();
        assertThat(known.spot()).isEqualTo(new Price(90_000));
        assertThat(given(provider.describe(group))).containsExactly(known);
    }

    @Test
    void aThrottledPriceListIsAskedAgain() {
        ec2.refuseOnce("GetProducts", new Refusal(400, "ThrottlingException", "Rate exceeded"));

        assertThat(given(provider.describe(group("types: c7i.large", "")))
                        .getFirst()
                        .onDemand())
                .isEqualTo(new Price(89_250));
    }

    @Test
    void aLaunchOfADescribedGroupIsOneCall() {
        Group group = group("types: c7i.large", "");
        given(provider.describe(group));
        launch(group);

        assertThat(ec2.calls("DescribeImages")).hasSize(1);
        assertThat(launch(group("types: c7i.large", "image: ami-00000005"), "other")
                        .get("ImageId"))
                .as("after the group has changed")
                .isEqualTo(Catalogue.SITE_IMAGE);
    }

    @Test
    void userDataThatEc2WouldRefuseIsNotSent() {
        LaunchOrder plain = order(group("types: c7i.large", ""), "token", 1, 1);
        var order = plain.withBoot(new Boot("é".repeat(8193), List.of()));

        assertThat(provider.launch(order).failure().words()).contains("16386 bytes");
        assertThat(ec2.calls("RunInstances")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            types: c7i.huge                          | efa: no             | InvalidInstanceType: The following supplied instance types do not exist: [c7i.huge]
            types: mac1.metal                        | efa: no             | Type mac1.metal is not
            types: c7i.large                         | efa: yes            | Type c7i.large has no EFA
            types: c7i.large, zones: subnet-00000000 | efa: no             | InvalidSubnetID.NotFound
            types: c7i.large                         | image: ami-0000000f | Image ami-0000000f is not in this region
            types: c7i.large                         | image: alinux2023   | no image like 'al2023-ami-2023.*' from amazon
            types: c7i.large, rootVolume: {size: 4G} | efa: no             | Raise rootVolume.size to at least 8G
            """)
    void whatOnlyEc2KnowsToBeWrongIsSaidBeforeAnyLaunch(String keys, String own, String words) {
        Failure failure = failure(provider.describe(group(keys, own)));

        assertThat(failure.kind()).isEqualTo(Failure.Kind.FATAL);
        assertThat(failure.words()).contains(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            zones: east                        | efa: no                          | zones: 'east' will not do
            zones: [us-east-1a, us-east-1b]    | efa: yes                         | efa: This works within one zone
            zones: [us-east-1a, us-east-1b]    | placementGroup: p                | placementGroup: This works within one zone
            tags: {"aws:x": y}                 | efa: no                          | EC2 would refuse 'aws:x'
            tags: {}                           | image: centos7                   | one of ubuntu2404, ubuntu2204, alinux2023
            tags: {}                           | securityGroups: default          | like sg-0123456789abcdef0
            tags: {}                           | securityGroup: sg-0000000a       | Did you mean 'securityGroups'
            tags: {}                           | endpoint: localhost              | not a web address
            tags: {}                           | maxSpotPrice: 1                  | Add spot to markets
            markets: spot                      | maxSpotPrice: $1                 | US dollars an hour
            markets: spot                      | capacityReservation: cr-0000000a | Spot instances cannot use a reservation
            tags: {}                           | capacityBlock: true              | Give the block's id
            rootVolume: {encrypted: no}        | kmsKey: k                        | not encrypted
            rootVolume: {type: st1}            | efa: no                          | cannot boot from type 'st1'
            rootVolume: {type: io1}            | efa: no                          | needs iops
            rootVolume: {type: gp2, iops: 100} | efa: no                          | Only types gp3, io1 and io2 have iops
            rootVolume: {type: gp2, throughput: 200} | efa: no                    | Only type gp3 has a throughput
            """)
    void otherMistakesAreRefusedAtTheirLine(String keys, String own, String words) {
        assertThatThrownBy(() -> group("types: c7i.large, " + keys, own))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("cluster.yaml:2", words);
    }

    private void refusePrices() {
        ec2.refuseOnce("GetProducts", new Refusal(400, "AccessDeniedException", "no"));
        ec2.refuseOnce("DescribeSpotPriceHistory", new Refusal(403, "UnauthorizedOperation", "no"));
    }

    private Call launch(Group group) {
        return launch(group, "token");
    }

    private Call launch(Group group, String token) {
        assertThat(provider.launch(order(group, token, 2, 3)).failure()).isNull();
        return ec2.calls("RunInstances").getLast();
    }
}
