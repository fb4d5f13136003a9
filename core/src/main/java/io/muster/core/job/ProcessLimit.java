package io.muster.core.job;

/** A soft {@code ulimit}; -1 for none. */
public record ProcessLimit(Kind kind, long value) {
    /** The limits that can be propagated, named as in {@code --propagate} and after {@code RLIMIT_}. */
    public enum Kind {
        AS,
        CORE,
        CPU,
        DATA,
        FSIZE,
        MEMLOCK,
        NOFILE,
        NPROC,
        RSS,
        STACK
    }
}
