package io.muster.core.rules;

import io.muster.core.api.PortalLogins;
import io.muster.core.api.Reply;
import java.util.List;

/** The portal's sessions are stored like everything else, but no rule reads them. */
public final class PortalSessions {
    private PortalSessions() {}

    public static Reply record(Transaction tx, List<PortalLogins.Session> opened, List<PortalLogins.Session> ended) {
        opened.forEach(session -> tx.add(new Change.OfSession(session, true)));
        ended.forEach(session -> tx.add(new Change.OfSession(session, false)));
        return Reply.Done.OK;
    }
}
