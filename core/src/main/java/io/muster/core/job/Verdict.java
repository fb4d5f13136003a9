package io.muster.core.job;

import io.muster.core.user.Identity;
import org.jspecify.annotations.Nullable;

/**
 * Why an attempt ends.
 *
 * @param by who cancelled or requeued it; null when Muster did
 * @param detail the cause in plain words, where the status alone does not tell it
 * @param requeue another attempt follows
 */
public record Verdict(
        Status status, @Nullable Identity by, @Nullable String detail, boolean requeue) {
    public static Verdict of(Status status) {
        return new Verdict(status, null, null, false);
    }

    public static Verdict because(Status status, String detail) {
        return new Verdict(status, null, detail, false);
    }
}
