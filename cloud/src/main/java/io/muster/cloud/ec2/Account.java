package io.muster.cloud.ec2;

import java.util.Optional;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sts.StsClient;

/** The account that a cluster is in. With another's credentials a stop or a terminate would find nothing, and succeed. */
final class Account {
    private static final String NOTE = "ec2.account";

    private final Estate estate;
    private boolean confirmed;

    Account(Estate estate) {
        this.estate = estate;
    }

    /** To be called before anything is made. */
    void note() {
        if (estate.notebook().get(NOTE).isEmpty()) {
            ofCredentials().ifPresent(id -> estate.notebook().put(NOTE, id));
            confirmed = true;
        }
    }

    void forget() {
        estate.notebook().remove(NOTE);
    }

    void confirm() {
        Optional<String> noted = estate.notebook().get(NOTE);
        if (!confirmed && noted.isPresent()) {
            ofCredentials().filter(id -> !id.equals(noted.get())).ifPresent(other -> {
                throw new Unfit(
                        "The cluster is in account %s, but these credentials are for %s. Use those of the first."
                                .formatted(noted.get(), other));
            });
            confirmed = true;
        }
    }

    /** A private network may have no way to STS. Any other trouble is met again by the next call. */
    private Optional<String> ofCredentials() {
        try (StsClient sts = estate.session().client(StsClient.builder())) {
            return Optional.of(sts.getCallerIdentity().account());
        } catch (SdkException _) {
            return Optional.empty();
        }
    }
}
