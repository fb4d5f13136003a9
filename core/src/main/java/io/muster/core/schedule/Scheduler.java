package io.muster.core.schedule;

import static java.util.Objects.requireNonNull;

import io.muster.core.api.JobView;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobSpec;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.resource.Allocation;
import io.muster.core.state.ClusterState;
import io.muster.core.state.JobArray;
import io.muster.core.state.Rank;
import io.muster.core.state.Shape;
import io.muster.core.value.IndexSet;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;

/**
 * One pass of EASY backfill. Jobs start in order of partition tier and priority. The first in each partition that
 * cannot start is booked for the earliest time at which it can, going by the limits of the running jobs, and a later
 * job starts only if that booking stands.
 */
public final class Scheduler {
    /** Bounds a pass, and so the commit that follows it. Starting jobs brings on the next pass at once. */
    private static final int MOST_STARTS = 1000;

    private static final Comparator<Cursor> ORDER = Comparator.<Cursor>comparingInt(
                    cursor -> -cursor.lane.partition.tier())
            .thenComparing(cursor -> cursor.rank)
            .thenComparingInt(cursor -> cursor.lane.position);

    private final ClusterState state;
    private final Instant now;
    private final Timeline timeline;
    private final PriorityQueue<Cursor> cursors = new PriorityQueue<>(ORDER);
    private final List<Plan.Start> starts = new ArrayList<>();
    private final Map<String, Rank> firstInLine = new HashMap<>();
    private final Map<JobId, JobView.Forecast> forecasts = new HashMap<>();
    private final Map<JobId, IndexSet> unstarted = new HashMap<>();
    private final Map<JobId, Integer> startedByArray = new HashMap<>();
    private int spareBookings;

    private Scheduler(ClusterState state, Instant now, int spareBookings) {
        this.state = state;
        this.now = now;
        this.timeline = new Timeline(state, now);
        this.spareBookings = spareBookings;
    }

    /** What to start now. */
    public static Plan plan(ClusterState state, Instant now) {
        return new Scheduler(state, now, 0).run();
    }

    /** Also books up to so many jobs behind the first in line, to estimate their starts. Nothing is started from it. */
    public static Plan forecast(ClusterState state, Instant now, int depth) {
        return new Scheduler(state, now, depth).run();
    }

    /** Where and when one more job would start behind those that a forecast of that depth covers. */
    public static Optional<JobView.Forecast> estimate(ClusterState state, Instant now, int depth, JobSpec spec) {
        var pass = new Scheduler(state, now, depth);
        pass.run();
        return spec.partitions().stream()
                .map(name -> requireNonNull(state.partitionsByName().get(name)))
                .flatMap(partition -> pass.earliest(new Fit(state, partition, Shape.of(spec)), true).stream())
                .min(Comparator.comparing(JobView.Forecast::start));
    }

    private Plan run() {
        List<Partition> partitions = state.queue().isEmpty() ? List.of() : state.partitions();
        for (int position = 0; position < partitions.size(); position++) {
            openNextShape(new Lane(partitions.get(position), position));
        }
        while (!cursors.isEmpty() && starts.size() < MOST_STARTS) {
            Cursor cursor = cursors.remove();
            Lane lane = cursor.lane;
            if (lane.full) {
                continue;
            }
            boolean first = cursor.fresh;
            cursor.fresh = false;
            if (consider(cursor) && cursor.ranks.hasNext()) {
                cursor.rank = cursor.ranks.next();
                cursors.add(cursor);
            }
            if (first) {
                openNextShape(lane);
            }
        }
        return new Plan(starts, firstInLine, forecasts);
    }

    private void openNextShape(Lane lane) {
        if (lane.shapes.hasNext() && lane.misses < state.settings().backfillDepth()) {
            Shape shape = lane.shapes.next();
            cursors.add(new Cursor(
                    lane,
                    new Fit(state, lane.partition, shape),
                    state.queue().jobs(lane.partition.name(), shape).iterator()));
        }
    }

    /** Starts what it can of one job record, and says whether the next of its shape is worth a look. */
    private boolean consider(Cursor cursor) {
        Lane lane = cursor.lane;
        Fit fit = cursor.fit;
        if (Obstacles.ofPartition(lane.partition, fit.shape).isPresent()) {
            lane.misses++;
            return false;
        }
        Job job = state.jobs().get(cursor.rank.job());
        while (hasTaskToStart(job)) {
            if (!start(job, fit)) {
                lane.misses++;
                return book(job, cursor);
            }
        }
        return true;
    }

    private boolean hasTaskToStart(Job job) {
        JobArray array = state.jobs().array(job.leadId());
        return starts.size() < MOST_STARTS
                && !tasksOf(job).isEmpty()
                && (array == null || array.hasRoomFor(startedByArray.getOrDefault(job.leadId(), 0) + 1));
    }

    private IndexSet tasksOf(Job job) {
        return unstarted.computeIfAbsent(
                job.id(),
                _ -> job.array() == null ? IndexSet.of(0) : job.array().tasks());
    }

    private boolean start(Job job, Fit fit) {
        TimeLimit limit = fit.limit;
        Optional<Allocation> found = place(fit, fit.nodes, now, limit);
        if (found.isEmpty() && limit.exceeds(fit.shortest)) {
            found = place(fit, fit.nodes, now, fit.shortest);
            limit = found.flatMap(timeline::nextBooking)
                    .map(booked -> endingBy(booked, fit.limit, fit.shortest))
                    .orElse(limit);
        }
        if (found.isEmpty()) {
            return false;
        }
        Instant deadline = job.spec().deadline();
        limit = deadline == null ? limit : endingBy(deadline, limit, new TimeLimit(1));
        int task = tasksOf(job).first();
        unstarted.put(job.id(), tasksOf(job).minus(IndexSet.of(task)));
        startedByArray.merge(job.leadId(), 1, Integer::sum);
        timeline.book(found.get(), now, now.plus(limit.length()));
        starts.add(new Plan.Start(job, task, fit.partition.name(), found.get(), limit));
        return true;
    }

    /** The longest limit within the bounds that is over by the given time. */
    private TimeLimit endingBy(Instant end, TimeLimit longest, TimeLimit shortest) {
        return new TimeLimit(Math.clamp(Duration.between(now, end).toMinutes(), shortest.minutes(), longest.minutes()));
    }

    private boolean book(Job job, Cursor cursor) {
        Lane lane = cursor.lane;
        String partition = lane.partition.name();
        boolean first = !firstInLine.containsKey(partition);
        if (!first && spareBookings == 0) {
            return false;
        }
        if (!forecasts.containsKey(job.id())) {
            Optional<JobView.Forecast> found = earliest(cursor.fit, false);
            if (found.isEmpty()) {
                return false;
            }
            forecasts.put(job.id(), found.get());
            timeline.book(
                    found.get().allocation(),
                    found.get().start(),
                    found.get().start().plus(cursor.fit.limit.length()));
        }
        if (first) {
            firstInLine.put(partition, cursor.rank);
        } else {
            spareBookings--;
        }
        lane.full = spareBookings == 0
                && cursor.fit.nodes.stream()
                        .allMatch(node -> timeline.freeOver(node, now, now).cpus() <= 0);
        return spareBookings > 0;
    }

    /**
     * The first release after which the job fits. A search by halves is exact until something is booked on these
     * nodes, as for the first in line; after that it finds a time that works, if not always the first.
     */
    private Optional<JobView.Forecast> earliest(Fit fit, boolean includingNow) {
        Optional<JobView.Forecast> best = includingNow ? forecast(fit, fit.nodes, now) : Optional.empty();
        if (best.isPresent()) {
            return best;
        }
        // Booking the nodes that are busiest now leaves the idle ones to backfill.
        List<NodeSpec> nodes = fit.nodes.stream()
                .map(node -> Map.entry(node, timeline.freeOver(node, now, now).cpus()))
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
        List<Instant> times = timeline.releases(nodes);
        int low = 0;
        int high = times.size() - 1;
        while (low <= high) {
            int middle = best.isEmpty() ? high : (low + high) >>> 1;
            Optional<JobView.Forecast> found = forecast(fit, nodes, times.get(middle));
            if (found.isPresent()) {
                best = found;
                high = middle - 1;
            } else {
                low = middle + 1;
            }
        }
        return best;
    }

    private Optional<JobView.Forecast> forecast(Fit fit, List<NodeSpec> nodes, Instant start) {
        return place(fit, nodes, start, fit.limit)
                .map(allocation -> new JobView.Forecast(start, fit.partition.name(), allocation));
    }

    private Optional<Allocation> place(Fit fit, List<NodeSpec> nodes, Instant start, TimeLimit limit) {
        Instant end = start.plus(limit.length());
        for (Demand demand : fit.demands) {
            Optional<Allocation> found = Placer.place(demand, nodes, node -> timeline.freeOver(node, start, end));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** A shape as it applies in one partition. */
    private static final class Fit {
        final Partition partition;
        final Shape shape;
        final List<NodeSpec> nodes;
        final List<Demand> demands;
        final TimeLimit limit;
        final TimeLimit shortest;

        Fit(ClusterState state, Partition partition, Shape shape) {
            this.partition = partition;
            this.shape = shape;
            nodes = state.site().nodesOf(partition.name());
            demands = Demand.choices(shape.resources(), partition);
            TimeLimit asked = partition.limitFor(shape.limit());
            limit = asked.exceeds(partition.maxTime()) ? partition.maxTime() : asked;
            TimeLimit least = Obstacles.shortestLimit(partition, shape);
            shortest = least.exceeds(limit) ? limit : least;
        }
    }

    /** The pass's progress through one partition. */
    private final class Lane {
        final Partition partition;
        final int position;
        final Iterator<Shape> shapes;
        int misses;
        boolean full;

        Lane(Partition partition, int position) {
            this.partition = partition;
            this.position = position;
            shapes = state.queue().heads(partition.name()).values().iterator();
        }
    }

    /** The pass's progress through the jobs of one shape. */
    private static final class Cursor {
        final Lane lane;
        final Fit fit;
        final Iterator<Rank> ranks;
        Rank rank;
        boolean fresh = true;

        Cursor(Lane lane, Fit fit, Iterator<Rank> ranks) {
            this.lane = lane;
            this.fit = fit;
            this.ranks = ranks;
            rank = ranks.next();
        }
    }
}
