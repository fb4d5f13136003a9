package io.muster.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.core.api.Stay;
import io.muster.core.api.UnavailableException;
import io.muster.core.user.Identity;
import io.muster.core.user.Way;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One user floods the controller. Time stands still unless a test moves it. */
@Timeout(60)
class OverloadTest {
    private static final Identity LOOPER = new Identity(1, "looper");
    private static final Identity OTHER = new Identity(2, "other");
    private static final Executor NEW_THREAD =
            task -> Thread.ofPlatform().daemon().start(task);

    private final AtomicLong nanos = new AtomicLong();
    private final Turns turns = new Turns(new Gauges(Instant.EPOCH), 1, Duration.ofMinutes(1), nanos::get);

    @Test
    void theNextCommitHasAReportAndAnotherUsersRequestHoweverLongTheFloodsLine() {
        var queue = new FairQueue<String>();
        IntStream.range(0, FairQueue.MOST_WAITING).forEach(each -> queue.add(LOOPER, "flood " + each));
        assertThatThrownBy(() -> queue.add(LOOPER, "one more")).hasMessageContaining("looper already has 4096");
        queue.add(OTHER, "request");
        queue.add(null, "report");

        assertThat(queue.take(1000))
                .hasSize(FairQueue.USERS_SHARE + 2)
                .startsWith("report", "flood 0")
                .endsWith("request");
        assertThat(queue.take(1000)).startsWith("flood " + FairQueue.USERS_SHARE);
    }

    @Test
    void manyUsersAndManyReportsLeaveRoomForEachOther() {
        var queue = new FairQueue<Long>();
        for (long each = 0; each < 10_000; each++) {
            queue.add(new Identity(each % 100, "user"), each % 100);
            queue.add(null, -1L);
        }
        var served = new HashSet<Long>();
        for (int commits = 0; commits < 7; commits++) {
            List<Long> batch = queue.take(1000);
            assertThat(batch).hasSize(1000).filteredOn(owner -> owner < 0).hasSize(500);
            served.addAll(batch);
        }
        assertThat(served).hasSize(101);
    }

    @Test
    void aUsersHeavyQueriesWaitOnlyForEachOther() {
        List<CompletableFuture<Void>> flood;
        try (var _ = turns.enter(LOOPER, Way.COMMAND, true, "squeue")) {
            turns.take();
            flood = IntStream.range(0, 20).mapToObj(_ -> query(LOOPER)).toList();
            awaitWaiting(20);

            query(OTHER).join();
            assertThat(flood).noneMatch(CompletableFuture::isDone);
        }
        flood.forEach(CompletableFuture::join);
        assertThat(turns.open()).isZero();
    }

    @Test
    void aQueryThatIsSlowOrWhoseReaderIsDoesNotShutOutItsOwner() {
        try (Stay pager = turns.enter(LOOPER, Way.COMMAND, true, "sacct")) {
            turns.take();
            pager.writing(() -> {
                nanos.addAndGet(Duration.ofMillis(100).toNanos());
                query(LOOPER).join();
            });
            CompletableFuture<Void> next = query(LOOPER);
            awaitWaiting(1);
            nanos.addAndGet(Duration.ofSeconds(2).toNanos());
            next.join();
        }
    }

    @Test
    void webRequestsBeyondAUsersBoundAreRefusedAndNobodyElses() {
        List<Stay> open = IntStream.range(0, 100)
                .mapToObj(_ -> turns.enter(LOOPER, Way.REST, true, "GET"))
                .toList();

        assertThatThrownBy(() -> turns.enter(LOOPER, Way.REST, true, "GET")).isInstanceOf(UnavailableException.class);
        turns.enter(OTHER, Way.REST, true, "GET").close();
        query(LOOPER).join();
        open.forEach(Stay::close);
    }

    private CompletableFuture<Void> query(Identity user) {
        return CompletableFuture.runAsync(
                () -> {
                    try (var _ = turns.enter(user, Way.COMMAND, true, "squeue")) {
                        turns.take();
                    }
                },
                NEW_THREAD);
    }

    private void awaitWaiting(int count) {
        while (turns.waiting() < count) {
            Thread.yield();
        }
    }
}
