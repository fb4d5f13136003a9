package io.muster.core.job;

import java.time.Instant;

/** A node's last word on an attempt, given once none of its processes is left. */
public sealed interface Report {
    /**
     * The script ran.
     *
     * @param stopped Muster told it to end before it did
     * @param outOfMemory some process of the job was killed for memory
     */
    record Exited(Exit exit, Usage usage, boolean stopped, boolean outOfMemory, Instant at) implements Report {}

    /** The script could not be started, through the job's own fault; the cause names the path and the error. */
    record NotStarted(String cause, Instant at) implements Report {}

    /** The node failed the attempt or has no trace of it, so it may run again elsewhere. */
    record Lost(String cause) implements Report {}
}
