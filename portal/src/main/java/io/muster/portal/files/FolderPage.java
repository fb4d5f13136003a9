package io.muster.portal.files;

import io.muster.portal.access.FileEntry;
import io.muster.portal.access.FileRefusal;
import io.muster.portal.origin.Origins;
import io.muster.portal.web.Links;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * One page of a folder.
 *
 * @param matching how many entries the view selects, on all pages
 * @param all how many were read, hidden ones too
 * @param room the free bytes
 * @param trouble why it cannot be listed; empty if it can
 */
public record FolderPage(
        Place place,
        View view,
        List<FileEntry> entries,
        int matching,
        int all,
        long room,
        String content,
        String trouble) {
    public static final int SIZE = 200;

    /** A folder is sorted in the controller's memory. */
    public static final int MOST = 200_000;

    /** What the address asks for. Pages count from 1. */
    public record View(String text, String sort, boolean hidden, int page) {
        static View of(Visit visit) {
            String page = visit.query("page");
            return new View(
                    visit.query("q"),
                    visit.query("sort"),
                    !visit.query("hidden").isEmpty(),
                    page.matches("[1-9]\\d{0,5}") ? Integer.parseInt(page) : 1);
        }

        private boolean selects(FileEntry entry) {
            return (hidden || text.startsWith(".") || !entry.name().startsWith("."))
                    && entry.name().toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT));
        }

        private Comparator<FileEntry> order() {
            Comparator<FileEntry> foldersFirst = Comparator.comparing(entry -> entry.kind() != FileEntry.Kind.FOLDER);
            Comparator<FileEntry> first = switch (sort) {
                case "size" -> foldersFirst.thenComparingLong(FileEntry::size).reversed();
                case "time" -> Comparator.comparing(FileEntry::modified).reversed();
                default -> foldersFirst;
            };
            return first.thenComparing(FileEntry::name, String.CASE_INSENSITIVE_ORDER)
                    .thenComparing(FileEntry::name);
        }
    }

    static FolderPage of(Visit visit, Place place) throws IOException {
        View asked = View.of(visit);
        List<FileEntry> all = visit.files().list(place.path(), MOST);
        List<FileEntry> matching =
                all.stream().filter(asked::selects).sorted(asked.order()).toList();
        int page = Math.clamp(Math.ceilDiv(matching.size(), SIZE), 1, asked.page());
        return new FolderPage(
                place,
                new View(asked.text(), asked.sort(), asked.hidden(), page),
                matching.subList((page - 1) * SIZE, Math.min(matching.size(), page * SIZE)),
                matching.size(),
                all.size(),
                visit.files().room(place.path()),
                Origins.content(visit),
                "");
    }

    static FolderPage refusing(Visit visit, Place place, FileRefusal refusal) {
        return new FolderPage(place, View.of(visit), List.of(), 0, 0, 0, "", String.valueOf(refusal.getMessage()));
    }

    public String link(int page) {
        return Links.to(
                "/files",
                "path",
                place.path(),
                "q",
                view.text(),
                "sort",
                view.sort(),
                "hidden",
                view.hidden() ? "on" : "",
                "page",
                page > 1 ? page : "");
    }

    /** Like {@code rwxr-x---}. */
    public static String rights(FileEntry entry) {
        var rights = new StringBuilder();
        for (int bit = 8; bit >= 0; bit--) {
            rights.append((entry.mode() >> bit & 1) == 1 ? "xwr".charAt(bit % 3) : '-');
        }
        return rights.toString();
    }
}
