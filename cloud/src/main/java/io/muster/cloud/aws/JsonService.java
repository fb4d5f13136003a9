package io.muster.cloud.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.SignedRequest;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A service of AWS that speaks JSON, and of which too few calls are needed to carry its client. It fails as the SDK's
 * clients do, having waited out a passing refusal.
 *
 * @param name as requests are signed for it
 */
public record JsonService(AwsSession session, String name, String region, URI endpoint) {
    private static final int MOST_ATTEMPTS = 4;
    private static final Duration PAUSE = Duration.ofMillis(500);

    /** For a service that takes the call's name in a header. */
    public JsonNode invoke(String target, Object body) {
        return send(
                SdkHttpRequest.builder()
                        .method(SdkHttpMethod.POST)
                        .uri(endpoint)
                        .putHeader("Content-Type", "application/x-amz-json-1.1")
                        .putHeader("X-Amz-Target", target)
                        .build(),
                body,
                1);
    }

    /** For one that takes it in the path, which may have a query. */
    public JsonNode call(SdkHttpMethod method, String path, @Nullable Object body) {
        return send(
                SdkHttpRequest.builder()
                        .method(method)
                        .uri(URI.create(endpoint.toString().replaceFirst("/$", "") + path))
                        .putHeader("Content-Type", "application/json")
                        .build(),
                body,
                1);
    }

    private JsonNode send(SdkHttpRequest request, @Nullable Object body, int attempt) {
        try {
            return exchange(request, body);
        } catch (IOException | JacksonException e) {
            throw SdkClientException.create("Cannot call %s: %s".formatted(endpoint, e.getMessage()), e);
        } catch (AwsServiceException e) {
            if (attempt == MOST_ATTEMPTS || !(e.statusCode() == 503 || e.isThrottlingException())) {
                throw e;
            }
        }
        try {
            Thread.sleep(PAUSE.multipliedBy(attempt));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw AbortedException.create("Muster is stopping", e);
        }
        return send(request, body, attempt + 1);
    }

    private JsonNode exchange(SdkHttpRequest request, @Nullable Object body) throws IOException {
        SignedRequest signed = AwsV4HttpSigner.create()
                .sign(sign -> sign.identity(session.credentials().resolveCredentials())
                        .request(request)
                        .payload(
                                body == null
                                        ? null
                                        : ContentStreamProvider.fromByteArray(
                                                JsonMapper.shared().writeValueAsBytes(body)))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, name)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region));
        HttpExecuteResponse response = session.http()
                .prepareRequest(HttpExecuteRequest.builder()
                        .request(signed.request())
                        .contentStreamProvider(signed.payload().orElse(null))
                        .build())
                .call();
        try (InputStream reply =
                response.responseBody().map(InputStream.class::cast).orElseGet(InputStream::nullInputStream)) {
            if (response.httpResponse().isSuccessful()) {
                return JsonMapper.shared().readTree(reply);
            }
            throw refusal(response.httpResponse(), new String(reply.readNBytes(4000), UTF_8));
        }
    }

    /** A code may have a namespace before it, and a URL after it. */
    private static AwsServiceException refusal(SdkHttpResponse response, String text) {
        JsonNode error;
        try {
            error = JsonMapper.shared().readTree(text);
        } catch (JacksonException _) {
            error = JsonMapper.shared().missingNode();
        }
        String code = response.firstMatchingHeader("X-Amzn-ErrorType")
                .orElse(error.path("__type").asString(""));
        return AwsServiceException.builder()
                .statusCode(response.statusCode())
                .awsErrorDetails(AwsErrorDetails.builder()
                        .errorCode(code.replaceAll(".*#|:.*", ""))
                        .errorMessage(error.path("Message")
                                .asString(error.path("message").asString(text)))
                        .build())
                .build();
    }
}
