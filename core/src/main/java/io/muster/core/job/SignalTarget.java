package io.muster.core.job;

/** Which of a job's processes a signal goes to. */
public enum SignalTarget {
    /** The tasks of its steps, and not the script. */
    STEPS,
    /** The script's own process. */
    SCRIPT,
    /** The script and all that it started. */
    ALL
}
