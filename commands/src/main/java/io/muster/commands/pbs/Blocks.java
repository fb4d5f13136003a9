package io.muster.commands.pbs;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.node.Traits;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Prints named things with their attributes, in the long form or as {@code -F} asks. */
final class Blocks {
    private static final int WIDTH = 79;
    private static final int TAB = 8;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d+)?");
    private static final Set<String> ALWAYS_TEXT = Set.of("Job_Name", "Account_Name", "project");

    enum Format {
        TEXT,
        JSON,
        DSV;

        static Format parse(String value) {
            return valueOf(
                    PbsOptions.matching(value, "(?i)json|dsv", "json or dsv").toUpperCase(Locale.ROOT));
        }
    }

    /** How one kind of thing is headed and indented, and its key in JSON. */
    enum Kind {
        JOB("Job Id: ", 4, "Jobs"),
        QUEUE("Queue: ", 4, "Queue"),
        SERVER("Server: ", 4, "Server"),
        NODE("", 5, "nodes");

        private final String heading;
        private final int indent;
        private final String key;

        Kind(String heading, int indent, String key) {
            this.heading = heading;
            this.indent = indent;
            this.key = key;
        }
    }

    /** A thing's attributes, in order. A value is text, or a map of them. */
    static final class Block {
        private final String name;
        private final Map<String, Object> attributes = new LinkedHashMap<>();

        Block(String name) {
            this.name = name;
        }

        /** One that is null or empty is left out. */
        Block put(String attribute, @Nullable Object value) {
            if (value != null && !value.toString().isEmpty()) {
                attributes.put(attribute, value);
            }
            return this;
        }
    }

    private Blocks() {}

    static void print(Shell shell, Kind kind, Format format, boolean wide, Stream<Block> blocks) {
        switch (format) {
            case TEXT -> blocks.forEach(block -> shell.println(text(kind, block, wide)));
            case DSV ->
                blocks.forEach(block -> shell.println(kind.heading
                        + block.name
                        + block.attributes.entrySet().stream()
                                .map(each -> "|" + each.getKey() + "="
                                        + flat(each.getValue()).replace("|", "\\|"))
                                .collect(Collectors.joining())));
            case JSON -> shell.println(json(shell, kind, blocks));
        }
    }

    static String flag(boolean value) {
        return value ? Traits.TRUE : Traits.FALSE;
    }

    private static String text(Kind kind, Block block, boolean wide) {
        var text = new StringBuilder(kind.heading + block.name + "\n");
        block.attributes.forEach((name, value) -> {
            String line = " ".repeat(kind.indent) + name + " = " + flat(value);
            text.append(wide ? line : folded(line)).append('\n');
        });
        return text.toString();
    }

    /** Breaks after a comma where there is one. Readers join the lines by taking out the newline and the tab. */
    private static String folded(String line) {
        var lines = new StringJoiner("\n\t");
        int start = 0;
        for (int room = WIDTH; line.length() - start > room; room = WIDTH - TAB) {
            int comma = line.substring(start, start + room).lastIndexOf(',');
            int end = start + (comma > 0 ? comma + 1 : room);
            end -= Character.isLowSurrogate(line.charAt(end)) ? 1 : 0;
            lines.add(line.substring(start, end));
            start = end;
        }
        return lines.add(line.substring(start)).toString();
    }

    private static String flat(Object value) {
        return Texts.printable(
                value instanceof Map<?, ?> map
                        ? map.entrySet().stream()
                                .map(each -> each.getKey() + "="
                                        + each.getValue().toString().replace(",", "\\,"))
                                .collect(Collectors.joining(","))
                        : value instanceof List<?> list
                                ? list.stream().map(Object::toString).collect(Collectors.joining(", "))
                                : value.toString());
    }

    private static String json(Shell shell, Kind kind, Stream<Block> blocks) {
        ObjectNode root = JsonMapper.shared()
                .createObjectNode()
                .put("timestamp", shell.now().getEpochSecond())
                .put("pbs_version", PbsOptions.VERSION)
                .put("pbs_server", PbsId.server(shell));
        blocks.forEach(block -> {
            ObjectNode thing = root.withObjectProperty(kind.key).putObject(block.name);
            block.attributes.forEach((name, value) -> {
                int dot = name.indexOf('.');
                put(dot < 0 ? thing : thing.withObjectProperty(name.substring(0, dot)), name.substring(dot + 1), value);
            });
        });
        return JsonMapper.shared()
                .writer()
                .with(new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectNameValueSpacing(Separators.Spacing.AFTER)))
                .writeValueAsString(root);
    }

    private static void put(ObjectNode parent, String name, Object value) {
        if (value instanceof Map<?, ?> map) {
            ObjectNode inner = parent.putObject(name);
            map.forEach((key, each) -> put(inner, key.toString(), each));
        } else if (value instanceof List<?> list) {
            ArrayNode items = parent.putArray(name);
            list.forEach(item -> items.add(item.toString()));
        } else if (NUMBER.matcher(value.toString()).matches() && !ALWAYS_TEXT.contains(name)) {
            parent.put(name, new BigDecimal(value.toString()));
        } else {
            parent.put(name, value.toString());
        }
    }
}
