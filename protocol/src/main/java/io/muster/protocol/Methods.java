package io.muster.protocol;

import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.Marshaller;
import io.grpc.MethodDescriptor.MethodType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.Function;

/** Describes gRPC methods whose messages are records in {@link Json}. */
final class Methods {
    private Methods() {}

    static <Q, A> MethodDescriptor<Q, A> of(
            MethodType type, String service, String name, Marshaller<Q> asked, Marshaller<A> answered) {
        return MethodDescriptor.newBuilder(asked, answered)
                .setType(type)
                .setFullMethodName(MethodDescriptor.generateFullMethodName(service, name))
                .build();
    }

    static <T> Marshaller<T> one(Class<T> type) {
        return marshaller(Json::encode, json -> Json.decode(json, type));
    }

    /** Bytes travel as they are. */
    static Marshaller<byte[]> bytes() {
        return marshaller(bytes -> bytes, bytes -> bytes);
    }

    /** A list travels as an array, which unlike a list tells the encoder that its items are of a sealed type. */
    @SuppressWarnings("unchecked")
    static <T> Marshaller<List<T>> many(Class<T> type) {
        return marshaller(
                list -> Json.encode(list.toArray((T[]) Array.newInstance(type, list.size()))),
                json -> List.of((T[]) Json.decode(json, type.arrayType())));
    }

    private static <T> Marshaller<T> marshaller(Function<T, byte[]> encode, Function<byte[], T> decode) {
        return new Marshaller<>() {
            @Override
            public InputStream stream(T message) {
                return new ByteArrayInputStream(encode.apply(message));
            }

            @Override
            public T parse(InputStream stream) {
                try {
                    return decode.apply(stream.readAllBytes());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }
}
