package io.muster.core.rules;

import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.audit.AuditEntry;
import io.muster.core.audit.Deed;
import io.muster.core.audit.Deeds;
import io.muster.core.job.Job;
import io.muster.core.user.Caller;
import java.util.List;
import java.util.stream.Stream;

/** Writes a request into the audit log, in the transaction that carries it out. */
public final class Audit {
    private Audit() {}

    /** Call it once the rule has run, and before the transaction passes the effects on to other jobs. */
    public static Reply record(Transaction tx, Caller caller, Request request, Reply reply) {
        boolean plain = request instanceof Request.Submit submit && submit.runAs() == null;
        if (!plain && !(reply instanceof Reply.Refused)) {
            for (Deed deed : Deeds.of(request, reply, touchedJobs(tx))) {
                var _ = note(tx, caller, deed);
            }
        }
        return reply;
    }

    public static AuditEntry note(Transaction tx, Caller caller, Deed deed) {
        var entry = new AuditEntry(0, tx.now(), caller.user(), caller.way(), deed);
        tx.add(new Change.Audited(entry));
        return entry;
    }

    private static List<String> touchedJobs(Transaction tx) {
        return tx.changes().stream()
                .flatMap(change -> switch (change) {
                    case Change.Logged(var event) ->
                        Stream.ofNullable(tx.state().jobs().find(event.job()));
                    case Change.Signalled signalled -> Stream.of(signalled.job());
                    case Change.StepSignalled signalled -> Stream.of(signalled.job());
                    default -> Stream.<Job>empty();
                })
                .map(Job::label)
                .distinct()
                .toList();
    }
}
