package io.muster.portal.files;

import io.muster.core.value.BadInputException;
import io.muster.portal.web.Links;
import io.muster.portal.web.Visit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** A whole path without dots, as a shell's {@code cd} reads it. It is text, since the JVM's own paths depend on its locale. */
public record Place(String path) {
    private static final Place ROOT = new Place("/");

    /** The parameter {@code path}, from the visitor's home. */
    static Place of(Visit visit) {
        return home(visit).follow(visit.query("path").replaceFirst("^~(/|$)", ""));
    }

    static Place home(Visit visit) {
        return ROOT.follow(visit.visitor().login().home());
    }

    Place follow(String other) {
        var parts = new ArrayDeque<String>();
        for (String part : (other.startsWith("/") ? other : path + "/" + other).split("/", -1)) {
            if (part.equals("..")) {
                parts.pollLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.add(part);
            }
        }
        return new Place("/" + String.join("/", parts));
    }

    public Place child(String name) {
        if (name.isEmpty() || name.contains("/") || name.equals(".") || name.equals("..")) {
            throw new BadInputException("'%s' cannot be a name. Give one without a slash.".formatted(name));
        }
        return follow(name);
    }

    public Place parent() {
        return follow("..");
    }

    public String name() {
        return equals(ROOT) ? path : path.substring(path.lastIndexOf('/') + 1);
    }

    /** From the root down to its parent. */
    public List<Place> ancestors() {
        var ancestors = new ArrayList<Place>();
        for (Place at = this; !at.equals(ROOT); at = at.parent()) {
            ancestors.addFirst(at.parent());
        }
        return ancestors;
    }

    public String page() {
        return at("/files");
    }

    public String at(String route) {
        return Links.to(route, "path", path);
    }

    /** Names go in the address, since a form's field would change their line breaks. */
    public String at(String route, String name) {
        return Links.to(route, "path", path, "name", name);
    }
}
