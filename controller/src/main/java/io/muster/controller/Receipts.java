package io.muster.controller;

import io.muster.controller.store.Store;
import io.muster.core.api.Cluster;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.rules.Answering;
import io.muster.core.rules.Transaction;
import io.muster.protocol.ClusterService;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Lets an agent repeat a request whose answer was lost with its leader. The answer is stored under the request's ticket,
 * in the commit that carries it out, and whoever is asked next gives that. A submission needs none, since its job
 * holds its id; nor does a request for a credential, which simply makes another.
 */
final class Receipts {
    private static final ScopedValue<Long> TICKET = ScopedValue.newInstance();

    private final Store store;
    private final Map<Long, CompletableFuture<Boolean>> underWay = new ConcurrentHashMap<>();

    Receipts(Store store) {
        this.store = store;
    }

    /** What the writer is to do for a request that this thread has brought: the rule, and then the receipt. */
    static Function<Transaction, Reply> noting(Function<Transaction, Reply> rule) {
        if (!TICKET.isBound()) {
            return rule;
        }
        long ticket = TICKET.get();
        return tx -> Answering.keep(tx, ticket, rule.apply(tx));
    }

    private static boolean needsOne(Request request) {
        return !(request instanceof Request.Invite
                || request instanceof Request.InviteStandby
                || request instanceof Request.TakeOver);
    }

    Reply answer(Cluster cluster, ClusterService.Asked asked) {
        Long ticket = asked.ticket();
        if (ticket == null || !needsOne(asked.request())) {
            return cluster.request(asked.caller(), asked.request());
        }
        var own = new CompletableFuture<Boolean>();
        // After a mere break in the connection, the first try may still be waiting for the writer.
        for (var first = underWay.putIfAbsent(ticket, own); first != null; first = underWay.putIfAbsent(ticket, own)) {
            first.join();
        }
        try {
            return store.receipt(ticket)
                    .orElseGet(() -> ScopedValue.where(TICKET, ticket)
                            .call(() -> cluster.request(asked.caller(), asked.request())));
        } finally {
            underWay.remove(ticket);
            own.complete(true);
        }
    }
}
