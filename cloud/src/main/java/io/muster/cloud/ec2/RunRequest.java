package io.muster.cloud.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.core.cloud.Choice;
import io.muster.core.cloud.Ec2Template;
import io.muster.core.cloud.LaunchOrder;
import io.muster.core.cloud.Market;
import io.muster.core.cloud.Owner;
import io.muster.core.cloud.RootVolume;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.BlockDeviceMapping;
import software.amazon.awssdk.services.ec2.model.CapacityReservationSpecification;
import software.amazon.awssdk.services.ec2.model.EbsBlockDevice;
import software.amazon.awssdk.services.ec2.model.HttpTokensState;
import software.amazon.awssdk.services.ec2.model.IamInstanceProfileSpecification;
import software.amazon.awssdk.services.ec2.model.InstanceInterruptionBehavior;
import software.amazon.awssdk.services.ec2.model.InstanceMarketOptionsRequest;
import software.amazon.awssdk.services.ec2.model.InstanceMetadataEndpointState;
import software.amazon.awssdk.services.ec2.model.InstanceNetworkInterfaceSpecification;
import software.amazon.awssdk.services.ec2.model.MarketType;
import software.amazon.awssdk.services.ec2.model.Placement;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.RunInstancesMonitoringEnabled;
import software.amazon.awssdk.services.ec2.model.RunInstancesRequest;
import software.amazon.awssdk.services.ec2.model.ShutdownBehavior;
import software.amazon.awssdk.services.ec2.model.SpotInstanceType;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.ec2.model.TagSpecification;

/** Puts an order in the terms of {@code RunInstances}. Equal orders give equal requests, as a repeated token needs. */
final class RunRequest {
    private static final int MOST_USER_DATA = 16 * 1024;

    private final LaunchOrder order;
    private final Blueprint blueprint;
    private final Ec2Template template;
    private final Choice choice;
    private final boolean spot;

    private RunRequest(LaunchOrder order, Blueprint blueprint) {
        this.order = order;
        this.blueprint = blueprint;
        template = blueprint.template();
        choice = order.launch().choice();
        spot = choice.market() == Market.SPOT;
    }

    static RunInstancesRequest of(LaunchOrder order, Blueprint blueprint) {
        return new RunRequest(order, blueprint).build();
    }

    private RunInstancesRequest build() {
        RunInstancesRequest.Builder request = RunInstancesRequest.builder()
                .clientToken(order.launch().token())
                .minCount(order.launch().least())
                .maxCount(order.launch().count())
                .instanceType(choice.type())
                .imageId(blueprint.image().imageId())
                .userData(userData())
                .keyName(given(template.keyPair()))
                .iamInstanceProfile(profile())
                .monitoring(
                        template.detailedMonitoring()
                                ? RunInstancesMonitoringEnabled.builder()
                                        .enabled(true)
                                        .build()
                                : null)
                .placement(placement())
                .instanceMarketOptions(market())
                .capacityReservationSpecification(reservation())
                .blockDeviceMappings(disks())
                .tagSpecifications(tags())
                .instanceInitiatedShutdownBehavior(ShutdownBehavior.TERMINATE)
                .metadataOptions(metadata -> metadata.httpEndpoint(InstanceMetadataEndpointState.ENABLED)
                        .httpTokens(HttpTokensState.REQUIRED));
        // EC2 takes the subnet and the groups either here or on the interfaces, never both.
        return template.efa() || template.publicAddress() != null
                ? request.networkInterfaces(interfaces()).build()
                : request.subnetId(subnet()).securityGroupIds(securityGroups()).build();
    }

    private String userData() {
        byte[] script = order.boot().script().getBytes(UTF_8);
        if (script.length > MOST_USER_DATA) {
            throw new Unfit("The boot script has %d bytes, but EC2 takes only %d. Shorten the group's boot settings."
                    .formatted(script.length, MOST_USER_DATA));
        }
        return Base64.getEncoder().encodeToString(script);
    }

    private @Nullable IamInstanceProfileSpecification profile() {
        String profile = template.instanceProfile();
        var named = IamInstanceProfileSpecification.builder();
        return profile.isEmpty()
                ? null
                : (profile.startsWith("arn:") ? named.arn(profile) : named.name(profile)).build();
    }

    private Placement placement() {
        String group = template.placementGroup();
        var placement = Placement.builder().availabilityZone(subnet() == null ? given(choice.zone()) : null);
        return (group.matches("pg-[0-9a-f]{17}") ? placement.groupId(group) : placement.groupName(given(group)))
                .build();
    }

    /** A persistent spot request would launch a successor that no ledger knows of. */
    private @Nullable InstanceMarketOptionsRequest market() {
        var market = InstanceMarketOptionsRequest.builder();
        if (spot) {
            return market.marketType(MarketType.SPOT)
                    .spotOptions(options -> options.spotInstanceType(SpotInstanceType.ONE_TIME)
                            .instanceInterruptionBehavior(InstanceInterruptionBehavior.TERMINATE)
                            .maxPrice(given(template.maxSpotPrice())))
                    .build();
        }
        return template.capacityBlock()
                ? market.marketType(MarketType.CAPACITY_BLOCK).build()
                : null;
    }

    private @Nullable CapacityReservationSpecification reservation() {
        String name = template.capacityReservation();
        if (spot || name.isEmpty()) {
            return null;
        }
        return CapacityReservationSpecification.builder()
                .capacityReservationTarget(target -> {
                    if (name.startsWith("arn:")) {
                        target.capacityReservationResourceGroupArn(name);
                    } else {
                        target.capacityReservationId(name);
                    }
                })
                .build();
    }

    /** Every volume of the image goes with its instance, whatever the image says. */
    private List<BlockDeviceMapping> disks() {
        String root = blueprint.image().rootDeviceName();
        var disks = new ArrayList<>(List.of(disk(root, rootVolume())));
        blueprint.image().blockDeviceMappings().stream()
                .filter(disk -> disk.ebs() != null && !disk.deviceName().equals(root))
                .forEach(disk -> disks.add(disk(
                        disk.deviceName(),
                        EbsBlockDevice.builder().volumeSize(disk.ebs().volumeSize()))));
        return disks;
    }

    private static BlockDeviceMapping disk(String device, EbsBlockDevice.Builder volume) {
        return BlockDeviceMapping.builder()
                .deviceName(device)
                .ebs(volume.deleteOnTermination(true).build())
                .build();
    }

    /** EC2 refuses an outright "not encrypted" for an image whose snapshot is. */
    private EbsBlockDevice.Builder rootVolume() {
        RootVolume volume = order.group().rootVolume();
        boolean tuned = volume.iops() > 0 || volume.throughput() > 0;
        return EbsBlockDevice.builder()
                .volumeSize(given(Math.max(volume.gibibytes(), Blueprint.rootSizeOf(blueprint.image()))))
                .volumeType(volume.type().isEmpty() && tuned ? "gp3" : given(volume.type()))
                .iops(given(volume.iops()))
                .throughput(given(volume.throughput()))
                .encrypted(volume.encrypted() ? Boolean.TRUE : null)
                .kmsKeyId(given(template.kmsKey()));
    }

    private List<TagSpecification> tags() {
        var named = new TreeMap<>(order.tags());
        named.putIfAbsent(
                "Name", named.get(Owner.CLUSTER_TAG) + "-" + order.group().name());
        List<Tag> tags = named.entrySet().stream()
                .map(tag ->
                        Tag.builder().key(tag.getKey()).value(tag.getValue()).build())
                .toList();
        return Stream.of(ResourceType.INSTANCE, ResourceType.VOLUME, ResourceType.NETWORK_INTERFACE)
                .map(kind ->
                        TagSpecification.builder().resourceType(kind).tags(tags).build())
                .toList();
    }

    /** Every card gets an EFA, and only the first an address: 32 for each instance would soon fill a subnet. */
    private List<InstanceNetworkInterfaceSpecification> interfaces() {
        return IntStream.range(0, template.efa() ? blueprint.efaCards(choice.type()) : 1)
                .mapToObj(card -> {
                    var plug = InstanceNetworkInterfaceSpecification.builder()
                            .networkCardIndex(card)
                            .subnetId(subnet())
                            .groups(securityGroups())
                            .deleteOnTermination(true);
                    return card > 0
                            ? plug.deviceIndex(1).interfaceType("efa-only").build()
                            : plug.deviceIndex(0)
                                    .interfaceType(template.efa() ? "efa" : null)
                                    .associatePublicIpAddress(template.publicAddress())
                                    .build();
                })
                .toList();
    }

    private @Nullable String subnet() {
        return Blueprint.isSubnet(choice.zone()) ? choice.zone() : null;
    }

    private @Nullable List<String> securityGroups() {
        return template.securityGroups().isEmpty() ? null : template.securityGroups();
    }

    /** Null leaves a value to AWS. */
    static @Nullable String given(String text) {
        return text.isEmpty() ? null : text;
    }

    static @Nullable Integer given(int number) {
        return number == 0 ? null : number;
    }
}
