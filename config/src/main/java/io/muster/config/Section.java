package io.muster.config;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** A group of keys, each of which is known and given once. */
final class Section {
    private final Value whole;
    private final Map<String, Value> values = new LinkedHashMap<>();

    /** Checks the keys. */
    Section(Value whole, Collection<String> known) {
        this.whole = whole;
        if (whole.isEmpty()) {
            return;
        }
        if (!(whole.node() instanceof MappingNode mapping)) {
            throw whole.error(
                    "Keys belong here, each written 'key: value'. They are: %s.".formatted(String.join(", ", known)));
        }
        for (NodeTuple entry : mapping.getValue()) {
            var keyValue = new Value(whole.file(), "", entry.getKeyNode());
            String key = keyValue.text();

            if (!known.contains(key)) {
                String nearest = Spelling.nearest(key, known);
                boolean given = mapping.getValue().stream()
                        .anyMatch(other -> other.getKeyNode() instanceof ScalarNode name
                                && name.getValue().equals(nearest));
                throw keyValue.error("Unknown key '%s'. Did you mean '%s'? The keys here are: %s."
                                .formatted(key, nearest, String.join(", ", known)))
                        .meaning(!given && Spelling.isSlip(key, nearest) ? nearest : "");
            }
            if (values.put(key, new Value(whole.file(), key, entry.getValueNode())) != null) {
                throw keyValue.error("'%s' is given twice. Keep one of them.".formatted(key));
            }
        }
    }

    Optional<Value> find(String key) {
        return Optional.ofNullable(values.get(key));
    }

    Value require(String key) {
        return find(key).orElseThrow(() -> whole.error("This entry has no '%s'. Add it.".formatted(key)));
    }

    /** The keys under a key, of which there are none if it is left out. */
    Section section(String key, Collection<String> known) {
        var nothing = new ScalarNode(
                Tag.NULL,
                true,
                "",
                ScalarStyle.PLAIN,
                whole.node().getStartMark(),
                whole.node().getEndMark());
        return new Section(find(key).orElse(new Value(whole.file(), key, nothing)), known);
    }

    /** Refuses a key, if it is given and {@code wrong}. */
    void refuse(String key, boolean wrong, String problem) {
        if (wrong && values.containsKey(key)) {
            throw require(key).clash(problem);
        }
    }

    /** Hands each value to the row of its key. */
    <T> void applyTo(T target, List<Key<T>> keys) {
        keys.forEach(key -> find(key.name()).ifPresent(value -> key.action().accept(target, value)));
    }
}
