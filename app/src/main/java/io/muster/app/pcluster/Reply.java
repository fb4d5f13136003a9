package io.muster.app.pcluster;

import io.burt.jmespath.Expression;
import io.burt.jmespath.JmesPathException;
import io.burt.jmespath.jcf.JcfRuntime;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.json.JsonMapper;

/** A JSON object as ParallelCluster prints it: in order, indented by two, and without the fields that have no value. */
final class Reply {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);
    private static final DefaultPrettyPrinter LAYOUT = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                    .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator("")
                    .withArrayEmptySeparator(""))
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);

    private final Map<String, Object> fields = new LinkedHashMap<>();

    static Reply of(String key, @Nullable Object value) {
        return new Reply().with(key, value);
    }

    /** Compiles a query at once, so that a bad one stops a command before it has done anything. */
    static Function<Reply, Optional<String>> printer(String query) {
        var runtime = new JcfRuntime();
        try {
            Expression<Object> expression = runtime.compile(query);
            return reply -> {
                try {
                    return Optional.ofNullable(expression.search(reply.fields))
                            .filter(found -> runtime.isTruthy(found)
                                    && !(found instanceof Number number && number.doubleValue() == 0))
                            .map(Reply::json);
                } catch (JmesPathException e) {
                    throw invalid(query, e);
                }
            };
        } catch (JmesPathException e) {
            throw invalid(query, e);
        }
    }

    Reply with(String key, @Nullable Object value) {
        if (value != null) {
            fields.put(key, plain(value));
        }
        return this;
    }

    Reply withAny(String key, Collection<?> items) {
        return with(key, items.isEmpty() ? null : items);
    }

    Reply withAny(String key, String text) {
        return with(key, text.isEmpty() ? null : text);
    }

    @Override
    public String toString() {
        return json(fields);
    }

    private static Refusal invalid(String query, JmesPathException cause) {
        return new Refusal(
                of("message", "Invalid query string.").with("query", query).with("cause", cause.getMessage()));
    }

    private static String json(Object value) {
        return JsonMapper.shared().writer().with(LAYOUT).writeValueAsString(value);
    }

    private static Object plain(Object value) {
        return switch (value) {
            case Reply reply -> reply.fields;
            case Instant time -> TIME.format(time);
            case Collection<?> items -> items.stream().map(Reply::plain).toList();
            default -> value;
        };
    }
}
