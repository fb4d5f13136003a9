package io.muster.cloud.ec2;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A document of IAM's, which only allows. */
final class Policy {
    private final ObjectNode document = JsonMapper.shared().createObjectNode().put("Version", "2012-10-17");
    private final ArrayNode statements = document.putArray("Statement");

    /** Actions are separated by spaces. */
    Policy allow(String actions, String... resources) {
        return statement(actions, "Resource", List.of(resources));
    }

    /** The value may be any JSON. */
    Policy statement(String actions, String key, Object value) {
        statements.addObject().put("Effect", "Allow").putPOJO("Action", actions.split(" "));
        return with(key, value);
    }

    /** Adds to the last statement. */
    Policy with(String key, Object value) {
        ((ObjectNode) statements.get(statements.size() - 1)).putPOJO(key, value);
        return this;
    }

    /** Narrows the last statement. */
    Policy when(String key, String value) {
        return with("Condition", Map.of("StringEquals", Map.of(key, value)));
    }

    boolean isEmpty() {
        return statements.isEmpty();
    }

    String json() {
        return JsonMapper.shared().writeValueAsString(document);
    }
}
