package io.muster.core.job;

import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One condition of a dependency.
 *
 * @param parent null for a singleton
 * @param wholeArray the parent is an array, and all its tasks count
 * @param due when an {@code after} with a delay will be met, once its parent has started
 * @param failed it can no longer be met
 */
public record Condition(
        Kind kind,
        @Nullable JobRef parent,
        int delayMinutes,
        boolean wholeArray,
        @Nullable Instant due,
        boolean failed) {
    public enum Kind {
        AFTER,
        AFTERANY,
        AFTEROK,
        AFTERNOTOK,
        AFTERCORR,
        SINGLETON
    }

    public Condition onWholeArray() {
        return new Condition(kind, parent, delayMinutes, true, due, failed);
    }

    public Condition dueAt(Instant time) {
        return new Condition(kind, parent, delayMinutes, wholeArray, time, failed);
    }

    public Condition asFailed() {
        return new Condition(kind, parent, delayMinutes, wholeArray, due, true);
    }

    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        return parent == null
                ? name
                : name + ":" + parent + (wholeArray ? "_*" : "") + (delayMinutes > 0 ? "+" + delayMinutes : "");
    }
}
