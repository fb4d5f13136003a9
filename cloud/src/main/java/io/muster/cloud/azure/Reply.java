package io.muster.cloud.azure;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import io.muster.cloud.CloudException;
import io.muster.core.cloud.Failure;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** One answer over HTTP. */
record Reply(int status, HttpHeaders headers, BinaryData body) {
    static Reply to(HttpRequest request, HttpClient http) {
        try (HttpResponse response = http.sendSync(request, Context.NONE)) {
            BinaryData body = response.getBodyAsBinaryData();
            return new Reply(
                    response.getStatusCode(),
                    response.getHeaders(),
                    BinaryData.fromBytes(body == null ? new byte[0] : body.toBytes()));
        } catch (UncheckedIOException e) {
            throw new CloudException(
                    Failure.Kind.TRANSIENT,
                    "",
                    "No answer from %s: %s".formatted(request.getUrl().getAuthority(), e.getCause()));
        }
    }

    String text() {
        return body.toString();
    }

    /** A gateway's error page is no JSON, and then the status must do. */
    JsonNode json() {
        try {
            return JsonMapper.shared().readTree(text());
        } catch (JacksonException _) {
            return MissingNode.getInstance();
        }
    }

    Reply accepted() {
        if (status >= 300) {
            throw new CloudException(Errors.of(status, json()));
        }
        return this;
    }

    Optional<String> header(String name) {
        return Optional.ofNullable(headers.getValue(HttpHeaderName.fromString(name)));
    }

    Duration retryAfter() {
        return Duration.ofSeconds(header("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,6}"))
                .map(Long::parseLong)
                .orElse(0L));
    }
}
