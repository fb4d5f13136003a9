package io.muster.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.controller.announce.Hmac;
import io.muster.controller.store.Store;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.PortalLogins;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.rules.PortalSessions;
import io.muster.core.user.Caller;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tickets, which a restart voids, and sessions, which it does not. Both are kept under the hashes of their secrets. */
final class StoredLogins implements PortalLogins {
    private static final Duration TICKET_LIFETIME = Duration.ofMinutes(15);
    private static final int MOST_PER_USER = 50;
    private static final int SECRET_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Writer writer;
    private final InstantSource clock;
    private final Premises premises;
    private final byte[] passKey;
    private final Map<String, Ticket> tickets = new LinkedHashMap<>();
    private final Map<String, PortalLogins.Session> sessions = new ConcurrentHashMap<>();

    private record Ticket(String user, Instant expires) {}

    StoredLogins(Store store, Writer writer, InstantSource clock, Premises premises) {
        this.writer = writer;
        this.clock = clock;
        this.premises = premises;
        passKey = store.secret("portal passes").toArray();
        store.sessions().forEach(session -> sessions.put(session.id(), session));
    }

    Reply answer(Caller caller, Request.LogIn request) {
        String user = request.user();
        if (caller.ordinary()) {
            return refuse(
                    "A compute node cannot log anyone in.", "Run the command on a login host, or on the controller's.");
        }
        if (!user.equals(caller.user().name()) && !writer.state().site().administeredBy(caller)) {
            return refuse("Only root may log another user in or out.", "Leave out --user.");
        }
        if (request.out()) {
            synchronized (tickets) {
                tickets.values().removeIf(ticket -> ticket.user().equals(user));
            }
            end(session -> session.user().equals(user));
            return Reply.Done.OK;
        }
        var ticket = new Ticket(user, clock.instant().plus(TICKET_LIFETIME));
        return new Reply.Link(
                premises.portalAddress(writer.state().site().declared()) + "/login/" + keep(ticket), ticket.expires());
    }

    @Override
    public Optional<String> redeem(String ticket) {
        synchronized (tickets) {
            return Optional.ofNullable(tickets.remove(hash(ticket)))
                    .filter(found -> clock.instant().isBefore(found.expires()))
                    .map(Ticket::user);
        }
    }

    @Override
    public synchronized String open(String user, String client) {
        String secret = newSecret();
        List<PortalLogins.Session> own =
                sessions().stream().filter(each -> each.user().equals(user)).toList();
        record(
                List.of(new PortalLogins.Session(hash(secret), user, client, clock.instant())),
                Stream.concat(
                                sessions.values().stream().filter(each -> !lasts(each)),
                                own.reversed().stream().skip(MOST_PER_USER - 1))
                        .toList());
        return secret;
    }

    @Override
    public Optional<PortalLogins.Session> find(String secret) {
        return Optional.ofNullable(sessions.get(hash(secret))).filter(this::lasts);
    }

    @Override
    public String passOf(PortalLogins.Session session) {
        return session.id() + "."
                + HexFormat.of().formatHex(Hmac.of(passKey, session.id().getBytes(UTF_8)));
    }

    @Override
    public Optional<PortalLogins.Session> holderOf(String pass) {
        return Optional.ofNullable(sessions.get(pass.split("\\.", -1)[0]))
                .filter(session -> MessageDigest.isEqual(passOf(session).getBytes(UTF_8), pass.getBytes(UTF_8)))
                .filter(this::lasts);
    }

    @Override
    public List<PortalLogins.Session> sessions() {
        return sessions.values().stream()
                .filter(this::lasts)
                .sorted(Comparator.comparing(PortalLogins.Session::opened).thenComparing(PortalLogins.Session::id))
                .toList();
    }

    @Override
    public synchronized void end(Predicate<PortalLogins.Session> which) {
        record(List.of(), sessions.values().stream().filter(which).toList());
    }

    private String keep(Ticket ticket) {
        String secret = newSecret();
        synchronized (tickets) {
            List<String> own = tickets.entrySet().stream()
                    .filter(each -> each.getValue().user().equals(ticket.user()))
                    .map(Map.Entry::getKey)
                    .toList();
            own.reversed().stream().skip(MOST_PER_USER - 1).forEach(tickets::remove);
            tickets.put(hash(secret), ticket);
        }
        return secret;
    }

    private void record(List<PortalLogins.Session> opened, List<PortalLogins.Session> ended) {
        var _ = writer.await(null, tx -> PortalSessions.record(tx, opened, ended));
        opened.forEach(session -> sessions.put(session.id(), session));
        ended.forEach(session -> sessions.remove(session.id()));
    }

    private boolean lasts(PortalLogins.Session session) {
        Duration lifetime = writer.state().settings().portal().sessionLifetime();
        return clock.instant().isBefore(session.opened().plus(lifetime));
    }

    private static Reply refuse(String cause, String fix) {
        return new Reply.Refused(new Refusal(ErrorCode.ACCESS_DENIED, cause, fix));
    }

    private static String newSecret() {
        byte[] secret = new byte[SECRET_BYTES];
        RANDOM.nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }

    private static String hash(String secret) {
        return HexFormat.of().formatHex(Hmac.of("portal".getBytes(UTF_8), secret.getBytes(UTF_8)));
    }
}
