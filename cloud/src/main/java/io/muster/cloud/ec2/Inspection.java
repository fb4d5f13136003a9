package io.muster.cloud.ec2;

import io.muster.cloud.aws.AwsErrors;
import io.muster.cloud.head.Finding;
import io.muster.core.cloud.Ec2Template;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Group;
import io.muster.core.head.Storage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.Volume;

/** Asks the account about all that a design names, and reports every mistake at once. Checks have ParallelCluster's names. */
final class Inspection {
    private final Parts parts;
    private final Estate estate;
    private final Set<Finding> findings = new LinkedHashSet<>();

    Inspection(Parts parts) {
        this.parts = parts;
        estate = parts.estate();
    }

    List<Finding> run() {
        Optional<String> head;
        try {
            head = parts.head().find().map(Instance::instanceId);
        } catch (SdkException e) {
            return List.of(new Finding(
                    Finding.Level.ERROR,
                    "RegionValidator",
                    "Cannot ask EC2 in %s. %s"
                            .formatted(estate.region(), AwsErrors.failureOf(e).words())));
        }
        boolean placed = passes("SubnetsValidator", "", () -> parts.subnets().ofHead());
        checkMachine("The head node: ", estate.head(), placed);
        estate.groups().forEach(group -> checkMachine("Group %s: ".formatted(group.name()), group, placed));
        check("S3BucketValidator", "Bucket %s: ".formatted(estate.settings().bucket()), parts.staging()::requireBucket);
        if (parts.address().isWanted() && !parts.address().isNew()) {
            check("ElasticIpValidator", "", () -> checkAddress(head));
        }
        if (placed) {
            estate.design().storage().stream()
                    .filter(storage -> !storage.id().isEmpty())
                    .forEach(storage -> checkStorage(storage, head));
        }
        return List.copyOf(findings);
    }

    private void checkMachine(String whose, Group group, boolean placed) {
        Ec2Template template = Estate.templateOf(group);
        check(
                "SubnetsValidator",
                "",
                () -> parts.subnets().of(group).forEach(subnet -> {
                    if (placed) {
                        requireHeadsNetwork("Subnet " + subnet.subnetId(), subnet.vpcId());
                    }
                }));
        check("InstanceTypeValidator", whose, () -> {
            var _ = Blueprint.fetch(estate.ec2(), group.withZones(List.of("")));
        });
        if (!template.keyPair().isEmpty()) {
            check("KeyPairValidator", "", () -> checkKeyPair(template.keyPair()));
        }
        Stream.concat(template.securityGroups().stream(), template.additionalSecurityGroups().stream())
                .forEach(id -> check("SecurityGroupsValidator", "", () -> checkSecurityGroup(id, placed)));
        check(template.instanceProfile().isEmpty() ? "RoleValidator" : "InstanceProfileValidator", whose, () -> {
            var _ = parts.roles().namedRole(template);
        });
        template.permissions()
                .policies()
                .forEach(arn ->
                        check("IamPolicyValidator", "", () -> parts.roles().requirePolicy(arn)));
    }

    private void checkKeyPair(String name) {
        if (estate.ec2()
                .ask(client -> client.describeKeyPairs(ask -> ask.filters(Estate.filter("key-name", name))))
                .keyPairs()
                .isEmpty()) {
            throw new Unfit(
                    "Key pair %s does not exist in %s. Name another, or import it with 'aws ec2 import-key-pair'."
                            .formatted(name, estate.region()));
        }
    }

    private void checkSecurityGroup(String id, boolean placed) {
        String network = estate
                .ec2()
                .ask(client -> client.describeSecurityGroups(ask -> ask.filters(Estate.filter("group-id", id))))
                .securityGroups()
                .stream()
                .findFirst()
                .orElseThrow(() -> new Unfit(
                        "Security group %s does not exist in %s. Name another.".formatted(id, estate.region())))
                .vpcId();
        if (placed) {
            requireHeadsNetwork("Security group " + id, network);
        }
    }

    private void requireHeadsNetwork(String what, String network) {
        String heads = parts.subnets().ofHead().vpcId();
        if (!network.equals(heads)) {
            throw new Unfit("%s is in %s, but the head node is in %s. Keep the cluster in one VPC."
                    .formatted(what, network, heads));
        }
    }

    private void checkAddress(Optional<String> head) {
        var address = parts.address().require();
        if (!Objects.toString(address.associationId(), "").isEmpty()
                && !head.equals(Optional.ofNullable(address.instanceId()))) {
            throw new Unfit("Elastic IP %s is in use. Free it, or name another.".formatted(address.publicIp()));
        }
    }

    private void checkStorage(Storage storage, Optional<String> head) {
        String whose = "Storage %s: ".formatted(storage.name());
        switch (storage.kind()) {
            case DISK -> check("SharedEbsVolumeIdValidator", whose, () -> checkDisk(storage, head));
            case EFS ->
                check(
                        "EfsIdValidator",
                        whose,
                        () -> parts.efs().zonesWithoutTarget(storage.id()).forEach(subnet -> {
                            throw new Unfit("%s has no mount target in %s, where the cluster has machines. Add one."
                                    .formatted(storage.id(), subnet.availabilityZone()));
                        }));
            case LUSTRE, NFS ->
                check("ExistingFsxNetworkingValidator", whose, () -> parts.fsx().source(storage));
        }
    }

    private void checkDisk(Storage storage, Optional<String> head) {
        Volume volume = parts.disks()
                .find(storage)
                .orElseThrow(() -> new Unfit(
                        "Volume %s does not exist in %s. Check the id.".formatted(storage.id(), estate.region())));
        String zone = parts.subnets().ofHead().availabilityZone();
        if (!volume.availabilityZone().equals(zone)) {
            throw new Unfit(
                    "Volume %s is in %s, but the head node is in %s. Put the head there, or start a new disk from a snapshot."
                            .formatted(storage.id(), volume.availabilityZone(), zone));
        }
        volume.attachments().stream()
                .filter(link -> !head.equals(Optional.ofNullable(link.instanceId())))
                .forEach(link -> {
                    throw new Unfit(
                            "Volume %s is attached to %s. Detach it first.".formatted(storage.id(), link.instanceId()));
                });
    }

    private void check(String name, String whose, Runnable test) {
        var _ = passes(name, whose, test);
    }

    /** What its user may not ask about may yet be sound. */
    private boolean passes(String name, String whose, Runnable test) {
        try {
            test.run();
            return true;
        } catch (Unfit e) {
            findings.add(new Finding(Finding.Level.ERROR, name, whose + e.getMessage()));
        } catch (SdkException e) {
            Failure failure = AwsErrors.failureOf(e);
            findings.add(
                    failure.code().matches("AccessDenied.*|UnauthorizedOperation")
                            ? new Finding(Finding.Level.WARNING, name, whose + "Cannot check. " + failure.words())
                            : new Finding(Finding.Level.ERROR, name, whose + failure.words()));
        }
        return false;
    }
}
