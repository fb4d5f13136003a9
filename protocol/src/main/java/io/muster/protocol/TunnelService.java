package io.muster.protocol;

import io.grpc.MethodDescriptor;
import io.muster.core.job.Attempt;
import io.muster.core.value.Bytes;

/**
 * The gRPC service by which the portal reaches a session's socket, on the port of the agent's peers. One stream is one
 * connection. It begins with an {@link Open} in {@link Cbor}, which an empty message accepts; the rest is the bytes.
 */
public final class TunnelService {
    public static final String NAME = "muster.Tunnels";

    public static final MethodDescriptor<byte[], byte[]> CONNECT =
            Methods.of(MethodDescriptor.MethodType.BIDI_STREAMING, NAME, "Connect", Methods.bytes(), Methods.bytes());

    /** {@code seal} is that of the attempt's credential. */
    public record Open(String node, Attempt attempt, Bytes seal) {}

    private TunnelService() {}
}
