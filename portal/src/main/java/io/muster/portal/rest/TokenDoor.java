package io.muster.portal.rest;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.muster.core.user.Bearer;
import io.muster.core.user.Caller;
import io.muster.core.user.Way;
import io.muster.portal.web.Backend;
import io.muster.portal.web.Door;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Visit;
import io.muster.portal.web.Visitor;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The way in for programs: a token from {@code scontrol token}. No cookie counts here, so no other site can forge a call. */
public final class TokenDoor implements Door {
    private static final String BEARER = "Bearer ";

    private final Backend backend;
    private final BiConsumer<Visit, Problem> refusal;

    /** {@code refusal} writes a problem in the form that the clients of these routes know. */
    public TokenDoor(Backend backend, BiConsumer<Visit, Problem> refusal) {
        this.backend = backend;
        this.refusal = refusal;
    }

    @Override
    public Optional<Visitor> identify(Context http) {
        return token(http).map(token -> {
            Bearer bearer = backend.cluster()
                    .bearerOf(token)
                    .orElseThrow(() ->
                            unknown("The token has expired, or is not this cluster's. Get one with: scontrol token"));
            // The id guards against a name that has since gone to someone else.
            Visitor holder = Visitor.named(bearer.user().name(), backend)
                    .filter(found -> found.id() == bearer.user().id())
                    .orElseThrow(() -> unknown("The token's user no longer exists."));
            return overRest(named(http, holder, bearer), bearer.ordinary());
        });
    }

    @Override
    public void refuse(Visit visit, Problem problem) {
        if (problem.status() == HttpStatus.UNAUTHORIZED) {
            visit.http().header("WWW-Authenticate", "Bearer");
        }
        refusal.accept(visit, problem);
    }

    private static Optional<String> token(Context http) {
        return Optional.ofNullable(http.header("X-SLURM-USER-TOKEN"))
                .or(() -> Optional.ofNullable(http.header("Authorization"))
                        .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                        .map(header -> header.substring(BEARER.length())))
                .map(String::strip);
    }

    /** As in Slurm, a proxy that holds root's token names the user for whom it calls. */
    private Visitor named(Context http, Visitor holder, Bearer bearer) {
        String name = http.header("X-SLURM-USER-NAME");
        if (name == null || name.isEmpty() || name.equals(holder.name())) {
            return holder;
        }
        if (bearer.ordinary()
                || (holder.id() != 0
                        && holder.id()
                                != backend.cluster().about().administrator().id())) {
            throw unknown("X-SLURM-USER-NAME is not the token's user. Only root's token may act for others.");
        }
        return Visitor.named(name, backend).orElseThrow(() -> unknown("X-SLURM-USER-NAME names no user."));
    }

    private static Visitor overRest(Visitor visitor, boolean ordinary) {
        Caller known = visitor.caller();
        return new Visitor(
                visitor.login(),
                new Caller(known.user(), known.group(), known.groups(), ordinary, Way.REST),
                ordinary && visitor.role().includes(Role.USER) ? Role.USER : visitor.role());
    }

    private static Problem unknown(String message) {
        return new Problem(HttpStatus.UNAUTHORIZED, message);
    }
}
