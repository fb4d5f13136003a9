package io.muster.cloud.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.cloud.CloudException;
import io.muster.core.cloud.AzureHead;
import io.muster.core.cloud.AzureTemplate;
import io.muster.core.login.Directory;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The identities of a cluster's head and nodes, and their roles. Roles and their assignments bear no tags and may lie
 * outside the resource group, so each is noted before it is made.
 */
record Permissions(Estate estate) {
    private static final String NOTE = "azure.roles";
    private static final String DEFINITIONS = "/providers/Microsoft.Authorization/roleDefinitions";
    private static final String KEY_VAULT_SECRETS_USER = "4633458b-17de-408a-b874-0445c86b69e6";

    /** Over the subscription. */
    private static final List<String> READING = List.of(
            "Microsoft.Compute/skus/read",
            "Microsoft.Compute/locations/usages/read",
            "Microsoft.Compute/locations/operations/read",
            "Microsoft.Compute/virtualMachines/read");

    /** Over the resource group, and over each thing outside it that nodes are made with. */
    private static final List<String> RENTING = List.of(
            "Microsoft.Compute/virtualMachines/write",
            "Microsoft.Compute/virtualMachines/delete",
            "Microsoft.Compute/virtualMachines/instanceView/read",
            "Microsoft.Compute/virtualMachines/retrieveBootDiagnosticsData/action",
            "Microsoft.Compute/virtualMachineScaleSets/*",
            "Microsoft.Compute/disks/write",
            "Microsoft.Compute/disks/delete",
            "Microsoft.Compute/diskEncryptionSets/read",
            "Microsoft.Compute/images/read",
            "Microsoft.Compute/galleries/images/read",
            "Microsoft.Compute/galleries/images/versions/read",
            "Microsoft.Network/networkInterfaces/write",
            "Microsoft.Network/networkInterfaces/delete",
            "Microsoft.Network/networkInterfaces/join/action",
            "Microsoft.Network/virtualNetworks/subnets/join/action",
            "Microsoft.ManagedIdentity/userAssignedIdentities/assign/action");

    /** Over the depot's account alone, since the resource group may hold others. */
    private static final List<String> TALKING = List.of("Microsoft.Storage/storageAccounts/listServiceSas/action");

    private record Grant(String principal, String role, String scope) {
        String id() {
            return scope + "/providers/Microsoft.Authorization/roleAssignments/" + uuid(principal + role + scope);
        }
    }

    String headIdentity() {
        return estate.settings().identity().isEmpty()
                ? estate.id(Estate.IDENTITIES, "head")
                : estate.settings().identity();
    }

    /** Empty if nodes get none. */
    String nodeIdentity() {
        return estate.settings().nodeRoles().isEmpty() ? "" : estate.id(Estate.IDENTITIES, "nodes");
    }

    /** Also takes away what an earlier design asked for. */
    void grant() {
        var grants = new ArrayList<Grant>();
        if (!nodeIdentity().isEmpty()) {
            grants.addAll(named(principalOf(nodeIdentity()), estate.settings().nodeRoles()));
        }
        if (estate.settings().identity().isEmpty()) {
            grants.addAll(ofHead(principalOf(headIdentity())));
        }
        List<String> ids = grants.stream().map(Grant::id).toList();
        note(ids);
        grants.forEach(this::assign);
        remove(noted().stream()
                .filter(id -> !id.contains(DEFINITIONS) && !ids.contains(id))
                .toList());
    }

    /** A role cannot go while it is assigned. */
    void revoke() {
        remove(noted().stream().filter(id -> !id.contains(DEFINITIONS)).toList());
        remove(noted());
    }

    /** The id of the secret that holds the directory's password, if its vault is in this subscription. */
    Optional<String> secret() {
        return secretUrl()
                .flatMap(url ->
                        estate.resources().list(estate.subscription() + "/providers/Microsoft.KeyVault/vaults").stream()
                                .filter(vault -> url.getHost()
                                        .toLowerCase(Locale.ROOT)
                                        .startsWith(vault.name().toLowerCase(Locale.ROOT) + "."))
                                .map(vault ->
                                        vault.id() + "/secrets/" + url.getPath().split("/", -1)[2])
                                .findFirst());
    }

    Optional<URI> secretUrl() {
        return Optional.ofNullable(estate.design().layout().settings().logins().directory())
                .map(Directory::passwordSecret)
                .filter(secret -> secret.startsWith("https:"))
                .map(URI::create);
    }

    /** The id of a role that the file names. */
    String role(String name) {
        String all = estate.subscription() + DEFINITIONS;
        if (name.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|/.*")) {
            return name.startsWith("/") ? name : all + "/" + name;
        }
        return estate.resources().list(all + "?$filter=roleName eq '%s'".formatted(name)).stream()
                .map(Resource::id)
                .findFirst()
                .orElseThrow(() -> Estate.mistake(
                        "Azure has no role '%s'. To list those that it has: az role definition list".formatted(name)));
    }

    private List<Grant> ofHead(String principal) {
        var grants = new ArrayList<>(named(principal, estate.settings().roles()));
        grants.add(new Grant(principal, define("reads", READING, Set.of()), estate.subscription()));
        grants.add(new Grant(principal, define("talks", TALKING, Set.of()), BlobDepot.account(estate)));
        Set<String> scopes = scopes();
        String renting = define("rents", RENTING, scopes);
        scopes.forEach(scope -> grants.add(new Grant(principal, renting, scope)));
        secret().ifPresent(secret -> grants.add(new Grant(principal, role(KEY_VAULT_SECRETS_USER), secret)));
        return grants;
    }

    private Set<String> scopes() {
        var scopes = new TreeSet<>(Set.of(estate.group()));
        String inside = estate.group().toLowerCase(Locale.ROOT) + "/";
        for (AzureTemplate template : estate.templates()) {
            Stream.of(estate.subnetOf(template), template.identity(), template.diskEncryptionSet(), template.image())
                    .filter(id ->
                            id.startsWith("/") && !id.toLowerCase(Locale.ROOT).startsWith(inside))
                    .map(id -> id.replaceFirst("(?i)/versions/[^/]+$", ""))
                    .forEach(scopes::add);
        }
        return scopes;
    }

    private List<Grant> named(String principal, List<AzureHead.Role> roles) {
        return roles.stream()
                .map(role ->
                        new Grant(principal, role(role.role()), role.scope().isEmpty() ? estate.group() : role.scope()))
                .toList();
    }

    private String principalOf(String identity) {
        estate.resources().put(identity, estate.body());
        return estate.resources().find(identity).orElseThrow().property("principalId");
    }

    /** {@code scopes} may lie in other subscriptions. */
    private String define(String purpose, List<String> actions, Set<String> scopes) {
        String name = "Muster %s %s %s"
                .formatted(estate.design().name(), estate.notebook().owner().id(), purpose);
        String id = estate.subscription() + DEFINITIONS + "/" + uuid(name);
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        ObjectNode properties =
                body.putObject("properties").put("roleName", name).put("type", "CustomRole");
        actions.forEach(properties.putArray("permissions").addObject().putArray("actions")::add);
        ArrayNode assignable = properties.putArray("assignableScopes");
        Stream.concat(Stream.of(estate.subscription()), scopes.stream())
                .map(scope -> "/subscriptions/" + scope.split("/", -1)[2].toLowerCase(Locale.ROOT))
                .distinct()
                .forEach(assignable::add);
        note(List.of(id));
        estate.resources().put(id, body);
        return id;
    }

    /** Saying what kind the principal is spares the wait until Entra ID knows it. */
    private void assign(Grant grant) {
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        body.putObject("properties")
                .put("principalId", grant.principal())
                .put("principalType", "ServicePrincipal")
                .put("roleDefinitionId", grant.role());
        try {
            estate.resources().put(grant.id(), body);
        } catch (CloudException e) {
            if (!e.failure().code().equals("RoleAssignmentExists")) {
                throw e;
            }
        }
    }

    /** Whoever was not allowed to make one is not allowed to delete it either, so it is looked for first. */
    private void remove(List<String> ids) {
        for (String id : ids) {
            if (estate.resources().find(id).isPresent()) {
                estate.resources().delete(id);
            }
            estate.notebook()
                    .put(
                            NOTE,
                            String.join(
                                    " ",
                                    noted().stream()
                                            .filter(other -> !other.equals(id))
                                            .toList()));
        }
    }

    private void note(Collection<String> ids) {
        var all = new TreeSet<>(noted());
        all.addAll(ids);
        estate.notebook().put(NOTE, String.join(" ", all));
    }

    private List<String> noted() {
        return estate.notebook().get(NOTE).stream()
                .flatMap(ids -> Stream.of(ids.split(" ")))
                .filter(id -> !id.isEmpty())
                .toList();
    }

    private static UUID uuid(String text) {
        return UUID.nameUUIDFromBytes(text.toLowerCase(Locale.ROOT).getBytes(UTF_8));
    }
}
