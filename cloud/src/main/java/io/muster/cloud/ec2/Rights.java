package io.muster.cloud.ec2;

import io.muster.cloud.head.Notebook;
import io.muster.core.cloud.Ec2Permissions;
import io.muster.core.cloud.Ec2Template;
import io.muster.core.cloud.Market;
import io.muster.core.cloud.Owner;
import io.muster.core.head.Storage;
import io.muster.core.login.Directory;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The least that a cluster's machines must be allowed, with what the file adds of S3. */
record Rights(Estate estate, Staging staging) {
    /** {@code nodeRoles} are ARNs. The controller launches and ends only machines with its cluster's id. */
    Policy ofHead(List<String> nodeRoles) {
        Policy policy = ofAny(estate.settings().machine());
        staging.allowUse(policy);
        policy.allow(
                "ssm:UpdateInstanceInformation ssmmessages:CreateControlChannel ssmmessages:CreateDataChannel"
                        + " ssmmessages:OpenControlChannel ssmmessages:OpenDataChannel",
                "*");
        logGroup()
                .ifPresent(group ->
                        policy.allow("logs:CreateLogGroup logs:PutRetentionPolicy logs:DeleteRetentionPolicy", group));
        Directory directory = estate.design().layout().settings().logins().directory();
        if (directory != null && directory.passwordSecret().startsWith("arn:")) {
            policy.allow("secretsmanager:GetSecretValue", directory.passwordSecret());
        }
        // The machines of a last group that an update removes must still be ended.
        policy.allow("ec2:DescribeInstances ec2:DescribeInstanceStatus", "*")
                .allow("ec2:TerminateInstances ec2:GetConsoleOutput", instances())
                .when("aws:ResourceTag/" + Owner.ID_TAG, estate.id());
        if (!estate.groups().isEmpty()) {
            allowLaunches(policy);
        }
        return nodeRoles.isEmpty()
                ? policy
                : policy.statement("iam:PassRole", "Resource", nodeRoles).when("iam:PassedToService", ec2Principal());
    }

    /** Any job can use a node's role. */
    Policy ofAny(Ec2Template template) {
        var policy = new Policy();
        logGroup().ifPresent(group -> policy.allow("logs:CreateLogStream logs:PutLogEvents", group));
        for (Ec2Permissions.Bucket access : template.permissions().s3()) {
            String bucket = arn("s3", "", "", access.name());
            policy.allow("s3:ListBucket s3:GetBucketLocation s3:ListBucketVersions", bucket);
            policy.allow(
                    "s3:GetObject s3:GetObjectVersion s3:GetObjectTagging"
                            + (access.write()
                                    ? " s3:PutObject s3:PutObjectTagging s3:DeleteObject s3:AbortMultipartUpload s3:ListMultipartUploadParts"
                                    : ""),
                    bucket + "/" + access.keys());
        }
        for (Storage storage : estate.storage(Storage.Kind.EFS)) {
            if (storage.options().contains("iam")) {
                policy.allow(
                        "elasticfilesystem:ClientMount elasticfilesystem:ClientWrite elasticfilesystem:ClientRootAccess",
                        arn(
                                "elasticfilesystem",
                                estate.region(),
                                "*",
                                "file-system/" + (storage.id().isEmpty() ? "*" : storage.id())));
                if (storage.isNew()) {
                    policy.when("aws:ResourceTag/" + Notebook.PART_OF_TAG, estate.id());
                }
            }
        }
        return policy;
    }

    Policy trust() {
        return new Policy().statement("sts:AssumeRole", "Principal", Map.of("Service", ec2Principal()));
    }

    private void allowLaunches(Policy policy) {

        policy.allow(
                        "ec2:DescribeImages ec2:DescribeInstanceTypes"
                                + " ec2:DescribeSpotPriceHistory ec2:DescribeSubnets pricing:GetProducts",
                        "*")
                .statement("ec2:RunInstances", "NotResource", instances())
                .allow("ec2:RunInstances", instances())
                .when("aws:RequestTag/" + Owner.ID_TAG, estate.id())
                .allow("ec2:CreateTags", "*")
                .when("ec2:CreateAction", "RunInstances");
        if (estate.groups().stream().anyMatch(group -> group.markets().contains(Market.SPOT))) {
            policy.allow("iam:CreateServiceLinkedRole", "*").when("iam:AWSServiceName", "spot.amazonaws.com");
        }
        if (estate.groups().stream()
                .anyMatch(group -> !Estate.templateOf(group).kmsKey().isEmpty())) {
            policy.allow(
                            "kms:CreateGrant kms:Decrypt kms:DescribeKey kms:GenerateDataKeyWithoutPlaintext kms:ReEncrypt*",
                            "*")
                    .when(
                            "kms:ViaService",
                            "ec2.%s.%s"
                                    .formatted(
                                            estate.region(), estate.partition().dnsSuffix()));
        }
    }

    private String instances() {
        return arn("ec2", "*", "*", "instance/*");
    }

    private Optional<String> logGroup() {
        return Optional.ofNullable(estate.design().layout().settings().cloudWatch())
                .map(logs -> arn("logs", logs.access().region(), "*", "log-group:" + logs.group() + ":*"));
    }

    private String ec2Principal() {
        return "ec2." + estate.partition().dnsSuffix();
    }

    private String arn(String service, String region, String account, String resource) {
        return String.join(":", "arn", estate.partition().id(), service, region, account, resource);
    }
}
