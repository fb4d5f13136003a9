package io.muster.core.state;

import io.muster.core.job.Job;
import java.util.NavigableSet;
import java.util.SortedMap;
import java.util.SortedSet;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** The jobs that wait only for nodes, by partition and then by shape, so that a pass costs per shape and not per job. */
public final class ReadyQueue {
    static final ReadyQueue EMPTY = new ReadyQueue(HashTreePMap.empty());

    private final PMap<String, Line> lines;

    private ReadyQueue(PMap<String, Line> lines) {
        this.lines = lines;
    }

    /** The first job of each shape in a partition, in order. */
    public SortedMap<Rank, Shape> heads(String partition) {
        return line(partition).heads;
    }

    /** The jobs of one shape in a partition, in order. */
    public NavigableSet<Rank> jobs(String partition, Shape shape) {
        return line(partition).byShape.get(shape);
    }

    /** Whether no job waits for nodes. */
    public boolean isEmpty() {
        return lines.isEmpty();
    }

    ReadyQueue with(Job job, boolean present) {
        if (!job.pending() || !job.gate().open()) {
            return this;
        }
        PMap<String, Line> changed = lines;
        for (String partition : job.spec().partitions()) {
            Line line = line(partition).with(Shape.of(job.spec()), Rank.of(job), present);
            changed = line.heads.isEmpty() ? changed.minus(partition) : changed.plus(partition, line);
        }
        return new ReadyQueue(changed);
    }

    private Line line(String partition) {
        return lines.getOrDefault(partition, Line.EMPTY);
    }

    private record Line(SetIndex<Shape, Rank> byShape, PSortedMap<Rank, Shape> heads) {
        static final Line EMPTY = new Line(SetIndex.<Shape, Rank>empty(), TreePMap.<Rank, Shape>empty());

        Line with(Shape shape, Rank rank, boolean present) {
            SetIndex<Shape, Rank> changed = byShape.with(shape, rank, present);
            SortedSet<Rank> before = byShape.get(shape);
            SortedSet<Rank> after = changed.get(shape);
            PSortedMap<Rank, Shape> firsts = before.isEmpty() ? heads : heads.minus(before.first());
            return new Line(changed, after.isEmpty() ? firsts : firsts.plus(after.first(), shape));
        }
    }
}
