package io.muster.commands.table;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Something that squeue or sinfo can print about a row, and sort by. Its keys are written like {@code "j Name"}: a
 * single letter is its code for {@code -o} and {@code --sort}, and each word a name for {@code -O}.
 */
public final class Field<R> {
    private final List<String> keys;
    private final String heading;
    private final Function<R, String> text;
    private final Comparator<R> order;
    private final boolean whole;

    private Field(List<String> keys, String heading, Function<R, String> text, Comparator<R> order, boolean whole) {
        this.keys = keys;
        this.heading = heading;
        this.text = text;
        this.order = order;
        this.whole = whole;
    }

    public static <R> Field<R> text(String keys, String heading, Function<R, String> text) {
        return new Field<>(List.of(keys.split(" ")), heading, text, Comparator.comparing(text), false);
    }

    /** A value that reads {@code (null)} when it is not set. */
    public static <R> Field<R> optional(String keys, String heading, Function<R, @Nullable Object> value) {
        return text(keys, heading, row -> Objects.toString(value.apply(row), "(null)"));
    }

    public static <R> Field<R> number(String keys, String heading, ToLongFunction<R> value) {
        return Field.<R>text(keys, heading, row -> Long.toString(value.applyAsLong(row)))
                .rankedBy(value);
    }

    /** What Slurm shows for a feature that is not in use, and that Muster lacks. */
    public static <R> Field<R> fixed(String keys, String heading, String value) {
        return text(keys, heading, _ -> value);
    }

    public Field<R> rankedBy(ToLongFunction<R> rank) {
        return orderedBy(Comparator.comparingLong(rank));
    }

    public Field<R> orderedBy(Comparator<R> changed) {
        return new Field<>(keys, heading, text, changed, whole);
    }

    /** The same field, with values that push the row along rather than be cut. */
    public Field<R> neverCut() {
        return new Field<>(keys, heading, text, order, true);
    }

    boolean whole() {
        return whole;
    }

    public String valueOf(R row) {
        return text.apply(row);
    }

    List<String> keys() {
        return keys;
    }

    String heading() {
        return heading;
    }

    Comparator<R> order() {
        return order;
    }
}
