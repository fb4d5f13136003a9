package io.muster.config;

import io.muster.core.cloud.Ec2Storage;
import io.muster.core.cloud.Ec2StorageBuilder;
import java.util.List;
import java.util.function.BiConsumer;

/** Reads the {@code ec2} key of an entry of {@code storage}, whose keys depend on the entry's type. */
final class Ec2StorageReader {
    private static final Key<Ec2StorageBuilder> ENCRYPTED =
            new Key<>("encrypted", (to, value) -> to.encrypted(value.flag()));
    private static final Key<Ec2StorageBuilder> KMS_KEY = new Key<>("kmsKey", (to, value) -> to.kmsKey(value.text()));
    private static final Key<Ec2StorageBuilder> THROUGHPUT =
            new Key<>("throughput", (to, value) -> to.throughput(value.number(1, 100_000)));

    private static final List<Key<Ec2StorageBuilder>> DISK = List.of(
            ENCRYPTED,
            KMS_KEY,
            THROUGHPUT,
            word("volumeType", Ec2StorageBuilder::volumeType, "gp3", "gp2", "io1", "io2", "st1", "sc1", "standard"),
            new Key<>("iops", (to, value) -> to.iops(value.number(1, 1_000_000))),
            new Key<>(
                    "snapshot",
                    (to, value) ->
                            to.snapshot(value.matching("snap" + Ec2Reader.ID, "an id, like snap-0123456789abcdef0"))),
            new Key<>("lastSnapshot", (to, value) -> to.lastSnapshot(value.flag())));

    private static final List<Key<Ec2StorageBuilder>> EFS = List.of(
            ENCRYPTED,
            KMS_KEY,
            THROUGHPUT,
            word("performanceMode", Ec2StorageBuilder::performanceMode, "generalPurpose", "maxIO"),
            word("throughputMode", Ec2StorageBuilder::throughputMode, "bursting", "elastic", "provisioned"));

    private static final List<Key<Ec2StorageBuilder>> LUSTRE = List.of(
            KMS_KEY,
            THROUGHPUT,
            word(
                    "deploymentType",
                    Ec2StorageBuilder::deploymentType,
                    "SCRATCH_2",
                    "SCRATCH_1",
                    "PERSISTENT_1",
                    "PERSISTENT_2"),
            word("storageType", Ec2StorageBuilder::storageType, "SSD", "HDD"),
            word("driveCache", Ec2StorageBuilder::driveCache, "NONE", "READ"),
            word("compression", Ec2StorageBuilder::compression, "NONE", "LZ4"),
            new Key<>("importPath", (to, value) -> to.importPath(s3Path(value))),
            new Key<>("exportPath", (to, value) -> to.exportPath(s3Path(value))),
            word("autoImport", Ec2StorageBuilder::autoImport, "NONE", "NEW", "NEW_CHANGED", "NEW_CHANGED_DELETED"));

    private Ec2StorageReader() {}

    static Ec2Storage disk(Value value) {
        Ec2Storage disk = read(value, DISK);
        Ec2Reader.checkSpeed(value, disk.volumeType(), disk.iops(), disk.throughput());
        return disk;
    }

    static Ec2Storage efs(Value value) {
        Ec2Storage efs = read(value, EFS);
        if (efs.throughputMode().equals("provisioned") != efs.throughput() > 0) {
            throw value.error("A throughput goes with throughputMode provisioned. Give both, or neither.");
        }
        return efs;
    }

    static Ec2Storage lustre(Value value) {
        Ec2Storage lustre = read(value, LUSTRE);
        boolean persistent = lustre.deploymentType().startsWith("PERSISTENT");
        if (persistent != lustre.throughput() > 0) {
            throw value.error(
                    "A throughput, in MB/s for each TiB, goes with a PERSISTENT deploymentType. Give both, or neither.");
        }
        var own = new Section(value, Key.names(LUSTRE));
        own.refuse("kmsKey", !persistent, "Only a PERSISTENT deploymentType takes a key. Leave this out.");
        own.refuse("driveCache", !lustre.storageType().equals("HDD"), "Only storageType HDD has one. Leave this out.");
        own.refuse("exportPath", lustre.importPath().isEmpty(), "This needs an importPath in the same bucket. Add it.");
        own.refuse("autoImport", lustre.importPath().isEmpty(), "This needs an importPath. Add it.");
        return lustre;
    }

    private static Ec2Storage read(Value value, List<Key<Ec2StorageBuilder>> keys) {
        var own = new Section(value, Key.names(keys));
        Ec2StorageBuilder storage = Ec2StorageBuilder.builder(Ec2Storage.DEFAULT);
        own.applyTo(storage, keys);
        own.refuse("kmsKey", !storage.encrypted(), "The storage is not encrypted. Leave this out.");
        return storage.build();
    }

    private static Key<Ec2StorageBuilder> word(
            String name, BiConsumer<Ec2StorageBuilder, String> set, String... words) {
        return new Key<>(
                name,
                (to, value) ->
                        set.accept(to, value.matching(String.join("|", words), "one of " + String.join(", ", words))));
    }

    private static String s3Path(Value value) {
        return value.matching("s3://[a-z0-9][a-z0-9.-]+(/.*)?", "a place in S3, like s3://bucket/folder");
    }
}
