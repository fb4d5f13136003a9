package io.muster.cloud.ec2;

import io.muster.core.cloud.Failure;

/** What EC2 has said shows that a group or a cluster cannot be had as it is configured. */
final class Unfit extends RuntimeException {
    Unfit(String message) {
        super(message);
    }

    /** For something that should have been made. */
    static Unfit missing(String what) {
        return new Unfit(what + " is not there. Start the cluster to have it made.");
    }

    Failure failure() {
        return new Failure(Failure.Kind.FATAL, "", String.valueOf(getMessage()));
    }
}
