package io.muster.portal.files;

import io.javalin.http.HttpStatus;
import io.muster.core.value.BadInputException;
import io.muster.portal.access.FileEntry;
import io.muster.portal.access.FileRefusal;
import io.muster.portal.web.Links;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import io.muster.portal.web.Words;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** The routes about files. Those that change something take a folder as {@code path}, and a {@code name} in it. */
public final class FilePages {
    private FilePages() {}

    public static void addToPortal(Routes routes) {
        routes.get("/files", Role.USER, FilePages::show);
        routes.post("/files/save", Role.USER, FilePage::save);
        routes.post("/files/new", Role.USER, FilePages::create);
        routes.post("/files/rename", Role.USER, FilePages::rename);
        routes.post("/files/delete", Role.USER, FilePages::delete);
        routes.post("/files/upload/check", Role.USER, FilePages::checkUpload);
        routes.post("/files/upload", Role.USER, FilePages::upload);
        routes.menu("Work", "Files", "folder", "/files");
    }

    public static void addToContent(Routes routes) {
        routes.get("/download", Role.USER, visit -> Downloads.send(visit, false));
        routes.get("/view", Role.USER, visit -> Downloads.send(visit, true));
    }

    static Place named(Visit visit) {
        return Place.of(visit).child(visit.query("name"));
    }

    /** A place that cannot be opened still gets the page, from which one can go elsewhere. */
    private static void show(Visit visit) throws IOException {
        Place place = Place.of(visit);
        try {
            FileEntry entry = visit.files().stat(place.path());
            if (entry.kind() == FileEntry.Kind.FOLDER) {
                visit.render("files/folder", FolderPage.of(visit, place));
            } else {
                FilePage.show(visit, place, entry);
            }
        } catch (FileRefusal e) {
            visit.withStatus(e.status()).render("files/folder", FolderPage.refusing(visit, place, e));
        }
    }

    private static void create(Visit visit) throws IOException {
        Place place = Place.of(visit).child(visit.field("name"));
        if (visit.field("kind").equals("file")) {
            visit.files().write(place.path(), InputStream.nullInputStream(), false);
            visit.redirect(place.page());
        } else {
            visit.files().makeFolder(place.path());
            visit.redirect(place.parent().page(), "The folder %s is made.".formatted(place.name()));
        }
    }

    /** As with mv, the new name may be a path, or a folder to move into. */
    private static void rename(Visit visit) throws IOException {
        Place from = named(visit);
        String asked = visit.field("to");
        if (asked.isEmpty()) {
            throw new BadInputException("The new name is empty. Give one.");
        }
        Place to =
                from.parent().follow(asked.startsWith("~/") ? Place.home(visit).path() + asked.substring(1) : asked);
        if (!to.equals(from)) {
            if (find(visit, to)
                    .filter(entry -> entry.kind() == FileEntry.Kind.FOLDER)
                    .isPresent()) {
                to = to.child(from.name());
            }
            refuseIfTaken(visit, to);
            visit.files().rename(from.path(), to.path());
        }
        String now = to.parent().equals(from.parent()) ? to.name() : to.path();
        visit.redirect(back(visit, from), "%s is now %s.".formatted(from.name(), now));
    }

    private static void delete(Visit visit) throws IOException {
        Place place = named(visit);
        Place home = Place.home(visit);
        if (home.equals(place) || home.ancestors().contains(place)) {
            throw Problem.forbidden("That would delete your whole home. Delete what is in it instead.");
        }
        visit.files().delete(place.path());
        visit.redirect(back(visit, place), "%s is deleted.".formatted(place.name()));
    }

    /** A browser does not hear a refusal while it is still sending, so it asks first. */
    private static void checkUpload(Visit visit) throws IOException {
        Place place = named(visit);
        long room = visit.files().room(place.parent().path());
        String size = visit.query("size");
        if (size.matches("\\d{1,18}") && Long.parseLong(size) > room) {
            throw new Problem(
                    HttpStatus.INSUFFICIENT_STORAGE,
                    "It takes %s, and %s is free here. Delete some files, or choose another folder."
                            .formatted(Words.bytes(Long.parseLong(size)), Words.bytes(room)));
        }
        refuseIfTaken(visit, place);
        visit.withStatus(HttpStatus.NO_CONTENT);
    }

    /** The body is the file. */
    private static void upload(Visit visit) throws IOException {
        visit.files()
                .write(
                        named(visit).path(),
                        visit.http().req().getInputStream(),
                        !visit.query("replace").isEmpty());
        visit.withStatus(HttpStatus.NO_CONTENT);
    }

    private static void refuseIfTaken(Visit visit, Place place) throws IOException {
        if (find(visit, place).isPresent()) {
            throw new Problem(HttpStatus.CONFLICT, "%s exists already. Choose another name.".formatted(place.path()));
        }
    }

    static Optional<FileEntry> find(Visit visit, Place place) throws IOException {
        try {
            return Optional.of(visit.files().stat(place.path()));
        } catch (FileRefusal e) {
            if (e.kind() == FileRefusal.Kind.MISSING) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static String back(Visit visit, Place place) {
        return Links.local(visit.field("back"), place.parent().page());
    }
}
