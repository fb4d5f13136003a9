package io.muster.core.job;

import io.muster.core.value.Bytes;

/**
 * The bulky part of a job, which is stored once by hash and kept out of the heap.
 *
 * @param environment NAME=value entries, each ending in NUL
 * @param arguments the script's arguments, each ending in NUL
 */
public record Payload(Bytes script, Bytes environment, Bytes arguments) {
    /** The hashes of a payload's parts. */
    public record Key(String script, String environment, String arguments) {}
}
