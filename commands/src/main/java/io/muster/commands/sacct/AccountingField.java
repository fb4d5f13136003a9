package io.muster.commands.sacct;

import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Something that sacct can show.
 *
 * @param width the default one; negative to align left
 */
record AccountingField(String name, int width, Function<Entry, String> text) {
    static AccountingField ofBoth(String name, int width, Function<Entry, @Nullable Object> value) {
        return new AccountingField(name, width, entry -> Objects.toString(value.apply(entry), ""));
    }

    static AccountingField ofJob(String name, int width, Function<Entry, @Nullable Object> value) {
        return ofBoth(name, width, entry -> entry.step() ? null : value.apply(entry));
    }

    /** What Slurm shows for a feature that is not in use, and that Muster lacks. */
    static AccountingField fixed(String name, int width, String forJob, String forStep) {
        return new AccountingField(name, width, entry -> entry.step() ? forStep : forJob);
    }
}
