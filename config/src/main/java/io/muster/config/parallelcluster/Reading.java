package io.muster.config.parallelcluster;

import io.muster.config.ConfigException;
import io.muster.config.Spelling;
import io.muster.config.YamlFile;
import io.muster.config.importing.Finding;
import io.muster.config.importing.Place;
import io.muster.config.importing.Source;
import io.muster.config.parallelcluster.Shape.Free;
import io.muster.config.parallelcluster.Shape.Group;
import io.muster.config.parallelcluster.Shape.Items;
import io.muster.config.parallelcluster.Shape.Pairs;
import io.muster.config.parallelcluster.Shape.Scalar;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Holds a file against the {@link Schema}. It reports every fault, and keeps all that is sound for later checks. */
final class Reading {
    static final String CHECK = "ConfigSchemaValidator";

    /** What samples and templates have in place of a value: {@code <id>}, {@code ${ID}}, {@code {{ id }}}. */
    private static final Pattern BLANK = Pattern.compile("<[^>]{1,80}>|\\$[{A-Za-z]|\\{\\{");

    private static final String FILL_IN = "is a blank, still to be filled in.";
    private static final int LONGEST_QUOTE = 80;
    private static final int MOST_TAGS = 45;
    private static final int MOST_ITEMS = 500;

    private final Source source;
    private final Consumer<Finding> faults;

    private Reading(Source source, Consumer<Finding> faults) {
        this.source = source;
        this.faults = faults;
    }

    /** Nothing if the file is not even YAML. */
    static Optional<Setting> of(Source source, Consumer<Finding> faults) {
        var reading = new Reading(source, faults);
        try {
            Node root = YamlFile.compose(source.name(), source.text().getBytes(StandardCharsets.UTF_8));
            return Optional.of(reading.read("", reading.place(root), Schema.FILE, root));
        } catch (ConfigException e) {
            e.mistakes().forEach(each -> reading.fault(source.at(each.line()), "", each.problem()));
            return Optional.empty();
        }
    }

    private Setting read(String path, Place place, Shape shape, Node node) {
        var setting = new Setting(path, place, shape, true);
        if (node.getTag().equals(Tag.NULL)) {
            fault(place, path, "The value is missing. Give one, or leave the key out.");
        } else if (!node.getTag().getValue().startsWith(Tag.PREFIX)) {
            fault(
                    place,
                    path,
                    "%s means nothing here. Write the value itself."
                            .formatted(node.getTag().getValue()));
        } else if (!fits(shape, node)) {
            fault(place, path, misfit(shape, node));
        } else if (node instanceof ScalarNode scalar) {
            value(setting, scalar.getValue());
        } else if (node instanceof SequenceNode list) {
            items(setting, list.getValue(), shape.form() instanceof Items(var each) ? each : Shape.ANYTHING);
        } else if (shape.form() instanceof Group(var keys)) {
            group(setting, entries(path, (MappingNode) node), keys);
        } else {
            Shape each = shape.form() instanceof Pairs(var value) ? value : Shape.ANYTHING;
            entries(path, (MappingNode) node).forEach((key, entry) -> hold(setting, key, each, entry));
        }
        return setting;
    }

    private static boolean fits(Shape shape, Node node) {
        return switch (shape.form()) {
            case Scalar _ -> node instanceof ScalarNode;
            case Group _, Pairs _ -> node instanceof MappingNode;
            case Items _ -> node instanceof SequenceNode;
            case Free _ -> true;
        };
    }

    private static String misfit(Shape shape, Node node) {
        return switch (shape.form()) {
            case Scalar scalar ->
                (node instanceof MappingNode braces && braces.getFlowStyle() == FlowStyle.FLOW
                                ? "What stands in braces " + FILL_IN
                                : "One value belongs here, not a list or a group of keys.")
                        + " Write %s.".formatted(scalar.wanted());
            case Group group ->
                "Keys belong here. Write each as 'Key: value' on an indented line of its own; they are: %s."
                        .formatted(String.join(", ", group.keys().keySet()));
            case Pairs _, Free _ -> "Pairs belong here. Write each as 'Key: value', without a '- ' before it.";
            case Items _ -> "A list belongs here. Start each item on a line of its own, with '- '.";
        };
    }

    private void value(Setting setting, String text) {
        if (text.indexOf('\uFFFD') >= 0) {
            fault(setting.place(), setting.path(), "The value is not in UTF-8. Save the file in that encoding.");
        } else if (setting.shape().form() instanceof Scalar(var accepts, var wanted) && !accepts.test(text)) {
            fault(
                    setting.place(),
                    setting.path(),
                    "'%s' %s Write %s."
                            .formatted(
                                    StringUtils.abbreviate(text, LONGEST_QUOTE),
                                    BLANK.matcher(text).find() ? FILL_IN : "will not do.",
                                    wanted));
        } else {
            setting.hold(text);
        }
    }

    private void items(Setting list, List<Node> items, Shape each) {
        if (items.isEmpty() && list.shape().required()) {
            fault(list.place(), list.path(), "The list is empty. Add an item.");
        }
        int most = list.path().endsWith("Tags") ? MOST_TAGS : MOST_ITEMS;
        if (items.size() > most) {
            fault(list.place(), list.path(), "The list has over %d items. Leave some out.".formatted(most));
        }
        for (int index = 0; index < Math.min(most, items.size()); index++) {
            Node item = items.get(index);
            String label = nameOf(item).orElse(String.valueOf(index));
            list.hold(String.valueOf(index), read(list.path() + "[" + label + "]", place(item), each, item));
        }
    }

    private static Optional<String> nameOf(Node item) {
        return (item instanceof MappingNode group ? group.getValue().stream() : Stream.<NodeTuple>empty())
                .filter(entry -> entry.getKeyNode() instanceof ScalarNode key
                        && key.getValue().matches("Name|Key"))
                .map(NodeTuple::getValueNode)
                .flatMap(name -> name instanceof ScalarNode text ? Stream.of(text.getValue()) : Stream.empty())
                .map(name -> StringUtils.abbreviate(name, LONGEST_QUOTE))
                .findFirst();
    }

    private Map<String, NodeTuple> entries(String path, MappingNode group) {
        var entries = new LinkedHashMap<String, NodeTuple>();
        for (NodeTuple entry : group.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                fault(place(entry.getKeyNode()), path, "What stands in brackets " + FILL_IN + " Write 'Key: value'.");
            } else if (entries.putIfAbsent(key.getValue(), entry) != null) {
                fault(place(key), path, "%s is given twice. Keep one of them.".formatted(key.getValue()));
            }
        }
        return entries;
    }

    private void group(Setting group, Map<String, NodeTuple> entries, Map<String, Shape> known) {
        entries.forEach((written, entry) -> {
            String key = known.containsKey(written) ? written : Spelling.nearest(written, known.keySet());
            Shape shape = known.getOrDefault(key, Shape.ANYTHING);
            boolean slip = !entries.containsKey(key) && Spelling.isSlip(written, key);
            if (!key.equals(written)) {
                fault(
                        place(entry.getKeyNode()),
                        group.path(),
                        "Unknown key '%s'. %s"
                                .formatted(
                                        StringUtils.abbreviate(written, LONGEST_QUOTE),
                                        slip ? "Did you mean '%s'?".formatted(key) : advice(written, known)));
            }
            if (key.equals(written) || (slip && fits(shape, entry.getValueNode()))) {
                hold(group, key, shape, entry);
            }
        });
        known.forEach((key, shape) -> {
            if (shape.required() && !group.get(key).isGiven()) {
                fault(group.place(), group.path(), "%s is missing. Add it.".formatted(key));
            }
        });
    }

    private static String advice(String key, Map<String, Shape> known) {
        List<String> homes = homes(key, "the top", Schema.FILE).distinct().toList();
        return homes.isEmpty()
                ? "The keys here are: %s.".formatted(String.join(", ", known.keySet()))
                : "It belongs under %s. Move it there, or correct its indentation."
                        .formatted(String.join(" or ", homes));
    }

    /** The names of the groups that have such a key. */
    private static Stream<String> homes(String key, String name, Shape shape) {
        return switch (shape.form()) {
            case Group(var keys) ->
                keys.entrySet().stream()
                        .flatMap(each -> each.getKey().equals(key)
                                ? Stream.of(name)
                                : homes(key, each.getKey(), each.getValue()));
            case Items(var each) -> homes(key, "an item of " + name, each);
            case Scalar _, Pairs _, Free _ -> Stream.empty();
        };
    }

    private void hold(Setting group, String key, Shape shape, NodeTuple entry) {
        String path = group.path().isEmpty() ? key : group.path() + "." + key;
        group.hold(key, read(path, place(entry.getKeyNode()), shape, entry.getValueNode()));
    }

    private Place place(Node node) {
        return source.at(YamlFile.line(node));
    }

    private void fault(Place place, String path, String text) {
        faults.accept(new Finding(Finding.Level.ERROR, place, CHECK, path, text));
    }
}
