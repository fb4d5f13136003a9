package io.muster.agent.step;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.muster.core.node.Endpoint;
import io.muster.core.step.JobCredential;
import io.muster.protocol.Cbor;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.TunnelService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ByteChannel;
import java.time.Duration;

/** Connects the controller's host to sessions' sockets, as one of the peers of their agents. */
public final class TunnelDialler {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final String ownHost;
    private final CertificateAuthority authority;

    /** Elastic nodes come and go. A channel that is shut down still carries the streams that it has. */
    private final Cache<Endpoint, ManagedChannel> channels = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(10))
            .<Endpoint, ManagedChannel>evictionListener((_, channel, _) -> {
                if (channel != null) {
                    channel.shutdown();
                }
            })
            .build();

    /** {@code ownHost} is where this machine's agent listens. */
    public TunnelDialler(String ownHost, CertificateAuthority authority) {
        this.ownHost = ownHost;
        this.authority = authority;
    }

    /** To the socket on the job's first node. A failure's message is a clause about the session. */
    public ByteChannel open(JobCredential job) throws IOException {
        JobCredential.Peer first = job.peers().getFirst();
        ManagedChannel channel = channels.get(first.endpoint(), this::channelTo);
        channel.resetConnectBackoff();
        var call = new Call(channel.newCall(TunnelService.CONNECT, CallOptions.DEFAULT));
        try {
            call.start(new TunnelService.Open(first.node(), job.attempt(), job.seal()));
            return call;
        } catch (IOException e) {
            call.close();
            throw e;
        }
    }

    private ManagedChannel channelTo(Endpoint endpoint) {
        try {
            return PeerDialler.channel(endpoint, ownHost, authority.localAgent())
                    .build();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Call extends Tunnel {
        private final ClientCall<byte[], byte[]> stream;

        Call(ClientCall<byte[], byte[]> stream) {
            this.stream = stream;
        }

        void start(TunnelService.Open open) throws IOException {
            stream.start(
                    new ClientCall.Listener<>() {
                        @Override
                        public void onMessage(byte[] message) {
                            heard(message);
                        }

                        @Override
                        public void onReady() {
                            gotRoom();
                        }

                        @Override
                        public void onClose(Status status, Metadata trailers) {
                            ended(status);
                        }
                    },
                    new Metadata());
            askForNext();
            send(Cbor.encode(open));
            var _ = greeting(PATIENCE);
        }

        @Override
        boolean hasRoom() {
            return stream.isReady();
        }

        @Override
        void send(byte[] message) {
            stream.sendMessage(message);
        }

        @Override
        void askForNext() {
            stream.request(1);
        }

        @Override
        void hangUp(Status why) {
            stream.cancel("no longer wanted", null);
        }
    }
}
