package io.muster.cloud.aws;

import io.muster.core.cloud.AwsAccess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;

/** Fetches a hook's script with the machine's own credentials. */
public final class S3Get {
    private S3Get() {}

    /** The address is {@code s3://BUCKET/KEY}, in any region, and its key is taken as it stands. */
    public static void fetch(String address, Path file) throws IOException {
        List<String> parts = List.of(address.replaceFirst("^s3://", "").split("/", 2));
        try (var session = new AwsSession(new AwsAccess(ownRegion(), "", ""));
                S3Client s3 = session.patientClient(S3Client.builder()
                        .crossRegionAccessEnabled(true)
                        .serviceConfiguration(S3Depot.addressing(session)))) {
            Files.deleteIfExists(file);
            s3.getObject(get -> get.bucket(parts.getFirst()).key(parts.getLast()), file);
        } catch (SdkException e) {
            throw new IOException(
                    "Cannot fetch %s (%s). Check the address, and that this machine's role may read it, as by ec2.s3."
                            .formatted(address, AwsErrors.failureOf(e).words()));
        }
    }

    /** Outside AWS any region will do, since S3 names the bucket's. */
    private static String ownRegion() {
        try {
            return new DefaultAwsRegionProviderChain().getRegion().id();
        } catch (SdkClientException _) {
            return "us-east-1";
        }
    }
}
