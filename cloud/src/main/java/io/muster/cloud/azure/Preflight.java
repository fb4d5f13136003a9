package io.muster.cloud.azure;

import io.muster.cloud.CloudException;
import io.muster.cloud.head.Finding;
import io.muster.core.cloud.AzureHead;
import io.muster.core.cloud.AzureTemplate;
import io.muster.core.cloud.AzureVenue;
import io.muster.core.cloud.Choice;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Market;
import io.muster.core.head.Head;
import io.muster.core.head.Storage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what Azure would refuse of a design, before anything is made. */
final class Preflight {
    private final Estate estate;
    private final Set<Finding> findings = new LinkedHashSet<>();

    private Preflight(Estate estate) {
        this.estate = estate;
    }

    /** Throws if Azure cannot be asked at all. */
    static List<Finding> of(Estate estate) {
        estate.sizes().refresh();
        var preflight = new Preflight(estate);
        preflight.checkHead();
        estate.groups().forEach(preflight::checkGroup);
        estate.design().storage().forEach(preflight::checkStorage);
        preflight.checkPermissions();
        return List.copyOf(preflight.findings);
    }

    private void checkHead() {
        Head head = estate.design().head();
        AzureHead settings = estate.settings();
        attempt("Size", () -> {
            List<Failure> bars = head.types().stream()
                    .flatMap(type ->
                            estate.sizes().named(type).bars(new Choice(type, head.zone(), Market.ON_DEMAND)).stream())
                    .toList();
            if (bars.size() == head.types().size()) {
                error("Size", bars.getFirst().message() + " Give the head another size or zone.");
            }
        });
        if (!settings.subnet().isEmpty()) {
            require("Subnet", estate.subnet());
        }
        require("SecurityGroup", settings.securityGroup());
        require("Identity", settings.identity());
        if (settings.publicAddress()
                && settings.securityGroup().isEmpty()
                && settings.sshFrom().contains("0.0.0.0/0")) {
            warn("SshFrom", "The head's port 22 is open to every address. Narrow that with head.azure.sshFrom.");
        }
    }

    private void checkGroup(Group group) {
        var venue = (AzureVenue) group.venue();
        var template = (AzureTemplate) group.template();
        AzureVenue own = estate.venue();
        if (differs(venue.subscription(), own.subscription()) || differs(venue.resourceGroup(), own.resourceGroup())) {
            error(
                    "ResourceGroup",
                    "A cluster lives in one resource group, here %s. Leave out the subscription and resourceGroup of group %s."
                            .formatted(own.resourceGroup(), group.name()));
        }
        if (!template.subnet().isEmpty()) {
            require("Subnet", estate.subnetOf(template));
        }
        require("Identity", template.identity());
        if (differs(venue.region(), own.region())) {
            if (template.subnet().isEmpty()) {
                error(
                        "Subnet",
                        "Group %s is in another region than the head. Give it a subnet there that reaches the head's."
                                .formatted(group.name()));
            }
            return;
        }
        for (String type : group.types()) {
            attempt("Size", () -> {
                if (!architecture(type)
                        .equals(architecture(estate.design().head().types().getFirst()))) {
                    error(
                            "Architecture",
                            "%s of group %s has another architecture than the head. Choose sizes of one."
                                    .formatted(type, group.name()));
                }
            });
        }
    }

    private void checkStorage(Storage storage) {
        if (storage.id().isEmpty()) {
            return;
        }
        if (storage.kind() != Storage.Kind.DISK
                || !storage.id().matches("(?i)/subscriptions/[\\w.()/-]+/" + Estate.DISKS + "/[\\w.-]+")) {
            error(
                    "Storage",
                    "The id of storage %s is not the resource id of a disk. Write that, or for a file system its source."
                            .formatted(storage.name()));
            return;
        }
        String user = require("Storage", storage.id())
                .map(disk -> disk.json().path("managedBy").asString(""))
                .orElse("");
        if (!user.isEmpty() && !user.equalsIgnoreCase(new HeadVm(estate).id())) {
            error(
                    "Storage",
                    "The disk of storage %s is attached to %s. Detach it first.".formatted(storage.name(), user));
        }
    }

    private void checkPermissions() {
        var permissions = new Permissions(estate);
        Stream.concat(estate.settings().roles().stream(), estate.settings().nodeRoles().stream())
                .forEach(role -> attempt("Role", () -> permissions.role(role.role())));
        if (estate.settings().identity().isEmpty()
                && permissions.secretUrl().isPresent()
                && permissions.secret().isEmpty()) {
            warn(
                    "Secret",
                    "The vault of directory.passwordSecret is not in this subscription. Let the head read it, with head.azure.roles.");
        }
    }

    private String architecture(String type) {
        return estate.sizes().named(type).capability("CpuArchitectureType", "x64");
    }

    private Optional<Resource> require(String check, String id) {
        if (id.isEmpty()) {
            return Optional.empty();
        }
        Optional<Resource> found = estate.resources().find(id);
        if (found.isEmpty()) {
            error(check, "There is no %s. Correct the name, or make it first.".formatted(id));
        }
        return found;
    }

    private void attempt(String check, Runnable question) {
        CloudException.attempt(question).ifPresent(failure -> error(check, failure.words()));
    }

    private void error(String check, String message) {
        findings.add(new Finding(Finding.Level.ERROR, check, message));
    }

    private void warn(String check, String message) {
        findings.add(new Finding(Finding.Level.WARNING, check, message));
    }

    private static boolean differs(String given, String own) {
        return !given.isEmpty() && !given.equals(own);
    }
}
