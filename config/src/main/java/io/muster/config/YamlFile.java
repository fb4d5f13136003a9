package io.muster.config;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Turns YAML into a tree that is safe to walk: finite, shallow and small, also with its aliases written out. */
public final class YamlFile {
    private static final int MOST_BYTES = 3 << 20;
    private static final int MOST_DEPTH = 50;

    /** In characters, with ten for each value. */
    private static final long MOST_EXPANDED = 16 << 20;

    private static final int VALUE_SIZE = 10;

    private static final LoadSettings SETTINGS = LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            .setAllowNonScalarKeys(true)
            .setBufferSize(1 << 16)
            .build();

    /** Where text that was copied from a web page has no-break spaces. */
    private static final Pattern SPACING = Pattern.compile("(?m)(^|:)[ \u00A0-]++");

    private YamlFile() {}

    /** Merge keys are resolved. Throws {@link ConfigException}. */
    public static Node compose(String name, byte[] content) {
        if (content.length > MOST_BYTES) {
            throw new ConfigException(
                    name,
                    0,
                    "The file is over %d MiB, which no cluster's configuration is. Name the right file."
                            .formatted(MOST_BYTES >> 20));
        }
        try {
            String text = SPACING.matcher(new YamlUnicodeReader(new ByteArrayInputStream(content)).readAllAsString())
                    .replaceAll(found -> found.group().replace('\u00A0', ' '));
            measure(name, new Parse(SETTINGS).parseString(text));
            return new Compose(SETTINGS)
                    .composeString(text)
                    .orElseGet(() -> new ScalarNode(Tag.NULL, "", ScalarStyle.PLAIN));
        } catch (MarkedYamlEngineException e) {
            throw new ConfigException(
                    name,
                    line(e.getProblemMark()),
                    "This is not valid YAML: %s. %s".formatted(e.getProblem().strip(), fixFor(e.getProblem())));
        } catch (ReaderException e) {
            throw new ConfigException(
                    name, 0, "It has the control character U+%04X. Take that out.".formatted(e.getCodePoint()));
        } catch (YamlEngineException | IOException e) {
            throw new ConfigException(
                    name,
                    0,
                    "This cannot be read as YAML (%s). Save it as plain text in UTF-8.".formatted(e.getMessage()));
        }
    }

    private static String fixFor(String problem) {
        if (problem.contains("another document")) {
            return "Take this --- out, with whatever follows it.";
        }
        if (problem.contains("'`'")) {
            return "Take out the backquotes that were copied with it.";
        }
        if (problem.contains("alias") || problem.contains("anchor")) {
            return "An alias *NAME needs an &NAME above it, and << needs one of a group of keys. Quote a value that begins with *.";
        }
        return "Indent with spaces, and quote a value that has ': ' in it, or a host list that stands inside [ ] or { }.";
    }

    /** From 1, or 0 for the tree of an empty file. */
    public static int line(Node node) {
        return line(node.getStartMark());
    }

    private static int line(Optional<Mark> mark) {
        return mark.map(at -> at.getLine() + 1).orElse(0);
    }

    /** Goes by the parser's events, since composing recurses and merging copies. */
    private static void measure(String name, Iterable<Event> events) {
        var anchored = new HashMap<Anchor, Extent>();
        var open = new ArrayDeque<Extent>();
        long total = 0;
        for (Event event : events) {
            Extent extent;
            switch (event) {
                case CollectionStartEvent start -> {
                    var begun = new Extent(VALUE_SIZE);
                    start.getAnchor().ifPresent(anchor -> anchored.put(anchor, begun));
                    open.push(begun);
                    extent = new Extent(VALUE_SIZE);
                }
                case CollectionEndEvent _ -> {
                    Extent ended = open.pop();
                    Optional.ofNullable(open.peek()).ifPresent(ended::addTo);
                    continue;
                }
                case ScalarEvent scalar -> {
                    var own = new Extent(VALUE_SIZE + scalar.getValue().length());
                    scalar.getAnchor().ifPresent(anchor -> anchored.put(anchor, own));
                    extent = own;
                }
                case AliasEvent alias -> extent = anchored.getOrDefault(alias.getAlias(), new Extent(0));
                default -> {
                    continue;
                }
            }
            total += extent.size;
            String problem = "";
            if (open.contains(extent)) {
                problem = "This alias stands inside what it names, so the file has no end. Take it out.";
            } else if (open.size() + extent.height > MOST_DEPTH) {
                problem =
                        "This is nested over %d levels deep. Close the brackets, or indent less.".formatted(MOST_DEPTH);
            } else if (total > MOST_EXPANDED) {
                problem = "With its aliases written out, the file is too large. Use fewer of them.";
            }
            if (!problem.isEmpty()) {
                throw new ConfigException(name, line(event.getStartMark()), problem);
            }
            Optional.ofNullable(open.peek()).ifPresent(extent::addTo);
        }
    }

    /** Of a value with its aliases written out. */
    private static final class Extent {
        private long size;
        private int height;

        Extent(long size) {
            this.size = size;
        }

        void addTo(Extent outer) {
            outer.size += size;
            outer.height = Math.max(outer.height, height + 1);
        }
    }
}
