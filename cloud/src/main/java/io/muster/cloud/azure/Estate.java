package io.muster.cloud.azure;

import io.muster.cloud.CloudException;
import io.muster.cloud.head.Notebook;
import io.muster.core.cloud.AzureHead;
import io.muster.core.cloud.AzureTemplate;
import io.muster.core.cloud.AzureVenue;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Owner;
import io.muster.core.head.Design;
import io.muster.core.head.Head;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Where one whole cluster is, and what its parts are called. The names follow from its id, so a step finds its own. */
record Estate(Design design, Notebook notebook, AzureVenue venue, Resources resources, Sizes sizes) {
    static final String VMS = "Microsoft.Compute/virtualMachines";
    static final String SETS = "Microsoft.Compute/virtualMachineScaleSets";
    static final String DISKS = "Microsoft.Compute/disks";
    static final String NICS = "Microsoft.Network/networkInterfaces";
    static final String ADDRESSES = "Microsoft.Network/publicIPAddresses";
    static final String FIREWALLS = "Microsoft.Network/networkSecurityGroups";
    static final String NETWORKS = "Microsoft.Network/virtualNetworks";
    static final String IDENTITIES = "Microsoft.ManagedIdentity/userAssignedIdentities";
    static final String ACCOUNTS = "Microsoft.Storage/storageAccounts";

    private static final String SUBSCRIPTION_NOTE = "azure.subscription";

    /** Calls Azure only if nothing else names the subscription. */
    static Estate of(Design design, Notebook notebook, Map<String, String> environment) {
        AzureHead head = settingsOf(design);
        Session session = Session.open(head.endpoints().or(environment), environment, InstantSource.system());
        String subscription = Optional.of(head.subscription())
                .filter(id -> !id.isEmpty())
                .or(() -> notebook.get(SUBSCRIPTION_NOTE))
                .or(() -> Optional.ofNullable(environment.get("AZURE_SUBSCRIPTION_ID"))
                        .filter(id -> !id.isBlank()))
                .orElseGet(() -> onlySubscription(Resources.at(session)));
        var venue = new AzureVenue(
                subscription.strip().toLowerCase(Locale.ROOT),
                head.resourceGroup().isEmpty() ? "muster-" + plain(design.name()) : head.resourceGroup(),
                head.region(),
                session.endpoints());
        var arm = new Arm(venue, session);
        return new Estate(
                design, notebook, venue, new Resources(arm, session), new Sizes(arm, venue.region(), session.clock()));
    }

    AzureHead settings() {
        return settingsOf(design);
    }

    /** From now on the cluster is looked for there, whatever the environment says. */
    void settle() {
        notebook.put(SUBSCRIPTION_NOTE, venue.subscription());
    }

    String subscription() {
        return "/subscriptions/" + venue.subscription();
    }

    String group() {
        return subscription() + "/resourceGroups/" + venue.resourceGroup();
    }

    String name(String part) {
        return "%s-%.6s-%s".formatted(plain(design.name()), notebook.owner().id(), part);
    }

    /** The id under which all of a type are listed. */
    String all(String type) {
        return group() + "/providers/" + type;
    }

    String id(String type, String part) {
        return all(type) + "/" + name(part);
    }

    /** The start of a new resource. */
    ObjectNode body() {
        ObjectNode body = JsonNodeFactory.instance.objectNode().put("location", venue.region());
        tags().forEach(body.putObject("tags")::put);
        return body;
    }

    Map<String, String> tags() {
        var tags = new TreeMap<>(design.head().tags());
        tags.putAll(notebook.tags());
        return tags;
    }

    /** What was made with the cluster, and what its controller has made. */
    List<Resource> own(String type) {
        return resources.list(all(type)).stream().filter(this::owns).toList();
    }

    boolean owns(Resource resource) {
        String id = notebook.owner().id();
        return resource.tag(Notebook.PART_OF_TAG).equals(id)
                || resource.tag(Owner.ID_TAG).equals(id);
    }

    List<Group> groups() {
        return design.layout().groups().stream()
                .filter(group -> group.venue() instanceof AzureVenue)
                .toList();
    }

    List<AzureTemplate> templates() {
        return groups().stream().map(group -> (AzureTemplate) group.template()).toList();
    }

    /** The head's. */
    String subnet() {
        return settings().subnet().isEmpty()
                ? id(NETWORKS, "network") + "/subnets/cluster"
                : venue.subnetId(settings().subnet());
    }

    /** A group that has left out its subscription or resource group has gaps in the id. */
    String subnetOf(AzureTemplate template) {
        return template.subnet().isEmpty()
                ? subnet()
                : template.subnet()
                        .replace("/subscriptions//", subscription() + "/")
                        .replace("/resourceGroups//", "/resourceGroups/" + venue.resourceGroup() + "/");
    }

    static CloudException mistake(String words) {
        return new CloudException(Failure.Kind.FATAL, "", words);
    }

    private static AzureHead settingsOf(Design design) {
        return ((Head.InAzure) design.head().place()).settings();
    }

    private static String onlySubscription(Resources resources) {
        List<String> ids = resources.list("/subscriptions").stream()
                .filter(each -> each.json().path("state").asString("").equals("Enabled"))
                .map(each -> each.json().path("subscriptionId").asString(""))
                .toList();
        if (ids.size() != 1) {
            throw mistake(
                    "These credentials see %d subscriptions %s. Name one in head.azure.subscription or AZURE_SUBSCRIPTION_ID."
                            .formatted(ids.size(), ids));
        }
        return ids.getFirst();
    }

    /** Fit for a host name, with room for a suffix. */
    private static String plain(String name) {
        String plain = "%.40s"
                .formatted(name)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "-")
                .replaceAll("^-|-$", "");
        return plain.isEmpty() ? "cluster" : plain;
    }
}
