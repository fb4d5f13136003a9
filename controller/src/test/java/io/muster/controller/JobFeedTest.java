package io.muster.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.core.api.JobNews;
import io.muster.core.job.Job;
import io.muster.core.job.JobBuilder;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.rules.Change;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobFeedTest {
    private static final Instant NOW = Instant.parse("2030-01-15T12:00:00Z");

    private final JobFeed feed = new JobFeed(InstantSource.fixed(NOW));

    @Test
    void aSlowListenerCatchesUpByPagesUnlessItIsTooFarBehind() {
        long start = after(JobNews.FROM_NOW).cursor();
        commit(600);

        JobNews first = after(start);
        JobNews second = after(first.cursor());
        commit(20_000);
        JobNews late = after(second.cursor());
        commit(1);

        assertThat(first.items()).hasSize(500);
        assertThat(second.items()).hasSize(100);
        assertThat(late.missed()).isTrue();
        assertThat(after(late.cursor()).items()).hasSize(1);
    }

    private JobNews after(long cursor) {
        return feed.after(cursor, Duration.ZERO, _ -> true);
    }

    private void commit(int events) {
        Job job = JobBuilder.builder().id(new JobId(1)).build();
        var logged = new JobEvent.Logged(job.id(), NOW, null, new JobEvent.Submitted());
        IntStream.range(0, events)
                .forEach(_ -> feed.committed(List.of(new Change.Logged(logged), new Change.OfJob(job))));
    }
}
