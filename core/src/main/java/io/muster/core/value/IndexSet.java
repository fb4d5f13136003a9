package io.muster.core.value;

import java.util.Arrays;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable set of small numbers: the tasks of an array, or the GPUs of a node. */
public final class IndexSet {
    public static final IndexSet EMPTY = new IndexSet(new BitSet());

    /** The largest index that any cluster can allow, as in Slurm. */
    public static final int LARGEST = 4_000_000;

    private static final Pattern PART = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::(\\d{1,9}))?)?");
    private static final long MOST_LISTED = 4L * LARGEST;

    private final BitSet bits;

    private IndexSet(BitSet bits) {
        this.bits = bits;
    }

    public static IndexSet of(int... indices) {
        return of(Arrays.stream(indices));
    }

    public static IndexSet of(IntStream indices) {
        var bits = new BitSet();
        indices.forEach(bits::set);
        return new IndexSet(bits);
    }

    /** The indices from zero up to, and without, the count. */
    public static IndexSet upTo(int count) {
        return of(IntStream.range(0, count));
    }

    /** Reads {@code 1-2,7,20-30:10}. */
    public static IndexSet parse(String text) {
        var bits = new BitSet();
        long listed = 0;
        for (String part : text.split(",", -1)) {
            Matcher form = PART.matcher(part.strip());
            if (!form.matches()) {
                throw new BadInputException(
                        "'%s' is not an index or a range. Write it like 0-9, 1,3,5 or 0-20:4.".formatted(part));
            }
            int first = Integer.parseInt(form.group(1));
            int last = form.group(2) == null ? first : Integer.parseInt(form.group(2));
            int step = form.group(3) == null ? 1 : Integer.parseInt(form.group(3));
            if (last < first || step == 0) {
                throw new BadInputException(
                        "The range '%s' is empty. Put the lower index first, with a step of 1 or more."
                                .formatted(part));
            }
            listed += (last - first) / step + 1;
            if (last > LARGEST || listed > MOST_LISTED) {
                throw new BadInputException(
                        "'%s' goes past %d indices, the most there can be. Use fewer.".formatted(part, LARGEST));
            }
            for (int index = first; index <= last; index += step) {
                bits.set(index);
            }
        }
        return new IndexSet(bits);
    }

    public boolean isEmpty() {
        return bits.isEmpty();
    }

    public int size() {
        return bits.cardinality();
    }

    public boolean contains(int index) {
        return bits.get(index);
    }

    public boolean containsAll(IndexSet other) {
        return other.minus(this).isEmpty();
    }

    public boolean intersects(IndexSet other) {
        return bits.intersects(other.bits);
    }

    /** The lowest index, or -1 if there is none. */
    public int first() {
        return bits.nextSetBit(0);
    }

    /** The highest index, or -1 if there is none. */
    public int last() {
        return bits.length() - 1;
    }

    /** The distance between neighbours if it is the same throughout, otherwise 1. */
    public int step() {
        int second = bits.nextSetBit(first() + 1);
        int step = second - first();
        if (second < 0 || step == 1) {
            return 1;
        }
        for (int index = second; index < last(); index += step) {
            if (bits.nextSetBit(index + 1) != index + step) {
                return 1;
            }
        }
        return step;
    }

    public IndexSet lowest(int count) {
        return count == 0 ? EMPTY : of(stream().limit(count));
    }

    public IndexSet plus(IndexSet other) {
        return other.isEmpty() ? this : combine(other, BitSet::or);
    }

    public IndexSet minus(IndexSet other) {
        return intersects(other) ? combine(other, BitSet::andNot) : this;
    }

    public IndexSet within(IndexSet other) {
        return combine(other, BitSet::and);
    }

    public IntStream stream() {
        return bits.stream();
    }

    private IndexSet combine(IndexSet other, BiConsumer<BitSet, BitSet> operation) {
        var result = new BitSet(bits.length());
        result.or(bits);
        operation.accept(result, other.bits);
        return new IndexSet(result);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IndexSet set && bits.equals(set.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    /** As Slurm shows an array: {@code 0-1,7}, or {@code 1-9:2} when five or more are evenly spaced. */
    @Override
    public String toString() {
        int step = step();
        return step > 1 && size() >= 5 ? first() + "-" + last() + ":" + step : ranges();
    }

    /** Without steps, as Slurm shows devices: {@code 0-1,3}. */
    public String ranges() {
        var text = new StringJoiner(",");
        int start = first();
        while (start >= 0) {
            int end = bits.nextClearBit(start) - 1;
            text.add(start == end ? Integer.toString(start) : start + "-" + end);
            start = bits.nextSetBit(end + 1);
        }
        return text.toString();
    }
}
