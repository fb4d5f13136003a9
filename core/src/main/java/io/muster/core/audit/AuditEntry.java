package io.muster.core.audit;

import io.muster.core.user.Identity;
import io.muster.core.user.Way;
import java.time.Instant;

/**
 * One line of the audit log.
 *
 * @param id rises with each entry; 0 until it is stored
 */
public record AuditEntry(long id, Instant at, Identity user, Way way, Deed deed) {}
