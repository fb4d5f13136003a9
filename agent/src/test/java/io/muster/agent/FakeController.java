package io.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.muster.protocol.AgentService;
import io.muster.protocol.Credentials;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The controller's end of one node's stream, over real mutual TLS, with the test as its mind. */
final class FakeController implements AutoCloseable {
    private final BlockingQueue<Notice> notices = new LinkedBlockingQueue<>();
    private final Credentials credentials;
    private InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private Server server;
    private volatile StreamObserver<Order> orders;

    FakeController(Credentials credentials) throws IOException {
        this.credentials = credentials;
        listen();
    }

    InetSocketAddress address() {
        return address;
    }

    void listen() throws IOException {
        server = NettyServerBuilder.forAddress(address, credentials.forServer())
                .addService(ServerServiceDefinition.builder(AgentService.NAME)
                        .addMethod(AgentService.ATTACH, ServerCalls.asyncBidiStreamingCall(this::attach))
                        .build())
                .build()
                .start();
        address = new InetSocketAddress(address.getAddress(), server.getPort());
    }

    void order(Order order) {
        orders.onNext(order);
    }

    /** The next notice other than a heartbeat. */
    <T extends Notice> T next(Class<T> kind) throws InterruptedException {
        Notice notice = notices.poll(RealNode.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(notice).isInstanceOf(kind);
        return kind.cast(notice);
    }

    @Override
    public void close() throws InterruptedException {
        server.shutdownNow().awaitTermination();
    }

    private StreamObserver<Notice> attach(StreamObserver<Order> stream) {
        orders = stream;
        return new StreamObserver<>() {
            @Override
            public void onNext(Notice notice) {
                if (!(notice instanceof Notice.Heartbeat)) {
                    notices.add(notice);
                }
            }

            @Override
            public void onError(Throwable cause) {}

            @Override
            public void onCompleted() {}
        };
    }
}
