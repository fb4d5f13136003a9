package io.muster.config.cyclecloud;

import static java.util.Objects.requireNonNullElse;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Place;
import io.muster.config.importing.Slips;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts a template into blocks. A section belongs to the last one that can hold it, however it is indented. */
final class TemplateReader {
    /** The key under which a parameter has the title of its group. */
    static final String HEADING = " heading";

    private static final Pattern HEADER =
            Pattern.compile("((?:\\[\\s*+)++)([\\w-]++)\\s*+([^\\]]*+)((?:]\\s*+)*+)(#.*)?");
    private static final Pattern ATTRIBUTE =
            Pattern.compile("([^\\s=:#][^=#]{0,250}+)=\\s*+(=?)\\s*+(.*)", Pattern.DOTALL);
    private static final List<String> WITHIN_NODES =
            List.of("configuration", "volume", "network-interface", "cluster-init", "input-endpoint");
    private static final List<String> KINDS = Stream.concat(
                    Stream.of("cluster", "node", "nodearray", "parameter", "parameters"), WITHIN_NODES.stream())
            .toList();

    private final Conversion conversion;
    private final List<String> lines;
    private final Block file;
    private int next;
    private @Nullable Block cluster;
    private @Nullable Block node;
    private @Nullable Block parameter;
    private @Nullable Block current;
    private String prefix = "";
    private String heading = "";

    private TemplateReader(Conversion conversion) {
        this.conversion = conversion;
        lines = conversion.source().text().lines().toList();
        file = new Block("file", "", conversion.source().whole());
    }

    /** The members of the result are the clusters, and the parameters that are in none. */
    static Block read(Conversion conversion) {
        var reader = new TemplateReader(conversion);
        while (reader.next < reader.lines.size()) {
            reader.readLine();
        }
        return reader.file;
    }

    private void readLine() {
        Place place = conversion.source().at(next + 1);
        String line = plain(lines.get(next++));
        if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
            return;
        }
        if (line.startsWith("[")) {
            header(line, place);
            return;
        }
        Matcher parts = ATTRIBUTE.matcher(continued(line));
        if (!parts.matches()) {
            conversion.error(
                    place,
                    "",
                    "'%.60s' is neither a section nor an attribute. Write Key = value, or begin a comment with #."
                            .formatted(line));
            return;
        }
        boolean formula = parts.group(1).endsWith(":") || !parts.group(2).isEmpty();
        String key = parts.group(1).replaceFirst(":$", "").strip();
        String value = parts.group(3);
        boolean block = value.startsWith("'''") || value.startsWith("\"\"\"");
        Attribute.Form form = formula ? Attribute.Form.EXPRESSION : block ? Attribute.Form.BLOCK : Attribute.Form.PLAIN;
        add(prefix + key, form, block ? block(key, value, place) : value, place);
    }

    private static String plain(String line) {
        return line.replaceAll("[\\h&&[^ \\t]]", " ").strip();
    }

    private String continued(String first) {
        var line = new StringBuilder(first);
        boolean opensBlock = first.contains("'''") || first.contains("\"\"\"");
        while (!opensBlock
                && line.charAt(line.length() - 1) == '\\'
                && line.length() > 1
                && next < lines.size()
                && !plain(lines.get(next)).matches("\\[+\\w+( [^=]*)?]+|[\\w.]++\\s*+:?=(?!=).*")) {
            line.setLength(line.length() - 1);
            line.append(plain(lines.get(next++)));
        }
        return line.toString();
    }

    private String block(String key, String opening, Place place) {
        String quotes = opening.substring(0, 3);
        var text = new StringBuilder();
        String line = opening.substring(3);
        while (!line.contains(quotes)) {
            if (next == lines.size()) {
                conversion.error(place, key, "The text is not closed. Add %s at its end.".formatted(quotes));
                return "";
            }
            text.append(line).append('\n');
            line = lines.get(next++);
        }
        return text.append(line, 0, line.lastIndexOf(quotes)).toString();
    }

    private void add(String key, Attribute.Form form, String value, Place place) {
        if (current == null) {
            conversion.error(place, key, "This is in no section. Put it below [cluster NAME].");
            return;
        }
        var attribute = new Attribute(key, form, value, place);
        Attribute earlier = current.attributes().put(key, attribute);
        if (earlier != null && !earlier.source().equals(value) && current.kind().matches("cluster|node|nodearray")) {
            conversion.notCarried(
                    earlier.place(),
                    label(key),
                    "It is given again on line %d, and the last one holds.".formatted(place.line()));
        }
    }

    /** A flattened key as its author would recognise it. */
    static String label(String key) {
        return key.replaceFirst("(?i)^configuration\\.", "");
    }

    private void header(String line, Place place) {
        Matcher parts = HEADER.matcher(line);
        prefix = "";
        current = new Block("ignored", "", place);
        if (!parts.lookingAt()) {
            conversion.error(place, "", "This section has no kind. Write it like [[node NAME]].");
            return;
        }
        int depth = parts.group(1).replaceAll("\\s", "").length();
        String kind = parts.group(2).toLowerCase(Locale.ROOT);
        String name = parts.group(3).strip().replaceAll("^\"|\"$", "");
        if (depth != parts.group(4).replaceAll("\\s", "").length() || parts.end() < line.length()) {
            conversion.error(
                    place,
                    "",
                    "The section's brackets do not pair up. Close it with as many as open it, and end the line there.");
        }
        if (depth == 1 && (kind.startsWith("parameter") || !KINDS.contains(kind))) {
            cluster = null;
        }
        if (name.isEmpty() && kind.matches("cluster|node|nodearray|parameter|volume")) {
            conversion.error(place, kind, "This section has no name. Write one after '%s'.".formatted(kind));
        }
        open(kind, name, place);
    }

    private void open(String kind, String name, Place place) {
        // Each such section is one more item of the list that it names.
        if (kind.equals("list") && parameter != null) {
            current = parameter.member(name.toLowerCase(Locale.ROOT), String.valueOf(place.line()), place);
            return;
        }
        parameter = null;
        switch (kind) {
            case "cluster" -> {
                current = file.member(kind, name, place);
                cluster = current;
                node = null;
            }
            case "node", "nodearray" -> {
                if (cluster == null) {
                    conversion.error(
                            place,
                            kind + " " + name,
                            "This is in no cluster. Put it below [cluster NAME], before [parameters].");
                } else {
                    current = cluster.member(kind, name, place);
                }
                node = current;
            }
            case "parameters" -> heading = name;
            case "parameter" -> {
                current = requireNonNullElse(cluster, file).member(kind, name, place);
                parameter = current;
                add(HEADING, Attribute.Form.BLOCK, heading, place);
            }
            default -> {
                if (WITHIN_NODES.contains(kind)) {
                    openWithinNode(kind, name, place);
                } else {
                    unknown(kind, name, place);
                }
            }
        }
    }

    private void openWithinNode(String kind, String name, Place place) {
        if (node == null || cluster == null) {
            conversion.error(place, kind, "This is in no node. Put it below [[node NAME]] or [[nodearray NAME]].");
            return;
        }
        current = node;
        String section = name.isEmpty() ? kind : kind + (kind.equals("configuration") ? "." : " ") + name;
        prefix = section + ".";
        // A project counts even with no attribute, and its options only with it.
        if (kind.equals("cluster-init")) {
            add(section, Attribute.Form.PLAIN, "true", place);
            current = new Block("ignored", "", place);
        }
    }

    private void unknown(String kind, String name, Place place) {
        Optional<String> meant = Slips.meant(kind, KINDS);
        if (meant.isPresent()) {
            conversion.error(place, kind, "There is no such section. Did you mean %s?".formatted(meant.get()));
            open(meant.get(), name, place);
        } else {
            conversion.notCarried(
                    place,
                    (kind + " " + name).strip(),
                    "Muster has nothing like this section. What refers to it is undefined.");
        }
    }
}
