package io.muster.app.azure;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The fake's resources other than machines, by id. As in Azure, nothing can refer to what does not exist, nothing that is
 * referred to can be deleted, and a resource group takes all that is in it along.
 */
final class Inventory {
    static final String SUBSCRIPTION = "/subscriptions/" + FakeAzure.ID;
    static final String ROLES = SUBSCRIPTION + "/providers/Microsoft.Authorization/roleDefinitions/";
    private static final Pattern GROUP = Pattern.compile("(?i)/subscriptions/[^/]+/resourceGroups/[^/]+");

    final Map<String, ObjectNode> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Compute compute;
    private final String blobs;

    Inventory(Compute compute, String blobs) {
        this.compute = compute;
        this.blobs = blobs;
        Map.of(
                        "2a2b9908-6ea1-4ae2-8e65-a410df84e7d1",
                        "Storage Blob Data Reader",
                        "4633458b-17de-408a-b874-0445c86b69e6",
                        "Key Vault Secrets User")
                .forEach((id, name) -> add(ROLES + id)
                        .putObject("properties")
                        .put("roleName", name)
                        .put("type", "BuiltInRole"));
    }

    /** Something that the site has made itself. */
    ObjectNode add(String id) {
        ObjectNode resource =
                Response.json(Map.of("id", id, "name", id.substring(id.lastIndexOf('/') + 1), "type", typeOf(id)));
        all.put(id, resource);
        return resource;
    }

    /** Such as {@code Microsoft.Network/virtualNetworks/subnets}; for a listing, that of its items. */
    static String typeOf(String path) {
        String[] parts = path.replaceFirst(".*/providers/", "").split("/");
        var type = new StringBuilder(parts[0]);
        for (int index = 1; index < parts.length; index += 2) {
            type.append('/').append(parts[index]);
        }
        return type.toString();
    }

    static boolean isListing(String path) {
        return path.contains("/providers/")
                ? path.replaceFirst(".*/providers/", "").split("/").length % 2 == 0
                : path.endsWith("/resources");
    }

    /** The refusal of any call within a resource group that does not exist. */
    Optional<Response> missingGroup(String path) {
        var group = GROUP.matcher(path);
        return group.lookingAt() && group.end() < path.length() && !all.containsKey(group.group())
                ? Optional.of(Response.error(404, "ResourceGroupNotFound", "The resource group could not be found."))
                : Optional.empty();
    }

    /** The refusal of a body that names something absent. */
    Optional<Response> danglingIn(JsonNode body) {
        return references(body)
                .filter(id -> !all.containsKey(id))
                .findFirst()
                .map(id -> Response.error(400, "InvalidResourceReference", id + " was not found."));
    }

    Stream<JsonNode> list(String path, String query) {
        String scope = path.replaceFirst("/(providers/.*|resources)$", "/");
        return all.keySet().stream()
                .filter(id -> within(id, scope))
                .filter(id -> path.endsWith("/resources") || typeOf(id).equalsIgnoreCase(typeOf(path)))
                .map(this::shown)
                .filter(each -> !query.contains("roleName eq")
                        || query.contains(
                                "'%s'".formatted(each.at("/properties/roleName").asString())));
    }

    Response get(String id) {
        return all.containsKey(id) ? Response.of(200, shown(id)) : Response.error(404, "ResourceNotFound", "No " + id);
    }

    Response put(String id, ObjectNode body) {
        JsonNode before = all.getOrDefault(id, body).path("properties").deepCopy();
        ObjectNode properties = add(id).setAll(body).withObject("/properties").put("provisioningState", "Succeeded");
        switch (typeOf(id)) {
            case "Microsoft.Network/virtualNetworks" ->
                properties
                        .path("subnets")
                        .forEach(subnet -> add(id + "/subnets/"
                                        + subnet.path("name").asString())
                                .set("properties", subnet.path("properties")));
            case "Microsoft.Network/networkInterfaces" ->
                properties.withObject("/ipConfigurations/0/properties").put("privateIPAddress", "127.0.0.1");
            case "Microsoft.Network/publicIPAddresses" -> properties.put("ipAddress", "127.0.0.2");
            case "Microsoft.Storage/storageAccounts" ->
                properties.putObject("primaryEndpoints").put("blob", blobs + id.substring(id.lastIndexOf('/')) + "/");
            case "Microsoft.ManagedIdentity/userAssignedIdentities" ->
                properties.put(
                        "principalId",
                        before.path("principalId").asString(UUID.randomUUID().toString()));
            default -> {}
        }
        return id.contains("/Microsoft.Network/")
                ? compute.begin(201, shown(id), () -> "")
                : Response.of(201, shown(id));
    }

    Response patch(String id, ObjectNode body) {
        all.get(id).setAll(body);
        return get(id);
    }

    Response delete(String id) {
        if (!all.containsKey(id)) {
            return new Response(204, "", Map.of());
        }
        boolean group = GROUP.matcher(id).matches();
        Stream<JsonNode> users = Stream.concat(
                all.values().stream(), compute.vms.values().stream().map(vm -> vm.body));
        if (!group && users.flatMap(Inventory::references).anyMatch(used -> within(used + "/", id + "/"))) {
            return Response.error(400, "InUse" + all.get(id).path("name").asString(), id + " is in use.");
        }
        return compute.begin(202, Map.of(), () -> {
            all.keySet()
                    .removeIf(each -> within(each + "/", id + "/")
                            && (group || each.equalsIgnoreCase(id) || !isAssignment(each)));
            return "";
        });
    }

    /** Whether a role that is assigned to the identity covers the action there. */
    boolean allows(String identity, String action, String scope) {
        return rolesOf(identity, scope).stream()
                .flatMap(role -> role.at("/properties/permissions/0/actions").valueStream())
                .anyMatch(allowed -> action.matches("(?i)" + allowed.asString().replace("*", ".*")));
    }

    List<JsonNode> rolesOf(String identity, String scope) {
        JsonNode principal = all.get(identity).at("/properties/principalId");
        var roles = new ArrayList<JsonNode>();
        all.forEach((id, each) -> {
            if (isAssignment(id)
                    && each.at("/properties/principalId").equals(principal)
                    && within(scope + "/", id.replaceFirst("providers/Microsoft.Authorization/.*", ""))) {
                roles.add(all.get(each.at("/properties/roleDefinitionId").asString()));
            }
        });
        return roles;
    }

    /** The ids of other resources in a body. */
    static Stream<String> references(JsonNode body) {
        JsonNode properties = body.path("properties");
        return Stream.of(
                        properties.findValuesAsString("id"),
                        properties.findValuesAsString("roleDefinitionId"),
                        body.at("/identity/userAssignedIdentities").propertyNames())
                .flatMap(ids -> ids.stream());
    }

    private JsonNode shown(String id) {
        ObjectNode shown = all.get(id).deepCopy();
        compute.vms.values().stream()
                .filter(vm -> references(vm.body).anyMatch(id::equalsIgnoreCase))
                .forEach(vm -> shown.put("managedBy", vm.id)
                        .withObject("/properties/virtualMachine")
                        .put("id", vm.id));
        return shown;
    }

    private static boolean isAssignment(String id) {
        return id.contains("/roleAssignments/");
    }

    private static boolean within(String id, String prefix) {
        return id.toLowerCase(Locale.ROOT).startsWith(prefix.toLowerCase(Locale.ROOT));
    }
}
