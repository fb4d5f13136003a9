package io.muster.core.resource;

import io.muster.core.value.MemorySize;

/** Resources summed over a job's nodes: what Slurm calls TRES. */
public record Totals(int nodes, int tasks, int cpus, MemorySize memory, int gpus) {}
