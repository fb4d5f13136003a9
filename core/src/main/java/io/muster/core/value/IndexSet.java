package io.muster.core.value;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** An immutable set of small numbers: the tasks of an array, or the GPUs of a node. */
public final class IndexSet {
    public static final IndexSet EMPTY = new IndexSet(new RoaringBitmap());

    /** The largest index that any cluster can allow, as in Slurm. */
    public static final int LARGEST = 4_000_000;

    private static final Pattern PART = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::(\\d{1,9}))?)?");
    private static final long MOST_LISTED = 4L * LARGEST;

    private final RoaringBitmap bits;

    private IndexSet(RoaringBitmap bits) {
        bits.runOptimize();
        this.bits = bits;
    }

    public static IndexSet of(int... indices) {
        return of(Arrays.stream(indices));
    }

    public static IndexSet of(IntStream indices) {
        var bits = new RoaringBitmap();
        indices.forEach(bits::add);
        return new IndexSet(bits);
    }

    /** The indices from zero up to, and without, the count. */
    public static IndexSet upTo(int count) {
        return count == 0 ? EMPTY : new IndexSet(RoaringBitmap.bitmapOfRange(0, count));
    }

    /** Reads {@code 1-2,7,20-30:10}. */
    public static IndexSet parse(String text) {
        var bits = new RoaringBitmap();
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
            if (step == 1) {
                bits.add(first, last + 1L);
            } else {
                IntStream.iterate(first, index -> index <= last, index -> index + step)
                        .forEach(bits::add);
            }
        }
        return new IndexSet(bits);
    }

    public boolean isEmpty() {
        return bits.isEmpty();
    }

    public int size() {
        return bits.getCardinality();
    }

    public boolean contains(int index) {
        return bits.contains(index);
    }

    public boolean containsAll(IndexSet other) {
        return other.isEmpty() || bits.contains(other.bits);
    }

    public boolean intersects(IndexSet other) {
        return RoaringBitmap.intersects(bits, other.bits);
    }

    /** The lowest index, or -1 if there is none. */
    public int first() {
        return isEmpty() ? -1 : bits.first();
    }

    /** The highest index, or -1 if there is none. */
    public int last() {
        return isEmpty() ? -1 : bits.last();
    }

    /** The distance between neighbours if it is the same throughout, otherwise 1. */
    public int step() {
        int second = next(first() + 1);
        int step = second - first();
        if (second < 0 || step == 1) {
            return 1;
        }
        for (int index = second; index < last(); index += step) {
            if (next(index + 1) != index + step) {
                return 1;
            }
        }
        return step;
    }

    public IndexSet lowest(int count) {
        return count == 0 ? EMPTY : new IndexSet(bits.limit(count));
    }

    public IndexSet plus(IndexSet other) {
        return other.isEmpty() ? this : new IndexSet(RoaringBitmap.or(bits, other.bits));
    }

    public IndexSet minus(IndexSet other) {
        return intersects(other) ? new IndexSet(RoaringBitmap.andNot(bits, other.bits)) : this;
    }

    public IndexSet within(IndexSet other) {
        return intersects(other) ? new IndexSet(RoaringBitmap.and(bits, other.bits)) : EMPTY;
    }

    public IntStream stream() {
        return bits.stream();
    }

    private int next(int from) {
        return (int) bits.nextValue(from);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IndexSet set && bits.equals(set.bits);
    }

    /** Not the bitmap's own, which differs between equal sets that are compressed differently. */
    @Override
    public int hashCode() {
        return 31 * (31 * first() + last()) + size();
    }

    /** As Slurm shows an array: {@code 0-1,7}, or {@code 1-13:2} when many are evenly and widely spaced. */
    @Override
    public String toString() {
        int step = step();
        return step > 1 && size() > 5 && last() - first() > 10 ? first() + "-" + last() + ":" + step : ranges();
    }

    /** Without steps, as Slurm shows devices: {@code 0-1,3}. */
    public String ranges() {
        var text = new StringJoiner(",");
        int start = first();
        while (start >= 0) {
            int end = (int) bits.nextAbsentValue(start) - 1;
            text.add(start == end ? Integer.toString(start) : start + "-" + end);
            start = next(end + 1);
        }
        return text.toString();
    }
}
