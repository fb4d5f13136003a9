package io.muster.config.importing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Why a format's settings are not carried over. The resource has a line of keys, in which {@code *} stands for any text,
 * and below it their reason, indented. The first match counts.
 */
public final class Reasons {
    private record Row(Pattern keys, String why) {}

    private final List<Row> rows = new ArrayList<>();

    public Reasons(Class<?> owner, String resource) {
        try (InputStream in = requireNonNull(owner.getResourceAsStream(resource))) {
            List<String> lines = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
            for (int at = 0; at < lines.size(); at += 2) {
                String keys =
                        lines.get(at).replace(".", "\\.").replace("*", ".*").replace(' ', '|');
                rows.add(new Row(
                        Pattern.compile(keys, Pattern.CASE_INSENSITIVE),
                        lines.get(at + 1).strip()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Optional<String> of(String key) {
        return rows.stream()
                .filter(row -> row.keys().matcher(key).matches())
                .map(Row::why)
                .findFirst();
    }
}
