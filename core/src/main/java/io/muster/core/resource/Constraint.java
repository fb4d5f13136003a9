package io.muster.core.resource;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The features that a job's nodes must have: the value of {@code --constraint}. */
public final class Constraint {
    private final String text;
    private final List<Alternative> alternatives;
    private final List<String> features;

    Constraint(String text, List<Alternative> alternatives, List<String> features) {
        this.text = text;
        this.alternatives = alternatives;
        this.features = features;
    }

    /** One way to meet a constraint: a test that every node passes, and quotas that some do. */
    public record Alternative(Predicate<List<String>> everyNode, List<Quota> quotas) {
        public static final Alternative ANY_NODE = new Alternative(_ -> true, List.of());
    }

    /** {@code amd*2}: at least so many nodes pass the test. */
    public record Quota(Predicate<List<String>> test, int nodes) {}

    /** Reads {@code a&b}, {@code a|b}, {@code (a|b)&c}, {@code a*2}, {@code [a|b]} and {@code [a*1&b*2]}. */
    public static Constraint parse(String text) {
        return new ConstraintParser(text).parse();
    }

    /** More than one only for {@code [a|b]}, where all nodes must make the same choice. */
    public List<Alternative> alternatives() {
        return alternatives;
    }

    /** Every feature that is named. */
    public List<String> features() {
        return features;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Constraint constraint && text.equals(constraint.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
