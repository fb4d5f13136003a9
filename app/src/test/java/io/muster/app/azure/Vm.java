package io.muster.app.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One VM of the fake's, alone or in a scale set. */
final class Vm {
    final String name;
    final String id;

    /** What it was made from: its own body, or its set's at the time. */
    final JsonNode body;

    String provisioning = "Creating";
    String power = "starting";
    String error = "";

    /** Whether listings have caught up with it. */
    boolean listed = true;

    Vm(String name, String id, JsonNode body) {
        this.id = id;
        this.name = name;
        this.body = body;
    }

    static JsonNode profile(JsonNode body) {
        return body.has("sku") ? body.at("/properties/virtualMachineProfile") : body.path("properties");
    }

    static String size(JsonNode body) {
        return body.at(body.has("sku") ? "/sku/name" : "/properties/hardwareProfile/vmSize")
                .asString();
    }

    /** The quotas that it counts against. */
    static List<String> quotas(JsonNode body) {
        return profile(body).has("priority")
                ? List.of("lowPriorityCores")
                : List.of("cores", Catalogue.sku(size(body)).path("family").asString());
    }

    boolean inSet() {
        return body.has("sku");
    }

    String customData() {
        return new String(
                Base64.getDecoder()
                        .decode(profile(body).at("/osProfile/customData").asString()),
                UTF_8);
    }

    /** A set's VM bears no tags that could be relied on. */
    ObjectNode shown(boolean withView) {
        ObjectNode shown = Response.json(Map.of("name", name, "id", id, "location", body.path("location")));
        ObjectNode properties = shown.putObject("properties").put("provisioningState", provisioning);
        if (body.has("zones")) {
            shown.set("zones", body.path("zones"));
        }
        if (inSet()) {
            shown.put("instanceId", name.substring(name.indexOf('_') + 1))
                    .putObject("sku")
                    .put("name", size(body));
        } else {
            shown.set("tags", body.path("tags"));
            properties.putObject("hardwareProfile").put("vmSize", size(body));
            properties
                    .put("timeCreated", "2026-06-13T01:37:00.1234567+00:00")
                    .set("storageProfile", profile(body).path("storageProfile"));
        }
        if (withView) {
            properties.set("instanceView", view());
        }
        return shown;
    }

    /** With neither tags nor the cause of a failure, and with its id in another case. */
    JsonNode statusOnly() {
        return Response.json(Map.of(
                "name", name,
                "id", id.toUpperCase(Locale.ROOT),
                "properties",
                        Map.of("instanceView", Map.of("statuses", List.of(Map.of("code", "PowerState/" + power))))));
    }

    private JsonNode view() {
        var statuses = new ArrayList<Object>();
        String state = "ProvisioningState/" + provisioning.toLowerCase(Locale.ROOT);
        statuses.add(
                error.isEmpty()
                        ? Map.of("code", state)
                        : Map.of("code", state + "/" + error, "message", Compute.words(error)));
        statuses.add(Map.of("code", "PowerState/" + power));
        return Response.json(Map.of("statuses", statuses));
    }
}
