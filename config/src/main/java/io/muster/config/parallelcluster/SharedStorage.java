package io.muster.config.parallelcluster;

import io.muster.config.importing.Tree;
import java.util.ArrayList;
import java.util.List;

/** {@code SharedStorage}, and the head node's choice of storage for the homes. */
final class SharedStorage {
    private static final String HOMES = "/home";
    private static final long USUAL_EBS_SIZE = 40;

    private final Verdicts verdicts;
    private final Tree cluster;
    private final List<String> paths = new ArrayList<>();

    SharedStorage(Verdicts verdicts) {
        this.verdicts = verdicts;
        cluster = verdicts.conversion().cluster();
    }

    void convert(Setting file) {
        List<Setting> all = file.get("SharedStorage").items();
        verdicts.distinct("DuplicateNameValidator", all, "Name");
        all.forEach(this::storage);
        Setting homes = file.get("HeadNode.SharedStorageType");
        if (homes.peek().orElse("").equals("Efs") && paths.stream().noneMatch(path -> overlap(path, HOMES))) {
            homes.take();
            Tree entry = cluster.entry("storage", homes.place());
            entry.put("name", "head-node-homes");
            entry.put("path", HOMES);
            entry.put("type", "efs");
            file.get("HeadNode.SharedStorageEfsSettings.Encrypted").copyTo(entry.section("ec2"), "encrypted");
        }
    }

    private void storage(Setting storage) {
        Tree entry = cluster.entry("storage", storage.place());
        storage.get("Name").text().ifPresent(name -> entry.put("name", name.replaceAll("[^\\w.-]|^[.-]", "_")));
        path(storage.get("MountDir"), entry);
        String type = storage.get("StorageType").text().orElse("");
        Setting settings = storage.get(type + "Settings");
        storage.parts().forEach((key, other) -> {
            if (key.endsWith("Settings") && !type.isEmpty() && !key.equals(type + "Settings")) {
                verdicts.error(
                        Reading.CHECK,
                        other,
                        "The StorageType is %s. Change that, or write %sSettings.".formatted(type, type));
            }
        });
        switch (type) {
            case "Ebs" -> {
                if (isNew(settings, "VolumeId", "disk", entry)) {
                    disk(settings, entry);
                }
            }
            case "Efs" -> efs(settings, entry);
            case "FsxLustre" -> {
                if (isNew(settings, "FileSystemId", "lustre", entry)) {
                    lustre(settings, entry);
                }
            }
            case "FileCache" -> existing(settings, "FileCacheId", "lustre", entry);
            case "FsxOntap", "FsxOpenZfs" -> existing(settings, "VolumeId", "nfs", entry);
            default -> {}
        }
    }

    private void path(Setting folder, Tree entry) {
        folder.text()
                .map(text -> ("/" + text).replaceAll("/+", "/").replaceFirst("/$", ""))
                .ifPresent(path -> {
                    for (String earlier : paths) {
                        if (earlier.equals(path)) {
                            verdicts.error(
                                    "DuplicateMountDirValidator",
                                    folder,
                                    "%s is used twice. Give each its own MountDir.".formatted(path));
                        } else if (overlap(earlier, path)) {
                            verdicts.error(
                                    "OverlappingMountDirValidator",
                                    folder,
                                    "%s and %s lie one within the other. Put them side by side."
                                            .formatted(earlier, path));
                        }
                    }
                    paths.add(path);
                    entry.put("path", path, folder.place());
                });
    }

    private static boolean overlap(String one, String other) {
        return (one + "/").startsWith(other + "/") || (other + "/").startsWith(one + "/");
    }

    private void existing(Setting settings, String idKey, String type, Tree entry) {
        if (isNew(settings, idKey, type, entry) && !settings.isGiven()) {
            verdicts.error(Reading.CHECK, settings, "This is missing. Add it, with the %s.".formatted(idKey));
        }
    }

    /** Writes what new and existing storage both have. */
    private static boolean isNew(Setting settings, String idKey, String type, Tree entry) {
        entry.put("type", type);
        settings.get(idKey).copyTo(entry, "id");
        boolean isNew = !settings.get(idKey).isGiven();
        Setting policy = settings.get("DeletionPolicy");
        if (policy.peek().orElse("").equals("Retain")) {
            policy.take();
            entry.put("keep", true, policy.place());
        } else if (isNew && policy.text().orElse("").equals("Snapshot")) {
            entry.section("ec2").put("lastSnapshot", true, policy.place());
        }
        return isNew;
    }

    private static void disk(Setting settings, Tree entry) {
        boolean striped = settings.get("Raid.Type").peek().orElse("").equals("0");
        long volumes = striped
                ? Long.parseLong(settings.get("Raid.NumberOfVolumes").peek().orElse("2"))
                : 1;
        if (!settings.get("SnapshotId").isGiven()) {
            entry.put("size", USUAL_EBS_SIZE * volumes + "G");
        }
        Machines.size(settings.get("Size"), entry, volumes);
        Tree ec2 = entry.section("ec2");
        settings.get("VolumeType").copyTo(ec2, "volumeType");
        Machines.speed(settings, ec2);
        settings.get("SnapshotId").copyTo(ec2, "snapshot");
        encryption(settings, ec2);
    }

    private static void efs(Setting settings, Tree entry) {
        if (isNew(settings, "FileSystemId", "efs", entry)) {
            Tree ec2 = entry.section("ec2");
            encryption(settings, ec2);
            settings.get("PerformanceMode").copyTo(ec2, "performanceMode");
            settings.get("ThroughputMode").copyTo(ec2, "throughputMode");
            settings.get("ProvisionedThroughput").copyTo(ec2, "throughput");
        }
        if (settings.get("EncryptionInTransit").isOn()) {
            entry.add("options", "tls", settings.place());
        }
        if (settings.get("IamAuthorization").isOn()) {
            entry.add("options", "iam", settings.place());
        }
        settings.get("AccessPointId")
                .text()
                .ifPresent(id -> entry.add("options", "accesspoint=" + id, settings.place()));
    }

    private static void encryption(Setting settings, Tree ec2) {
        settings.get("Encrypted").copyTo(ec2, "encrypted");
        if (settings.get("Encrypted").flag().orElse(true)) {
            settings.get("KmsKeyId").copyTo(ec2, "kmsKey");
        }
    }

    private void lustre(Setting settings, Tree entry) {
        if (!settings.get("StorageCapacity").isGiven()
                && !settings.get("BackupId").isGiven()) {
            verdicts.error(
                    "FsxStorageCapacityValidator",
                    settings,
                    "A new file system needs a size. Add StorageCapacity, like 1200, or a FileSystemId.");
        }
        Machines.size(settings.get("StorageCapacity"), entry, 1);
        Tree ec2 = entry.section("ec2");
        settings.get("DeploymentType").copyTo(ec2, "deploymentType");
        if (settings.get("DeploymentType").peek().orElse("").startsWith("PERSISTENT")) {
            settings.get("PerUnitStorageThroughput").copyTo(ec2, "throughput");
            settings.get("KmsKeyId").copyTo(ec2, "kmsKey");
        }
        settings.get("StorageType").copyTo(ec2, "storageType");
        settings.get("DriveCacheType").copyTo(ec2, "driveCache");
        settings.get("DataCompressionType").copyTo(ec2, "compression");
        settings.get("ImportPath").copyTo(ec2, "importPath");
        settings.get("ExportPath").copyTo(ec2, "exportPath");
        settings.get("AutoImportPolicy").copyTo(ec2, "autoImport");
    }
}
