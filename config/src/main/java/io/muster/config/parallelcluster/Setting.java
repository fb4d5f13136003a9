package io.muster.config.parallelcluster;

import io.muster.config.importing.Place;
import io.muster.config.importing.Tree;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value, group or list of the file, or the lack of one. Reading a value marks it as taken, so those that are never
 * read are known. A value that the schema refused is given, but reads as nothing.
 */
final class Setting {
    private final String path;
    private final Place place;
    private final Shape shape;
    private final boolean given;
    private final Map<String, Setting> parts = new LinkedHashMap<>();
    private @Nullable String value;
    private boolean taken;

    /** @param path as in ParallelCluster's change sets: {@code Scheduling.SlurmQueues[gpu].Name} */
    Setting(String path, Place place, Shape shape, boolean given) {
        this.path = path;
        this.place = place;
        this.shape = shape;
        this.given = given;
    }

    void hold(String text) {
        value = text;
    }

    void hold(String key, Setting part) {
        parts.put(key, part);
    }

    String path() {
        return path;
    }

    /** Of one that is not given, that of the nearest group around it. */
    Place place() {
        return place;
    }

    Shape shape() {
        return shape;
    }

    boolean isGiven() {
        return given;
    }

    /** By keys with dots between them. */
    Setting get(String keys) {
        int dot = keys.indexOf('.');
        if (dot >= 0) {
            return get(keys.substring(0, dot)).get(keys.substring(dot + 1));
        }
        Setting part = parts.get(keys);
        return part != null
                ? part
                : new Setting(path.isEmpty() ? keys : path + "." + keys, place, Shape.ANYTHING, false);
    }

    /** This, or if it is not given the wider setting that it would override. Either way that has had its say. */
    Setting over(Setting wider) {
        if (!given) {
            return wider;
        }
        wider.take();
        return this;
    }

    List<Setting> items() {
        return List.copyOf(parts.values());
    }

    /** A group's, by key. */
    Map<String, Setting> parts() {
        return parts;
    }

    /** The value, which does not count as taken by this. */
    Optional<String> peek() {
        return Optional.ofNullable(value);
    }

    Optional<String> text() {
        taken = true;
        return peek();
    }

    List<String> texts() {
        return items().stream().flatMap(item -> item.text().stream()).toList();
    }

    Optional<Long> number() {
        return text().map(Long::valueOf);
    }

    Optional<Boolean> flag() {
        return text().map(text -> text.matches("(?i)true|yes|on|[ty1]"));
    }

    boolean isOn() {
        return flag().orElse(false);
    }

    /** Carries a value, or a list of values, over as it is. */
    void copyTo(Tree tree, String key) {
        if (!parts.isEmpty()) {
            tree.put(key, texts(), place);
        } else if (shape.form().equals(Shape.FLAG.form())) {
            flag().ifPresent(flag -> tree.put(key, flag, place));
        } else {
            text().ifPresent(text -> tree.put(key, text.matches("0|[1-9]\\d{0,8}") ? Long.valueOf(text) : text, place));
        }
    }

    /** Marks all of this as dealt with. */
    void take() {
        values().forEach(each -> each.taken = true);
    }

    /** Whether a value was neither read, nor asks for what Muster does anyway. */
    boolean isLeft() {
        return value != null && !taken && !(!shape.usual().isEmpty() && value.matches(shape.usual()));
    }

    /** This if it is a value, else all values within it. */
    Stream<Setting> values() {
        return value != null ? Stream.of(this) : parts.values().stream().flatMap(Setting::values);
    }
}
