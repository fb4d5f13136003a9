package io.muster.core.audit;

import io.muster.core.user.Caller;

/** For changes that are no request of the cluster. Only the controller's own process has this, so no line can be forged. */
public interface AuditTrail {
    /** Returns once the line is on disk. */
    void record(Caller caller, Deed deed);
}
