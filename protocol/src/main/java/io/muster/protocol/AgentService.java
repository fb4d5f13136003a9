package io.muster.protocol;

import static java.util.Objects.requireNonNull;

import io.grpc.MethodDescriptor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;

/** The gRPC service that agents dial: one long stream per node, notices up and orders down. */
public final class AgentService {
    public static final String NAME = "muster.Agents";

    /** Above the largest script and environment that a cluster can be set to take, once encoded. */
    public static final int LARGEST_MESSAGE = 512 << 20;

    /** How often an idle connection is tested, and how long the answer may take. */
    public static final Duration KEEP_ALIVE = Duration.ofSeconds(20);

    public static final MethodDescriptor<Notice, Order> ATTACH = MethodDescriptor.newBuilder(
                    marshaller(Notice.class), marshaller(Order.class))
            .setType(MethodDescriptor.MethodType.BIDI_STREAMING)
            .setFullMethodName(MethodDescriptor.generateFullMethodName(NAME, "Attach"))
            .build();

    private AgentService() {}

    private static <T> MethodDescriptor.Marshaller<T> marshaller(Class<T> type) {
        return new MethodDescriptor.Marshaller<>() {
            @Override
            public InputStream stream(T message) {
                return new ByteArrayInputStream(Json.encode(requireNonNull(message)));
            }

            @Override
            public T parse(InputStream stream) {
                try {
                    return Json.decode(stream.readAllBytes(), type);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }
}
