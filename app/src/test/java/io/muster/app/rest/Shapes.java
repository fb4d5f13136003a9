package io.muster.app.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.app.RealCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Compares answers with Slurm's own, by the names and the types of their fields. */
final class Shapes {
    private static final Path SAMPLES = RealCluster.CHECKOUT.resolveSibling("shared/samples/rest");

    private Shapes() {}

    static JsonNode parse(String json) {
        return JsonMapper.shared().readTree(json);
    }

    static JsonNode sample(String name) {
        assumeTrue(Files.isDirectory(SAMPLES), "Optional: Slurm's replies are not in ../shared/samples/rest");
        return JsonMapper.shared().readTree(SAMPLES.resolve(name + ".json"));
    }

    static void assertShapedLike(String sample, JsonNode answer) {
        var faults = new TreeSet<String>();
        compare("", sample(sample), answer, faults);
        assertThat(faults).as("unlike %s.json", sample).isEmpty();
    }

    /** The values at these pointers, as JSON, with spaces between. */
    static String at(JsonNode node, String pointers) {
        return Arrays.stream(pointers.split(" "))
                .map(pointer -> node.requiredAt("/" + pointer).toString().replace("\"", ""))
                .collect(Collectors.joining(" "));
    }

    static List<String> each(JsonNode list, String pointers) {
        return list.valueStream().map(item -> at(item, pointers)).toList();
    }

    private static void compare(String path, JsonNode expected, JsonNode actual, Set<String> faults) {
        if (expected.getNodeType() != actual.getNodeType()) {
            faults.add("%s is %s, not %s".formatted(path, actual.getNodeType(), expected.getNodeType()));
        } else if (expected.isObject()) {
            expected.properties()
                    .forEach(field -> compare(
                            path + "/" + field.getKey(), field.getValue(), actual.path(field.getKey()), faults));
        } else if (expected.isArray() && path.lastIndexOf('/') == 0 && !expected.isEmpty() && actual.isEmpty()) {
            faults.add(path + " is empty");
        } else if (expected.isArray()) {
            for (int index = 0; index < Math.min(expected.size(), actual.size()); index++) {
                compare(path + "/*", expected.get(index), actual.get(index), faults);
            }
        }
    }
}
