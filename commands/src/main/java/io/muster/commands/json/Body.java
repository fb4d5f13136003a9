package io.muster.commands.json;

import java.time.Instant;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/** The fields of an answer. Lists are written as they are made, so that a long one is never held. */
@FunctionalInterface
public interface Body {
    Body NONE = _ -> {};

    void write(JsonGenerator out);

    static Body of(Doc fields) {
        return out -> fields.tree()
                .properties()
                .forEach(field -> out.writeName(field.getKey()).writeTree(field.getValue()));
    }

    static Body list(String key, Stream<Doc> items) {
        return fed(key, items::forEachOrdered);
    }

    /** A list whose source hands over one item after another. */
    static Body fed(String key, Consumer<Consumer<Doc>> source) {
        return out -> {
            out.writeArrayPropertyStart(key);
            source.accept(item -> out.writeTree(item.tree()));
            out.writeEndArray();
        };
    }

    default Body and(Doc fields) {
        return out -> {
            write(out);
            of(fields).write(out);
        };
    }

    default Body updated(Instant now) {
        return and(new Doc().time("last_update", now));
    }
}
