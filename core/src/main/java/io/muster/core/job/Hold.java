package io.muster.core.job;

/** Who keeps a job from starting. Only an administrator lifts an administrator's hold. */
public enum Hold {
    NONE,
    USER,
    /** By {@code scontrol requeuehold}; the owner may lift it. */
    REQUEUED,
    ADMIN
}
