package io.muster.portal.access;

import java.time.Instant;

/**
 * A file or a folder. A link is described by what it leads to, and one that leads nowhere is {@link Kind#OTHER}.
 *
 * @param mode the permission bits
 * @param owner a user's id
 * @param size in bytes
 */
public record FileEntry(String name, Kind kind, boolean link, int mode, long owner, long size, Instant modified) {
    public enum Kind {
        FOLDER,
        FILE,
        OTHER
    }

    static FileEntry parse(String facts, String name) {
        String[] fields = facts.split(" ", -1);
        Kind kind = switch (fields[0]) {
            case "d" -> Kind.FOLDER;
            case "f" -> Kind.FILE;
            default -> Kind.OTHER;
        };
        return new FileEntry(
                name,
                kind,
                fields[1].equals("1"),
                Integer.parseInt(fields[2]),
                Long.parseLong(fields[3]),
                Long.parseLong(fields[4]),
                Instant.ofEpochSecond(Long.parseLong(fields[5])));
    }
}
