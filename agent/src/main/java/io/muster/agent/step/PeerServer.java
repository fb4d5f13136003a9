package io.muster.agent.step;

import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.muster.protocol.Credentials;
import io.muster.protocol.PeerReply;
import io.muster.protocol.PeerRequest;
import io.muster.protocol.PeerService;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes calls from agents that hold a certificate of this cluster. What a call may do depends on its seal. */
final class PeerServer implements AutoCloseable {
    private final Server server;

    private PeerServer(Server server) {
        this.server = server;
    }

    static PeerServer start(InetSocketAddress address, Credentials credentials, Loop loop, Switchboard answerer)
            throws IOException {
        long keepAlive = PeerDialler.KEEP_ALIVE.toSeconds();
        return new PeerServer(NettyServerBuilder.forAddress(address, credentials.forServer())
                .addService(ServerServiceDefinition.builder(PeerService.NAME)
                        .addMethod(PeerService.CALL, (stream, _) -> new Call(stream, loop, answerer).listen())
                        .build())
                .addService(new TunnelServer(loop, answerer::session).service())
                .keepAliveTime(keepAlive, TimeUnit.SECONDS)
                .keepAliveTimeout(keepAlive, TimeUnit.SECONDS)
                .permitKeepAliveTime(keepAlive / 2, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .maxInboundMessageSize(PeerService.LARGEST_MESSAGE)
                .directExecutor()
                .build()
                .start());
    }

    int port() {
        return server.getPort();
    }

    /** Returns once the port is free for the next agent. */
    @Override
    public void close() {
        try {
            server.shutdownNow().awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** One stream. gRPC's threads only hand its events to the loop. */
    private static final class Call extends Outbox<PeerReply> {
        private final ServerCall<PeerRequest, PeerReply> stream;
        private final Loop loop;
        private final Network.Answerer answerer;
        private Network.@Nullable Callee callee;
        private boolean finished;

        Call(ServerCall<PeerRequest, PeerReply> stream, Loop loop, Network.Answerer answerer) {
            this.stream = stream;
            this.loop = loop;
            this.answerer = answerer;
        }

        ServerCall.Listener<PeerRequest> listen() {
            stream.sendHeaders(new Metadata());
            stream.request(READ_AHEAD);
            return new ServerCall.Listener<>() {
                @Override
                public void onMessage(PeerRequest request) {
                    loop.soon(() -> hear(request));
                }

                @Override
                public void onReady() {
                    loop.soon(Call.this::flush);
                }

                @Override
                public void onHalfClose() {
                    loop.soon(Call.this::hungUp);
                }

                @Override
                public void onCancel() {
                    loop.soon(Call.this::hungUp);
                }
            };
        }

        private void hear(PeerRequest request) {
            stream.request(1);
            if (!listening()) {
                return;
            }
            if (callee != null) {
                callee.hear(request);
            } else if (request instanceof PeerRequest.Open open) {
                callee = answerer.answer(open, this);
            } else {
                Room.dismiss(this, new PeerReply.Denied("A call must begin with its job's credential."));
            }
        }

        private void hungUp() {
            boolean listened = breakOff();
            finish();
            if (listened && callee != null) {
                callee.broken();
            }
        }

        @Override
        boolean hasRoom() {
            return stream.isReady();
        }

        @Override
        void write(PeerReply reply) {
            stream.sendMessage(reply);
        }

        @Override
        void finish() {
            if (!finished) {
                finished = true;
                stream.close(Status.OK, new Metadata());
            }
        }
    }
}
