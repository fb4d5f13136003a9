package io.muster.controller;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ThreadEngineTest {
    @Test
    void tickThatThrowsIsFollowedByTheNext() throws InterruptedException {
        var ticks = new CountDownLatch(2);

        try (var engine = new ThreadEngine()) {
            engine.repeat(() -> {
                ticks.countDown();
                throw new IllegalStateException("thrown on purpose");
            });

            assertThat(ticks.await(1, TimeUnit.MINUTES)).isTrue();
        }
    }
}
