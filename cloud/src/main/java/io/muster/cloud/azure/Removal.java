package io.muster.cloud.azure;

import io.muster.cloud.Batches;
import io.muster.cloud.CloudException;
import io.muster.cloud.head.Step;
import java.util.List;

/** Removes whatever bears a cluster's id, in the order that Azure allows. It needs neither the head nor a record of the start. */
record Removal(Estate estate) {
    /** What Muster makes. Each type's own listing is current, while the resource group's lags. */
    private static final List<String> OWN_TYPES = List.of(
            Estate.VMS,
            Estate.SETS,
            Estate.DISKS,
            Estate.NICS,
            Estate.ADDRESSES,
            Estate.FIREWALLS,
            Estate.NETWORKS,
            Estate.IDENTITIES,
            Estate.ACCOUNTS);

    List<Step> steps() {
        return List.of(
                new Step("Remove the remaining machines", () -> remove(Estate.SETS, Estate.VMS)),
                new Step("Remove the temporary disks", this::removeDisks),
                new Step("Remove the addresses and the network", this::removeNetwork),
                new Step("Remove the roles and identities", () -> {
                    new Permissions(estate).revoke();
                    remove(Estate.IDENTITIES);
                }),
                new Step("Remove the storage account", () -> remove(Estate.ACCOUNTS)),
                new Step("Remove the resource group", this::removeGroup));
    }

    private void removeDisks() {
        List<Resource> disks = estate.own(Estate.DISKS);
        delete(disks.stream().filter(disk -> !isKept(disk)).toList());
        disks.stream().filter(Removal::isKept).forEach(disk -> keptDisk(disk.id(), disk.tag(HeadDisks.STORAGE_TAG)));
        new HeadDisks(estate)
                .all().stream()
                        .filter(storage -> !storage.isNew())
                        .forEach(storage -> keptDisk(storage.id(), storage.name()));
    }

    private void keptDisk(String id, String storage) {
        estate.notebook().kept("Disk %s of storage %s".formatted(id, storage));
    }

    /** Someone may have put a machine of their own in the cluster's network. */
    private void removeNetwork() {
        remove(Estate.NICS, Estate.ADDRESSES);
        for (String type : List.of(Estate.NETWORKS, Estate.FIREWALLS)) {
            for (Resource part : estate.own(type)) {
                CloudException.attempt(() -> estate.resources().delete(part.id()))
                        .ifPresent(failure -> {
                            if (!failure.code().startsWith("InUse")) {
                                throw new CloudException(failure);
                            }
                            estate.notebook().kept("%s, which something else uses".formatted(part.id()));
                        });
            }
        }
    }

    /** Deleting a resource group deletes all that is in it, so only an empty one of the cluster's own goes. */
    private void removeGroup() {
        if (estate.resources().find(estate.group()).filter(estate::owns).isEmpty()) {
            return;
        }
        boolean empty = OWN_TYPES.stream()
                        .allMatch(type ->
                                estate.resources().list(estate.all(type)).isEmpty())
                && estate.resources().list(estate.group() + "/resources").stream()
                        .map(each -> each.json().path("type").asString(""))
                        .allMatch(type -> type.matches("(?i)(%s)(/.*)?".formatted(String.join("|", OWN_TYPES))));
        if (empty) {
            estate.resources().delete(estate.group());
        } else {
            estate.notebook()
                    .kept("Resource group %s, which is not empty"
                            .formatted(estate.venue().resourceGroup()));
        }
    }

    private void remove(String... types) {
        for (String type : types) {
            delete(estate.own(type));
        }
    }

    private void delete(List<Resource> doomed) {
        Batches.each(doomed.stream().map(Resource::id).toList(), estate.resources()::delete)
                .ifPresent(failure -> {
                    throw new CloudException(failure);
                });
    }

    private static boolean isKept(Resource disk) {
        return Boolean.parseBoolean(disk.tag(HeadDisks.KEEP_TAG));
    }
}
