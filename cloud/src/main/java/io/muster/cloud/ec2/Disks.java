package io.muster.cloud.ec2;

import io.muster.core.cloud.Ec2Storage;
import io.muster.core.head.Storage;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.Snapshot;
import software.amazon.awssdk.services.ec2.model.SnapshotState;
import software.amazon.awssdk.services.ec2.model.Volume;
import software.amazon.awssdk.services.ec2.model.VolumeAttachment;
import software.amazon.awssdk.services.ec2.model.VolumeAttachmentState;
import software.amazon.awssdk.services.ec2.model.VolumeState;

/** The EBS volumes that the head exports. */
record Disks(Estate estate, Subnets subnets) {
    /** ParallelCluster's. */
    private static final int USUAL_GIBIBYTES = 40;

    private static final Duration TIME_FOR_SNAPSHOT = Duration.ofHours(6);

    void make(Storage storage) throws InterruptedException {
        Fate.note(estate, storage);
        if (find(storage).isEmpty()) {
            Ec2Storage wish = storage.ec2();
            String part = Fate.partOf(storage);
            int usual = wish.snapshot().isEmpty() ? USUAL_GIBIBYTES : 0;
            String zone = subnets.ofHead().availabilityZone();
            var _ = estate.ec2()
                    .ask(client -> client.createVolume(
                            create -> create.clientToken(estate.notebook().token("disk-" + storage.name()))
                                    .availabilityZone(zone)
                                    .size(RunRequest.given(storage.gibibytes() > 0 ? storage.gibibytes() : usual))
                                    .snapshotId(RunRequest.given(wish.snapshot()))
                                    .volumeType(wish.volumeType())
                                    .iops(RunRequest.given(wish.iops()))
                                    .throughput(RunRequest.given(wish.throughput()))
                                    .encrypted(wish.encrypted() ? Boolean.TRUE : null)
                                    .kmsKeyId(RunRequest.given(wish.kmsKey()))
                                    .tagSpecifications(estate.tagsFor(ResourceType.VOLUME, part))));
        }
        var _ = estate.await(
                "the disk of storage " + storage.name(),
                Estate.LAG,
                () -> find(storage).filter(volume -> volume.state() != VolumeState.CREATING));
    }

    void attachAll(Instance head) throws InterruptedException {
        Set<String> taken = head.blockDeviceMappings().stream()
                .map(disk -> disk.deviceName().replace("/dev/xvd", "/dev/sd"))
                .collect(Collectors.toCollection(HashSet::new));
        for (Storage storage : estate.storage(Storage.Kind.DISK)) {
            Volume volume = require(storage);
            if (attachment(volume, head).isEmpty()) {
                String device = IntStream.rangeClosed('f', 'z')
                        .mapToObj(letter -> "/dev/sd" + (char) letter)
                        .filter(name -> !taken.contains(name))
                        .findFirst()
                        .orElseThrow(() -> new Unfit("The head has no room for another disk. Leave some storage out."));
                taken.add(device);
                var _ = estate.ec2()
                        .ask(client -> client.attachVolume(attach -> attach.volumeId(volume.volumeId())
                                .instanceId(head.instanceId())
                                .device(device)));
            }
            estate.until(
                    "the head to have disk " + volume.volumeId(),
                    Estate.LAG,
                    () -> attachment(require(storage), head)
                            .filter(link -> link.state() == VolumeAttachmentState.ATTACHED)
                            .isPresent());
        }
    }

    /** On Nitro its serial number is its id, and on Xen it has nearly the name that it was attached by. */
    String devices(Storage storage, Instance head) {
        Volume volume = require(storage);
        return "/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_"
                + volume.volumeId().replace("-", "")
                + attachment(volume, head)
                        .map(link -> " " + link.device().replace("/dev/sd", "/dev/xvd"))
                        .orElse("");
    }

    Optional<Volume> find(Storage storage) {
        return describe(
                        storage.isNew()
                                ? estate.ours(Fate.partOf(storage))
                                : List.of(Estate.filter("volume-id", storage.id())))
                .stream()
                .findFirst();
    }

    /** The head has gone by now. A root volume that it was to take along may be listed a little longer. */
    void remove() throws InterruptedException {
        for (Volume volume : describe(List.of(estate.ours()))) {
            String part = Estate.tag(volume.tags(), Estate.PART_TAG);
            String id = volume.volumeId();
            if (Fate.isStorage(part)) {
                remove(id, part, Fate.of(estate, Storage.Kind.DISK, part, id));
            } else if (volume.attachments().stream()
                    .noneMatch(link -> Boolean.TRUE.equals(link.deleteOnTermination()))) {
                estate.notebook().kept("Root volume %s of the head".formatted(id));
            }
        }
        if (Fate.concerns(estate, Storage.Kind.DISK)) {
            for (Snapshot snapshot : snapshots(List.of(estate.ours()))) {
                estate.notebook()
                        .kept("Snapshot %s of %s"
                                .formatted(
                                        snapshot.snapshotId(),
                                        Fate.nameOf(Estate.tag(snapshot.tags(), Estate.PART_TAG))));
            }
        }
    }

    private void remove(String id, String part, Fate fate) throws InterruptedException {
        if (fate == Fate.KEEP) {
            estate.notebook().kept("Disk %s of %s".formatted(id, Fate.nameOf(part)));
            return;
        }
        if (fate == Fate.SNAPSHOT) {
            snapshot(id, part);
        }
        var _ = estate.insist(
                "disk %s to be let go".formatted(id),
                "^VolumeInUse",
                () -> Estate.unless(
                        "^InvalidVolume.NotFound",
                        () -> estate.ec2().ask(client -> client.deleteVolume(delete -> delete.volumeId(id)))));
    }

    /** The disk is deleted only once its snapshot is whole. */
    private void snapshot(String id, String part) throws InterruptedException {
        List<Filter> ofDisk = List.of(estate.ours(), Estate.filter("volume-id", id));
        if (snapshots(ofDisk).isEmpty()) {
            var _ = estate.ec2()
                    .ask(client -> client.createSnapshot(create -> create.volumeId(id)
                            .description("The last of %s of cluster %s"
                                    .formatted(
                                            Fate.nameOf(part),
                                            estate.notebook().owner().cluster()))
                            .tagSpecifications(estate.tagsFor(ResourceType.SNAPSHOT, part))));
        }
        Snapshot made = estate.await(
                "a snapshot of disk " + id,
                TIME_FOR_SNAPSHOT,
                () -> snapshots(ofDisk).stream()
                        .filter(snapshot -> snapshot.state() != SnapshotState.PENDING)
                        .findFirst());
        if (made.state() != SnapshotState.COMPLETED) {
            throw new Unfit("Snapshot %s failed, so disk %s stays. Delete the snapshot, and run the command again."
                    .formatted(made.snapshotId(), id));
        }
    }

    private Volume require(Storage storage) {
        return find(storage).orElseThrow(() -> Unfit.missing("The disk of storage " + storage.name()));
    }

    private static Optional<VolumeAttachment> attachment(Volume volume, Instance head) {
        return volume.attachments().stream()
                .filter(link -> head.instanceId().equals(link.instanceId()))
                .findFirst();
    }

    private List<Volume> describe(List<Filter> filters) {
        return estate.ec2().ask(client -> client.describeVolumes(ask -> ask.filters(filters))).volumes().stream()
                .filter(volume -> volume.state() != VolumeState.DELETING && volume.state() != VolumeState.DELETED)
                .toList();
    }

    private List<Snapshot> snapshots(List<Filter> filters) {
        return estate.ec2()
                .ask(client ->
                        client.describeSnapshots(ask -> ask.ownerIds("self").filters(filters)))
                .snapshots();
    }
}
