package io.muster.controller;

import io.grpc.Server;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.muster.core.api.UnavailableException;
import io.muster.core.host.Applicant;
import io.muster.core.host.Host;
import io.muster.core.value.BadInputException;
import io.muster.protocol.BootService;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.HostKey;
import io.muster.protocol.JoinService;
import io.muster.protocol.Notice;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the cluster in certificates: for hosts that join, for those that renew, and for the controller's own host. */
public final class JoinServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JoinServer.class);

    /** Strangers can connect here, so what they can hold is bounded. */
    private static final Duration LONGEST_CONNECTION = Duration.ofSeconds(30);

    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(
            2, Thread.ofPlatform().name("certificates-", 0).daemon().factory());
    private final Controller controller;
    private final CertificateAuthority authority;
    private final Enlistments enlistments;
    private final int agentPort;
    private final Server server;

    private JoinServer(Controller controller, CertificateAuthority authority, InetSocketAddress address, int agentPort)
            throws IOException {
        this.controller = controller;
        this.authority = authority;
        this.agentPort = agentPort;
        enlistments = new Enlistments(controller);
        server = NettyServerBuilder.forAddress(address, issuer().controller().forOpenServer())
                .addService(ServerServiceDefinition.builder(JoinService.NAME)
                        .addMethod(JoinService.JOIN, answering(this::join))
                        .addMethod(JoinService.RENEW, answering(this::renew))
                        .addMethod(BootService.PLAN, answering(this::plan))
                        .addMethod(BootService.ENLIST, answering(this::enlist))
                        .build())
                .executor(threads)
                .maxInboundMessageSize(JoinService.LARGEST_MESSAGE)
                .maxConcurrentCallsPerConnection(1)
                .maxConnectionAge(LONGEST_CONNECTION.toSeconds(), TimeUnit.SECONDS)
                .maxConnectionAgeGrace(LONGEST_CONNECTION.toSeconds(), TimeUnit.SECONDS)
                .build()
                .start();
        renewOwn();
    }

    /** Hosts are told to find the agents' server at {@code agentPort}. */
    public static JoinServer start(
            Controller controller, CertificateAuthority authority, InetSocketAddress address, int agentPort)
            throws IOException {
        return new JoinServer(controller, authority, address, agentPort);
    }

    /** The port in use, for a server that was started on port 0. */
    public int port() {
        return server.getPort();
    }

    @Override
    public void close() {
        server.shutdownNow();
        threads.shutdownNow();
    }

    private void checkVersion(int version) {
        Notice.mismatch(Notice.VERSION, Notice.OLDEST, version).ifPresent(why -> {
            throw new BadInputException(why);
        });
    }

    private BootService.Plan plan(BootService.Claim claim) {
        checkVersion(claim.version());
        return enlistments.plan(claim);
    }

    private BootService.Enlisted enlist(BootService.Enlistment enlistment) {
        checkVersion(enlistment.claim().version());
        enlistments.enlist(enlistment);
        return new BootService.Enlisted(renew(enlistment.key()), enlistments.addresses());
    }

    private JoinService.Welcome join(JoinService.Application application) {
        checkVersion(application.version());
        HostKey key = application.key();
        var _ = key.decode();
        var applicant =
                new Applicant(key.fingerprint(), application.address(), application.user(), application.hardware());
        return welcome(controller.hostSessions().join(application.secret(), applicant), key);
    }

    private JoinService.Welcome renew(HostKey key) {
        Host host = controller
                .hostSessions()
                .withKey(key.fingerprint())
                .orElseThrow(() -> new BadInputException(
                        "This host has been removed from the cluster. To join again, get a line from: muster token"));
        return welcome(host, key);
    }

    private JoinService.Welcome welcome(Host host, HostKey key) {
        try {
            return new JoinService.Welcome(
                    controller.about().settings().name(),
                    host.name(),
                    host.role(),
                    issuer().certify(key, host.role()),
                    agentPort);
        } catch (IOException e) {
            LOG.error("Cannot certify {}", host.name(), e);
            throw new UnavailableException("The controller cannot use its keys. Its log says why.", e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void renewOwn() {
        try {
            issuer().controller();
            issuer().localAgent();
        } catch (IOException | RuntimeException e) {
            LOG.error("Cannot renew this host's certificates", e);
        }
        long pause = Math.min(lifetime().dividedBy(10).toMillis(), LONGEST_PAUSE.toMillis());
        threads.schedule(this::renewOwn, pause, TimeUnit.MILLISECONDS);
    }

    private CertificateAuthority issuer() {
        return authority.lasting(lifetime());
    }

    private Duration lifetime() {
        return controller.state().site().declared().joining().certificateLifetime();
    }

    private static <Q, A> ServerCallHandler<Q, A> answering(Function<Q, A> answer) {
        return ServerCalls.asyncUnaryCall((asked, reply) -> {
            try {
                reply.onNext(answer.apply(asked));
                reply.onCompleted();
            } catch (BadInputException e) {
                reply.onError(
                        Status.PERMISSION_DENIED.withDescription(e.getMessage()).asException());
            } catch (UnavailableException e) {
                // Not UNAVAILABLE, which a host could not tell from a controller that is away.
                reply.onError(Status.FAILED_PRECONDITION
                        .withDescription(e.getMessage())
                        .asException());
            }
        });
    }
}
