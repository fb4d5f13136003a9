package io.muster.core.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What must be out of the way before a job competes for nodes.
 *
 * @param notBefore cleared once it has passed
 */
public record Gate(
        Hold hold, Dependency dependency, @Nullable Instant notBefore) {
    public static final Gate OPEN = new Gate(Hold.NONE, Dependency.NONE, null);

    public boolean open() {
        return hold == Hold.NONE && dependency.met() && notBefore == null;
    }

    public Gate withHold(Hold changed) {
        return new Gate(changed, dependency, notBefore);
    }

    public Gate withDependency(Dependency changed) {
        return new Gate(hold, changed, notBefore);
    }

    public Gate withNotBefore(@Nullable Instant changed) {
        return new Gate(hold, dependency, changed);
    }
}
