package io.muster.cloud.aws;

import io.muster.cloud.CloudException;
import io.muster.cloud.head.Depot;
import io.muster.core.cloud.AwsAccess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.presigner.PresignedRequest;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3Configuration;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

/** A folder of a bucket. */
public final class S3Depot implements Depot {
    private static final Duration LINK_LIFE = Duration.ofHours(6);

    private final AwsAccess access;
    private final String bucket;
    private final String folder;
    private final AwsSession session;
    private final S3Client s3;

    /** The folder ends with a slash. */
    public S3Depot(AwsAccess access, String bucket, String folder) {
        this.access = access;
        this.bucket = bucket;
        this.folder = folder;
        session = new AwsSession(access);
        s3 = session.patientClient(S3Client.builder().serviceConfiguration(addressing(session)));
    }

    public static Depot at(String address) {
        List<String> words = List.of(address.split(" ", -1));
        return new S3Depot(
                new AwsAccess(words.get(0), "", words.size() > 3 ? words.get(3) : ""), words.get(1), words.get(2));
    }

    /** A stand-in for S3 has no host name for each bucket. */
    public static S3Configuration addressing(AwsSession session) {
        return S3Configuration.builder()
                .pathStyleAccessEnabled(session.chosenEndpoint("S3").isPresent())
                .build();
    }

    @Override
    public String address() {
        return String.join(
                        " ",
                        access.region(),
                        bucket,
                        folder,
                        session.chosenEndpoint("S3").orElse(""))
                .strip();
    }

    @Override
    public void put(String name, byte[] content) throws IOException {
        put(name, RequestBody.fromBytes(content));
    }

    @Override
    public void put(String name, Path file) throws IOException {
        put(name, RequestBody.fromFile(file));
    }

    @Override
    public Optional<byte[]> get(String name) throws IOException {
        try {
            return Optional.of(s3.getObjectAsBytes(get -> get.bucket(bucket).key(folder + name))
                    .asByteArray());
        } catch (NoSuchKeyException _) {
            return Optional.empty();
        } catch (SdkException e) {
            throw failure("read", name, e);
        }
    }

    @Override
    public Link download(String name) {
        return link(presigner -> presigner.presignGetObject(sign -> sign.signatureDuration(LINK_LIFE)
                .getObjectRequest(get -> get.bucket(bucket).key(folder + name))));
    }

    @Override
    public Link upload(String name) {
        Link link = link(presigner -> presigner.presignPutObject(sign -> sign.signatureDuration(LINK_LIFE)
                .putObjectRequest(put -> put.bucket(bucket).key(folder + name))));
        // Otherwise curl calls its body a form.
        var headers = new TreeMap<>(link.headers());
        headers.put("Content-Type", "application/octet-stream");
        return new Link(link.url(), headers);
    }

    @Override
    public void close() {
        s3.close();
        session.close();
    }

    private void put(String name, RequestBody body) throws IOException {
        try {
            s3.putObject(put -> put.bucket(bucket).key(folder + name), body);
        } catch (SdkException e) {
            throw failure("write", name, e);
        }
    }

    private Link link(Function<S3Presigner, PresignedRequest> signing) {
        S3Presigner.Builder builder = S3Presigner.builder()
                .region(Region.of(access.region()))
                .credentialsProvider(
                        (AwsCredentialsProvider) () -> session.credentials().resolveCredentials())
                .serviceConfiguration(addressing(session));
        session.chosenEndpoint("S3").map(URI::create).ifPresent(builder::endpointOverride);
        try (S3Presigner presigner = builder.build()) {
            PresignedRequest signed = signing.apply(presigner);
            var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
            signed.signedHeaders().forEach((key, values) -> headers.put(key, String.join(",", values)));
            headers.remove("host");
            return new Link(signed.url().toString(), headers);
        } catch (SdkException e) {
            throw new CloudException(AwsErrors.failureOf(e));
        }
    }

    private IOException failure(String verb, String name, SdkException e) {
        return new IOException("Cannot %s s3://%s/%s%s: %s"
                .formatted(verb, bucket, folder, name, AwsErrors.failureOf(e).words()));
    }
}
