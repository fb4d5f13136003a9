package io.muster.cloud.azure;

import io.muster.core.cloud.Instance;
import io.muster.core.cloud.Instance.State;
import io.muster.core.cloud.Owner;
import tools.jackson.databind.JsonNode;

/** A VM, a scale set or any other resource, as Azure reports it. */
record Resource(JsonNode json) {
    String name() {
        return json.path("name").asString("");
    }

    String id() {
        return json.path("id").asString("");
    }

    /** The text at a path under {@code properties}; empty if there is none. */
    String property(String path) {
        return json.at("/properties/" + path).asString("");
    }

    String tag(String key) {
        return json.path("tags").path(key).asString("");
    }

    /** A resource group may hold VMs of several regions, and each region is a venue. */
    boolean belongsTo(Owner owner, String region) {
        return tag(Owner.ID_TAG).equals(owner.id())
                && json.path("location").asString("").equalsIgnoreCase(region);
    }

    /** Whether its provisioning state is one of these, given as {@code A|B}. */
    boolean is(String states) {
        return json.at("/properties/provisioningState").asString("").matches("(?i)" + states);
    }

    /** Of a VM. */
    String size() {
        return json.at("/properties/hardwareProfile/vmSize")
                .asString(json.at("/sku/name").asString(""));
    }

    JsonNode view() {
        return json.at("/properties/instanceView");
    }

    /**
     * A VM that has stopped is still paid for, so it counts as failed and is deleted. One that runs does not, though
     * Azure marks it failed when any change to it fails, such as an extension that a policy adds.
     */
    Instance instance(String token, JsonNode view) {
        State state = State.RUNNING;
        if (is("Deleting")) {
            state = State.ENDING;
        } else if (is("Creating")) {
            state = State.STARTING;
        } else if (is("Failed") ? !powered(view, "running") : powered(view, "stopped|deallocat.*")) {
            state = State.FAILED;
        }
        return Instance.of(name(), token, state)
                .withType(size())
                .withZone(json.at("/zones/0").asString(""))
                .withFailure(state == State.FAILED ? Errors.inView(view).orElse(null) : null);
    }

    static boolean powered(JsonNode view, String states) {
        return view.path("statuses")
                .valueStream()
                .anyMatch(status -> status.path("code").asString("").matches("(?i)PowerState/(" + states + ")"));
    }
}
