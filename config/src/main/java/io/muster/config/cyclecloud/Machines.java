package io.muster.config.cyclecloud;

import io.muster.config.importing.Tree;
import io.muster.core.value.BadInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Carries over what the head node and an array have alike: size, zone, image, OS disk, tags and start script. */
final class Machines {
    static final String USUAL_SIZE = "Standard_D4s_v5";

    private static final String TOO_OLD =
            ".*(centos|(alma(linux)?|rocky|rhel)\\W*(\\w+\\W+)??[78](?!\\d)|ubuntu.*\\D(1[468]|20)[._]?(04)?(?!\\d)).*";
    private static final Map<String, String> IMAGES = Map.of(
            "ubuntu22", "microsoft-dsvm:ubuntu-hpc:2204:latest",
            "ubuntu24", "microsoft-dsvm:ubuntu-hpc:2404:latest",
            "almalinux9", "almalinux:almalinux-hpc:9-hpc-gen2:latest");

    private Machines() {}

    static List<String> types(Role role) {
        if (role.take("MachineType").isEmpty()) {
            role.missing("MachineType", USUAL_SIZE);
        }
        return role.read("MachineType", given -> {
                    if (given.words().isEmpty()
                            || !given.words().stream().allMatch(size -> size.matches("(?i)Standard_[\\w-]+"))) {
                        throw new BadInputException("'%s' is not a size of Azure's. Write one like Standard_F4s_v2."
                                .formatted(given.text()));
                    }
                    return given.words();
                })
                .orElse(List.of(USUAL_SIZE));
    }

    static Optional<String> region(Role role) {
        return role.read("Region", given -> given.matching("[a-z][a-z0-9 ]+", "a region, like westeurope"));
    }

    static Optional<String> subnet(Role role) {
        Optional<String> subnet = Optional.empty();
        for (String key : List.of("SubnetId", "network-interface eth0.SubnetId")) {
            Optional<String> outer = subnet;
            subnet = role.read(
                            key,
                            given -> given.matching(
                                    "([\\w.()-]+/){1,2}[\\w.()-]+|/subscriptions/.+/subnets/.+",
                                    "group/network/subnet"))
                    .or(() -> outer);
        }
        return subnet;
    }

    static void carry(Role role, Tree machine) {
        role.with("Zone", given -> {
            if (!given.is("any")) {
                var _ = given.matching("[1-9](, ?[1-9]){0,8}", "a zone's number, like 1");
                machine.put("zones", given.words(), given.place());
            }
        });
        rootVolume(role, machine.section("rootVolume"));
        tags(role, machine);
        Tree azure = machine.section("azure");
        image(role, azure);
        for (String key : List.of("EncryptionAtHost", "Azure.EncryptionAtHost")) {
            role.with(key, given -> azure.put("encryptionAtHost", given.value().truth(), given.place()));
        }
        role.with(
                "volume boot.Azure.Encryption.DiskEncryptionSetId",
                given -> azure.put("diskEncryptionSet", given.text(), given.place()));
        role.with("CloudInit", given -> startScript(role, given, machine));
        role.agree("ShutdownPolicy", "terminate");
        List.of(
                        "Interruptible",
                        "EnableNodeHealthChecks",
                        "EnableTerminateNotification",
                        "IsReturnProxy",
                        "UsePublicNetwork",
                        "configuration.slurm.ha_enabled")
                .forEach(key -> role.agree(key, "false"));
        role.agree("MaxPrice", "-1(\\.0*)?");
    }

    private static void rootVolume(Role role, Tree volume) {
        role.with("volume boot.Size", given -> {
            if (given.count() > 0) {
                volume.put("size", given.count() + "G", given.place());
            }
        });
        // With SSD, Muster's own choice is the same: premium storage where the size allows it.
        if (!role.flag("volume boot.SSD", true)) {
            volume.put("type", "Standard_LRS");
        }
        role.with("volume boot.StorageAccountType", given -> volume.put("type", given.text(), given.place()));
    }

    private static void tags(Role role, Tree machine) {
        var tags = new LinkedHashMap<String, String>();
        role.with("Tags", given -> {
            if (!(given.value() instanceof Datum.Fields(var fields))) {
                throw new BadInputException(
                        "This is not a record. Write Tags.NAME = value, or Tags := [NAME = \"value\"].");
            }
            fields.forEach((name, value) -> tags.put(name, value.text()));
        });
        for (String key : role.keys("Tags.")) {
            role.with(key, given -> tags.put(key.substring("Tags.".length()), given.text()));
        }
        tags.values().removeIf(String::isBlank);
        if (!tags.isEmpty()) {
            machine.put("tags", tags);
        }
    }

    private static void image(Role role, Tree azure) {
        Optional<Role.Given> named = role.take("ImageName");
        Optional<Role.Given> stated = role.take("ImageId")
                .or(() -> role.take("Azure.Publisher")
                        .map(publisher -> new Role.Given(
                                publisher.attribute(),
                                new Datum.Text(String.join(
                                        ":",
                                        publisher.text(),
                                        role.text("Azure.Offer"),
                                        role.text("Azure.Sku"),
                                        role.take("Azure.ImageVersion")
                                                .map(Role.Given::text)
                                                .orElse("latest"))))));
        if (stated.isPresent()) {
            named.ifPresent(given -> role.skip(given, "The image that is named in full takes its place."));
        }
        stated.or(() -> named).ifPresent(given -> {
            String image = IMAGES.getOrDefault(
                    given.text().toLowerCase(Locale.ROOT).replaceFirst("^cycle\\.image\\.", ""), given.text());
            boolean own = image.matches("(?i)/subscriptions/.+");
            if (!own && image.length() < 200 && given.is(TOO_OLD)) {
                role.skip(
                        given,
                        "Muster needs glibc 2.34, and %s is older. The machines get Ubuntu 24.04, unless you name another under azure.image."
                                .formatted(image));
            } else if (!own && given.is("(?s).*(windows|cycle\\.image\\.win).*")) {
                role.skip(given, "Muster runs only on Linux, so the machines get Ubuntu 24.04.");
            } else if (own || image.matches("[\\w.-]+(:[\\w.-]+){3}")) {
                azure.put("image", image, given.place());
            } else {
                role.skip(
                        given,
                        "Only CycleCloud knows the name %s. The machines get Ubuntu 24.04, unless you give publisher:offer:sku:version."
                                .formatted(image));
            }
        });
    }

    /** Nobody can say how a value must be quoted at some place in another's script, so only harmless ones are let in. */
    private static void startScript(Role role, Role.Given given, Tree machine) {
        Attribute script = given.attribute();
        if (!given.text().startsWith("#!")) {
            role.skip(
                    given,
                    "Muster runs scripts that begin with #!, and no cloud-config. Put the commands under boot.beforeMounts.");
        } else if (script.splices(role.parameters).stream()
                .anyMatch(value -> !value.text().matches("[\\w@%+=:,./-]*"))) {
            role.skip(
                    given,
                    "A value that goes into this script has characters that a shell would act on. Put the script under boot.beforeMounts, with the value quoted.");
        } else {
            machine.section("boot").put("beforeMounts", List.of(given.text() + "\n"), given.place());
        }
    }
}
