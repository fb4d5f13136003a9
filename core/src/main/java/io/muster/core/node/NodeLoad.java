package io.muster.core.node;

import io.muster.core.value.MemorySize;

/** A node's latest heartbeat. It is never stored. */
public record NodeLoad(double load, MemorySize freeMemory) {}
