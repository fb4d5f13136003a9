package io.muster.agent.step;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.muster.agent.UnixSockets;
import io.muster.protocol.Cbor;
import io.muster.protocol.TunnelService;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import jdk.net.ExtendedSocketOptions;

/** Joins the portal's calls to the sockets of this agent's sessions. */
final class TunnelServer {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final String SILENT = "its program is not listening";

    private final Loop loop;
    private final Function<TunnelService.Open, Optional<Target>> targets;

    /** A session's socket, and the id of the user whose process must be behind it. */
    record Target(Path socket, long user) {}

    /** {@code targets} is asked on the loop, and checks the seal. */
    TunnelServer(Loop loop, Function<TunnelService.Open, Optional<Target>> targets) {
        this.loop = loop;
        this.targets = targets;
    }

    ServerServiceDefinition service() {
        return ServerServiceDefinition.builder(TunnelService.NAME)
                .addMethod(TunnelService.CONNECT, (stream, _) -> {
                    var call = new Call(stream);
                    stream.sendHeaders(new Metadata());
                    stream.request(1);
                    Thread.startVirtualThread(() -> serve(call));
                    return call.listener();
                })
                .build();
    }

    private void serve(Call call) {
        try (SocketChannel session = connect(Cbor.decode(call.greeting(PATIENCE), TunnelService.Open.class))) {
            call.accept();
            Thread.startVirtualThread(() -> {
                // A program may stop reading and still have an answer, so only the portal's leaving closes the socket.
                try (session) {
                    feed(call, session);
                } catch (IOException _) {
                    call.close();
                }
            });
            for (var buffer = ByteBuffer.allocate(Tunnel.PIECE); session.read(buffer.clear()) >= 0; ) {
                call.write(buffer.flip());
            }
            call.close();
        } catch (IOException | RuntimeException e) {
            call.close(Status.FAILED_PRECONDITION.withDescription(e.getMessage()));
        }
    }

    private static void feed(Tunnel call, ByteChannel session) throws IOException {
        boolean listening = true;
        for (var buffer = ByteBuffer.allocate(Tunnel.PIECE); call.read(buffer.clear()) >= 0; ) {
            try {
                // On a virtual thread even a blocking socket may take only a part.
                for (buffer.flip(); listening && buffer.hasRemaining(); ) {
                    session.write(buffer);
                }
            } catch (IOException _) {
                listening = false;
            }
        }
    }

    /** The user can put anything at the path, so nothing passes until the kernel says that a process of theirs listens. */
    private SocketChannel connect(TunnelService.Open open) throws IOException {
        var found = new CompletableFuture<Optional<Target>>();
        loop.soon(() -> found.complete(targets.apply(open)));
        Target target = found.completeOnTimeout(Optional.empty(), PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .orElseThrow(() -> new IOException("its job is not running on " + open.node()));
        if (Files.isSymbolicLink(target.socket())) {
            throw new IOException("its socket is a link");
        }
        SocketChannel session;
        try {
            session = UnixSockets.connect(target.socket());
        } catch (IOException e) {
            throw new IOException(SILENT, e);
        }
        // A principal's hash is its id, which the JDK gives in no other way.
        int listener =
                session.getOption(ExtendedSocketOptions.SO_PEERCRED).user().hashCode();
        if (Integer.toUnsignedLong(listener) != target.user()) {
            session.close();
            throw new IOException("its socket belongs to another user");
        }
        return session;
    }

    private static final class Call extends Tunnel {
        private final ServerCall<byte[], byte[]> stream;

        Call(ServerCall<byte[], byte[]> stream) {
            this.stream = stream;
        }

        ServerCall.Listener<byte[]> listener() {
            return new ServerCall.Listener<>() {
                @Override
                public void onMessage(byte[] message) {
                    heard(message);
                }

                @Override
                public void onReady() {
                    gotRoom();
                }

                @Override
                public void onCancel() {
                    ended(Status.CANCELLED);
                }
            };
        }

        synchronized void accept() {
            send(new byte[0]);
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
            stream.close(why, new Metadata());
        }
    }
}
