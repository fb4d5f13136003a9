package io.muster.config.importing;

import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file to import.
 *
 * @param name its path as the user gave it, for messages and to find the files beside it
 * @param text with no byte-order mark, and with lines that end in a bare line feed
 */
public record Source(String name, String text) {
    /** The largest real files, those of big sites' nodes, have a few hundred kilobytes. */
    public static final int MOST_BYTES = 2 << 20;

    public Source {
        text = text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
    }

    /** Throws {@link BadInputException} for what is too large, or not text. */
    public static Source read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new BadInputException(file + " is a folder. Name the configuration file in it.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return read(file.toString(), in);
        }
    }

    public static Source read(String name, InputStream in) throws IOException {
        byte[] content = in.readNBytes(MOST_BYTES + 1);
        if (content.length > MOST_BYTES) {
            throw new BadInputException("%s is over %d MiB, which no cluster's configuration is. Name the right file."
                    .formatted(name, MOST_BYTES >> 20));
        }
        var text = new String(content, StandardCharsets.UTF_8);
        if (text.indexOf('\0') >= 0) {
            throw new BadInputException(name + " is binary, compressed or UTF-16. Save it as plain text in UTF-8.");
        }
        return new Source(name, text);
    }

    public Place at(int line) {
        return new Place(name, line);
    }

    public Place whole() {
        return at(0);
    }
}
