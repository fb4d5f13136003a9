package io.muster.portal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.javalin.http.HttpStatus;
import io.muster.portal.access.FileAccess;
import io.muster.portal.access.FileEntry;
import io.muster.portal.access.FileRefusal;
import io.muster.portal.origin.ContentDoor;
import io.muster.portal.origin.Origins;
import io.muster.portal.web.Digests;
import io.muster.portal.web.Links;
import io.muster.portal.web.Visit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A file's page. Its text is shown escaped; its bytes come only from the second origin.
 *
 * @param entry null on a page that has come back from a save that failed
 * @param content the second origin
 * @param note why it is not editable, or not saved
 */
public record FilePage(Place place, @Nullable FileEntry entry, String content, Body body, String note) {
    private static final int LARGEST = 1 << 20;

    public sealed interface Body {}

    /** {@code version} is the digest of the file that a save may replace, and empty for none. */
    public record Draft(String text, String version, boolean crlf) implements Body {}

    public record Excerpt(String text) implements Body {}

    public record Picture(String address) implements Body {}

    public record Opaque() implements Body {}

    public boolean opensInBrowser() {
        return Downloads.shownType(place.name()).isPresent();
    }

    static void show(Visit visit, Place place, FileEntry entry) throws IOException {
        String content = Origins.content(visit);
        if (entry.kind() != FileEntry.Kind.FILE) {
            render(visit, place, entry, new Opaque(), "It is a device, a pipe, a socket or a link that leads nowhere.");
        } else if (Downloads.shownType(place.name()).orElse("").startsWith("image/")) {
            String policy = requireNonNull(visit.http().res().getHeader("Content-Security-Policy"));
            visit.http().header("Content-Security-Policy", policy.replace("img-src", "img-src " + content));
            String embed = ContentDoor.embedding(visit, place.path());
            render(
                    visit,
                    place,
                    entry,
                    new Picture(Links.to(content + "/view", "path", place.path(), "embed", embed)),
                    "");
        } else {
            byte[] bytes = read(visit, place);
            String text = new String(bytes, UTF_8);
            String obstacle = obstacleToEditing(bytes, text);
            if (text.contains("\0")) {
                render(visit, place, entry, new Opaque(), "It is not text in UTF-8.");
            } else if (obstacle.isEmpty()) {
                render(visit, place, entry, new Draft(text, Digests.of(bytes), text.contains("\r")), "");
            } else {
                render(visit, place, entry, new Excerpt(text), obstacle);
            }
        }
    }

    /** Whatever goes wrong, the page comes back with what was typed. */
    static void save(Visit visit) throws IOException {
        Place place = FilePages.named(visit);
        String text = visit.field("text").replace("\r\n", "\n");
        var draft = new Draft(text, visit.field("version"), !visit.field("crlf").isEmpty());
        try {
            String present = FilePages.find(visit, place).isEmpty() ? "" : Digests.of(read(visit, place));
            if (present.equals(draft.version())) {
                byte[] bytes = (draft.crlf() ? text.replace("\n", "\r\n") : text).getBytes(UTF_8);
                visit.files().write(place.path(), new ByteArrayInputStream(bytes), !present.isEmpty());
                visit.redirect(place.page(), "%s is saved.".formatted(place.name()));
            } else {
                String note = present.isEmpty()
                        ? "Not saved: the file was deleted or moved after you opened it. Save again to make it anew."
                        : "Not saved: the file has changed since you opened it. Save again to overwrite those changes.";
                render(
                        visit.withStatus(HttpStatus.CONFLICT),
                        place,
                        null,
                        new Draft(text, present, draft.crlf()),
                        note);
            }
        } catch (FileRefusal e) {
            String note = "Not saved. %s The file is as it was, and your text is below.".formatted(e.getMessage());
            render(visit.withStatus(e.status()), place, null, draft, note);
        }
    }

    /** The editor takes only what it can hand back unchanged. */
    private static String obstacleToEditing(byte[] bytes, String text) {
        if (bytes.length > LARGEST) {
            return "Only its first MiB is shown, and it is too large to edit here.";
        }
        if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
            return "It is not in UTF-8, so editing it here would change some characters. Convert it with iconv.";
        }
        String rest = text.replace("\r\n", "");
        return rest.contains("\r") || (text.contains("\r") && rest.contains("\n"))
                ? "Its lines end in different ways, which editing it here would not keep. Convert it with dos2unix."
                : "";
    }

    private static byte[] read(Visit visit, Place place) throws IOException {
        try (FileAccess.Reading reading = visit.files().read(place.path(), 0, LARGEST + 1)) {
            return reading.bytes();
        }
    }

    private static void render(Visit visit, Place place, @Nullable FileEntry entry, Body body, String note) {
        visit.render("files/file", new FilePage(place, entry, Origins.content(visit), body, note));
    }
}
