package io.muster.core.schedule;

import io.muster.core.node.Partition;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Rank;
import io.muster.core.state.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.PriorityQueue;

/**
 * The order in which a pass meets the waiting jobs: by partition tier, then by rank. Each shape has a cursor, and
 * the jobs behind it are met only if the pass asks for them, so its cost follows the shapes and not the jobs.
 */
final class QueueWalk {
    private static final Comparator<Cursor> BY_JOB = Comparator.<Cursor>comparingInt(
                    cursor -> -cursor.line.partition.tier())
            .thenComparing(cursor -> cursor.rank);

    private final ClusterState state;
    private final Timeline timeline;
    private final PriorityQueue<Cursor> cursors =
            new PriorityQueue<>(BY_JOB.thenComparingInt(cursor -> cursor.line.position));

    QueueWalk(ClusterState state, Timeline timeline) {
        this.state = state;
        this.timeline = timeline;
        List<Partition> partitions = state.partitions();
        for (int position = 0; position < partitions.size(); position++) {
            if (partitions.get(position).state().startsJobs()) {
                new Line(partitions.get(position), position).openNextShape();
            }
        }
    }

    /** The cursors that stand at the next job, one for each of its partitions in a tier. Empty at the end. */
    List<Cursor> next() {
        var found = new ArrayList<Cursor>();
        while (!cursors.isEmpty() && (found.isEmpty() || BY_JOB.compare(cursors.element(), found.getFirst()) == 0)) {
            Cursor cursor = cursors.remove();
            if (cursor.line.triesLeft > 0) {
                found.add(cursor);
                if (cursor.rank.equals(cursor.ranks.first())) {
                    cursor.line.openNextShape();
                }
            }
        }
        return found;
    }

    /** The walk's progress through the jobs of one shape in one partition. It ends unless it is moved on. */
    final class Cursor {
        private final Line line;
        private final Fit fit;
        private final NavigableSet<Rank> ranks;
        private Rank rank;

        private Cursor(Line line, Shape shape) {
            this.line = line;
            fit = new Fit(state, timeline, line.partition, shape);
            ranks = state.queue().jobs(partition(), shape);
            rank = ranks.first();
        }

        String partition() {
            return line.partition.name();
        }

        Fit fit() {
            return fit;
        }

        Rank rank() {
            return rank;
        }

        void nextJob() {
            movePast(rank);
        }

        /** Passes over the other records of this job's array at no cost, however many they are. */
        void skipArray() {
            movePast(rank.lastOfArray());
        }

        /** Counts a job that could not start towards the partition's backfill depth. */
        void countMiss() {
            line.triesLeft--;
        }

        void closePartition() {
            line.triesLeft = 0;
        }

        private void movePast(Rank passed) {
            Rank next = ranks.higher(passed);
            if (next != null) {
                rank = next;
                cursors.add(this);
            }
        }
    }

    /** The walk's progress through one partition. */
    private final class Line {
        final Partition partition;
        final int position;
        final Iterator<Shape> shapes;
        int triesLeft = state.settings().backfillDepth();

        Line(Partition partition, int position) {
            this.partition = partition;
            this.position = position;
            shapes = state.queue().heads(partition.name()).values().iterator();
        }

        void openNextShape() {
            while (shapes.hasNext()) {
                Shape shape = shapes.next();
                if (Obstacles.ofPartition(partition, shape).isEmpty()) {
                    cursors.add(new Cursor(this, shape));
                    return;
                }
            }
        }
    }
}
