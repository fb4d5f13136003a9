package io.muster.portal.access;

import io.muster.commands.text.Texts;
import io.muster.core.user.UserDirectory.Login;
import io.muster.core.value.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The one way to a user's files. Each call starts the shepherd program on the controller's host, which becomes the user
 * before it looks at the path, so the kernel checks their own rights. Paths are absolute. What the system refuses is
 * thrown as a {@link FileRefusal}, which a route may let pass: the gate shows it.
 */
public record FileAccess(Path shepherd, Login user) {
    /** The most that the shepherd takes in one piece. */
    private static final int PIECE = 1 << 18;

    /** A range of a file, which must be closed. */
    public static final class Reading implements AutoCloseable {
        private final Errand errand;
        private final FileEntry file;

        private Reading(Errand errand) throws IOException {
            this.errand = errand;
            file = errand.entry();
        }

        /** As it was when opened. Nothing past that size is read. */
        public FileEntry file() {
            return file;
        }

        public void transferTo(OutputStream out) throws IOException {
            errand.rest().transferTo(out);
            errand.expectCleanEnd();
        }

        public byte[] bytes() throws IOException {
            var out = new ByteArrayOutputStream();
            transferTo(out);
            return out.toByteArray();
        }

        @Override
        public void close() {
            errand.close();
        }
    }

    public FileEntry stat(String path) throws IOException {
        try (Errand errand = begin("stat", path, "", "")) {
            return errand.entry();
        }
    }

    /** In no particular order. */
    public List<FileEntry> list(String folder, int most) throws IOException {
        try (Errand errand = begin("list", folder, Integer.toString(most), "")) {
            return errand.entries();
        }
    }

    /** Only a plain file can be read. A negative offset counts back from the end. */
    public Reading read(String path, long offset, long most) throws IOException {
        Errand errand = begin("read", path, Long.toString(offset), Long.toString(most));
        try {
            return new Reading(errand);
        } catch (IOException | RuntimeException e) {
            errand.close();
            throw e;
        }
    }

    /**
     * Streams a file into place, with no time limit. It gets its name only once all of it is on disk, so a failure of
     * either side leaves what was there before.
     *
     * @param replace otherwise a file of that name is refused
     */
    public void write(String path, InputStream content, boolean replace) throws IOException {
        try (Errand errand = begin("write", path, replace ? "replace" : "", "")) {
            byte[] piece = new byte[PIECE];
            int size;
            do {
                size = content.readNBytes(piece, 0, PIECE);
                errand.send(Integer.toString(size));
                if (size > 0) {
                    errand.send(piece, size);
                }
            } while (size > 0);
            errand.expectSuccess();
        }
    }

    /** Within one file system, and never over something else. */
    public void rename(String from, String to) throws IOException {
        begin("rename", from, checked(to), "").close();
    }

    /** A folder goes with all that is in it. A link goes, and not what it leads to. */
    public void delete(String path) throws IOException {
        begin("delete", path.replaceFirst("(?<=.)/+$", ""), "", "").close();
    }

    public void makeFolder(String path) throws IOException {
        begin("mkdir", path, "", "").close();
    }

    /** The free bytes of a folder's file system; 0 if the user's quota there is known to be used up. */
    public long room(String folder) throws IOException {
        try (Errand errand = begin("room", folder, "", "")) {
            return Long.parseLong(errand.field());
        }
    }

    private Errand begin(String operation, String path, String first, String second) throws IOException {
        var errand = new Errand(shepherd, user, checked(path));
        try {
            errand.send(
                    Long.toString(user.user().id()),
                    Long.toString(user.group().id()),
                    user.groups().stream()
                            .map(group -> Long.toString(group.id()))
                            .collect(Collectors.joining(",")),
                    operation,
                    path,
                    first,
                    second);
            errand.expectSuccess();
            return errand;
        } catch (IOException | RuntimeException e) {
            errand.close();
            throw e;
        }
    }

    private static String checked(String path) {
        if (!path.startsWith("/") || path.contains("\0")) {
            throw new BadInputException("'%s' is not a whole path. Start it with /.".formatted(Texts.printable(path)));
        }
        return path;
    }
}
