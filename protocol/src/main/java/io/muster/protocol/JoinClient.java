package io.muster.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.ClientCalls;
import io.muster.core.node.NodeSpec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** A host's side of joining, of renewing its certificate, and of leaving. Each call makes a connection of its own. */
public final class JoinClient {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration PATIENCE_TO_LEAVE = Duration.ofSeconds(5);

    private final Supplier<InetSocketAddress> controller;
    private final String authority;
    private final Credentials own;

    /**
     * For a host that knows its cluster's authority.
     *
     * @param authority its certificate, as PEM
     */
    public JoinClient(InetSocketAddress controller, String authority, Credentials own) {
        this(() -> controller, authority, own);
    }

    /** The same for a controller that may change from call to call. */
    public JoinClient(Supplier<InetSocketAddress> controller, String authority, Credentials own) {
        this.controller = controller;
        this.authority = authority;
        this.own = own;
    }

    /** The controller said no, with the cause and the fix. */
    public static final class RefusedException extends Exception {
        RefusedException(String message) {
            super(message, null, false, false);
        }
    }

    /** The controller is there, and says why it cannot answer yet. */
    public static final class NotYetException extends IOException {
        NotYetException(String message) {
            super(message);
        }
    }

    /** What a cloud's machine is to do before it joins. */
    public BootService.Plan plan(BootService.Claim claim) throws IOException, RefusedException {
        return call(BootService.PLAN, claim);
    }

    /** Like {@link #join}, for a cloud's machine. */
    public BootService.Enlisted enlist(BootService.Claim claim, String address) throws IOException, RefusedException {
        BootService.Enlisted enlisted =
                call(BootService.ENLIST, new BootService.Enlistment(claim, own.hostKey(), address));
        keep(enlisted.welcome());
        return enlisted;
    }

    /** Asks to join under the key in the host's files, and stores the certificates. */
    public JoinService.Welcome join(String secret, String address, long user, NodeSpec hardware)
            throws IOException, RefusedException {
        return keep(call(
                JoinService.JOIN,
                new JoinService.Application(Notice.VERSION, secret, own.hostKey(), address, user, hardware)));
    }

    /** Replaces the host's certificate, whether or not it has run out. A host that was removed is refused. */
    public JoinService.Welcome renew() throws IOException, RefusedException {
        return keep(call(JoinService.RENEW, own.hostKey()));
    }

    /** Tells the controller's port for agents that this host's node has been stopped. */
    public static void leave(InetSocketAddress agents, Credentials own) throws IOException {
        var _ = ask(agents, own, HostService.LEAVE, PATIENCE_TO_LEAVE);
    }

    /** Asks the same port for the password of the cluster's directory. */
    public static String directoryPassword(InetSocketAddress agents, Credentials own) throws IOException {
        return String.join("", ask(agents, own, HostService.DIRECTORY_PASSWORD, PATIENCE));
    }

    /** Asks the same port for what makes this host a standby. */
    public static StandbyKit standbyKit(InetSocketAddress agents, Credentials own) throws IOException {
        return ask(agents, own, HostService.STANDBY_KIT, PATIENCE).getFirst();
    }

    private static <A> List<A> ask(
            InetSocketAddress agents,
            Credentials own,
            MethodDescriptor<ClusterService.Nothing, List<A>> method,
            Duration patience)
            throws IOException {
        ManagedChannel channel = Dialling.controller(agents, own.forClient()).build();
        try {
            var call = ClientCalls.blockingV2ServerStreamingCall(
                    channel, method, within(patience), new ClusterService.Nothing());
            return Objects.requireNonNullElse(call.read(), List.of());
        } catch (StatusException e) {
            throw unreachable(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        } finally {
            channel.shutdownNow();
        }
    }

    private JoinService.Welcome keep(JoinService.Welcome welcome) throws IOException {
        Pem.write(own.authority(), authority);
        Pem.write(own.certificate(), welcome.certificate());
        return welcome;
    }

    private <Q, A> A call(MethodDescriptor<Q, A> method, Q question) throws IOException, RefusedException {
        ChannelCredentials trust = TlsChannelCredentials.newBuilder()
                .trustManager(new ByteArrayInputStream(authority.getBytes(UTF_8)))
                .build();
        ManagedChannel channel = Dialling.controller(controller.get(), trust).build();
        try {
            return ClientCalls.blockingV2UnaryCall(channel, method, within(PATIENCE), question);
        } catch (StatusException e) {
            if (e.getStatus().getCode() == Status.Code.PERMISSION_DENIED) {
                throw new RefusedException(String.valueOf(e.getStatus().getDescription()));
            }
            if (e.getStatus().getCode() == Status.Code.FAILED_PRECONDITION) {
                throw new NotYetException(String.valueOf(e.getStatus().getDescription()));
            }
            throw unreachable(e);
        } finally {
            channel.shutdownNow();
        }
    }

    private static CallOptions within(Duration patience) {
        return CallOptions.DEFAULT.withDeadlineAfter(patience);
    }

    private static IOException unreachable(StatusException failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return new IOException(cause.getMessage());
    }
}
