package io.muster.app.faults;

import io.muster.core.api.Layout;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobState;
import io.muster.core.job.Status;
import io.muster.core.job.Verdict;
import io.muster.core.resource.Resources;
import io.muster.core.rules.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** Knows what truly happened, on the nodes and at the users' shells, and holds the store's version to that. */
public final class Witness {
    private static final long UNTIL_FURTHER_NOTICE = Long.MAX_VALUE;

    private final World world;
    private final List<String> wrongs = new ArrayList<>();
    private final Map<String, Resources> free = new HashMap<>();
    private final Map<String, Long> failedUntil = new HashMap<>();
    private final Map<String, Submission> printed = new LinkedHashMap<>();
    private final Set<JobId> meddledWith = new HashSet<>();
    private final Set<JobId> succeeded = new HashSet<>();
    private final Set<JobId> unfinished = new HashSet<>();
    private final Map<Attempt, Long> placedAt = new HashMap<>();
    private final Map<Attempt, Status> verdicts = new HashMap<>();
    private final Set<Attempt> started = new HashSet<>();
    private final Set<Attempt> destroyed = new HashSet<>();
    private final Map<Attempt, Exit> exits = new HashMap<>();
    private long clockJumpedAt = -1;

    /** {@code needs} is the job that must succeed first, or null. */
    record Submission(JobId id, int tasks, JobId needs) {}

    /** An attempt's hold on its share of a node. */
    public interface Hold {
        /** Its processes are gone, or have been sent SIGKILL. Safe to repeat. */
        void release();
    }

    Witness(World world, Layout layout) {
        this.world = world;
        layout.nodes().forEach(node -> free.put(node.name(), node.capacity()));
    }

    public Hold took(Job job, String node) {
        Resources share = job.shareOn(node).resources();
        expect(placedAt.containsKey(job.attempt()), "%s was launched before its commit", job.attempt());
        expect(free.get(node).covers(share), "%s was given a part of %s that is held twice", job.attempt(), node);
        free.merge(node, share, Resources::minus);
        var held = new AtomicBoolean(true);
        return () -> {
            if (held.getAndSet(false)) {
                free.merge(node, share, Resources::plus);
            }
        };
    }

    public void started(Job job) {
        world.note(job.attempt(), "starts");
        expect(started.add(job.attempt()), "%s ran twice", job.attempt());
        Submission submission = printed.get(job.spec().name());
        if (submission != null && submission.needs != null) {
            expect(succeeded.contains(submission.needs), "%s ran before its parent had succeeded", job.attempt());
        }
    }

    public void exited(Attempt attempt, Exit exit) {
        world.note(attempt, "exits with " + exit);
        exits.put(attempt, exit);
        if (exit.ok()) {
            succeeded.add(attempt.job());
        }
    }

    public void stopped(Attempt attempt) {
        expect(verdicts.containsKey(attempt), "%s was stopped, though no commit says so", attempt);
    }

    public void destroyed(Attempt attempt) {
        destroyed.add(attempt);
    }

    /** It has rebooted, or may be away for longer than the node timeout. */
    public void nodeFailed(String node) {
        world.note(node, "may lose its jobs");
        failedUntil.put(node, UNTIL_FURTHER_NOTICE);
    }

    void nodeIsBack(String node) {
        failedUntil.replace(node, UNTIL_FURTHER_NOTICE, world.now());
    }

    void clockJumped() {
        clockJumpedAt = world.now();
    }

    void printed(String name, Submission submission) {
        world.note(name, "is job " + submission.id);
        Submission earlier = printed.put(name, submission);
        expect(earlier == null || earlier.equals(submission), "%s was submitted once, and made two jobs", name);
    }

    /** Its owner has tried to cancel or requeue it. */
    void meddledWith(JobId job) {
        meddledWith.add(job);
    }

    void committed(List<Change> changes) {
        for (Change change : changes) {
            if (change instanceof Change.OfPastJob(var job)) {
                stored(job);
            } else if (change instanceof Change.OfJob(var job)) {
                stored(job);
                var _ = job.ended() ? unfinished.remove(job.id()) : unfinished.add(job.id());
            }
        }
    }

    boolean allEnded() {
        return unfinished.isEmpty();
    }

    /** Judges the last attempt of every job in accounting, once the cluster has had its time to settle. */
    void audit(List<Job> history) {
        Map<String, List<Job>> byName = history.stream()
                .collect(Collectors.groupingBy(job -> job.spec().name(), TreeMap::new, Collectors.toList()));
        printed.forEach((name, submission) -> {
            int tasks = byName.getOrDefault(name, List.of()).stream()
                    .filter(job -> job.leadId().equals(submission.id))
                    .mapToInt(Job::count)
                    .sum();
            expect(tasks == submission.tasks, "job %s, whose id was printed, is lost", submission.id);
        });
        byName.forEach((name, jobs) -> expect(
                jobs.stream().map(Job::leadId).distinct().count() == 1,
                "%s was submitted once, and made two jobs",
                name));
        history.forEach(job -> expect(job.ended(), "%s is still %s, and never ends", job.attempt(), job.status()));
    }

    void expect(boolean holds, String otherwise, Object... subjects) {
        if (!holds) {
            wrongs.add(otherwise.formatted(subjects));
            world.note("WRONG", wrongs.getLast());
        }
    }

    List<String> wrongs() {
        return wrongs;
    }

    int attempts() {
        return started.size();
    }

    private void stored(Job job) {
        Attempt attempt = job.attempt();
        world.note("store", attempt + " " + job.status() + " " + job.nodesHeld());
        if (job.run().isPresent()) {
            placedAt.putIfAbsent(attempt, world.now());
        }
        Verdict verdict = switch (job.state()) {
            case JobState.Completing ending -> ending.verdict();
            case JobState.Ended end -> end.verdict();
            default -> null;
        };
        if (verdict != null && verdicts.put(attempt, verdict.status()) != verdict.status()) {
            expect(isJust(job, verdict), "%s was ended for no fault of its own or its nodes': %s", attempt, verdict);
        }
        if (job.state() instanceof JobState.Ended end && end.verdict().status() == Status.FAILED) {
            expect(end.exit().equals(exits.get(attempt)), "%s has the wrong exit code", attempt);
        }
    }

    private boolean isJust(Job job, Verdict verdict) {
        Exit exit = exits.get(job.attempt());
        long placed = placedAt.getOrDefault(job.attempt(), world.now());
        return switch (verdict.status()) {
            case COMPLETED -> exit != null && exit.ok();
            case FAILED -> exit != null && !exit.ok();
            case CANCELLED, REQUEUED ->
                meddledWith.contains(job.leadId())
                        || (job.run().isEmpty() && job.origin().commandLine().contains("afterok"));
            case TIMEOUT ->
                clockJumpedAt >= placed
                        || world.now() - placed
                                >= job.run().orElseThrow().limit().length().toMillis();
            case NODE_FAIL ->
                destroyed.contains(job.attempt())
                        || job.run().orElseThrow().allocation().nodes().stream()
                                .anyMatch(node -> failedUntil.getOrDefault(node, -1L) >= placed);
            default -> false;
        };
    }
}
