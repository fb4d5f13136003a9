package io.muster.cloud.azure;

import io.muster.cloud.CloudException;
import io.muster.core.cloud.AzureHead;
import io.muster.core.cloud.AzureTemplate;
import io.muster.core.cloud.Choice;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Market;
import io.muster.core.head.Head;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The head node's VM. */
record HeadVm(Estate estate) {
    /** Azure marks a VM as failed both when it found no room for it at first and when it finds none after a stop. */
    private static final String HAS_RUN_NOTE = "azure.headHasRun";

    private static final Duration PAUSE = Duration.ofSeconds(5);

    String id() {
        return estate.id(Estate.VMS, "head");
    }

    Optional<Resource> find() {
        return estate.resources().find(id() + "?$expand=instanceView");
    }

    void bringUp(String userData, String sshKey) {
        Optional<Resource> found = atRest();
        boolean hasRun = estate.notebook().get(HAS_RUN_NOTE).isPresent();
        if (found.isEmpty() || (found.get().is("Failed") && !hasRun)) {
            create(userData, sshKey, head().types());
        } else if (!Resource.powered(found.get().view(), "running")) {
            estate.notebook().put(HAS_RUN_NOTE, "yes");
            var _ = estate.resources().post(id() + "/start", null);
        }
        estate.notebook().put(HAS_RUN_NOTE, "yes");
        attachDisks();
    }

    /** Gives a VM that exists the disks of a new design. */
    private void attachDisks() {
        atRest().ifPresent(vm -> {
            ObjectNode change = JsonNodeFactory.instance.objectNode();
            ArrayNode disks = change.withArray("/properties/storageProfile/dataDisks");
            vm.json().at("/properties/storageProfile/dataDisks").forEach(disks::add);
            if (new HeadDisks(estate).attach(disks)) {
                estate.resources().patch(id(), change);
            }
        });
    }

    void deallocate() {
        if (atRest().isPresent()) {
            var _ = estate.resources().post(id() + "/deallocate", null);
        }
    }

    /** Not forced, so that the disks which are kept are left in order. */
    void remove() {
        estate.resources().delete(id());
        estate.notebook().remove(HAS_RUN_NOTE);
    }

    /** A VM that failed must go before another can take its name. */
    private void create(String userData, String sshKey, List<String> types) {
        remove();
        try {
            Size size = estate.sizes().named(types.getFirst());
            var choice = new Choice(size.name(), head().zone(), Market.ON_DEMAND);
            size.bars(choice).ifPresent(bar -> {
                throw new CloudException(bar);
            });
            estate.resources().put(id(), body(size, choice, userData, sshKey));
        } catch (CloudException e) {
            Failure.Kind kind = e.failure().kind();
            if (types.size() == 1 || (kind != Failure.Kind.CAPACITY && kind != Failure.Kind.QUOTA)) {
                throw e;
            }
            estate.notebook()
                    .say("No %s is to be had (%s), so %s is tried"
                            .formatted(types.getFirst(), e.failure().code(), types.get(1)));
            create(userData, sshKey, types.subList(1, types.size()));
        }
    }

    private ObjectNode body(Size size, Choice choice, String userData, String sshKey) {
        AzureHead settings = estate.settings();
        var template = new AzureTemplate(
                estate.subnet(),
                settings.image(),
                false,
                sshKey,
                new Permissions(estate).headIdentity(),
                "",
                settings.diskEncryptionSet(),
                settings.encryptionAtHost());
        ObjectNode vm = new Blueprint(
                        template,
                        choice,
                        head().rootVolume(),
                        estate.tags(),
                        userData,
                        size,
                        estate.venue().region())
                .vm(estate.name("head"));
        vm.withObject("/properties")
                .putObject("networkProfile")
                .putArray("networkInterfaces")
                .addObject()
                .put("id", new HeadNetwork(estate).nic());
        var _ = new HeadDisks(estate).attach(vm.withArray("/properties/storageProfile/dataDisks"));
        return vm;
    }

    /** Waits for whatever an earlier command has left Azure doing. */
    private Optional<Resource> atRest() {
        Optional<Resource> found = find();
        while (found.filter(vm -> !vm.is("Succeeded|Failed|Canceled")).isPresent()) {
            estate.notebook().say("Azure is still busy with the head's VM");
            Resources.pause(PAUSE);
            found = find();
        }
        return found;
    }

    private Head head() {
        return estate.design().head();
    }
}
