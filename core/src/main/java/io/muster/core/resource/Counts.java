package io.muster.core.resource;

import static java.util.stream.Collectors.joining;

import io.muster.core.value.BadInputException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** So many of each of some named things: licences, or a site's own resources. None is zero; what is free may be less. */
public final class Counts {
    public static final Counts NONE = new Counts(new TreeMap<>());

    private static final Pattern ITEM =
            Pattern.compile("([\\w.@+-]{1,128})(?:[:=*](\\d{1,18})([kmgt]?))?", Pattern.CASE_INSENSITIVE);
    private static final long MOST = 999_999_999_999_999L;

    private final SortedMap<String, Long> counts;

    private Counts(SortedMap<String, Long> counts) {
        this.counts = counts;
    }

    public static Counts of(String name, long count) {
        return count == 0 ? NONE : new Counts(new TreeMap<>(Map.of(name, count)));
    }

    /** Reads {@code matlab,ansys:4,bandwidth:2G}. A name alone is one, and each suffix is 1024 times the last. */
    public static Counts parse(String text) {
        Counts all = NONE;
        for (String item : text.split("[,;]", -1)) {
            if (!item.isBlank()) {
                all = all.plus(parseOne(item.strip()));
            }
        }
        return all;
    }

    private static Counts parseOne(String item) {
        Matcher form = ITEM.matcher(item);
        if (!form.matches()) {
            throw new BadInputException(
                    "'%s' is not a name with a count. Write it like matlab or matlab:2.".formatted(item));
        }
        if (form.group(2) == null) {
            return of(form.group(1), 1);
        }
        int shift = form.group(3).isEmpty()
                ? 0
                : 10 * (1 + "kmgt".indexOf(form.group(3).toLowerCase(Locale.ROOT)));
        long count = Long.parseLong(form.group(2));
        if (count > MOST >> shift) {
            throw new BadInputException("The count in '%s' is too large.".formatted(item));
        }
        return of(form.group(1), count << shift);
    }

    public boolean isEmpty() {
        return counts.isEmpty();
    }

    /** In alphabetical order. */
    public List<String> names() {
        return List.copyOf(counts.keySet());
    }

    public long get(String name) {
        return counts.getOrDefault(name, 0L);
    }

    public Counts plus(Counts other) {
        return other.isEmpty() ? this : combine(other, Long::sum);
    }

    public Counts minus(Counts other) {
        return other.isEmpty() ? this : combine(other, (own, theirs) -> own - theirs);
    }

    /** Held to the largest count that can be written. */
    public Counts times(int factor) {
        return combine(NONE, (own, _) -> (long) Math.min(MOST, (double) own * factor));
    }

    /** The lesser count of each. */
    public Counts within(Counts other) {
        return combine(other, Math::min);
    }

    /** The greater count of each. */
    public Counts atLeast(Counts other) {
        return combine(other, Math::max);
    }

    public boolean covers(Counts wanted) {
        return wanted.isEmpty() || lacking(wanted).isEmpty();
    }

    /** The first of which more is wanted than there is here. */
    public Optional<String> lacking(Counts wanted) {
        return wanted.counts.keySet().stream()
                .filter(name -> wanted.get(name) > get(name))
                .findFirst();
    }

    private Counts combine(Counts other, LongBinaryOperator operator) {
        if (isEmpty() && other.isEmpty()) {
            return NONE;
        }
        var result = new TreeMap<>(counts);
        result.putAll(other.counts);
        result.replaceAll((name, _) -> operator.applyAsLong(get(name), other.get(name)));
        result.values().removeIf(count -> count == 0);
        return new Counts(result);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Counts them && counts.equals(them.counts);
    }

    @Override
    public int hashCode() {
        return counts.hashCode();
    }

    /** {@code ansys:4,matlab:1}, or empty. */
    @Override
    public String toString() {
        return counts.entrySet().stream()
                .map(each -> each.getKey() + ":" + each.getValue())
                .collect(joining(","));
    }
}
