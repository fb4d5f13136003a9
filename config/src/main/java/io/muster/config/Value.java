package io.muster.config;

import io.muster.core.resource.Counts;
import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import io.muster.core.value.MemorySize;
import io.muster.core.value.TimeLimit;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * What stands after a key. Scalars are read from their text, by what the key expects, so YAML's own guesses never
 * turn a time or a name into a number.
 */
record Value(String file, String key, Node node) {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d{1,18}");
    private static final Pattern BARE_NUMBER = Pattern.compile("(?!0$)[\\d.]+");
    private static final Map<String, Boolean> FLAGS =
            Map.of("true", true, "yes", true, "on", true, "false", false, "no", false, "off", false);

    /** An error at this value's line, to be thrown. */
    ConfigException error(String problem) {
        return new ConfigException(file, node, key.isEmpty() ? problem : key + ": " + problem);
    }

    /** An error that depends on other keys too, so that it goes unsaid where those have mistakes of their own. */
    ConfigException clash(String problem) {
        return error(problem).restingOn(ConfigException.Basis.ENTRY);
    }

    /** Likewise, for a name that nothing declares. */
    ConfigException dangling(String problem) {
        return error(problem).restingOn(ConfigException.Basis.NAMES);
    }

    int line() {
        return YamlFile.line(node);
    }

    boolean isEmpty() {
        return node.getTag().equals(Tag.NULL);
    }

    boolean isEmptyList() {
        return node instanceof SequenceNode sequence && sequence.getValue().isEmpty();
    }

    String text() {
        if (!(node instanceof ScalarNode scalar)) {
            throw error("One value belongs here, not a list or a group of keys.");
        }
        if (scalar.getValue().isBlank()) {
            throw error("The value is missing. Give one, or leave the key out.");
        }
        return scalar.getValue().strip();
    }

    String name() {
        return checkedName(text());
    }

    /** {@code wanted} follows "Write" in the complaint. */
    String matching(String pattern, String wanted) {
        if (!text().matches(pattern)) {
            throw error("'%s' will not do. Write %s.".formatted(text(), wanted));
        }
        return text();
    }

    /** Words, each of which must match. */
    List<String> allMatching(String pattern, String wanted) {
        for (String word : words()) {
            if (!word.matches(pattern)) {
                throw error("'%s' will not do. Write %s.".formatted(word, wanted));
            }
        }
        return words();
    }

    /** Keys of the site's own choosing, each with one value. */
    Map<String, String> pairs(Function<Value, String> keys, Function<Value, String> values) {
        if (!(node instanceof MappingNode mapping)) {
            throw error("Pairs belong here, each written 'key: value'.");
        }
        var pairs = new TreeMap<String, String>();
        for (NodeTuple pair : mapping.getValue()) {
            var name = new Value(file, key, pair.getKeyNode());
            if (pairs.put(keys.apply(name), values.apply(new Value(file, name.text(), pair.getValueNode()))) != null) {
                throw name.error("'%s' is given twice. Keep one of them.".formatted(name.text()));
            }
        }
        return pairs;
    }

    String url() {
        String advice = "Write one like https://example.org/path.";
        try {
            var url = new URI(text());
            if (url.getHost() == null || !text().matches("(?i)https?://.*")) {
                throw error("This is not a web address. " + advice);
            }
            return text();
        } catch (URISyntaxException e) {
            throw error("This is not a web address: %s. %s".formatted(e.getReason(), advice));
        }
    }

    int number(int least, int most) {
        String text = text();
        if (!WHOLE_NUMBER.matcher(text).matches() || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw error(
                    "'%s' will not do. Write a whole number from %d to %d, in digits.".formatted(text, least, most));
        }
        return Integer.parseInt(text);
    }

    boolean flag() {
        Boolean flag = FLAGS.get(text().toLowerCase(Locale.ROOT));
        if (flag == null) {
            throw error("'%s' will not do. Write true or false.".formatted(text()));
        }
        return flag;
    }

    MemorySize size() {
        return parsed(MemorySize::parse);
    }

    MemorySize positiveSize() {
        if (size().mebibytes() == 0) {
            throw error("The size is zero. Write at least 1M.");
        }
        return size();
    }

    TimeLimit timeLimit() {
        return parsed(TimeLimit::parse);
    }

    /** A bare number is refused: it is seconds in slurm.conf, but minutes in a time limit. */
    Duration duration(Duration least, Duration most) {
        if (BARE_NUMBER.matcher(text()).matches()) {
            throw error("'%s' has no unit. Write it like 30s, 5m or 2h.".formatted(text()));
        }
        Duration length;
        try {
            length = TimeLimit.parseLength(text().toLowerCase(Locale.ROOT));
        } catch (BadInputException _) {
            throw error("'%s' is not a length of time. Write it like 30s, 5m or 2h.".formatted(text()));
        }
        if (length.compareTo(least) < 0 || length.compareTo(most) > 0) {
            throw error("'%s' is out of range. Write a time from %s to %s."
                    .formatted(text(), TimeLimit.clock(least), TimeLimit.clock(most)));
        }
        return length;
    }

    /** The items of a YAML list. */
    List<Value> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> new Value(file, key, item))
                    .toList();
        }
        if (isEmpty()) {
            return List.of();
        }
        throw error("A list belongs here. Start each item with '- '.");
    }

    /** A YAML list, or one value with commas. */
    List<String> words() {
        return oneOrMore().stream()
                .flatMap(item -> Arrays.stream(item.text().split(",")))
                .map(String::strip)
                .filter(word -> !word.isEmpty())
                .distinct()
                .toList();
    }

    List<String> names() {
        return words().stream().map(this::checkedName).toList();
    }

    /** Names with counts: a group of keys, or the same in Slurm's form, {@code matlab:2,ansys:10}. */
    Counts counts() {
        Stream<Counts> each = node instanceof MappingNode mapping
                ? mapping.getValue().stream().map(entry -> {
                    String name = new Value(file, key, entry.getKeyNode()).text();
                    return new Value(file, name, entry.getValueNode())
                            .parsed(count -> Counts.parse(name + ":" + count));
                })
                : oneOrMore().stream().map(item -> item.parsed(Counts::parse));
        return each.reduce(Counts.NONE, (some, more) -> {
            if (!some.within(more).isEmpty()) {
                throw error("'%s' is given twice. Keep one of them."
                        .formatted(some.within(more).names().getFirst()));
            }
            return some.plus(more);
        });
    }

    /** The names that a host list, or a YAML list of host lists, stands for. */
    List<String> hosts() {
        List<String> hosts = oneOrMore().stream()
                .flatMap(item -> item.parsed(HostList::expand).stream())
                .limit(HostList.MOST_NAMES)
                .map(this::checkedName)
                .toList();
        if (hosts.isEmpty()) {
            throw error("No node is named. Write a host list like cpu[1-4].");
        }
        return hosts;
    }

    /** Absolute paths, which may have ranges as host lists do. */
    List<String> paths() {
        List<String> paths = oneOrMore().stream()
                .flatMap(item -> item.parsed(HostList::expand).stream())
                .distinct()
                .toList();
        if (paths.isEmpty() || !paths.stream().allMatch(path -> path.startsWith("/"))) {
            throw error("Whole paths belong here, like /dev/nvidia[0-3].");
        }
        return paths;
    }

    /** The value of one key, where the others are checked elsewhere. */
    Optional<Value> peek(String name) {
        return (node instanceof MappingNode mapping ? mapping.getValue().stream() : Stream.<NodeTuple>empty())
                .filter(pair -> pair.getKeyNode() instanceof ScalarNode scalar
                        && scalar.getValue().equals(name))
                .map(pair -> new Value(file, name, pair.getValueNode()))
                .findFirst();
    }

    List<Value> oneOrMore() {
        return node instanceof SequenceNode || isEmpty() ? items() : List.of(this);
    }

    private String checkedName(String name) {
        if (!HostList.isName(name)) {
            throw error(
                    "'%s' is not a valid name. Use up to 63 letters, digits, '_', '-' and '.', and start with none of the last two."
                            .formatted(name));
        }
        return name;
    }

    <T> T parsed(Function<String, T> parser) {
        return explaining(() -> parser.apply(text()));
    }

    /** Puts this value's place on any complaint about it. */
    <T> T explaining(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (BadInputException e) {
            throw error(String.valueOf(e.getMessage()));
        }
    }
}
