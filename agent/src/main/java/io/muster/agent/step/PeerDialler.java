package io.muster.agent.step;

import static java.util.Objects.requireNonNull;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.muster.core.node.Endpoint;
import io.muster.protocol.Credentials;
import io.muster.protocol.PeerReply;
import io.muster.protocol.PeerRequest;
import io.muster.protocol.PeerService;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls other agents over mutual TLS, on one connection each. */
final class PeerDialler implements Network, AutoCloseable {
    /** How often a quiet connection is tested, and how long the answer may take. */
    static final Duration KEEP_ALIVE = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(PeerDialler.class);
    private static final int CONNECT_MILLIS = 5000;

    private final Map<Endpoint, ManagedChannel> channels = new ConcurrentHashMap<>();
    private final Loop loop;
    private final String controllerHost;
    private final Credentials credentials;

    PeerDialler(Loop loop, String controllerHost, Credentials credentials) {
        this.loop = loop;
        this.controllerHost = controllerHost;
        this.credentials = credentials;
    }

    @Override
    public Line<PeerRequest> dial(Endpoint endpoint, PeerRequest.Open open, Dialler dialler) {
        var call = new Call(open.node(), dialler);
        try {
            call.start(channelTo(endpoint), open);
        } catch (IOException | IllegalArgumentException e) {
            loop.soon(() -> call.ended(Status.UNAVAILABLE.withCause(e)));
        }
        return call;
    }

    @Override
    public void close() {
        channels.values().forEach(ManagedChannel::shutdownNow);
    }

    static NettyChannelBuilder channel(Endpoint endpoint, String controllerHost, Credentials credentials)
            throws IOException {
        String host = endpoint.host().isEmpty() ? controllerHost : endpoint.host();
        return NettyChannelBuilder.forAddress(host, endpoint.port(), credentials.forClient())
                .overrideAuthority(endpoint.name())
                .proxyDetector(_ -> null)
                .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                .keepAliveTime(KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
                .keepAliveTimeout(KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
                .maxInboundMessageSize(PeerService.LARGEST_MESSAGE)
                .disableRetry()
                .disableServiceConfigLookUp();
    }

    private ManagedChannel channelTo(Endpoint endpoint) throws IOException {
        ManagedChannel channel = channels.get(endpoint);
        if (channel == null) {
            channel = channel(endpoint, controllerHost, credentials)
                    .directExecutor()
                    .build();
            channels.put(endpoint, channel);
        }
        // Left alone, gRPC backs off for up to two minutes; diallers keep their own pace.
        channel.resetConnectBackoff();
        return channel;
    }

    /** One stream. gRPC's threads only hand its events to the loop. */
    private final class Call extends Outbox<PeerRequest> {
        private final String node;
        private final Dialler dialler;
        private @Nullable ClientCall<PeerRequest, PeerReply> stream;
        /** Nothing is written before there is a connection, so that a failure before then is known to be harmless. */
        private boolean connected;

        Call(String node, Dialler dialler) {
            this.node = node;
            this.dialler = dialler;
        }

        void start(ManagedChannel channel, PeerRequest.Open open) {
            ClientCall<PeerRequest, PeerReply> call = channel.newCall(PeerService.CALL, CallOptions.DEFAULT);
            stream = call;
            send(open);
            call.start(
                    new ClientCall.Listener<>() {
                        @Override
                        public void onReady() {
                            loop.soon(() -> {
                                connected = true;
                                flush();
                            });
                        }

                        @Override
                        public void onMessage(PeerReply reply) {
                            loop.soon(() -> {
                                call.request(1);
                                if (listening()) {
                                    dialler.hear(reply);
                                }
                            });
                        }

                        @Override
                        public void onClose(Status status, Metadata trailers) {
                            loop.soon(() -> ended(status));
                        }
                    },
                    new Metadata());
            call.request(READ_AHEAD);
        }

        void ended(Status status) {
            if (breakOff()) {
                LOG.debug("A call to {} broke: {}", node, status);
                dialler.broken(connected);
            }
        }

        @Override
        public void close() {
            if (connected) {
                super.close();
            } else if (breakOff() && stream != null) {
                stream.cancel("no longer wanted", null);
            }
        }

        @Override
        boolean hasRoom() {
            return connected && requireNonNull(stream).isReady();
        }

        @Override
        void write(PeerRequest request) {
            requireNonNull(stream).sendMessage(request);
        }

        @Override
        void finish() {
            requireNonNull(stream).halfClose();
        }
    }
}
