package io.muster.protocol;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import io.muster.core.job.JobId;
import io.muster.core.resource.Constraint;
import io.muster.core.resource.Counts;
import io.muster.core.value.Bytes;
import io.muster.core.value.IndexSet;
import io.muster.core.value.MemorySize;
import io.muster.core.value.Signal;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperBuilder;
import tools.jackson.databind.introspect.MixInResolver;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.dataformat.cbor.CBORFactory;
import tools.jackson.dataformat.cbor.CBORMapper;

/**
 * The one encoding of Muster's records, on the wire and in the store. A record's component names and the simple
 * names of a sealed type's cases are therefore part of the stored format, which a stored sample pins.
 *
 * <p>Nulls, zeros and empty lists are left out, and unknown fields are passed over, so a new field needs no
 * rewriting of rows. It still needs a migration, if only an empty one, so that an older build refuses the store
 * rather than drop the field.
 */
public final class Json {
    /** Sizes are limited where a job is admitted, with a message that says so. */
    private static final StreamReadConstraints ANY_LENGTH =
            StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();

    private static final JsonMapper MAPPER = configure(JsonMapper.builder(
            JsonFactory.builder().streamReadConstraints(ANY_LENGTH).build()));

    private Json() {}

    public static byte[] encode(Object value) {
        return MAPPER.writeValueAsBytes(value);
    }

    public static <T> T decode(byte[] json, Class<T> type) {
        return MAPPER.readValue(json, type);
    }

    /** The same records as CBOR, which carries bytes as they are. */
    static ObjectMapper binaryMapper() {
        return configure(CBORMapper.builder(
                CBORFactory.builder().streamReadConstraints(ANY_LENGTH).build()));
    }

    private static SimpleModule values() {
        var values = new SimpleModule();
        scalar(values, JobId.class, (id, out) -> out.writeNumber(id.number()), in -> new JobId(in.getLongValue()));
        scalar(
                values,
                MemorySize.class,
                (size, out) -> out.writeNumber(size.mebibytes()),
                in -> new MemorySize(in.getLongValue()));
        scalar(
                values,
                TimeLimit.class,
                Json::writeLimit,
                in -> in.currentToken().isNumeric()
                        ? new TimeLimit(in.getIntValue())
                        : TimeLimit.exactly(Duration.parse(in.getString())));
        scalar(
                values,
                Signal.class,
                (signal, out) -> out.writeNumber(signal.number()),
                in -> new Signal(in.getIntValue()));
        scalar(
                values,
                Instant.class,
                (time, out) -> out.writeNumber(time.toEpochMilli()),
                in -> Instant.ofEpochMilli(in.getLongValue()));
        scalar(
                values,
                Duration.class,
                (length, out) -> out.writeNumber(length.toMillis()),
                in -> Duration.ofMillis(in.getLongValue()));
        scalar(
                values,
                Bytes.class,
                (bytes, out) -> out.writeBinary(bytes.toArray()),
                in -> Bytes.of(in.getBinaryValue()));
        scalar(
                values,
                Constraint.class,
                (constraint, out) -> out.writeString(constraint.toString()),
                in -> Constraint.parse(in.getString()));
        scalar(
                values,
                IndexSet.class,
                (set, out) -> out.writeString(set.toString()),
                in -> in.getString().isEmpty() ? IndexSet.EMPTY : IndexSet.parse(in.getString()));
        return values;
    }

    /** A number of minutes, or else a duration in ISO's form. */
    private static void writeLimit(TimeLimit limit, JsonGenerator out) {
        if (limit.secondsShort() == 0) {
            out.writeNumber(limit.minutes());
        } else {
            out.writeString(limit.length().toString());
        }
    }

    /** Like lists, they are left out when empty. */
    private static SimpleModule counts() {
        return new SimpleModule("counts")
                .addSerializer(Counts.class, new ValueSerializer<Counts>() {
                    @Override
                    public void serialize(Counts counts, JsonGenerator out, SerializationContext context) {
                        out.writeString(counts.toString());
                    }

                    @Override
                    public boolean isEmpty(SerializationContext context, Counts counts) {
                        return counts.isEmpty();
                    }
                })
                .addDeserializer(Counts.class, new ValueDeserializer<Counts>() {
                    @Override
                    public Counts deserialize(JsonParser in, DeserializationContext context) {
                        return Counts.parse(in.getString());
                    }

                    @Override
                    public Counts getNullValue(DeserializationContext context) {
                        return Counts.NONE;
                    }
                });
    }

    private static <M extends ObjectMapper, B extends MapperBuilder<M, B>> M configure(B builder) {
        builder.addModule(values())
                .addModule(counts())
                .withConfigOverride(Counts.class, counts -> counts.setInclude(only(JsonInclude.Include.NON_EMPTY)))
                .mixInOverrides(new SealedTags())
                .changeDefaultVisibility(visibility -> visibility.withIsGetterVisibility(Visibility.NONE))
                .changeDefaultPropertyInclusion(
                        _ -> JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
                .withConfigOverride(
                        List.class,
                        lists -> lists.setInclude(only(JsonInclude.Include.NON_EMPTY))
                                .setNullHandling(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
                .disable(
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        for (Class<?> primitive : List.of(int.class, long.class, boolean.class)) {
            builder.withConfigOverride(primitive, zeros -> zeros.setInclude(only(JsonInclude.Include.NON_DEFAULT)));
        }
        return builder.build();
    }

    private static JsonInclude.Value only(JsonInclude.Include values) {
        return JsonInclude.Value.construct(values, JsonInclude.Include.ALWAYS);
    }

    private static <T> void scalar(
            SimpleModule module, Class<T> type, BiConsumer<T, JsonGenerator> write, Function<JsonParser, T> read) {
        module.addSerializer(type, new ValueSerializer<T>() {
            @Override
            public void serialize(T value, JsonGenerator out, SerializationContext context) {
                write.accept(value, out);
            }
        });
        module.addDeserializer(type, new ValueDeserializer<T>() {
            @Override
            public T deserialize(JsonParser in, DeserializationContext context) {
                return read.apply(in);
            }
        });
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "is")
    private interface Tagged {}

    /** Has every case of Muster's sealed interfaces say which it is. */
    private record SealedTags() implements MixInResolver {
        @Override
        public @Nullable Class<?> findMixInClassFor(Class<?> type) {
            return type.isSealed() && type.getName().startsWith("io.muster.") ? Tagged.class : null;
        }

        @Override
        public boolean hasMixIns() {
            return true;
        }

        @Override
        public MixInResolver snapshot() {
            return this;
        }
    }
}
