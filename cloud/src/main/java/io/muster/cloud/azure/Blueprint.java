package io.muster.cloud.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.core.cloud.AzureTemplate;
import io.muster.core.cloud.Choice;
import io.muster.core.cloud.LaunchOrder;
import io.muster.core.cloud.Market;
import io.muster.core.cloud.RootVolume;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.Map;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** What Azure is sent to make VMs, singly or as a scale set. The same blueprint gives the same text. */
record Blueprint(
        AzureTemplate template,
        Choice choice,
        RootVolume volume,
        Map<String, String> tags,
        String script,
        Size size,
        String region) {
    static final String ADMIN = "azureuser";

    /** Azure makes no VM without a key or a password. This key is the SHA-256 of "muster", so no one has its private half. */
    private static final String NOBODYS_KEY =
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHTNGMAW2QL5QFVN/QdUXyGQZLJ/5uiQ6UR/DJ43eQOo";

    static Blueprint of(LaunchOrder order, Size size, String region) {
        return new Blueprint(
                (AzureTemplate) order.group().template(),
                order.launch().choice(),
                order.group().rootVolume(),
                order.tags(),
                order.boot().script(),
                size,
                region);
    }

    /** Without {@code deleteOption} the disk and the NIC would outlive the VM. */
    ObjectNode vm(String name) {
        ObjectNode vm = resource(Map.of());
        ObjectNode profile = fill(vm.putObject("properties"));
        profile.putObject("hardwareProfile").put("vmSize", size.name());
        profile.withObject("/osProfile").put("computerName", name);
        profile.withObject("/storageProfile/osDisk").put("deleteOption", "Delete");
        profile.withObject("/networkProfile").put("networkApiVersion", "2020-11-01");
        ObjectNode nic = profile.withObject("/networkProfile/networkInterfaceConfigurations/0")
                .put("name", name + "-nic");
        nic.withObject("/properties").put("deleteOption", "Delete");
        tags.forEach(nic.putObject("tags")::put);
        return vm;
    }

    /** Overprovisioning would boot VMs that Azure then takes away. */
    ObjectNode scaleSet(int capacity, Map<String, String> moreTags) {
        ObjectNode set = resource(moreTags);
        set.putObject("sku").put("name", size.name()).put("capacity", capacity);
        ObjectNode properties = set.putObject("properties")
                .put("orchestrationMode", "Uniform")
                .put("overprovision", false)
                .put("singlePlacementGroup", true);
        properties.putObject("upgradePolicy").put("mode", "Manual");
        fill(properties.putObject("virtualMachineProfile"))
                .withObject("/osProfile")
                .put("computerNamePrefix", "muster-");
        return set;
    }

    private ObjectNode resource(Map<String, String> moreTags) {
        ObjectNode resource = JsonNodeFactory.instance.objectNode().put("location", region);
        ObjectNode all = resource.putObject("tags");
        tags.forEach(all::put);
        moreTags.forEach(all::put);
        if (!choice.zone().isEmpty()) {
            resource.putArray("zones").add(choice.zone());
        }
        if (!template.identity().isEmpty()) {
            resource.putObject("identity")
                    .put("type", "UserAssigned")
                    .putObject("userAssignedIdentities")
                    .putObject(template.identity());
        }
        return resource;
    }

    private ObjectNode fill(ObjectNode profile) {
        if (choice.market() == Market.SPOT) {
            String most = template.maxSpotPrice();
            profile.put("priority", "Spot").put("evictionPolicy", "Delete");
            profile.putObject("billingProfile").put("maxPrice", new BigDecimal(most.isEmpty() ? "-1" : most));
        }
        if (template.encryptionAtHost()) {
            profile.putObject("securityProfile").put("encryptionAtHost", true);
        }
        profile.withObject("/diagnosticsProfile/bootDiagnostics").put("enabled", true);
        image(profile.withObject("/storageProfile/imageReference"));
        disk(profile.withObject("/storageProfile/osDisk"));
        system(profile.putObject("osProfile"));
        profile.withArray("/networkProfile/networkInterfaceConfigurations")
                .addObject()
                .put("name", "nic")
                .putObject("properties")
                .put("primary", true)
                .put("enableAcceleratedNetworking", size.has("AcceleratedNetworkingEnabled"))
                .putArray("ipConfigurations")
                .addObject()
                .put("name", "ip")
                .withObject("/properties/subnet")
                .put("id", template.subnet());
        return profile;
    }

    private void image(ObjectNode reference) {
        String image = template.image().isEmpty() ? defaultImage() : template.image();
        if (image.startsWith("/")) {
            reference.put("id", image);
        } else {
            String[] parts = image.split(":", -1);
            reference
                    .put("publisher", parts[0])
                    .put("offer", parts[1])
                    .put("sku", parts[2])
                    .put("version", parts[3]);
        }
    }

    private String defaultImage() {
        if (size.gpus() > 0 || template.infiniband()) {
            return "microsoft-dsvm:ubuntu-hpc:2404:latest";
        }
        String edition = "server";
        if (size.capability("CpuArchitectureType", "").equalsIgnoreCase("Arm64")) {
            edition = "server-arm64";
        } else if (!size.capability("HyperVGenerations", "V2").contains("V2")) {
            edition = "server-gen1";
        }
        return "Canonical:ubuntu-24_04-lts:%s:latest".formatted(edition);
    }

    private void disk(ObjectNode disk) {
        disk.put("createOption", "FromImage");
        if (volume.gibibytes() > 0) {
            disk.put("diskSizeGB", volume.gibibytes());
        }
        ObjectNode managed = disk.putObject("managedDisk")
                .put("storageAccountType", volume.type().isEmpty() ? size.usualDisk() : volume.type());
        if (!template.diskEncryptionSet().isEmpty()) {
            managed.putObject("diskEncryptionSet").put("id", template.diskEncryptionSet());
        }
    }

    private void system(ObjectNode system) {
        system.put("adminUsername", ADMIN)
                .put("customData", Base64.getEncoder().encodeToString(script.getBytes(UTF_8)))
                .putObject("linuxConfiguration")
                .put("disablePasswordAuthentication", true)
                .withArray("/ssh/publicKeys")
                .addObject()
                .put("path", "/home/" + ADMIN + "/.ssh/authorized_keys")
                .put("keyData", template.sshKey().isEmpty() ? NOBODYS_KEY : template.sshKey());
    }
}
