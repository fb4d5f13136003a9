package io.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.HostService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Which of several controllers an agent follows. */
@Timeout(60)
class ControllerChannelTest {
    @TempDir
    Path folder;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final List<Server> servers = new ArrayList<>();
    private final Semaphore asked = new Semaphore(0);

    @AfterEach
    void stop() {
        servers.forEach(Server::shutdownNow);
        timer.shutdownNow();
    }

    @Test
    void itLeavesALiveLeaderForAHigherEpochAndItsSuccessorNeverGoesBack() throws Exception {
        Server old = lead(5);
        Server next = lead(6);
        try (ControllerChannel channel = dial(old)) {
            assertThat(channel.awaitConnection(Duration.ofMinutes(1))).isTrue();
            var stale = channel.channel();

            channel.learn(List.of("127.0.0.1:" + next.getPort()));

            assertThat(stale.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
            assertThat(channel.leader().getPort()).isEqualTo(next.getPort());
        }
        next.shutdownNow().awaitTermination();
        asked.drainPermits();

        try (ControllerChannel channel = dial(old)) {
            asked.acquire(3);

            assertThat(channel.isConnected()).isFalse();
        }
    }

    private ControllerChannel dial(Server first) throws IOException {
        return new ControllerChannel(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), first.getPort()),
                CertificateAuthority.open(folder).localAgent(),
                timer,
                KnownControllers.in(folder),
                known -> known.keepIn(folder));
    }

    private Server lead(long epoch) throws IOException {
        Server server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        CertificateAuthority.open(folder).controller().forServer())
                .addService(ServerServiceDefinition.builder(HostService.NAME)
                        .addMethod(HostService.EPOCH, ServerCalls.asyncUnaryCall((_, answer) -> {
                            answer.onNext(epoch);
                            answer.onCompleted();
                            asked.release();
                        }))
                        .build())
                .build()
                .start();
        servers.add(server);
        return server;
    }
}
