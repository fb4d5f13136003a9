package io.muster.app.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.muster.portal.api.ApiRoutes;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The OpenAPI document, made strict: an answer may have no field that it does not list. */
final class Description {
    static final JsonNode DOCUMENT = YAMLMapper.shared().readTree(ApiRoutes.class.getResourceAsStream("openapi.yaml"));

    private static final SchemaRegistry SCHEMAS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

    private Description() {}

    static List<String> operations() {
        return DOCUMENT.get("paths")
                .propertyStream()
                .flatMap(path -> path.getValue().propertyNames().stream()
                        .map(method -> method.toUpperCase(Locale.ROOT) + " " + path.getKey()))
                .toList();
    }

    static void assertDescribes(String method, String address, int status, JsonNode answer) {
        JsonNode responses = DOCUMENT.get("paths")
                .propertyStream()
                .filter(path -> address.matches(path.getKey().replaceAll("\\{\\w+}", "[^/]+") + "(\\?.*)?"))
                .map(path ->
                        path.getValue().path(method.toLowerCase(Locale.ROOT)).path("responses"))
                .findFirst()
                .orElse(MissingNode.getInstance());
        JsonNode response = status < 400
                ? responses.required(Integer.toString(status))
                : DOCUMENT.at("/components/responses/Problem");
        JsonNode schema = response.get("content").iterator().next().get("schema");
        ObjectNode whole = (ObjectNode) Shapes.parse(JsonMapper.shared()
                .writeValueAsString(Map.of("allOf", List.of(schema), "$defs", DOCUMENT.at("/components/schemas")))
                .replace("#/components/schemas/", "#/$defs/"));
        whole.findParents("properties").forEach(object -> ((ObjectNode) object).put("additionalProperties", false));
        assertThat(SCHEMAS.getSchema(whole).validate(answer))
                .as("%s %s gave %s", method, address, answer)
                .isEmpty();
    }
}
