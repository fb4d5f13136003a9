package io.muster.cloud;

import io.muster.cloud.aws.AwsSecrets;
import io.muster.cloud.azure.KeyVault;

/** Reads the clouds' stores of secrets, with this process's own credentials. */
public final class Secrets {
    private Secrets() {}

    /** By its ARN or its URL. Throws {@link CloudException}. */
    public static String read(String name) {
        return name.startsWith("arn:") ? AwsSecrets.read(name) : KeyVault.read(name, System.getenv());
    }
}
