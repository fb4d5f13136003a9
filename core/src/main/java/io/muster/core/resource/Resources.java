package io.muster.core.resource;

import io.muster.core.value.IndexSet;

/** Some of one node: a count of CPUs, mebibytes of memory, and GPUs by index. */
public record Resources(int cpus, long memory, IndexSet gpus) {
    public static final Resources NONE = new Resources(0, 0, IndexSet.EMPTY);

    public Resources plus(Resources other) {
        return new Resources(cpus + other.cpus, memory + other.memory, gpus.plus(other.gpus));
    }

    public Resources minus(Resources other) {
        return new Resources(cpus - other.cpus, memory - other.memory, gpus.minus(other.gpus));
    }

    /** What both have. */
    public Resources within(Resources other) {
        return new Resources(Math.min(cpus, other.cpus), Math.min(memory, other.memory), gpus.within(other.gpus));
    }

    public boolean covers(Resources other) {
        return cpus >= other.cpus && memory >= other.memory && gpus.containsAll(other.gpus);
    }
}
