package io.muster.protocol;

import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.muster.core.api.Cluster;
import io.muster.core.node.NodeSpec;
import io.muster.core.upkeep.Checkup;
import io.muster.core.upkeep.Exam;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The gRPC service for an agent's process as a whole. A host that has been removed gets {@code UNAUTHENTICATED}. */
public final class HostService {
    public static final String NAME = "muster.Hosts";

    /** Open for as long as the host is connected. It is told its duties at once, and again whenever they change. */
    public static final MethodDescriptor<Presence, Duties> FOLLOW = Methods.of(
            MethodType.SERVER_STREAMING, NAME, "Follow", Methods.one(Presence.class), Methods.one(Duties.class));

    /** Says that a node has been stopped and nothing runs on it, so that its jobs need not wait for the timeout. */
    public static final MethodDescriptor<ClusterService.Nothing, List<ClusterService.Nothing>> LEAVE = Methods.of(
            MethodType.SERVER_STREAMING,
            NAME,
            "Leave",
            Methods.one(ClusterService.Nothing.class),
            Methods.many(ClusterService.Nothing.class));

    /** For a rented machine, whose key only root can read. The password is in no setting, since users can see those. */
    public static final MethodDescriptor<ClusterService.Nothing, List<String>> DIRECTORY_PASSWORD = Methods.of(
            MethodType.SERVER_STREAMING,
            NAME,
            "DirectoryPassword",
            Methods.one(ClusterService.Nothing.class),
            Methods.many(String.class));

    /** Answers the exam in a host's duties. */
    public static final MethodDescriptor<Checkup, List<ClusterService.Nothing>> CHECKUP = Methods.of(
            MethodType.SERVER_STREAMING,
            NAME,
            "Checkup",
            Methods.one(Checkup.class),
            Methods.many(ClusterService.Nothing.class));

    /** The leader's epoch, which an agent asks for before all else. Anyone with a certificate is told. */
    public static final MethodDescriptor<ClusterService.Nothing, Long> EPOCH = Methods.of(
            MethodType.UNARY, NAME, "Epoch", Methods.one(ClusterService.Nothing.class), Methods.one(Long.class));

    /** For a host that has joined as a standby. */
    public static final MethodDescriptor<ClusterService.Nothing, List<StandbyKit>> STANDBY_KIT = Methods.of(
            MethodType.SERVER_STREAMING,
            NAME,
            "StandbyKit",
            Methods.one(ClusterService.Nothing.class),
            Methods.many(StandbyKit.class));

    private HostService() {}

    /** What a joined host found when its agent started. */
    public record Presence(String address, @Nullable NodeSpec hardware) {}

    /**
     * The nodes that a host is to serve, and what it should say of the cluster while the controller is away.
     *
     * @param version the controller's {@link Notice#VERSION}, which is 0 from one of version 2; {@code oldest} likewise
     * @param exam set only in the message that asks for a checkup
     * @param controllers where else a leader may be, as {@code HOST:PORT}; null from a build that has no standby
     */
    public record Duties(
            Cluster.About about,
            List<NodeSpec> nodes,
            int version,
            int oldest,
            @Nullable Exam exam,
            @Nullable List<String> controllers) {
        public Duties(
                Cluster.About about, List<NodeSpec> nodes, @Nullable Exam exam, @Nullable List<String> controllers) {
            this(about, nodes, Notice.VERSION, Notice.OLDEST, exam, controllers);
        }

        /** Why that controller will not take this build's nodes. */
        public Optional<String> mismatch() {
            return Notice.mismatch(Math.max(2, version), oldest, Notice.VERSION);
        }
    }
}
