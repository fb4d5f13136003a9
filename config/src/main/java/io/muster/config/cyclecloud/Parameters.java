package io.muster.config.cyclecloud;

import static io.muster.config.cyclecloud.Datum.Undefined.UNDEFINED;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Finding;
import io.muster.config.importing.Parameter;
import io.muster.config.importing.Slips;
import io.muster.core.value.BadInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The values of a template's parameters, and so of its attributes. Each is worked out once, when it is first needed. */
final class Parameters implements Expression.Scope {
    private static final int LONGEST_CHAIN = 12;

    private final Conversion conversion;
    private final List<Block> inOrder;
    private final Map<String, Block> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Datum> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> excluded = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> open = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<Attribute, Datum> known = new HashMap<>();
    private long workLeft = 20_000_000;

    Parameters(Conversion conversion, List<Block> blocks, String clusterName) {
        this.conversion = conversion;
        inOrder = blocks;
        blocks.forEach(block -> declared.put(block.name(), block));
        conversion.options().parameters().forEach((name, text) -> given.put(name, parse(text)));
        given.put("ClusterName", new Datum.Text(clusterName));
        // Conditions see the values as the form would hold them, before any is left out.
        excluded.addAll(blocks.stream()
                .filter(block -> holds(block, "Conditions.Excluded") || holds(block, "Disabled"))
                .map(Block::name)
                .toList());
        known.clear();
    }

    @Override
    public boolean knows(String name) {
        return declared.containsKey(name) || given.containsKey(name);
    }

    @Override
    public Datum valueOf(String name) {
        Block block = declared.get(name);
        Datum value = excluded.contains(name) ? UNDEFINED : given.get(name);
        if (value == null) {
            value = block == null ? UNDEFINED : defaultOf(block);
        }
        spend(value.weight());
        return value;
    }

    @Override
    public void spend(long work) {
        workLeft -= Math.min(work, workLeft + 1);
        if (workLeft < 0) {
            throw new BadInputException(
                    "The template's values grow too large. Look for ones that are built from each other.");
        }
    }

    /** Undefined if the attribute has a mistake, which is then reported. */
    Datum evaluate(Attribute attribute) {
        Datum value = known.get(attribute);
        if (value == null) {
            try {
                value = attribute.evaluate(this);
            } catch (BadInputException e) {
                conversion.error(
                        attribute.place(), TemplateReader.label(attribute.key()), String.valueOf(e.getMessage()));
                value = UNDEFINED;
            }
            known.put(attribute, value);
        }
        return value;
    }

    /** Reports values that the template's own form would refuse, and required ones that are missing. */
    void check() {
        for (Block block : inOrder) {
            try {
                Datum value = valueOf(block.name());
                if (!value.text().isEmpty()) {
                    checkValue(block, value);
                } else if (isRequired(block)
                        && !excluded.contains(block.name())
                        && !holds(block, "Conditions.Hidden")) {
                    missing(block.name());
                }
            } catch (BadInputException e) {
                conversion.error(block.place(), block.name(), String.valueOf(e.getMessage()));
            }
        }
        String text = conversion.source().text().toLowerCase(Locale.ROOT);
        for (String name : new TreeSet<>(conversion.options().parameters().keySet())) {
            if (!declared.containsKey(name)
                    && !Pattern.compile("\\b" + Pattern.quote(name.toLowerCase(Locale.ROOT)) + "\\b")
                            .matcher(text)
                            .find()) {
                Slips.meant(name, declared.keySet())
                        .filter(meant -> !given.containsKey(meant))
                        .ifPresentOrElse(
                                meant -> conversion.error(
                                        conversion.source().whole(),
                                        name,
                                        "The template has no such parameter. Did you mean %s?".formatted(meant)),
                                () -> conversion.warning(
                                        conversion.source().whole(),
                                        name,
                                        "The template has no such parameter, so its value is not used."));
            }
        }
    }

    /** Asks for a parameter. False if there is no such. */
    boolean missing(String name) {
        Block block = declared.get(name);
        if (block != null) {
            String description = prose(block, "Description");
            conversion.report(new Finding(
                    Finding.Level.MISSING,
                    block.place(),
                    "",
                    block.name(),
                    "This parameter needs a value%s. Give it with -P %s=VALUE."
                            .formatted(description.isEmpty() ? "" : " (" + description + ")", block.name())));
        }
        return block != null;
    }

    /** Without the entries that only put text on the form. */
    List<Parameter> describe() {
        return inOrder.stream()
                .filter(block -> block.find("Config.Template").isEmpty() && !holds(block, "Disabled"))
                .map(block -> new Parameter(
                        block.name(),
                        Stream.of(prose(block, "Label"), prose(block, "Widget.Label"), block.name())
                                .filter(label -> !label.isEmpty())
                                .findFirst()
                                .orElseThrow(),
                        prose(block, "Description"),
                        type(block),
                        defaultOf(block).text(),
                        isRequired(block),
                        choices(block),
                        prose(block, TemplateReader.HEADING)))
                .toList();
    }

    /** Written as one list, or as a section for each. What is chosen is an entry's Value, or else its Name. */
    private List<String> choices(Block block) {
        Stream<Datum> sections = block.all("config.entries").stream()
                .map(entry -> Datum.of(Map.of("Value", formValue(entry, "Value"), "Name", formValue(entry, "Name"))));
        return Stream.concat(formValue(block, "Config.Entries").items().stream(), sections)
                .map(entry -> entry instanceof Datum.Fields
                        ? entry.field(entry.field("Value").isDefined() ? "Value" : "Name")
                        : entry)
                .map(Datum::text)
                .toList();
    }

    private Datum defaultOf(Block block) {
        Optional<Attribute> written = block.find("DefaultValue");
        if (written.isEmpty()) {
            return type(block).equalsIgnoreCase("Boolean") ? new Datum.Truth(false) : UNDEFINED;
        }
        if (open.size() >= LONGEST_CHAIN || !open.add(block.name())) {
            throw new BadInputException(
                    "The default of %s depends on itself, or on too long a chain of others. Write a value out."
                            .formatted(block.name()));
        }
        try {
            return evaluate(written.get());
        } finally {
            open.remove(block.name());
        }
    }

    private void checkValue(Block block, Datum value) {
        String type = type(block).toLowerCase(Locale.ROOT);
        if (type.equals("boolean")) {
            var _ = value.truth();
        }
        if (!given.containsKey(block.name())) {
            return;
        }
        if ((type.equals("integer") || holds(block, "Config.IntegerOnly"))
                && value.number().stripTrailingZeros().scale() > 0) {
            throw new BadInputException("'%s' will not do. Give a whole number.".formatted(value.text()));
        }
        if (bound(block, "Config.MinValue") instanceof Datum.Numeric(var least)
                && value.number().compareTo(least) < 0) {
            throw new BadInputException("%s is too low. Give at least %s.".formatted(value.text(), least));
        }
        if (bound(block, "Config.MaxValue") instanceof Datum.Numeric(var most)
                && value.number().compareTo(most) > 0) {
            throw new BadInputException("%s is too high. Give at most %s.".formatted(value.text(), most));
        }
    }

    /** Stock templates write 32,000. */
    private static Datum bound(Block block, String key) {
        return Datum.ofBare(prose(block, key).replace(",", ""));
    }

    private boolean isRequired(Block block) {
        return holds(block, "Required") || holds(block, "Config.Required") || holds(block, "Conditions.Required");
    }

    private boolean holds(Block block, String key) {
        return formValue(block, key).equals(new Datum.Truth(true));
    }

    /** The form's attributes may ask CycleCloud's own records, so one that cannot be worked out is no mistake. */
    private Datum formValue(Block block, String key) {
        try {
            return block.find(key).map(attribute -> attribute.evaluate(this)).orElse(UNDEFINED);
        } catch (BadInputException _) {
            return UNDEFINED;
        }
    }

    private static String type(Block block) {
        String stated = prose(block, "ParameterType");
        if (!stated.isEmpty()) {
            return stated;
        }
        String widget = prose(block, "Widget.Plugin") + prose(block, "Config.Plugin");
        return widget.contains("BooleanCheckBox") ? "Boolean" : widget.contains("NumberTextBox") ? "Number" : "String";
    }

    private static String prose(Block block, String key) {
        return block.find(key).map(Attribute::prose).orElse("");
    }

    /** A given value is never an expression. Lists and records are JSON. */
    private static Datum parse(String text) {
        try {
            return text.matches("(?s)[\\[{].*") ? fromJson(JsonMapper.shared().readTree(text)) : Datum.ofBare(text);
        } catch (JacksonException _) {
            return new Datum.Text(text);
        }
    }

    private static Datum fromJson(JsonNode json) {
        if (json.isObject()) {
            var fields = new HashMap<String, Datum>();
            json.forEachEntry((name, value) -> fields.put(name, fromJson(value)));
            return Datum.of(fields);
        }
        return json.isArray()
                ? new Datum.Items(json.valueStream().map(Parameters::fromJson).toList())
                : Datum.ofBare(json.isNull() ? "" : json.asString());
    }
}
