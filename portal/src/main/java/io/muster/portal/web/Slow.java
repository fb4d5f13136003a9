package io.muster.portal.web;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Answers that may take too long for a page. Each is worked out in the background and shared, and is kept in proportion
 * to what it cost, so a cheap one is always fresh and an open page cannot keep a core busy.
 */
public final class Slow<K, V> {
    private static final long PATIENCE_MILLIS = 100;
    private static final int KEPT_TIMES_COST = 20;

    private final Cache<K, Entry<V>> entries =
            Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).build();

    private static final class Entry<V> {
        private @Nullable FutureTask<V> task;
        private volatile long keptUntil;
        private volatile @Nullable V latest;

        synchronized FutureTask<V> current(Callable<V> work) {
            if (task == null || (task.isDone() && System.nanoTime() - keptUntil > 0)) {
                task = new FutureTask<>(() -> timed(work));
                Thread.ofPlatform().daemon().name("portal-slow").start(task);
            }
            return task;
        }

        private V timed(Callable<V> work) throws Exception {
            long began = System.nanoTime();
            try {
                V answer = work.call();
                latest = answer;
                return answer;
            } finally {
                long cost = System.nanoTime() - began;
                keptUntil =
                        began + (cost < TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS) ? 0 : cost * KEPT_TIMES_COST);
            }
        }
    }

    /** While an answer is being renewed the one before stands in; nothing while the first is being worked out. */
    public Optional<V> get(K key, Callable<V> work) {
        Entry<V> entry = entries.get(key, _ -> new Entry<>());
        try {
            return Optional.of(entry.current(work).get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS));
        } catch (TimeoutException _) {
            return Optional.ofNullable(entry.latest);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
        }
    }
}
