package io.muster.config.importing;

import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A file of values for a template's parameters: a JSON object, or Java properties. */
public final class ParameterFile {
    private ParameterFile() {}

    /** Lists and objects stay JSON, and null is empty. A mistake is a {@link BadInputException}. */
    public static Map<String, String> read(Source file) {
        var values = new LinkedHashMap<String, String>();
        try {
            if (file.name().endsWith(".json") || file.text().stripLeading().startsWith("{")) {
                JsonNode all = JsonMapper.shared().readTree(file.text());
                if (!all.isObject()) {
                    throw new BadInputException(
                            file.name() + " holds no JSON object. Write it like {\"Region\": \"eastus\"}.");
                }
                all.forEachEntry((name, value) -> values.put(
                        name, value.isContainer() ? value.toString() : value.isNull() ? "" : value.asString()));
            } else {
                var properties = new Properties();
                properties.load(new StringReader(file.text()));
                new TreeSet<>(properties.stringPropertyNames())
                        .forEach(name ->
                                values.put(name, properties.getProperty(name).strip()));
            }
        } catch (JacksonException e) {
            throw new BadInputException("%s: This is not valid JSON: %s. Correct it."
                    .formatted(
                            file.at(
                                    e.getLocation() == null
                                            ? 0
                                            : Math.max(0, e.getLocation().getLineNr())),
                            e.getOriginalMessage()));
        } catch (IOException | IllegalArgumentException _) {
            throw new BadInputException(
                    file.name() + " has a \\u that no four hexadecimal digits follow. Write a backslash as \\\\.");
        }
        return values;
    }
}
