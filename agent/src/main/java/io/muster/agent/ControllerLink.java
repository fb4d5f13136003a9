package io.muster.agent;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.muster.protocol.AgentService;
import io.muster.protocol.Credentials;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one node's stream to the controller open. Orders are obeyed on the network thread, so nothing there blocks. */
final class ControllerLink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ControllerLink.class);
    private static final Duration RETRY = Duration.ofMillis(100);
    private static final Duration RETRY_REFUSED = Duration.ofSeconds(2);

    /** How a stream ends when the controller goes away, as opposed to turning the node down. */
    private static final Set<Status.Code> ABSENT =
            EnumSet.of(Status.Code.OK, Status.Code.UNAVAILABLE, Status.Code.CANCELLED);

    private final String name;
    private final ManagedChannel channel;
    private final NodeAgent node;
    private final ScheduledExecutorService timer;

    ControllerLink(
            InetSocketAddress controller, AgentOptions.LocalNode local, NodeAgent node, ScheduledExecutorService timer)
            throws IOException {
        this.name = local.spec().name();
        this.node = node;
        this.timer = timer;
        this.channel = NettyChannelBuilder.forAddress(
                        controller, local.credentials().forClient())
                .overrideAuthority(Credentials.CONTROLLER_NAME)
                .proxyDetector(_ -> null)
                .keepAliveTime(AgentService.KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
                .keepAliveTimeout(AgentService.KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
                .maxInboundMessageSize(AgentService.LARGEST_MESSAGE)
                .disableRetry()
                .directExecutor()
                .build();
    }

    void dial() {
        new Call().start();
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void after(Duration delay, Runnable task) {
        try {
            timer.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException _) {
            LOG.debug("{} is closed, and dials no more", name);
        }
    }

    /** One stream, from waiting for a connection to its end. */
    private final class Call extends ClientCall.Listener<Order> {
        private final ClientCall<Notice, Order> call =
                channel.newCall(AgentService.ATTACH, CallOptions.DEFAULT.withWaitForReady());
        private final AtomicBoolean waiting = new AtomicBoolean(true);

        void start() {
            call.start(this, new Metadata());
            call.request(Integer.MAX_VALUE);
            hurry();
        }

        /** Left alone, gRPC backs off from a second up to two minutes between tries. */
        private void hurry() {
            if (waiting.get()) {
                channel.resetConnectBackoff();
                after(RETRY, this::hurry);
            }
        }

        @Override
        public void onReady() {
            if (waiting.getAndSet(false)) {
                node.connected(call::sendMessage, Machine.load());
            }
        }

        @Override
        public void onMessage(Order order) {
            node.obey(order);
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            waiting.set(false);
            node.disconnected();
            if (channel.isShutdown()) {
                return;
            }
            boolean absent = ABSENT.contains(status.getCode());
            if (absent) {
                LOG.info("{} lost the controller, and keeps its jobs running: {}", name, status);
            } else {
                LOG.warn("The controller turned {} down: {}", name, status);
            }
            after(absent ? RETRY : RETRY_REFUSED, ControllerLink.this::dial);
        }
    }
}
