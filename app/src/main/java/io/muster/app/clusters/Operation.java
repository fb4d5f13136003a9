package io.muster.app.clusters;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has been asked of a cluster, and is not finished.
 *
 * @param done the titles of its finished steps
 * @param failure why it ended early; null while it runs, and after a crash
 */
public record Operation(
        Kind kind, List<String> done, @Nullable String failure) {
    /** What may be asked. */
    public enum Kind {
        START("starting", "start"),
        /** A start that, if it fails, removes what it made. */
        START_OR_ROLL_BACK("starting", "start"),
        UPDATE("updating", "update"),
        STOP("stopping", "stop"),
        TERMINATE("terminating", "terminate"),
        /** A terminate, after which the cluster is forgotten. */
        TERMINATE_AND_DELETE("terminating", "terminate"),
        START_FLEET("starting its fleet", "fleet start"),
        STOP_FLEET("stopping its fleet", "fleet stop");

        private final String doing;
        private final String command;

        Kind(String doing, String command) {
            this.doing = doing;
            this.command = command;
        }

        public boolean starts() {
            return this == START || this == START_OR_ROLL_BACK;
        }

        public boolean terminates() {
            return this == TERMINATE || this == TERMINATE_AND_DELETE;
        }

        String doing() {
            return doing;
        }

        String command() {
            return command;
        }
    }

    Operation after(String step) {
        return new Operation(kind, Stream.concat(done.stream(), Stream.of(step)).toList(), null);
    }
}
