package io.muster.portal.slurmrest;

import static java.util.Objects.requireNonNullElse;

import io.javalin.http.HttpStatus;
import io.muster.commands.json.Body;
import io.muster.commands.json.Envelope;
import io.muster.commands.json.Version;
import io.muster.commands.shell.Shell;
import io.muster.core.api.ErrorCode;
import io.muster.core.value.BadInputException;
import io.muster.portal.rest.CommandCall;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Route;
import io.muster.portal.web.Visit;

/** One call of a route of slurmrestd's, with the envelope that its answer goes in. */
record SlurmCall(Visit visit, Version version, Envelope envelope) {
    /** Once a call has got as far as its action, its refusal is in its own version. */
    private static final String VERSION = "version";

    /** What a route does. */
    interface Action {
        Body answer(SlurmCall call);
    }

    static Route.Action of(Action action) {
        return visit -> {
            Version version = versionOf(visit);
            var call = new SlurmCall(visit, version, envelopeOf(visit, version));
            visit.http().attribute(VERSION, version);
            send(visit, call.envelope, action.answer(call));
        };
    }

    /** For the door. A stranger is told nothing about the cluster. */
    static void refuse(Visit visit, Problem problem) {
        Version version = requireNonNullElse(visit.http().attribute(VERSION), Version.ALL.getLast());
        Envelope envelope = visit.role() == Role.STRANGER ? Envelope.bare() : envelopeOf(visit, version);
        ErrorCode code = problem.code();
        SlurmError error = code == null ? SlurmError.of(problem.status()) : SlurmError.of(code);
        envelope.fail(problem.getMessage(), error.number(), error.text(), source(visit));
        send(visit, envelope, Body.NONE);
    }

    /** The answer still has its list, which is empty. */
    void notFound(ErrorCode code, String description) {
        SlurmError error = SlurmError.of(code);
        visit.withStatus(HttpStatus.NOT_FOUND);
        envelope.fail(description, error.number(), error.text(), source(visit));
    }

    void warn(String description) {
        envelope.warn(description, source(visit));
    }

    CommandCall commands() {
        return new CommandCall(visit);
    }

    Shell shell() {
        return commands().shell();
    }

    String name() {
        return visit.http().pathParam("name");
    }

    private static Version versionOf(Visit visit) {
        try {
            return Version.parse(visit.http().pathParam("version"));
        } catch (BadInputException e) {
            throw Problem.notFound(String.valueOf(e.getMessage()));
        }
    }

    private static Envelope envelopeOf(Visit visit, Version version) {
        String daemon = visit.http().path().startsWith("/slurmdb/") ? "slurmdbd" : "slurmctld";
        return Envelope.ofCall(
                visit.cluster(), visit.caller(), version, daemon, visit.http().ip());
    }

    private static String source(Visit visit) {
        return visit.http().method() + " " + visit.http().path();
    }

    private static void send(Visit visit, Envelope envelope, Body body) {
        envelope.write(body, visit.http().contentType("application/json").outputStream());
    }
}
