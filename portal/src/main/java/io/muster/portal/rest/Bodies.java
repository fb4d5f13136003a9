package io.muster.portal.rest;

import io.muster.core.value.BadInputException;
import io.muster.portal.web.Visit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The JSON that a program sends, and its parameters. Whatever does not fit is refused by name. */
public final class Bodies {
    private Bodies() {}

    /** An empty body counts as an empty object. */
    public static ObjectNode read(Visit visit) {
        try {
            JsonNode body = JsonMapper.shared().readTree(visit.http().bodyAsBytes());
            return body.isMissingNode() ? JsonNodeFactory.instance.objectNode() : object("The body", body);
        } catch (JacksonException e) {
            throw new BadInputException("The body is not JSON: %s.".formatted(e.getOriginalMessage()));
        }
    }

    public static ObjectNode object(String name, JsonNode value) {
        if (value instanceof ObjectNode object) {
            return object;
        }
        throw new BadInputException(name + " must be a JSON object.");
    }

    /** A string, a number or a truth value as text; empty if it is absent. */
    public static String text(String name, JsonNode value) {
        if (value.isContainer()) {
            throw new BadInputException("The field '%s' takes a single value.".formatted(name));
        }
        return value.isNull() || value.isMissingNode() ? "" : value.asString();
    }

    /** A single value counts as a list of one. */
    public static List<String> texts(String name, JsonNode value) {
        if (value.isArray()) {
            return value.valueStream().map(item -> text(name, item)).toList();
        }
        return Stream.of(text(name, value)).filter(text -> !text.isEmpty()).toList();
    }

    /** From an object, or a list of NAME=VALUE. */
    public static List<String> environment(JsonNode value) {
        List<String> entries = value.isObject()
                ? value.propertyStream()
                        .map(each -> each.getKey() + "=" + text("environment", each.getValue()))
                        .toList()
                : texts("environment", value);
        if (entries.stream().anyMatch(entry -> entry.indexOf('=') < 1)) {
            throw new BadInputException("Write each entry of 'environment' as NAME=VALUE.");
        }
        return entries;
    }

    /** {@code kind} is "field" or "parameter". */
    public static void expectOnly(String kind, Collection<String> given, Collection<String> known) {
        given.stream().filter(name -> !known.contains(name)).findFirst().ifPresent(name -> {
            throw new BadInputException("The %s '%s' is not supported here.%s"
                    .formatted(
                            kind,
                            name,
                            known.isEmpty() ? "" : " These are: " + String.join(", ", new TreeSet<>(known)) + "."));
        });
    }

    /** Each parameter of the address with its values joined by commas, as long as all are known. */
    public static Map<String, String> parameters(Visit visit, Collection<String> known) {
        Map<String, List<String>> given = visit.http().queryParamMap();
        expectOnly("parameter", given.keySet(), known);
        var joined = new LinkedHashMap<String, String>();
        given.forEach((name, values) -> joined.put(name, String.join(",", values)));
        return joined;
    }
}
