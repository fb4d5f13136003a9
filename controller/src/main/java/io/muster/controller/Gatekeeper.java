package io.muster.controller;

import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.muster.protocol.AgentService;
import io.muster.protocol.HostService;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a call through only while its certificate's holder is a host of the cluster, and the node that it names is
 * that host's. Calls are checked when they begin and after each change of the site, which is all that revocation is.
 */
final class Gatekeeper implements ServerInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(Gatekeeper.class);
    private static final String SUBJECT = "CN=";

    private final HostSessions hosts;
    private final Map<RevocableCall<?, ?>, Claim> open = new ConcurrentHashMap<>();

    Gatekeeper(HostSessions hosts) {
        this.hosts = hosts;
        hosts.watch(() -> open.forEach(this::check));
    }

    /** The name in the caller's certificate. */
    static String holderOf(ServerCall<?, ?> call) {
        SSLSession tls = call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION);
        try {
            String subject = tls == null ? "" : tls.getPeerPrincipal().getName();
            return subject.startsWith(SUBJECT) ? subject.substring(SUBJECT.length()) : "";
        } catch (SSLPeerUnverifiedException _) {
            return "";
        }
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        // A deposed leader may not know a host, which must learn that it is deposed before it believes that.
        if (call.getMethodDescriptor().equals(HostService.EPOCH)) {
            return next.startCall(call, headers);
        }
        var revocable = new RevocableCall<>(call, open::remove);
        var claim = new Claim(holderOf(call), headers.get(AgentService.NODE));
        open.put(revocable, claim);
        check(revocable, claim);
        return revocable.start(next, headers);
    }

    private void check(RevocableCall<?, ?> call, Claim claim) {
        if (!hosts.knows(claim.holder)) {
            call.revoke(Status.UNAUTHENTICATED.withDescription(
                    "This host has been removed from the cluster. To join again, get a line from: muster token"));
        } else if (claim.node != null && !hosts.serves(claim.holder, claim.node)) {
            LOG.warn("Refused {}, which does not serve the node that it names", claim.holder);
            call.revoke(Status.PERMISSION_DENIED.withDescription("This host has no node called " + claim.node));
        }
    }

    private record Claim(String holder, @Nullable String node) {}
}
