package io.muster.core.rules;

import io.muster.core.api.Reply;

/** Keeps a request's answer in the commit that carries it out. */
public final class Answering {
    private Answering() {}

    /** A request that changed nothing is simply made again, and no answer that holds a secret is kept. */
    public static Reply keep(Transaction tx, long ticket, Reply reply) {
        if (!tx.changes().isEmpty() && (reply instanceof Reply.Done || reply instanceof Reply.Reserved)) {
            tx.add(new Change.Answered(ticket, reply, tx.now()));
        }
        return reply;
    }
}
