package io.muster.protocol;

import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.muster.core.cloud.BootSettings;
import io.muster.core.login.Logins;
import io.muster.core.node.NodeSpec;
import java.util.Map;

/**
 * The methods of {@link JoinService} for a cloud's machines, which show no secret: the cloud's listing vouches for
 * them. {@code FAILED_PRECONDITION} means that they should ask again.
 */
public final class BootService {
    public static final MethodDescriptor<Claim, Plan> PLAN =
            Methods.of(MethodType.UNARY, JoinService.NAME, "Plan", Methods.one(Claim.class), Methods.one(Plan.class));

    public static final MethodDescriptor<Enlistment, Enlisted> ENLIST = Methods.of(
            MethodType.UNARY, JoinService.NAME, "Enlist", Methods.one(Enlistment.class), Methods.one(Enlisted.class));

    private BootService() {}

    /** Which machine of which launch the caller says that it is. The launch is named by its pass. */
    public record Claim(int version, String launch, String instance) {}

    /**
     * What a machine must do, and have, before it joins.
     *
     * @param fabric whether it was promised InfiniBand or EFA
     */
    public record Plan(
            String cluster, String group, NodeSpec node, boolean fabric, BootSettings settings, Logins logins) {}

    public record Enlistment(Claim claim, HostKey key, String address) {}

    /**
     * The answer to a machine that is now a node.
     *
     * @param addresses of the cluster's hosts and nodes, by name; empty for the controller's own
     */
    public record Enlisted(JoinService.Welcome welcome, Map<String, String> addresses) {}
}
