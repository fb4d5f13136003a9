package io.muster.controller;

import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.muster.protocol.AgentService;
import io.muster.protocol.Credentials;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves agents over gRPC with mutual TLS. A stream speaks for the one node that its certificate names. */
public final class AgentServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AgentServer.class);
    private static final String NODE_SUBJECT = "CN=";

    private final Server server;

    private AgentServer(Server server) {
        this.server = server;
    }

    public static AgentServer start(Controller controller, InetSocketAddress address, Credentials credentials)
            throws IOException {
        long keepAlive = AgentService.KEEP_ALIVE.toMillis();
        return new AgentServer(NettyServerBuilder.forAddress(address, credentials.forServer())
                .addService(ServerServiceDefinition.builder(AgentService.NAME)
                        .addMethod(AgentService.ATTACH, (call, _) -> attach(controller.agents(), call))
                        .build())
                // Notices are only handed to the writer, so they need no thread of their own.
                .directExecutor()
                .maxInboundMessageSize(AgentService.LARGEST_MESSAGE)
                .keepAliveTime(keepAlive, TimeUnit.MILLISECONDS)
                .keepAliveTimeout(keepAlive, TimeUnit.MILLISECONDS)
                .permitKeepAliveTime(keepAlive / 2, TimeUnit.MILLISECONDS)
                .permitKeepAliveWithoutCalls(true)
                .build()
                .start());
    }

    /** The port in use, for a server that was started on port 0. */
    public int port() {
        return server.getPort();
    }

    @Override
    public void close() {
        server.shutdownNow();
    }

    private static ServerCall.Listener<Notice> attach(AgentSessions sessions, ServerCall<Notice, Order> call) {
        var link = new Link(call);
        Optional<String> node = nodeOf(call);
        AgentSessions.Session session =
                node.flatMap(name -> sessions.open(name, link)).orElse(null);
        if (session == null) {
            LOG.warn("Refused an agent whose certificate names {}", node.orElse("no node"));
            call.close(
                    Status.PERMISSION_DENIED.withDescription("the certificate names no node of this cluster"),
                    new Metadata());
            return new ServerCall.Listener<>() {};
        }
        call.sendHeaders(new Metadata());
        call.request(Integer.MAX_VALUE);
        return new ServerCall.Listener<>() {
            @Override
            public void onMessage(Notice notice) {
                session.receive(notice);
            }

            @Override
            public void onHalfClose() {
                link.close("the agent has left");
            }

            @Override
            public void onCancel() {
                session.closed();
            }

            @Override
            public void onComplete() {
                session.closed();
            }
        };
    }

    private static Optional<String> nodeOf(ServerCall<?, ?> call) {
        SSLSession tls = call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION);
        try {
            String subject = tls == null ? "" : tls.getPeerPrincipal().getName();
            return subject.startsWith(NODE_SUBJECT)
                    ? Optional.of(subject.substring(NODE_SUBJECT.length()))
                    : Optional.empty();
        } catch (SSLPeerUnverifiedException e) {
            return Optional.empty();
        }
    }

    private static final class Link implements AgentLink {
        private final ServerCall<Notice, Order> call;
        private boolean closed;

        Link(ServerCall<Notice, Order> call) {
            this.call = call;
        }

        @Override
        public synchronized void send(Order order) {
            if (!closed) {
                call.sendMessage(order);
            }
        }

        @Override
        public synchronized void close(String why) {
            if (!closed) {
                closed = true;
                call.close(Status.UNAVAILABLE.withDescription(why), new Metadata());
            }
        }
    }
}
