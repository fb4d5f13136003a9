package io.muster.core.upkeep;

import io.muster.core.user.Identity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * What the controller has done since it started, or since the figures were reset.
 *
 * @param open the commands and calls that are being served now
 * @param queued the decisions that wait for the writer now
 * @param decisions of all the commits together
 * @param commands by their names, the most frequent first; {@code users} likewise
 */
public record Statistics(
        Instant since,
        int open,
        int queued,
        Jobs jobs,
        Timing passes,
        Timing commits,
        long decisions,
        List<OfCommand> commands,
        List<OfUser> users) {
    /** Each task of an array counts. The last two are as things stand. */
    public record Jobs(
            long submitted, long started, long completed, long cancelled, long failed, long pending, long running) {}

    /** How often something was done, and how many microseconds it took. */
    public record Timing(long count, long total, long longest, long last) {
        public static final Timing NONE = new Timing(0, 0, 0, 0);

        public static Timing of(Duration length) {
            long micros = length.toNanos() / 1000;
            return new Timing(1, micros, micros, micros);
        }

        public Timing plus(Timing later) {
            return new Timing(count + later.count, total + later.total, Math.max(longest, later.longest), later.last);
        }

        public long mean() {
            return count == 0 ? 0 : total / count;
        }
    }

    public record OfCommand(String name, Timing timing) {}

    /** {@code refused} counts the calls that were turned away for being too many. */
    public record OfUser(Identity user, Timing timing, long refused) {}
}
