package io.muster.config;

import io.muster.core.head.Draft;
import java.util.LinkedHashMap;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Turns a file into a {@link Draft}. Scalars keep their text, which is all that the readers go by. */
final class Drafts {
    private Drafts() {}

    static Draft of(Value group) {
        var keys = new LinkedHashMap<String, Object>();
        if (group.node() instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                String key = new Value(group.file(), "", entry.getKeyNode()).text();
                var value = new Value(group.file(), key, entry.getValueNode());
                if (!value.isEmpty()) {
                    keys.put(key, plain(value));
                } else if (key.equals("elastic")) {
                    // Its presence alone makes local nodes elastic.
                    keys.put(key, Draft.empty().keys());
                }
            }
        }
        return new Draft(keys);
    }

    private static Object plain(Value value) {
        return switch (value.node()) {
            case ScalarNode scalar -> scalar.getValue();
            case MappingNode _ -> of(value).keys();
            default -> value.items().stream().map(Drafts::plain).toList();
        };
    }
}
