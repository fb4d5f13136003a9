package io.muster.controller;

import io.muster.controller.store.Store;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.api.UnavailableException;
import io.muster.core.rules.Audit;
import io.muster.core.rules.Change;
import io.muster.core.rules.Transaction;
import io.muster.core.state.ClusterState;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one place where state changes. It decides on everything that is waiting, stores the changes in one synced
 * transaction, and only then publishes the new state and answers. It owns no thread: its executor must run one task
 * at a time.
 */
final class Writer {
    private static final Logger LOG = LoggerFactory.getLogger(Writer.class);

    /** Bounds how long the first of a batch waits for the rest. */
    private static final int LARGEST_BATCH = 1000;

    private final Store store;
    private final InstantSource clock;
    private final Executor executor;
    private final BiConsumer<ClusterState, List<Change>> listener;
    private final FairQueue<Decision<?>> waiting = new FairQueue<>();
    private final Gauges gauges;
    private final List<Decision<?>> retries = new ArrayList<>();
    private volatile ClusterState committed;
    private volatile boolean failing;

    /** The listener hears of each commit, in order, before anyone is answered. */
    Writer(
            ClusterState state,
            Store store,
            InstantSource clock,
            Executor executor,
            BiConsumer<ClusterState, List<Change>> listener) {
        this.committed = state;
        this.store = store;
        this.clock = clock;
        this.executor = executor;
        this.listener = listener;
        gauges = new Gauges(clock.instant());
    }

    /** The state as it is on disk. */
    ClusterState state() {
        return committed;
    }

    /** Decides on someone's request. It fails with {@link UnavailableException}, changing nothing, if the store does. */
    <T> CompletableFuture<T> decide(@Nullable Identity actor, Function<Transaction, T> rule) {
        return enqueue(new Decision<>(actor, rule, false));
    }

    /** Decides likewise, and waits for the answer. */
    <T> T await(@Nullable Identity actor, Function<Transaction, T> rule) {
        try {
            return decide(actor, rule).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof UnavailableException unavailable ? unavailable : e;
        }
    }

    /** The same for a request, which the audit log gets in the same commit. */
    Reply await(Caller caller, Request request, Function<Transaction, Reply> rule) {
        return await(caller.user(), Receipts.noting(tx -> Audit.record(tx, caller, request, rule.apply(tx))));
    }

    /** Records something that has happened. If the store fails it is tried again, in its place in the order. */
    CompletableFuture<Boolean> record(Consumer<Transaction> rule) {
        return enqueue(new Decision<>(
                null,
                tx -> {
                    rule.accept(tx);
                    return true;
                },
                true));
    }

    Gauges gauges() {
        return gauges;
    }

    int queued() {
        return waiting.size();
    }

    /**
     * Does what time has made due. If the store fails it is dropped: tried again later in its old place, it would give up
     * a node whose return is waiting behind it.
     */
    CompletableFuture<Boolean> attempt(Consumer<Transaction> rule) {
        return decide(null, tx -> {
            rule.accept(tx);
            return true;
        });
    }

    boolean failing() {
        return failing;
    }

    /** Gives a failed store another chance. */
    void retry() {
        if (failing) {
            executor.execute(this::drain);
        }
    }

    private <T> CompletableFuture<T> enqueue(Decision<T> decision) {
        waiting.add(decision.actor, decision);
        executor.execute(this::drain);
        return decision.answer;
    }

    private void drain() {
        var batch = new ArrayList<>(retries);
        retries.clear();
        batch.addAll(waiting.take(LARGEST_BATCH));
        if (batch.isEmpty()) {
            return;
        }
        ClusterState state = committed;
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        var changes = new ArrayList<Change>();
        for (Decision<?> decision : batch) {
            state = decision.decide(state, now, changes);
        }
        if (!stored(state, changes, batch)) {
            return;
        }
        committed = state;
        listener.accept(state, changes);
        batch.forEach(Decision::answer);
    }

    private boolean stored(ClusterState state, List<Change> changes, List<Decision<?>> batch) {
        try {
            if (!changes.isEmpty()) {
                long began = System.nanoTime();
                store.commit(state.site(), changes);
                gauges.committed(batch.size(), Duration.ofNanos(System.nanoTime() - began));
                failing = false;
            }
            return true;
        } catch (RuntimeException e) {
            if (!failing) {
                LOG.error("A commit failed; changes are refused until the store answers again", e);
            }
            failing = true;
            for (Decision<?> decision : batch) {
                if (decision.persistent) {
                    retries.add(decision);
                } else {
                    decision.answer.completeExceptionally(e);
                }
            }
            return false;
        }
    }

    private static final class Decision<T> {
        final CompletableFuture<T> answer = new CompletableFuture<>();
        final boolean persistent;
        private final @Nullable Identity actor;
        private final Function<Transaction, T> rule;
        private @Nullable T result;

        Decision(@Nullable Identity actor, Function<Transaction, T> rule, boolean persistent) {
            this.actor = actor;
            this.rule = rule;
            this.persistent = persistent;
        }

        /** A bug in one rule fails that decision alone, since the state it was building is simply dropped. */
        ClusterState decide(ClusterState state, Instant now, List<Change> changes) {
            try {
                var tx = new Transaction(state, now, actor);
                result = rule.apply(tx);
                changes.addAll(tx.finish());
                return tx.state();
            } catch (RuntimeException | StackOverflowError e) {
                LOG.error("A decision failed and was dropped", e);
                answer.completeExceptionally(e);
                return state;
            }
        }

        void answer() {
            if (result != null) {
                answer.complete(result);
            }
        }
    }
}
