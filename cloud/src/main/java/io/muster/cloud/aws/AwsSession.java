package io.muster.cloud.aws;

import io.muster.core.cloud.AwsAccess;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** Credentials and a transport, from which clients are made. */
public final class AwsSession implements AutoCloseable {
    private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(5);
    private static final Duration TIME_TO_ANSWER = Duration.ofMinutes(1);
    private static final int MOST_ATTEMPTS = 5;

    private final AwsAccess access;
    private final AwsCredentialsProvider credentials;
    private final SdkHttpClient http = UrlConnectionHttpClient.builder()
            .connectionTimeout(TIME_TO_CONNECT)
            .socketTimeout(TIME_TO_ANSWER)
            .build();

    /** A named profile stands alone: the rest of the chain might lead to another account. */
    public AwsSession(AwsAccess access) {
        this.access = access;
        credentials = access.profile().isEmpty()
                ? DefaultCredentialsProvider.builder().build()
                : ProfileCredentialsProvider.create(access.profile());
    }

    /**
     * The client repeats no call. Its callers do, and know better: EC2 reports a lack of capacity as a server error,
     * which the SDK would spend seconds on, outside any pacing.
     */
    public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(B builder) {
        return client(builder, AwsRetryStrategy.doNotRetry());
    }

    /** One that waits out throttling and passing faults by itself, for callers who have time. */
    public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C patientClient(B builder) {
        return client(
                builder,
                AwsRetryStrategy.standardRetryStrategy().toBuilder()
                        .maxAttempts(MOST_ATTEMPTS)
                        .build());
    }

    /** Where a service's calls have been sent in place of AWS. It is named as in {@code AWS_ENDPOINT_URL_S3}. */
    public Optional<String> chosenEndpoint(String service) {
        return Stream.of(
                        access.endpoint(),
                        System.getenv("AWS_ENDPOINT_URL_" + service),
                        System.getenv("AWS_ENDPOINT_URL"))
                .filter(url -> url != null && !url.isEmpty())
                .findFirst();
    }

    private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(
            B builder, RetryStrategy retries) {
        if (!access.endpoint().isEmpty()) {
            builder.endpointOverride(URI.create(access.endpoint()));
        }
        return builder.region(Region.of(access.region()))
                .credentialsProvider(credentials)
                .httpClient(http)
                .overrideConfiguration(calls -> calls.retryStrategy(retries))
                .build();
    }

    public AwsCredentialsProvider credentials() {
        return credentials;
    }

    public SdkHttpClient http() {
        return http;
    }

    @Override
    public void close() {
        http.close();
        if (credentials instanceof SdkAutoCloseable open) {
            open.close();
        }
    }
}
