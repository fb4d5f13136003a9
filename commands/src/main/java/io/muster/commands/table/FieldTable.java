package io.muster.commands.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.commands.table.Format.Column;
import io.muster.core.value.BadInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The fields of one kind of row, and the three notations that name them: {@code -o}, {@code -O} and {@code --sort}.
 * As in Slurm, a format with an unknown field draws a complaint and is printed all the same.
 */
public final class FieldTable<R> {
    private static final int DEFAULT_WIDTH = 20;
    private static final Pattern CODE = Pattern.compile("%+(\\.?)(\\d*)([^%]?)([^%]*)");
    private static final Pattern NAMED = Pattern.compile("([^:]*)(?::(\\.?)(\\d*)(.*))?", Pattern.DOTALL);

    private final Map<Character, Field<R>> byLetter = new TreeMap<>();
    private final Map<String, Field<R>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Format<R>> prepared = new HashMap<>();
    private final String everything;

    /**
     * Makes a table.
     *
     * @param everything the format that {@code %all} stands for
     * @param usual formats to parse now rather than at each call
     */
    public FieldTable(List<List<Field<R>>> groups, String everything, List<String> usual) {
        this.everything = everything;
        groups.forEach(group -> group.forEach(this::add));
        for (String format : usual) {
            prepared.put(format, parseCodes(format, unknown -> {
                throw new IllegalArgumentException("no such field: " + unknown);
            }));
        }
    }

    public Field<R> field(char letter) {
        return requireNonNull(byLetter.get(letter));
    }

    /** One of the formats that the table was made with. */
    public Format<R> usual(String format) {
        return requireNonNull(prepared.get(format));
    }

    List<String> names() {
        return List.copyOf(byName.keySet());
    }

    /** Each code with its heading, like {@code %j NAME}. */
    List<String> codes() {
        return byLetter.entrySet().stream()
                .map(entry -> "%" + entry.getKey() + " " + entry.getValue().heading())
                .toList();
    }

    /** Reads {@code %[.][width]letter} codes and the text around them. */
    public Format<R> parseCodes(String format, Consumer<String> unknown) {
        if (format.equalsIgnoreCase("%all")) {
            return parseCodes(everything, unknown);
        }
        var columns = new ArrayList<Column<R>>();
        Matcher code = CODE.matcher(format);
        while (code.find()) {
            Field<R> field =
                    code.group(3).isEmpty() ? null : byLetter.get(code.group(3).charAt(0));
            if (field == null) {
                unknown.accept(code.group(3));
                columns.add(literal(code.group()));
            } else {
                columns.add(new Column<>(
                        field, Page.parseWidth(code.group(2)), !code.group(1).isEmpty(), code.group(4)));
            }
        }
        int first = format.indexOf('%');
        return new Format<>(first < 0 ? format : format.substring(0, first), List.copyOf(columns));
    }

    /** Reads a comma list of {@code name[:[.][width][suffix]]}. */
    public Format<R> parseNames(String format, Consumer<String> unknown) {
        if (format.equalsIgnoreCase("all")) {
            return parseCodes(everything, unknown);
        }
        var columns = new ArrayList<Column<R>>();
        for (String item : format.split(",", -1)) {
            Matcher named = NAMED.matcher(item);
            if (item.isEmpty() || !named.matches()) {
                continue;
            }
            Field<R> field = byName.get(named.group(1).strip());
            if (field == null) {
                unknown.accept(named.group(1));
                columns.add(literal(requireNonNullElse(named.group(4), "")));
            } else if (named.group(2) == null) {
                columns.add(new Column<>(field, DEFAULT_WIDTH, false, ""));
            } else {
                columns.add(new Column<>(
                        field, Page.parseWidth(named.group(3)), !named.group(2).isEmpty(), named.group(4)));
            }
        }
        return new Format<>("", List.copyOf(columns));
    }

    /**
     * Reads letters, each reversed by a minus before it.
     *
     * @param marked the fields that a letter after {@code #} stands for
     * @param ties orders the rows that the letters do not
     */
    public Ordering<R> parseOrder(String keys, Map<Character, Field<R>> marked, Comparator<R> ties) {
        var fields = new ArrayList<Field<R>>();
        Comparator<R> order = null;
        boolean reversed = false;
        boolean mark = false;
        // There is one cluster, so sorting by it changes nothing.
        String letters = keys.replace("-cluster", "").replace("cluster", "");
        for (int i = 0; i < letters.length(); i++) {
            char letter = letters.charAt(i);
            if (",+-# ".indexOf(letter) >= 0) {
                reversed |= letter == '-';
                mark |= letter == '#';
                continue;
            }
            Field<R> field = mark && marked.containsKey(letter) ? marked.get(letter) : byLetter.get(letter);
            if (field == null) {
                throw new BadInputException("Invalid sort specification: " + letter);
            }
            if (!fields.contains(field)) {
                Comparator<R> next = reversed ? field.order().reversed() : field.order();
                order = order == null ? next : order.thenComparing(next);
                fields.add(field);
            }
            reversed = false;
            mark = false;
        }
        return new Ordering<>(List.copyOf(fields), order == null ? ties : order.thenComparing(ties));
    }

    private void add(Field<R> field) {
        for (String key : field.keys()) {
            Field<R> earlier = key.length() == 1 ? byLetter.put(key.charAt(0), field) : byName.put(key, field);
            if (earlier != null) {
                throw new IllegalArgumentException("two fields are called " + key);
            }
        }
    }

    private Column<R> literal(String text) {
        return new Column<>(Field.fixed("", "", ""), 0, false, text);
    }
}
