package io.muster.core.api;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Who is logged in to the portal. Only the controller's own process has this, so it trusts the names that it is given. */
public interface PortalLogins {
    /** Uses up the ticket of a {@link Request.LogIn}, and names its user; nothing if it is unknown, used or too old. */
    Optional<String> redeem(String ticket);

    /** Begins a session that outlives the controller, and returns the secret by which it is found. */
    String open(String user, String client);

    Optional<Session> find(String secret);

    /** What stands for a session on the origin of users' content. {@link #find} does not take it. */
    String passOf(Session session);

    Optional<Session> holderOf(String pass);

    /** All that have not expired, the oldest first. */
    List<Session> sessions();

    void end(Predicate<Session> which);

    /**
     * One browser's login.
     *
     * @param id a hash of the secret, which is not kept
     * @param client the browser and its address, in words
     */
    record Session(String id, String user, String client, Instant opened) {}
}
