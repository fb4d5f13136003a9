package io.muster.core.audit;

import io.muster.core.user.Way;
import io.muster.core.value.BadInputException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One page of the audit log, newest first. Null selects any.
 *
 * @param before only entries with a lower id; the last of one page gives the next
 * @param text what the action, the subject or the detail contains, in any case
 */
public record AuditQuery(
        long before,
        int most,
        Instant since,
        @Nullable String user,
        @Nullable Way way,
        @Nullable String text) {
    public static final int LARGEST_PAGE = 10_000;

    public AuditQuery {
        if (most < 1 || most > LARGEST_PAGE) {
            throw new BadInputException("A page of the audit log has from 1 to %d entries.".formatted(LARGEST_PAGE));
        }
    }

    public static AuditQuery latest(int most) {
        return new AuditQuery(Long.MAX_VALUE, most, Instant.EPOCH, null, null, null);
    }
}
