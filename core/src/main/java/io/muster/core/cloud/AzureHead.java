package io.muster.core.cloud;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;

/**
 * Where a whole cluster lives in Azure, and how its head node is made. Text that is empty is not set, and what it would
 * name is made.
 *
 * @param subscription empty for that of the environment or the credentials
 * @param subnet as the file has it, since it may leave out the resource group
 * @param publicAddress whether the head has one
 * @param sshFrom the address ranges that may reach the head's port 22
 * @param securityGroup a whole resource id, like {@code identity} and {@code diskEncryptionSet}
 * @param roles for the head's identity, beside those that Muster needs
 * @param nodeRoles for an identity that is made for the nodes
 */
@RecordBuilder
public record AzureHead(
        String subscription,
        String resourceGroup,
        String region,
        AzureVenue.Endpoints endpoints,
        String subnet,
        String image,
        String sshKey,
        boolean publicAddress,
        List<String> sshFrom,
        String securityGroup,
        String identity,
        List<Role> roles,
        List<Role> nodeRoles,
        String diskEncryptionSet,
        boolean encryptionAtHost) {
    /**
     * A role assignment.
     *
     * @param role the role's name or id
     * @param scope a resource id; empty for the cluster's resource group
     */
    public record Role(String role, String scope) {}

    /** Without what an update may change. */
    public AzureHead fixed() {
        return AzureHeadBuilder.builder(this)
                .publicAddress(true)
                .sshFrom(List.of())
                .roles(List.of())
                .nodeRoles(List.of())
                .build();
    }

    public static AzureHead in(String region) {
        return new AzureHead(
                "",
                "",
                region,
                AzureVenue.Endpoints.PUBLIC,
                "",
                "",
                "",
                true,
                List.of("0.0.0.0/0"),
                "",
                "",
                List.of(),
                List.of(),
                "",
                false);
    }
}
