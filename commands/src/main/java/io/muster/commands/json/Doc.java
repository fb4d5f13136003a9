package io.muster.commands.json;

import io.muster.core.job.Exit;
import io.muster.core.value.Signal;
import io.muster.core.value.TimeLimit;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * One object in Slurm's manner. A dot in a key nests it. Where a method takes {@code keys}, they are separated by
 * spaces: those are the fields for features that Muster lacks, which clients still expect to find.
 */
public final class Doc {
    private final ObjectNode root = JsonNodeFactory.instance.objectNode();

    ObjectNode tree() {
        return root;
    }

    /** Shares the other's fields, which must not be changed afterwards. */
    Doc with(Doc other) {
        root.setAll(other.root);
        return this;
    }

    /** Slurm has the empty string for null. */
    public Doc text(String key, @Nullable Object value) {
        return set(key, root.stringNode(value == null ? "" : value.toString()));
    }

    /** A list as one string, with commas. */
    public Doc joined(String key, Collection<String> words) {
        return text(key, String.join(",", words));
    }

    public Doc put(String key, long value) {
        return set(key, root.numberNode(value));
    }

    public Doc put(String key, double value) {
        return set(key, root.numberNode(value));
    }

    public Doc put(String key, boolean value) {
        return set(key, root.booleanNode(value));
    }

    public Doc put(String key, @Nullable Doc value) {
        return set(key, value == null ? root.nullNode() : value.root);
    }

    public Doc docs(String key, Stream<Doc> values) {
        return set(key, root.arrayNode().addAll(values.map(Doc::tree).toList()));
    }

    public Doc words(String key, Collection<?> values) {
        ArrayNode array = root.arrayNode();
        values.forEach(value -> array.add(value.toString()));
        return set(key, array);
    }

    /** A list of flags that has just this one. */
    public Doc flag(String key, Object value) {
        return words(key, List.of(value));
    }

    /** A number that may be unset or infinite, which Slurm wraps in an object. Null leaves it unset. */
    public Doc number(String key, @Nullable Number value) {
        if (value instanceof Double real) {
            return real.isInfinite()
                    ? infinite(key)
                    : set(key, wrapper(true, false).put("number", real));
        }
        return set(key, wrapper(value != null, false).put("number", value == null ? 0 : value.longValue()));
    }

    /** The same, where zero stands for an option that was not given. */
    public Doc positive(String key, long value) {
        return number(key, value == 0 ? null : value);
    }

    public Doc minutes(String key, @Nullable TimeLimit limit) {
        return limit != null && limit.unlimited() ? infinite(key) : number(key, limit == null ? null : limit.minutes());
    }

    /** A wrapped time, which is zero if there is none. */
    public Doc time(String key, @Nullable Instant time) {
        return number(key, seconds(time));
    }

    public Doc exit(String key, Exit exit) {
        boolean signalled = exit.signal() != 0;
        String name = signalled ? new Signal(exit.signal()).toString() : "";
        return flag(key + ".status", signalled ? "SIGNALED" : exit.ok() ? "SUCCESS" : "ERROR")
                .number(key + ".return_code", signalled ? null : exit.status())
                .positive(key + ".signal.id", exit.signal())
                .text(key + ".signal.name", name.startsWith("SIG") ? name.substring("SIG".length()) : "");
    }

    public Doc blank(String keys) {
        return each(keys, key -> text(key, ""));
    }

    public Doc zero(String keys) {
        return each(keys, key -> put(key, 0));
    }

    public Doc empty(String keys) {
        return each(keys, key -> words(key, List.of()));
    }

    public Doc wrappedZero(String keys) {
        return each(keys, key -> number(key, 0));
    }

    public Doc unset(String keys) {
        return each(keys, key -> number(key, null));
    }

    public Doc infinite(String keys) {
        return each(keys, key -> set(key, wrapper(false, true).put("number", 0)));
    }

    /** Since 1970, or zero. */
    public static long seconds(@Nullable Instant time) {
        return time == null ? 0 : time.getEpochSecond();
    }

    private ObjectNode wrapper(boolean set, boolean infinite) {
        return root.objectNode().put("set", set).put("infinite", infinite);
    }

    private Doc each(String keys, Consumer<String> action) {
        Arrays.stream(keys.split(" ")).forEach(action);
        return this;
    }

    private Doc set(String key, JsonNode value) {
        ObjectNode parent = root;
        int start = 0;
        for (int dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', start)) {
            parent = parent.withObjectProperty(key.substring(start, dot));
            start = dot + 1;
        }
        parent.set(key.substring(start), value);
        return this;
    }
}
