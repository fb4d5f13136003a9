package io.muster.agent.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.security.auth.module.UnixSystem;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.muster.core.job.Attempt;
import io.muster.core.job.JobId;
import io.muster.core.node.Endpoint;
import io.muster.core.step.JobCredential;
import io.muster.core.user.Identity;
import io.muster.core.value.Bytes;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.Credentials;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class TunnelTest {
    private static final long ME = new UnixSystem().getUid();

    @TempDir
    Path folder;

    private final ExecutorService workers = Executors.newCachedThreadPool();
    private final ThreadLoop loop = new ThreadLoop(workers);
    private volatile Optional<TunnelServer.Target> target = Optional.empty();
    private CertificateAuthority authority;
    private Server agent;
    private ServerSocketChannel program;
    private Path socket;

    @BeforeEach
    void listen() throws IOException {
        authority = CertificateAuthority.open(folder.resolve("keys"));
        agent = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        authority.localAgent().forServer())
                .addService(new TunnelServer(loop, _ -> target).service())
                .directExecutor()
                .build()
                .start();
        socket = folder.resolve("s");
        program = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
    }

    @AfterEach
    void stop() throws IOException {
        program.close();
        agent.shutdownNow();
        loop.closeWith(() -> {});
        workers.shutdownNow();
    }

    @Test
    void moreThanEveryBufferHoldsPassesWholeInBothDirections() throws IOException {
        byte[] sent = new byte[6 << 20];
        new Random(1).nextBytes(sent);
        target = Optional.of(new TunnelServer.Target(socket, ME));
        var _ = workers.submit(() -> {
            try (SocketChannel caller = program.accept()) {
                var all = ByteBuffer.allocate(sent.length);
                // Small reads keep the socket full, so the agent's writes are cut short.
                while (all.position() < sent.length) {
                    caller.read(all.limit(Math.min(sent.length, all.position() + 500)));
                }
                return caller.write(all.flip());
            }
        });
        try (ByteChannel tunnel = open()) {
            tunnel.write(ByteBuffer.wrap(sent));
            assertThat(Channels.newInputStream(tunnel).readAllBytes()).isEqualTo(sent);
        }
    }

    @Test
    void onlyTheOwnersOwnSocketIsJoined() throws IOException {
        assertThatThrownBy(this::open).hasMessage("its job is not running on n1");
        target = Optional.of(new TunnelServer.Target(socket, ME + 1));
        assertThatThrownBy(this::open).hasMessage("its socket belongs to another user");
        target = Optional.of(new TunnelServer.Target(Files.createSymbolicLink(folder.resolve("link"), socket), ME));
        assertThatThrownBy(this::open).hasMessage("its socket is a link");
    }

    private ByteChannel open() throws IOException {
        var node = new JobCredential.Peer("n1", new Endpoint("", agent.getPort(), Credentials.LOCAL_AGENT_NAME));
        return new TunnelDialler("127.0.0.1", authority)
                .open(new JobCredential(
                        new Attempt(new JobId(1), 0), Identity.unnamed(ME), List.of(node), Bytes.EMPTY));
    }
}
