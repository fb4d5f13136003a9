package io.muster.controller;

import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.muster.core.api.Cluster;
import io.muster.core.user.UserDirectory;
import io.muster.protocol.AgentService;
import io.muster.protocol.Credentials;
import io.muster.protocol.HostService;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import io.muster.protocol.StandbyKit;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Serves agents over gRPC with mutual TLS: their own streams, their nodes', and the calls that they forward. */
public final class AgentServer implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("forwarded-", 0).daemon().factory());
    private final Controller controller;
    private final UserDirectory users;
    private final Server server;

    private AgentServer(Controller controller, UserDirectory users, InetSocketAddress address, Credentials credentials)
            throws IOException {
        this.controller = controller;
        this.users = users;
        long keepAlive = AgentService.KEEP_ALIVE.toMillis();
        server = NettyServerBuilder.forAddress(address, credentials.forServer())
                .addService(ServerServiceDefinition.builder(AgentService.NAME)
                        .addMethod(AgentService.ATTACH, this::attach)
                        .build())
                .addService(ServerServiceDefinition.builder(HostService.NAME)
                        .addMethod(HostService.FOLLOW, (call, _) -> follow(call))
                        .addMethod(
                                HostService.CHECKUP,
                                (call, _) -> PagedAnswer.to(
                                        call,
                                        (checkup, _) ->
                                                controller.hostSessions().examined(Gatekeeper.holderOf(call), checkup),
                                        threads))
                        .addMethod(HostService.EPOCH, ServerCalls.asyncUnaryCall((_, answer) -> {
                            answer.onNext(controller.hostSessions().epoch());
                            answer.onCompleted();
                        }))
                        .addMethod(
                                HostService.STANDBY_KIT,
                                (call, _) ->
                                        PagedAnswer.to(call, (_, answer) -> answer.accept(List.of(kit(call))), threads))
                        .addMethod(HostService.LEAVE, (call, _) -> PagedAnswer.to(call, (_, _) -> leave(call), threads))
                        .addMethod(
                                HostService.DIRECTORY_PASSWORD,
                                (call, _) -> PagedAnswer.to(
                                        call, (_, answer) -> answer.accept(List.of(password(call))), threads))
                        .build())
                .addService(ClusterMethods.service(this::clusterFor, controller.receipts(), threads))
                .intercept(new Gatekeeper(controller.hostSessions()))
                // Notices are only handed to the writer, so they need no thread of their own.
                .directExecutor()
                .maxInboundMessageSize(AgentService.LARGEST_MESSAGE)
                .keepAliveTime(keepAlive, TimeUnit.MILLISECONDS)
                .keepAliveTimeout(keepAlive, TimeUnit.MILLISECONDS)
                .permitKeepAliveTime(keepAlive / 2, TimeUnit.MILLISECONDS)
                .permitKeepAliveWithoutCalls(true)
                .build()
                .start();
    }

    public static AgentServer start(
            Controller controller, UserDirectory users, InetSocketAddress address, Credentials credentials)
            throws IOException {
        return new AgentServer(controller, users, address, credentials);
    }

    /** The port in use, for a server that was started on port 0. */
    public int port() {
        return server.getPort();
    }

    @Override
    public void close() {
        server.shutdownNow();
        threads.shutdown();
    }

    private Cluster clusterFor(ServerCall<?, ?> call) {
        return controller
                .hostSessions()
                .clusterFor(Gatekeeper.holderOf(call), users)
                .orElseThrow(Status.UNAUTHENTICATED::asRuntimeException);
    }

    private String password(ServerCall<?, ?> call) {
        return controller.hostSessions().directoryPassword(Gatekeeper.holderOf(call));
    }

    private StandbyKit kit(ServerCall<?, ?> call) {
        return controller.hostSessions().kit(Gatekeeper.holderOf(call));
    }

    private void leave(ServerCall<?, ?> call) {
        controller.hostSessions().leave(Gatekeeper.holderOf(call));
    }

    private ServerCall.Listener<HostService.Presence> follow(
            ServerCall<HostService.Presence, HostService.Duties> call) {
        call.sendHeaders(new Metadata());
        call.request(1);
        return new ServerCall.Listener<>() {
            private HostSessions.@Nullable Follower follower;

            @Override
            public void onMessage(HostService.Presence presence) {
                follower = controller
                        .hostSessions()
                        .follow(Gatekeeper.holderOf(call), presence, clusterFor(call), call::sendMessage);
            }

            @Override
            public void onCancel() {
                if (follower != null) {
                    follower.close();
                }
            }

            @Override
            public void onComplete() {
                onCancel();
            }
        };
    }

    /** The gatekeeper has seen to it that the node, if one is named, is the caller's. */
    private ServerCall.Listener<Notice> attach(ServerCall<Notice, Order> call, Metadata headers) {
        var link = new Link(call);
        AgentSessions.Session session = Optional.ofNullable(headers.get(AgentService.NODE))
                .flatMap(node -> controller.agents().open(node, link))
                .orElse(null);
        if (session == null) {
            call.close(Status.PERMISSION_DENIED.withDescription("The stream names no node."), new Metadata());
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

    /** Its call is a {@link RevocableCall}, so any thread may use it at any time. */
    private record Link(ServerCall<Notice, Order> call) implements AgentLink {
        @Override
        public void send(Order order) {
            call.sendMessage(order);
        }

        @Override
        public void close(String why) {
            call.close(Status.UNAVAILABLE.withDescription(why), new Metadata());
        }
    }
}
