package io.muster.app.clusters;

import java.util.Locale;

/**
 * A cluster as it stands. If it has an operation that has not failed and is not {@code busy}, a crash cut that short.
 *
 * @param busy whether some process is at work on it
 */
public record ClusterStatus(ClusterRecord cluster, boolean busy) {
    /** For people, like "running", "stopping" or "start failed". */
    public String words() {
        Operation operation = cluster.operation();
        if (operation == null) {
            return cluster.state().name().toLowerCase(Locale.ROOT);
        }
        if (busy) {
            return operation.kind().doing();
        }
        return operation.kind().command() + (operation.failure() == null ? " interrupted" : " failed");
    }
}
