package io.muster.cloud.aws;

import static java.util.Objects.requireNonNullElse;

import io.muster.cloud.CloudException;
import io.muster.core.cloud.AwsAccess;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** Secrets Manager. */
public final class AwsSecrets {
    private AwsSecrets() {}

    /** The ARN says in which region the secret is. */
    public static String read(String arn) {
        try (var session = new AwsSession(new AwsAccess(arn.split(":", -1)[3], "", ""));
                SecretsManagerClient secrets = session.client(SecretsManagerClient.builder())) {
            return requireNonNullElse(
                    secrets.getSecretValue(request -> request.secretId(arn)).secretString(), "");
        } catch (SdkException e) {
            throw new CloudException(AwsErrors.failureOf(e));
        }
    }
}
