package io.muster.core.job;

/** A job's state in Slurm's words, with its short code. */
public enum Status {
    PENDING("PD"),
    RUNNING("R"),
    SUSPENDED("S"),
    COMPLETING("CG"),
    COMPLETED("CD"),
    CANCELLED("CA"),
    FAILED("F"),
    TIMEOUT("TO"),
    NODE_FAIL("NF"),
    DEADLINE("DL"),
    OUT_OF_MEMORY("OOM"),
    /** Only in history: an attempt that gave way to the next. */
    REQUEUED("RQ");

    private final String code;

    Status(String code) {
        this.code = code;
    }

    public String code() {
        return code;
    }
}
