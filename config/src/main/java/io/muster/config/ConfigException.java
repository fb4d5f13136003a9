package io.muster.config;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/** A configuration that cannot be used. The message has a line for each mistake: its place, its cause and the fix. */
public final class ConfigException extends RuntimeException {
    private final transient List<Mistake> mistakes;
    private transient @Nullable Node culprit;
    private Basis basis = Basis.VALUE;
    private String meant = "";

    /** What a complaint rests on, and so which other mistakes may be its real cause. */
    enum Basis {
        VALUE,
        /** The keys beside the value too. */
        ENTRY,
        /** The names that other entries declare. */
        NAMES
    }

    /** {@code line} is 0 for the file as a whole. */
    public record Mistake(String file, int line, String problem) {
        @Override
        public String toString() {
            return file + (line == 0 ? "" : ":" + line) + ": " + problem;
        }
    }

    ConfigException(List<Mistake> mistakes) {
        super(mistakes.stream().map(Mistake::toString).collect(Collectors.joining("\n")), null, false, false);
        this.mistakes = mistakes;
    }

    ConfigException(String file, int line, String problem) {
        this(List.of(new Mistake(file, line, problem)));
    }

    ConfigException(String file, Node culprit, String problem) {
        this(file, YamlFile.line(culprit), problem);
        this.culprit = culprit;
    }

    public List<Mistake> mistakes() {
        return mistakes;
    }

    ConfigException restingOn(Basis what) {
        basis = what;
        return this;
    }

    /** Says which key the culprit is a misspelling of. */
    ConfigException meaning(String key) {
        meant = key;
        return this;
    }

    Optional<Node> culprit() {
        return Optional.ofNullable(culprit);
    }

    Basis basis() {
        return basis;
    }

    String meant() {
        return meant;
    }
}
