package io.muster.config.cyclecloud;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Finding;
import io.muster.config.importing.Place;
import io.muster.config.importing.Reasons;
import io.muster.config.importing.Slips;
import io.muster.core.value.BadInputException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A node, an array or the cluster, with all that it inherits. Each attribute is either taken by a reader or listed by
 * {@link #finish}, so none is lost unseen. One that is undefined or empty counts as absent.
 */
final class Role {
    private static final Reasons REASONS = new Reasons(Role.class, "reasons.txt");

    /** An attribute that has a value. */
    record Given(Attribute attribute, Datum value) {
        Place place() {
            return attribute.place();
        }

        String text() {
            return value.text().strip();
        }

        boolean is(String pattern) {
            return text().matches("(?i)" + pattern);
        }

        List<String> words() {
            return Arrays.stream(text().split(","))
                    .map(String::strip)
                    .filter(word -> !word.isEmpty())
                    .distinct()
                    .toList();
        }

        int count() {
            BigDecimal number = value.number();
            if (number.signum() < 0) {
                throw new BadInputException("%s is below zero. Write 0 or more.".formatted(text()));
            }
            return (int) Math.min(number.longValue(), 100_000_000);
        }

        String matching(String pattern, String wanted) {
            if (!is(pattern)) {
                throw new BadInputException("'%s' will not do. Write %s.".formatted(text(), wanted));
            }
            return text();
        }
    }

    final Block block;
    final Conversion conversion;
    final Parameters parameters;
    private final SortedMap<String, Attribute> attributes;
    private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    Role(Block block, SortedMap<String, Attribute> attributes, Parameters parameters, Conversion conversion) {
        this.block = block;
        this.attributes = attributes;
        this.parameters = parameters;
        this.conversion = conversion;
    }

    /** Looks without taking. */
    Optional<Given> peek(String key) {
        return Optional.ofNullable(attributes.get(key))
                .map(attribute -> new Given(attribute, parameters.evaluate(attribute)))
                .filter(given -> !given.text().isEmpty());
    }

    Optional<Given> take(String key) {
        taken.add(key);
        return peek(key);
    }

    /** Nothing if the attribute is absent, or is wrong, which is then reported. */
    <T> Optional<T> read(String key, Function<Given, T> reader) {
        return take(key).flatMap(given -> {
            try {
                return Optional.of(reader.apply(given));
            } catch (BadInputException e) {
                conversion.error(given.place(), TemplateReader.label(key), String.valueOf(e.getMessage()));
                return Optional.empty();
            }
        });
    }

    void with(String key, Consumer<Given> action) {
        var _ = read(key, given -> {
            action.accept(given);
            return given;
        });
    }

    boolean flag(String key, boolean otherwise) {
        return read(key, given -> given.value().truth()).orElse(otherwise);
    }

    String text(String key) {
        return take(key).map(Given::text).orElse("");
    }

    /** Takes an attribute only if its value says what Muster does anyway. */
    void agree(String key, String pattern) {
        if (peek(key).filter(given -> given.is(pattern)).isPresent()) {
            taken.add(key);
        }
    }

    /** The keys that begin so. */
    List<String> keys(String prefix) {
        return List.copyOf(
                attributes.subMap(prefix, prefix + Character.MAX_VALUE).keySet());
    }

    /** The names that follow the prefix in any key, up to the next dot. */
    List<String> sections(String prefix) {
        var names = new TreeSet<String>(String.CASE_INSENSITIVE_ORDER);
        keys(prefix).forEach(key -> names.add(key.substring(prefix.length()).split("\\.", -1)[0]));
        return List.copyOf(names);
    }

    /** For a section that is switched off, or that one finding speaks for. */
    void takeAll(String prefix) {
        taken.addAll(keys(prefix));
    }

    void skip(Given given, String why) {
        conversion.notCarried(
                given.place(), TemplateReader.label(given.attribute().key()), why);
    }

    void warn(Given given, String text) {
        conversion.warning(given.place(), TemplateReader.label(given.attribute().key()), text);
    }

    /** Says that something is needed and absent, by the name of its parameter if it has one. */
    void missing(String key, String standIn) {
        Attribute attribute = attributes.get(key);
        Place place = attribute == null ? block.place() : attribute.place();
        if (attribute != null && parameters.missing(attribute.source().replaceAll("#.*|[${}\\s]", ""))) {
            conversion.warning(place, key, "Until it has a value, %s stands in.".formatted(standIn));
        } else {
            conversion.report(new Finding(
                    Finding.Level.MISSING,
                    place,
                    "",
                    key,
                    "It has no value, so %s stands in. Give it one.".formatted(standIn)));
        }
    }

    /** Lists what nobody took. */
    void finish() {
        List<String> asked = taken.stream()
                .filter(key -> key.matches("\\w+") && !attributes.containsKey(key))
                .toList();
        for (String key : attributes.keySet()) {
            if (!taken.contains(key)) {
                peek(key)
                        .ifPresent(given -> Slips.meant(key, asked)
                                .ifPresentOrElse(
                                        meant -> conversion.error(
                                                given.place(),
                                                key,
                                                "There is no such attribute. Did you mean %s?".formatted(meant)),
                                        () -> skip(given, REASONS.of(key).orElseThrow())));
            }
        }
    }
}
