package io.muster.core.upkeep;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host's answer to an {@link Exam}. Whatever did not answer in time is left out of its list.
 *
 * @param began by the host's clock, like {@code ended}
 * @param boot is the same for all that share a running kernel
 * @param renewalDue of its certificate
 * @param unconfined what it cannot hold jobs to by cgroups: "memory", "CPUs" or "GPUs"
 * @param spoolRoom in bytes
 */
@RecordBuilder
public record Checkup(
        long exam,
        Instant began,
        Instant ended,
        String boot,
        String version,
        Instant renewalDue,
        Instant certificateEnds,
        List<String> unconfined,
        long spoolRoom,
        List<User> users,
        List<Name> names,
        List<Folder> folders)
        implements CheckupBuilder.With {
    /** Both ids are {@link #UNKNOWN} if the host has no such user. */
    public record User(String name, long id, long group) {
        public static final long UNKNOWN = -1;
    }

    /** It has no address if it does not resolve. */
    public record Name(String name, List<String> addresses, boolean loopback) {}

    /** {@code system} is the type of its file system, and null if there is no such folder. */
    public record Folder(String path, @Nullable String system, long inode) {}
}
