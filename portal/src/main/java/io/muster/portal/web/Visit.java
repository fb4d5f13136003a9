package io.muster.portal.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.muster.core.api.Cluster;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.api.Stay;
import io.muster.core.user.Caller;
import io.muster.core.user.Way;
import io.muster.portal.access.FileAccess;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One request that has passed the gate. */
public final class Visit {
    private final Context http;
    private final Backend backend;
    private final Pages pages;
    private @Nullable Visitor visitor;
    private Stay stay = Stay.UNCOUNTED;

    Visit(Context http, Backend backend, Pages pages) {
        this.http = http;
        this.backend = backend;
        this.pages = pages;
    }

    void admit(Visitor identified) {
        visitor = identified;
    }

    /** Counts the request against its user's share of the controller, until the result is closed. */
    Stay stay(Route route) {
        if (visitor != null) {
            stay = cluster().stay(caller().user(), Way.REST, route.toString());
        }
        return stay;
    }

    /** Lets the user's other requests go on, since this one is about to wait for a file system or a reader. */
    void rest() {
        stay.rest();
    }

    public Context http() {
        return http;
    }

    public Backend backend() {
        return backend;
    }

    public Cluster cluster() {
        return backend.cluster();
    }

    public Instant now() {
        return backend.clock().instant();
    }

    public Role role() {
        return visitor == null ? Role.STRANGER : visitor.role();
    }

    /** Not for a route that strangers may use. */
    public Visitor visitor() {
        return requireNonNull(visitor);
    }

    public Caller caller() {
        return visitor().caller();
    }

    /** The visitor's own. */
    public FileAccess files() {
        rest();
        return backend.filesOf(visitor().login());
    }

    /** A parameter of the address, or empty. */
    public String query(String name) {
        return requireNonNullElse(http.queryParam(name), "");
    }

    /** A field of the form that was sent, or empty. */
    public String field(String name) {
        return http.isMultipartFormData() ? "" : requireNonNullElse(http.formParam(name), "");
    }

    /** Whether a script asks, to refresh part of a page that is already shown. */
    public boolean isPartial() {
        return http.header("HX-Request") != null;
    }

    /** Makes a request as the visitor, and throws a {@link Problem} if it is refused, or fails on any job. */
    public Reply request(Request request) {
        Reply reply = cluster().request(caller(), request);
        if (reply instanceof Reply.Refused(var refusal)) {
            throw Problem.of(refusal);
        }
        if (reply instanceof Reply.Done(var failures) && !failures.isEmpty()) {
            throw Problem.of(failures.getFirst().refusal());
        }
        return reply;
    }

    public Visit withStatus(HttpStatus status) {
        http.status(status);
        return this;
    }

    /** Answers with a template, like {@code jobs/list}, whose parameters are {@code frame} and {@code page}. */
    public void render(String template, Object page) {
        http.contentType("text/html; charset=utf-8")
                .result(pages.render(this, template, page).getBytes(UTF_8));
    }

    public void redirect(String path) {
        if (isPartial()) {
            http.status(HttpStatus.OK).header("HX-Redirect", path);
        } else {
            http.status(HttpStatus.SEE_OTHER).header("Location", path);
        }
    }

    /** Ends an action: the page that follows begins with the notice. */
    public void redirect(String path, String notice) {
        pages.leaveNotice(this, notice);
        redirect(path);
    }
}
