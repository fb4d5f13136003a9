package io.muster.agent;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import io.muster.protocol.AgentService;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one node's stream to the controller open. Orders are obeyed on the network thread, so nothing there blocks. */
final class ControllerLink {
    private static final Logger LOG = LoggerFactory.getLogger(ControllerLink.class);
    private static final Duration RETRY = Duration.ofMillis(100);
    private static final Duration RETRY_REFUSED = Duration.ofSeconds(2);

    private final String name;
    private final ControllerChannel controller;
    private final NodeAgent node;
    private final Grounds grounds;
    private final Rebooter rebooter;
    private @Nullable Call current;
    private boolean opened;
    private volatile boolean closed;

    ControllerLink(String name, ControllerChannel controller, NodeAgent node, Grounds grounds, Rebooter rebooter) {
        this.rebooter = rebooter;
        this.grounds = grounds;
        this.name = name;
        this.controller = controller;
        this.node = node;
    }

    /** Dials, unless that has been done. Like {@link #close}, it is for the timer's thread. */
    void open() {
        if (!opened) {
            opened = true;
            controller.whenConnected(this::dial);
        }
    }

    void close() {
        closed = true;
        if (current != null) {
            synchronized (node) {
                current.waiting.set(false);
                node.disconnected();
                current.call.cancel("the node has been removed", null);
            }
        }
    }

    private void dial() {
        if (!closed) {
            current = new Call();
            current.start();
        }
    }

    /** One stream, from its start to its end. */
    private final class Call extends ClientCall.Listener<Order> {
        private final ClientCall<Notice, Order> call =
                controller.channel().newCall(AgentService.ATTACH, CallOptions.DEFAULT);
        private final AtomicBoolean waiting = new AtomicBoolean(true);

        void start() {
            call.start(this, AgentService.naming(name));
            call.request(Integer.MAX_VALUE);
        }

        @Override
        public void onReady() {
            if (waiting.getAndSet(false)) {
                node.connected(call::sendMessage, Machine.load());
            }
        }

        @Override
        public void onMessage(Order order) {
            if (order instanceof Order.Reboot reboot) {
                rebooter.obey(reboot);
                return;
            }
            if (order instanceof Order.Launch launch) {
                grounds.meet(launch.credential());
            } else if (order instanceof Order.Configure(var settings)) {
                grounds.admit(settings.logins());
            }
            node.obey(order);
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            waiting.set(false);
            node.disconnected();
            if (closed || controller.isClosed()) {
                return;
            }
            boolean absent = ControllerChannel.isAbsence(status);
            if (absent) {
                LOG.info("{} lost the controller, and keeps its jobs running: {}", name, status);
            } else {
                LOG.warn("The controller turned {} down: {}", name, status);
            }
            controller.after(absent ? RETRY : RETRY_REFUSED, () -> controller.whenConnected(ControllerLink.this::dial));
        }
    }
}
