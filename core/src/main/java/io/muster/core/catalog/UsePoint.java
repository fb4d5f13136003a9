package io.muster.core.catalog;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What an attempt used on all its nodes over a stretch of its run: the mean of CPUs and GPUs, and the most memory.
 *
 * @param second since the start, at the end of the stretch
 * @param memory in mebibytes, as is {@code gpuMemory}
 * @param gpus 1 for each that is fully busy; NaN, like their memory, if none was measured
 */
public record UsePoint(int second, int samples, float cpus, float memory, float gpus, float gpuMemory) {
    /** However long a job runs. */
    public static final int MOST = 160;

    /** The series with a later point. Stretches double in length as the run goes on. */
    public static List<UsePoint> extend(List<UsePoint> series, UsePoint next) {
        int stretch = Integer.highestOneBit(Math.max(1, 2 * next.second / MOST));
        var merged = new TreeMap<Integer, UsePoint>();
        Stream.concat(series.stream(), Stream.of(next))
                .forEach(point -> merged.merge(point.second / stretch, point, UsePoint::plus));
        return List.copyOf(merged.values());
    }

    private UsePoint plus(UsePoint later) {
        return new UsePoint(
                later.second,
                samples + later.samples,
                mean(cpus, later.cpus, later),
                Math.max(memory, later.memory),
                Float.isNaN(gpus) ? later.gpus : mean(gpus, later.gpus, later),
                Float.isNaN(gpuMemory) || later.gpuMemory > gpuMemory ? later.gpuMemory : gpuMemory);
    }

    private float mean(float own, float other, UsePoint later) {
        return Float.isNaN(other) ? own : (own * samples + other * later.samples) / (samples + later.samples);
    }
}
