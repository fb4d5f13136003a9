package io.muster.cloud.ec2;

import io.muster.cloud.aws.S3Depot;
import io.muster.cloud.head.Depot;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.Tag;

/** The bucket that holds the cluster's depot. Of one that the file names, only a folder is the cluster's. */
final class Staging implements AutoCloseable {
    private static final String GONE = "^NoSuchBucket";

    private final Estate estate;
    private final boolean own;
    private final String bucket;
    private final String folder;
    private final S3Client s3;

    Staging(Estate estate) {
        this.estate = estate;
        own = estate.settings().bucket().isEmpty();
        bucket = own ? "muster-" + estate.id() : estate.settings().bucket();
        folder = "muster/" + estate.id() + "/";
        s3 = estate.session()
                .patientClient(S3Client.builder().serviceConfiguration(S3Depot.addressing(estate.session())));
    }

    /** A new bucket is private and encrypted by itself. */
    void make() throws InterruptedException {
        if (!own) {
            return;
        }
        var _ = estate.insist(
                "S3 to free the name " + bucket,
                "^OperationAborted",
                () -> Estate.unless(
                        "^BucketAlreadyOwnedByYou", () -> s3.createBucket(create -> create.bucket(bucket))));
        List<Tag> tags = estate.tags("depot").entrySet().stream()
                .map(tag ->
                        Tag.builder().key(tag.getKey()).value(tag.getValue()).build())
                .toList();
        var _ = estate.insist(
                "S3 to know " + bucket,
                GONE,
                () -> s3.putBucketTagging(put -> put.bucket(bucket).tagging(all -> all.tagSet(tags))));
    }

    void requireBucket() {
        if (!own) {
            var _ = s3.listObjectsV2(list -> list.bucket(bucket).prefix(folder).maxKeys(1));
        }
    }

    Depot depot() {
        return new S3Depot(estate.settings().access(), bucket, folder);
    }

    /** Without the right to list, S3 answers a question about a missing object with a refusal. */
    Policy allowUse(Policy policy) {
        String arn = "arn:%s:s3:::%s".formatted(estate.partition().id(), bucket);
        return policy.allow("s3:ListBucket s3:GetObject s3:PutObject", arn, arn + "/" + folder + "*");
    }

    /** Muster changes no role that it did not make, so its own bucket lets such a one in. */
    void admit(String role) {
        if (own) {
            Policy policy = allowUse(new Policy()).with("Principal", Map.of("AWS", role));
            s3.putBucketPolicy(put -> put.bucket(bucket).policy(policy.json()));
        }
    }

    void remove() {
        List<S3Object> objects = Estate.unless(
                        GONE,
                        () -> s3
                                .listObjectsV2Paginator(
                                        list -> list.bucket(bucket).prefix(own ? null : folder))
                                .contents()
                                .stream()
                                .toList())
                .orElse(List.of());
        objects.forEach(
                object -> s3.deleteObject(delete -> delete.bucket(bucket).key(object.key())));
        if (own) {
            Estate.tolerating(GONE, () -> s3.deleteBucket(delete -> delete.bucket(bucket)));
        }
    }

    @Override
    public void close() {
        s3.close();
    }
}
