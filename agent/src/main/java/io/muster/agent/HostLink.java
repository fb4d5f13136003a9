package io.muster.agent;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import io.muster.protocol.HostService;
import java.time.Duration;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps this host's own stream to the controller open, and hands what it hears to the timer's thread. */
final class HostLink extends ClientCall.Listener<HostService.Duties> {
    private static final Logger LOG = LoggerFactory.getLogger(HostLink.class);
    private static final Duration RETRY = Duration.ofMillis(100);
    private static final Duration RETRY_REFUSED = Duration.ofSeconds(10);

    private final ControllerChannel controller;
    private final HostService.Presence presence;
    private final Consumer<HostService.Duties> assigned;
    private final Runnable removed;

    HostLink(
            ControllerChannel controller,
            HostService.Presence presence,
            Consumer<HostService.Duties> assigned,
            Runnable removed) {
        this.controller = controller;
        this.presence = presence;
        this.assigned = assigned;
        this.removed = removed;
    }

    void dial() {
        controller.whenConnected(this::call);
    }

    private void call() {
        ClientCall<HostService.Presence, HostService.Duties> call =
                controller.channel().newCall(HostService.FOLLOW, CallOptions.DEFAULT);
        call.start(this, new Metadata());
        call.request(Integer.MAX_VALUE);
        call.sendMessage(presence);
        call.halfClose();
    }

    @Override
    public void onMessage(HostService.Duties duties) {
        controller.after(Duration.ZERO, () -> assigned.accept(duties));
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
        boolean absent = ControllerChannel.isAbsence(status);
        if (!absent) {
            LOG.warn("The controller turned this host down: {}", status);
        }
        if (status.getCode() == Status.Code.UNAUTHENTICATED) {
            removed.run();
        }
        if (!controller.isClosed()) {
            controller.after(absent ? RETRY : RETRY_REFUSED, this::dial);
        }
    }
}
