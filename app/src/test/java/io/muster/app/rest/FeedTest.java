package io.muster.app.rest;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.SimulatedTest;
import io.muster.core.api.JobNews;
import io.muster.core.job.Status;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The controller's subscription to job events, and its counts of jobs. */
class FeedTest extends SimulatedTest {
    private static final Caller BOB = new Caller(new Identity(1002, "bob"), new Identity(1002, "bob"), List.of());

    @Test
    void aListenerHearsEachEventOnceAndInOrder() {
        long cursor = news(Caller.ROOT, JobNews.FROM_NOW).cursor();
        cluster.exit(cluster.submit(""), 0);

        JobNews news = news(Caller.ROOT, cursor);

        assertThat(news.items())
                .extracting(item -> item.job().status())
                .containsSubsequence(Status.PENDING, Status.RUNNING, Status.COMPLETED);
        assertThat(news(Caller.ROOT, news.items().getFirst().id()).items())
                .isEqualTo(news.items().subList(1, news.items().size()));
        assertThat(news(Caller.ROOT, news.cursor())).isEqualTo(new JobNews(List.of(), news.cursor(), false));
    }

    @Test
    void aUserHearsOnlyOfJobsThatTheyMayControl() {
        long cursor = news(BOB, JobNews.FROM_NOW).cursor();
        cluster.as("alice").submit("--hold");
        cluster.as("bob").submit("--hold");

        assertThat(news(BOB, cursor).items())
                .extracting(item -> item.job().label())
                .containsExactly("2");
    }

    @Test
    void nothingIsKeptForAListenerWhoHasLongGoneAndTheyAreToldSo() {
        long cursor = news(Caller.ROOT, JobNews.FROM_NOW).cursor();
        cluster.pass(Duration.ofMinutes(6));
        cluster.submit("--hold");

        JobNews late = news(Caller.ROOT, cursor);
        cluster.submit("--hold");

        assertThat(late.missed()).isTrue();
        assertThat(news(Caller.ROOT, late.cursor()).items())
                .extracting(item -> item.job().label())
                .containsExactly("2");
        cluster.restart();
        assertThat(news(Caller.ROOT, late.cursor()).missed()).isTrue();
    }

    @Test
    void theCensusAgreesWithTheQueueWhateverHappens() {
        var random = new Random(8);
        List<String> verbs =
                List.of("scancel", "scontrol hold", "scontrol release", "scontrol requeue", "scontrol suspend");
        for (int round = 1; round <= 60; round++) {
            cluster.submit(random.nextBoolean() ? "-c3" : "--array=0-4%2 -p debug");
            cluster.run(verbs.get(random.nextInt(verbs.size())) + " " + (1 + random.nextInt(round))
                    + (random.nextBoolean() ? "_3" : ""));
            if (round == 30) {
                cluster.restart();
            }
            List<String> counted = cluster.controller().census().unfinished().stream()
                    .flatMap(count ->
                            Collections.nCopies((int) count.jobs(), count.partition() + " " + count.status()).stream())
                    .toList();
            assertThat(counted)
                    .containsExactlyInAnyOrderElementsOf(
                            cluster.out("squeue -h -r -o '%P %T'").lines().toList());
        }
    }

    private JobNews news(Caller caller, long cursor) {
        return cluster.controller().news(caller, cursor, Duration.ZERO);
    }
}
