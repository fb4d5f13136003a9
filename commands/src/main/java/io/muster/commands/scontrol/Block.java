package io.muster.commands.scontrol;

import static java.util.stream.Collectors.joining;

import io.muster.commands.text.Texts;
import io.muster.core.user.Identity;
import io.muster.core.value.HostList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record of {@code scontrol show}: lines of {@code Key=Value}, all but the first indented. */
final class Block {
    /** Slurm's word for a value that is not set. */
    static final String NULL = "(null)";

    private final List<StringBuilder> lines = new ArrayList<>();

    /** Starts a line. */
    Block line(String key, @Nullable Object value) {
        lines.add(new StringBuilder(pair(key, value)));
        return this;
    }

    /** Adds a line only if there is a value for it. */
    Block lineIfSet(String key, @Nullable Object value) {
        return value == null ? this : line(key, value);
    }

    /** Adds to the current line. */
    Block and(String key, @Nullable Object value) {
        lines.getLast().append(' ').append(pair(key, value));
        return this;
    }

    String text(boolean oneLine) {
        return String.join(oneLine ? " " : "\n   ", lines) + (oneLine ? "\n" : "\n\n");
    }

    static String commaList(List<?> items, String ifEmpty) {
        return items.isEmpty() ? ifEmpty : items.stream().map(Object::toString).collect(joining(","));
    }

    static String hostList(List<String> names) {
        return names.isEmpty() ? NULL : HostList.fold(names);
    }

    /** Tools split records at spaces, so values that Muster words itself have none. */
    static String oneWord(Object value) {
        return value.toString().replace(' ', '_');
    }

    static String identity(Identity identity) {
        return identity.name() + "(" + identity.id() + ")";
    }

    private static String pair(String key, @Nullable Object value) {
        return key + "=" + (value == null ? NULL : Texts.printable(value.toString()));
    }
}
