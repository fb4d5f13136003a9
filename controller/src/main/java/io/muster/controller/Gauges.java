package io.muster.controller;

import io.muster.core.api.Census;
import io.muster.core.job.Status;
import io.muster.core.upkeep.Statistics;
import io.muster.core.upkeep.Statistics.Timing;
import io.muster.core.user.Identity;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** The figures behind {@code sdiag}. */
final class Gauges {
    /** A caller chooses the name of a command, so the tables are bounded. */
    private static final int MOST_ROWS = 1000;

    private final Map<String, Timing> commands = new HashMap<>();
    private final Map<Identity, Statistics.OfUser> users = new HashMap<>();
    private Instant since;
    private Census before = Census.NONE;
    private Timing passes = Timing.NONE;
    private Timing commits = Timing.NONE;
    private long decisions;

    Gauges(Instant since) {
        this.since = since;
    }

    synchronized void served(Identity user, String command, Duration length) {
        commands.merge(
                commands.size() < MOST_ROWS || commands.containsKey(command) ? command : "other",
                Timing.of(length),
                Timing::plus);
        count(new Statistics.OfUser(user, Timing.of(length), 0));
    }

    synchronized void refused(Identity user) {
        count(new Statistics.OfUser(user, Timing.NONE, 1));
    }

    /** The scheduler's lane, with its passes timed. */
    Executor timing(Executor lane) {
        return pass -> lane.execute(() -> {
            long began = System.nanoTime();
            pass.run();
            planned(Duration.ofNanos(System.nanoTime() - began));
        });
    }

    private synchronized void planned(Duration length) {
        passes = passes.plus(Timing.of(length));
    }

    synchronized void committed(int decided, Duration length) {
        commits = commits.plus(Timing.of(length));
        decisions += decided;
    }

    synchronized void reset(Census census, Instant now) {
        since = now;
        before = census;
        passes = Timing.NONE;
        commits = Timing.NONE;
        decisions = 0;
        commands.clear();
        users.clear();
    }

    synchronized Statistics read(Census census, int open, int queued) {
        ToLongFunction<Predicate<Status>> ended = which -> sum(census.ended(), which) - sum(before.ended(), which);
        Set<Status> blameless = Set.of(Status.COMPLETED, Status.CANCELLED, Status.REQUEUED, Status.PREEMPTED);
        var jobs = new Statistics.Jobs(
                census.submitted() - before.submitted(),
                census.started() - before.started(),
                ended.applyAsLong(Status.COMPLETED::equals),
                ended.applyAsLong(Status.CANCELLED::equals),
                ended.applyAsLong(status -> !blameless.contains(status)),
                sum(census.unfinished(), Status.PENDING::equals),
                sum(census.unfinished(), Status.RUNNING::equals));
        return new Statistics(
                since,
                open,
                queued,
                jobs,
                passes,
                commits,
                decisions,
                commands.entrySet().stream()
                        .map(each -> new Statistics.OfCommand(each.getKey(), each.getValue()))
                        .sorted(Comparator.comparingLong((Statistics.OfCommand each) ->
                                        -each.timing().count())
                                .thenComparing(Statistics.OfCommand::name))
                        .toList(),
                users.values().stream()
                        .sorted(Comparator.comparingLong((Statistics.OfUser each) ->
                                        -each.timing().count())
                                .thenComparingLong(each -> each.user().id()))
                        .toList());
    }

    private void count(Statistics.OfUser news) {
        if (users.size() < 10 * MOST_ROWS || users.containsKey(news.user())) {
            users.merge(
                    news.user(),
                    news,
                    (old, _) -> new Statistics.OfUser(
                            old.user(), old.timing().plus(news.timing()), old.refused() + news.refused()));
        }
    }

    private static long sum(List<Census.Count> counts, Predicate<Status> which) {
        return counts.stream()
                .filter(count -> which.test(count.status()))
                .mapToLong(Census.Count::jobs)
                .sum();
    }
}
