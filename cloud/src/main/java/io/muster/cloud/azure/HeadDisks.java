package io.muster.cloud.azure;

import io.muster.core.head.Storage;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The disks that a head exports. They are made apart from its VM, and are not deleted with that. */
record HeadDisks(Estate estate) {
    /** A terminate goes by the tags, so that it also knows the disks which have left the file. */
    static final String STORAGE_TAG = "muster-storage";

    static final String KEEP_TAG = "muster-keep";

    private static final int USUAL_GIBIBYTES = 32;
    private static final String SLOTS_NOTE = "azure.disks";

    List<Storage> all() {
        return estate.design().storage().stream()
                .filter(storage -> storage.kind() == Storage.Kind.DISK)
                .toList();
    }

    String id(Storage storage) {
        return storage.isNew()
                ? estate.id(Estate.DISKS, "%.24s-%d".formatted(storage.name(), slot(storage)))
                : storage.id();
    }

    void make(Storage storage) {
        ObjectNode disk = estate.body();
        disk.withObject("/tags").put(STORAGE_TAG, storage.name()).put(KEEP_TAG, String.valueOf(storage.keep()));
        if (estate.resources()
                .find(id(storage))
                .filter(found -> !found.is("Failed"))
                .isPresent()) {
            estate.resources().patch(id(storage), disk.retain("tags"));
            return;
        }
        String zone = estate.design().head().zone();
        if (!zone.isEmpty()) {
            disk.putArray("zones").add(zone);
        }
        boolean premium = estate.design().head().types().stream()
                .allMatch(type -> estate.sizes().named(type).has("PremiumIO"));
        disk.putObject("sku").put("name", premium ? "Premium_LRS" : "StandardSSD_LRS");
        ObjectNode properties = disk.putObject("properties")
                .put("diskSizeGB", storage.gibibytes() > 0 ? storage.gibibytes() : USUAL_GIBIBYTES);
        properties.putObject("creationData").put("createOption", "Empty");
        if (!estate.settings().diskEncryptionSet().isEmpty()) {
            properties
                    .putObject("encryption")
                    .put("diskEncryptionSetId", estate.settings().diskEncryptionSet());
        }
        estate.resources().put(id(storage), disk);
    }

    /** Adds to a VM's list the disks that it lacks, and says whether there were any. */
    boolean attach(ArrayNode attached) {
        int before = attached.size();
        for (Storage storage : all()) {
            if (attached.valueStream()
                    .noneMatch(disk -> disk.at("/managedDisk/id").asString("").equalsIgnoreCase(id(storage)))) {
                attached.addObject()
                        .put("lun", slot(storage))
                        .put("createOption", "Attach")
                        .put("deleteOption", "Detach")
                        .putObject("managedDisk")
                        .put("id", id(storage));
            }
        }
        return attached.size() > before;
    }

    /** The links that Azure's images make, under SCSI and under NVMe. */
    String devices(Storage storage) {
        return "/dev/disk/azure/scsi1/lun%1$d /dev/disk/azure/data/by-lun/%1$d".formatted(slot(storage));
    }

    /** A name keeps its number for good, however the file is rearranged. */
    private int slot(Storage storage) {
        String noted = estate.notebook().get(SLOTS_NOTE).orElse("");
        List<String> names = noted.lines().toList();
        if (names.contains(storage.name())) {
            return names.indexOf(storage.name());
        }
        estate.notebook().put(SLOTS_NOTE, noted + storage.name() + "\n");
        return names.size();
    }
}
