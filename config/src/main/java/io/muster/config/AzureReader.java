package io.muster.config;

import io.muster.core.cloud.AzureTemplate;
import io.muster.core.cloud.AzureTemplateBuilder;
import io.muster.core.cloud.AzureVenue;
import io.muster.core.cloud.AzureVenue.Endpoints;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Market;
import io.muster.core.cloud.RootVolume;
import io.muster.core.cloud.Template;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the {@code azure} key of a group, and refuses what Azure would refuse only at the first launch. */
final class AzureReader implements CloudReader {
    private static final String NAME = "[\\w.()-]+";
    private static final String IN_GROUP = "(?i:/subscriptions/[^/]+/resourceGroups/[^/]+/providers/%s/.+)";
    private static final List<String> DISK_TYPES =
            List.of("Premium_LRS", "StandardSSD_LRS", "Standard_LRS", "Premium_ZRS", "StandardSSD_ZRS");
    private static final int LARGEST_DISK = 4095;

    /** Azure's fifty, less those that Muster may put on a scale set. */
    private static final int MOST_TAGS = 40;

    private static final List<Key<AzureTemplateBuilder>> KEYS = List.of(
            new Key<>("image", (to, value) -> to.image(image(value))),
            new Key<>("infiniband", (to, value) -> to.infiniband(value.flag())),
            new Key<>("sshKey", (to, value) -> to.sshKey(sshKey(value))),
            new Key<>("identity", (to, value) -> to.identity(identity(value))),
            new Key<>(
                    "maxSpotPrice",
                    (to, value) -> to.maxSpotPrice(
                            value.matching("(?=.*[1-9])\\d{1,6}(\\.\\d{1,5})?", "US dollars an hour, like 0.45"))),
            new Key<>("diskEncryptionSet", (to, value) -> to.diskEncryptionSet(diskEncryptionSet(value))),
            new Key<>("encryptionAtHost", (to, value) -> to.encryptionAtHost(value.flag())));

    private static final List<String> PLACE = List.of("subscription", "resourceGroup", "region", "subnet");
    private static final List<String> ALL_KEYS =
            Key.names(KEYS, "subscription", "resourceGroup", "region", "subnet", "endpoints");

    @Override
    public String key() {
        return "azure";
    }

    @Override
    public boolean hasTypes() {
        return true;
    }

    @Override
    public AzureVenue venue(Section entry) {
        Section own = own(entry);
        return new AzureVenue(
                own.find("subscription").map(AzureReader::subscription).orElse(""),
                own.find("resourceGroup").map(AzureReader::resourceGroup).orElse(""),
                own.find("region").map(AzureReader::region).orElse(""),
                own.find("endpoints").map(AzureReader::endpoints).orElse(Endpoints.PUBLIC));
    }

    @Override
    public Template template(Section entry) {
        Section own = own(entry);
        String subnet = own.find("subnet")
                .map(AzureReader::subnet)
                .map(venue(entry)::subnetId)
                .orElse("");
        AzureTemplateBuilder template = AzureTemplateBuilder.builder(AzureTemplate.in(subnet));
        own.applyTo(template, KEYS);
        return template.build();
    }

    @Override
    public void check(Section entry, Group group) {
        checkMachine(entry, group.rootVolume(), group.tags());
        own(entry)
                .refuse(
                        "maxSpotPrice",
                        !group.markets().contains(Market.SPOT),
                        "Add spot to markets, or leave this out.");
        own(entry)
                .refuse(
                        "infiniband",
                        ((AzureTemplate) group.template()).infiniband()
                                && group.choices().size() > 1,
                        "InfiniBand joins only the VMs of one scale set, which has one type, one zone and one market. Make a group for each.");
    }

    /** What a group and a head have alike. */
    static void checkMachine(Section entry, RootVolume rootVolume, Map<String, String> tags) {
        var _ = entry.require("types").allMatching("(?i)Standard_[\\w-]+", "a size, like Standard_F4s_v2");
        entry.find("zones").ifPresent(zones -> zones.allMatching("[1-9]", "a zone's number, like 1"));
        entry.find("rootVolume").ifPresent(volume -> checkVolume(volume, rootVolume));
        entry.find("tags").ifPresent(given -> checkTags(given, tags));
    }

    /** Only under a head in Azure may a group leave out where it is: starting the cluster fills that in. */
    static void requirePlaces(Section file) {
        if (file.find("head").filter(AzureReader::isInAzure).isPresent()) {
            return;
        }
        for (Value entry : file.find("nodes").map(Value::items).orElse(List.of())) {
            if (isInAzure(entry)) {
                Value own = entry.peek("azure").orElseThrow(() -> entry.error("This entry has no 'azure'. Add it."));
                PLACE.forEach(new Section(own, ALL_KEYS)::require);
            }
        }
    }

    private static boolean isInAzure(Value entry) {
        return entry.peek("provider")
                .filter(provider -> provider.text().equalsIgnoreCase("azure"))
                .isPresent();
    }

    private Section own(Section entry) {
        return entry.section(key(), ALL_KEYS);
    }

    static String subscription(Value value) {
        return lower(value.matching(
                "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}", "the id that 'az account show' prints"));
    }

    static String resourceGroup(Value value) {
        return lower(value.matching(NAME, "the name of a resource group"));
    }

    static String region(Value value) {
        return lower(value.matching("[A-Za-z][A-Za-z0-9 ]+", "a region, like westeurope"))
                .replace(" ", "");
    }

    static String image(Value value) {
        return value.matching(
                "[\\w.-]+(:[\\w.-]+){3}|" + IN_GROUP.formatted("Microsoft.Compute"),
                "publisher:offer:sku:version, or the resource id of an image");
    }

    static String sshKey(Value value) {
        return value.matching("ssh-(rsa|ed25519) AAAA\\S+( .*)?", "the line in an RSA or Ed25519 .pub file");
    }

    static String identity(Value value) {
        return id(value, "Microsoft.ManagedIdentity/userAssignedIdentities", "a user-assigned identity");
    }

    static String diskEncryptionSet(Value value) {
        return id(value, "Microsoft.Compute/diskEncryptionSets", "a disk encryption set");
    }

    static String id(Value value, String type, String what) {
        return value.matching(IN_GROUP.formatted(type), "the resource id of " + what);
    }

    static Endpoints endpoints(Value value) {
        var given = new Section(value, List.of("login", "management", "prices", "metadata"));
        return new Endpoints(
                url(given, "login", Endpoints.PUBLIC.login()),
                url(given, "management", Endpoints.PUBLIC.management()),
                url(given, "prices", Endpoints.PUBLIC.prices()),
                url(given, "metadata", Endpoints.PUBLIC.metadata()));
    }

    private static String url(Section given, String key, String usual) {
        return given.find(key).map(Value::url).orElse(usual).replaceFirst("/+$", "");
    }

    static String subnet(Value value) {
        return value.matching(
                "(%s/){1,2}%s|%s"
                        .formatted(NAME, NAME, IN_GROUP.formatted("Microsoft.Network/virtualNetworks/[^/]+/subnets")),
                "network/subnet, group/network/subnet, or a subnet's resource id");
    }

    private static void checkVolume(Value value, RootVolume volume) {
        if (!volume.type().isEmpty() && !DISK_TYPES.contains(volume.type())) {
            throw value.error("Azure cannot boot from type '%s'. Write one of %s."
                    .formatted(volume.type(), String.join(", ", DISK_TYPES)));
        }
        if (volume.iops() > 0 || volume.throughput() > 0) {
            throw value.error(
                    "Azure sets an OS disk's %s by its size and type. Leave that out, and choose a larger or a Premium_LRS disk."
                            .formatted(volume.iops() > 0 ? "iops" : "throughput"));
        }
        if (!volume.encrypted()) {
            throw value.error("Azure's disks are always encrypted. Leave 'encrypted' out.");
        }
        if (volume.gibibytes() > LARGEST_DISK) {
            throw value.error("An OS disk's size is at most %dG. Write a smaller one.".formatted(LARGEST_DISK));
        }
    }

    private static void checkTags(Value value, Map<String, String> tags) {
        if (tags.size() > MOST_TAGS) {
            throw value.error("Azure has room for %d tags besides Muster's. Leave some out.".formatted(MOST_TAGS));
        }
        tags.forEach((key, text) -> {
            if (!key.matches("[^<>%&\\\\?/]{1,512}") || text.length() > 256) {
                throw value.error("Azure would refuse '" + key
                        + "'. A key has up to 512 characters and none of < > % & \\ ? /; a value has up to 256.");
            }
        });
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
