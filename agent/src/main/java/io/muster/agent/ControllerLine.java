package io.muster.agent;

import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.muster.protocol.AgentService;
import io.muster.protocol.ClusterService;
import io.muster.protocol.Dialling;
import io.muster.protocol.HostService;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The connection to one address at which a controller may lead. Only a leader listens, and each is asked its epoch. */
final class ControllerLine {
    private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(5);

    private final InetSocketAddress address;
    private final ManagedChannel channel;
    private final Watcher watcher;
    private final AtomicBoolean asking = new AtomicBoolean();
    private volatile boolean answered;

    /** Called on the network's threads. */
    interface Watcher {
        void answered(ControllerLine line, long epoch);

        void lost(ControllerLine line);
    }

    ControllerLine(InetSocketAddress address, ChannelCredentials credentials, Watcher watcher) {
        this.address = address;
        this.watcher = watcher;
        channel = Dialling.controller(address, credentials)
                .keepAliveTime(AgentService.KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
                .keepAliveTimeout(AgentService.KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
                .keepAliveWithoutCalls(true)
                .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) TIME_TO_CONNECT.toMillis())
                .maxInboundMessageSize(AgentService.LARGEST_MESSAGE)
                .directExecutor()
                .build();
    }

    InetSocketAddress address() {
        return address;
    }

    ManagedChannel channel() {
        return channel;
    }

    boolean isReady() {
        return channel.getState(false) == ConnectivityState.READY;
    }

    /** On the present connection. */
    boolean hasAnswered() {
        return answered;
    }

    /** Dials, and goes on watching until the channel is shut down. */
    void watch() {
        ConnectivityState state = channel.getState(true);
        if (state != ConnectivityState.SHUTDOWN) {
            // Even if it is ready again, it has broken since the last look, and another leader may have answered.
            answered = false;
            watcher.lost(this);
            if (state == ConnectivityState.READY) {
                ask();
            }
            channel.notifyWhenStateChanged(state, this::watch);
        }
    }

    /** Left alone, gRPC backs off from a second up to two minutes between tries. */
    void redial() {
        channel.resetConnectBackoff();
    }

    void ask() {
        if (!asking.compareAndSet(false, true)) {
            return;
        }
        ClientCall<ClusterService.Nothing, Long> call =
                channel.newCall(HostService.EPOCH, CallOptions.DEFAULT.withDeadlineAfter(TIME_TO_CONNECT));
        call.start(
                new ClientCall.Listener<>() {
                    private long epoch;

                    @Override
                    public void onMessage(Long answer) {
                        epoch = answer;
                    }

                    // A controller of an older build has no epoch, nor any standby.
                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        asking.set(false);
                        if (status.isOk() || status.getCode() == Status.Code.UNIMPLEMENTED) {
                            answered = true;
                            watcher.answered(ControllerLine.this, epoch);
                        }
                    }
                },
                new Metadata());
        call.request(1);
        call.sendMessage(new ClusterService.Nothing());
        call.halfClose();
    }

    @Override
    public String toString() {
        return address.getHostString() + ":" + address.getPort();
    }
}
