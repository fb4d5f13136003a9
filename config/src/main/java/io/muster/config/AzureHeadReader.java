package io.muster.config;

import io.muster.core.cloud.AzureHead;
import io.muster.core.cloud.AzureHeadBuilder;
import java.util.List;

/** Reads {@code head.azure}. */
final class AzureHeadReader {
    private static final List<Key<AzureHeadBuilder>> KEYS = List.of(
            new Key<>("subscription", (to, value) -> to.subscription(AzureReader.subscription(value))),
            new Key<>("resourceGroup", (to, value) -> to.resourceGroup(AzureReader.resourceGroup(value))),
            new Key<>("endpoints", (to, value) -> to.endpoints(AzureReader.endpoints(value))),
            new Key<>("subnet", (to, value) -> to.subnet(AzureReader.subnet(value))),
            new Key<>("image", (to, value) -> to.image(AzureReader.image(value))),
            new Key<>("sshKey", (to, value) -> to.sshKey(AzureReader.sshKey(value))),
            new Key<>("publicAddress", (to, value) -> to.publicAddress(value.flag())),
            new Key<>(
                    "sshFrom",
                    (to, value) -> to.sshFrom(value.allMatching(
                            "((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)(/(3[0-2]|[12]?\\d))?",
                            "an address range, like 203.0.113.0/24"))),
            new Key<>(
                    "securityGroup",
                    (to, value) -> to.securityGroup(AzureReader.id(
                            value, "Microsoft.Network/networkSecurityGroups", "a network security group"))),
            new Key<>("identity", (to, value) -> to.identity(AzureReader.identity(value))),
            new Key<>("roles", (to, value) -> to.roles(roles(value))),
            new Key<>("nodeRoles", (to, value) -> to.nodeRoles(roles(value))),
            new Key<>("diskEncryptionSet", (to, value) -> to.diskEncryptionSet(AzureReader.diskEncryptionSet(value))),
            new Key<>("encryptionAtHost", (to, value) -> to.encryptionAtHost(value.flag())));

    private AzureHeadReader() {}

    static AzureHead read(Value value) {
        var section = new Section(value, Key.names(KEYS, "region"));
        AzureHeadBuilder head = AzureHeadBuilder.builder(AzureHead.in(AzureReader.region(section.require("region"))));
        section.applyTo(head, KEYS);
        section.refuse(
                "roles",
                !head.identity().isEmpty(),
                "Muster gives no roles to an identity that you name. Assign them yourself, or leave 'identity' out.");
        section.refuse(
                "sshFrom",
                !head.securityGroup().isEmpty(),
                "Muster does not change a security group that you name. Put the rule there, or leave 'securityGroup' out.");
        return head.build();
    }

    private static List<AzureHead.Role> roles(Value value) {
        return value.items().stream()
                .map(item -> new Section(item, List.of("role", "scope")))
                .map(entry -> new AzureHead.Role(
                        entry.require("role").matching("[\\w ()./-]+", "a role's name, like Storage Blob Data Reader"),
                        entry.find("scope")
                                .map(scope -> scope.matching("(?i)/subscriptions(/[\\w.()-]+)+", "a resource id"))
                                .orElse("")))
                .toList();
    }
}
