package io.muster.portal.web;

import io.javalin.http.Context;
import java.util.Optional;

/** A way in: how one kind of client proves who it is, and how it is told no. Browsers have cookies; programs, tokens. */
public interface Door {
    /** Nothing for a stranger. May throw a {@link Problem} that says what is wrong with a credential. */
    Optional<Visitor> identify(Context http);

    /** Writes the body, or a redirect. The status is already the problem's. */
    void refuse(Visit visit, Problem problem);
}
