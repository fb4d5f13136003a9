package io.muster.portal.files;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.muster.portal.access.FileAccess;
import io.muster.portal.access.FileEntry;
import io.muster.portal.web.Links;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file's bytes, on the second origin. */
final class Downloads {
    private static final String PDF = "application/pdf";
    private static final Map<String, String> SHOWN = Map.of(
            "png", "image/png",
            "jpg", "image/jpeg",
            "jpeg", "image/jpeg",
            "gif", "image/gif",
            "webp", "image/webp",
            "svg", "image/svg+xml",
            "html", "text/html; charset=utf-8",
            "htm", "text/html; charset=utf-8",
            "pdf", PDF);

    /** The one kind of range that resuming takes. Any other gets the whole file. */
    private static final Pattern REST = Pattern.compile("bytes=(\\d{1,18})-");

    private Downloads() {}

    static Optional<String> shownType(String name) {
        int dot = name.lastIndexOf('.');
        return Optional.ofNullable(
                dot < 0 ? null : SHOWN.get(name.substring(dot + 1).toLowerCase(Locale.ROOT)));
    }

    static void send(Visit visit, boolean show) throws IOException {
        Context http = visit.http();
        Place place = Place.of(visit);
        Optional<String> shown = shownType(place.name()).filter(_ -> show);
        long from = resumedFrom(visit, place);
        try (FileAccess.Reading reading = visit.files().read(place.path(), from, Long.MAX_VALUE)) {
            long size = reading.file().size();
            if (from > 0) {
                http.status(HttpStatus.PARTIAL_CONTENT)
                        .header("Content-Range", "bytes %d-%d/%d".formatted(from, size - 1, size));
            }
            // The file may be someone else's, so it gets an origin of its own, away from the visitor's sessions.
            // Browsers
            // show no PDF in a sandbox, and their viewers are one. Nor do they open a sandbox that has an opener
            // policy.
            String sandbox = shown.equals(Optional.of(PDF)) ? "" : "sandbox allow-scripts; ";
            String name = Links.encode(place.name()).replace("*", "%2A");
            http.contentType(shown.orElse("application/octet-stream"))
                    .header("Content-Security-Policy", sandbox + "frame-ancestors 'none'")
                    .header("Cross-Origin-Opener-Policy", "unsafe-none")
                    .header("Cross-Origin-Resource-Policy", "cross-origin")
                    .header(
                            "Content-Disposition",
                            (shown.isPresent() ? "inline" : "attachment") + "; filename*=UTF-8''" + name)
                    .header("Accept-Ranges", "bytes")
                    .header("ETag", tagOf(reading.file()));
            http.res().setContentLengthLong(size - from);
            reading.transferTo(http.res().getOutputStream());
        }
    }

    private static long resumedFrom(Visit visit, Place place) throws IOException {
        Matcher range = REST.matcher(String.valueOf(visit.http().header("Range")));
        if (!range.matches()) {
            return 0;
        }
        FileEntry file = visit.files().stat(place.path());
        String known = visit.http().header("If-Range");
        long from = Long.parseLong(range.group(1));
        return from < file.size() && (known == null || known.equals(tagOf(file))) ? from : 0;
    }

    private static String tagOf(FileEntry file) {
        return "\"%d-%d\"".formatted(file.size(), file.modified().getEpochSecond());
    }
}
