package io.muster.core.upkeep;

import java.util.List;

/** Rows of history that are to be deleted, each by the values of its table's key. */
public record Expired(Table table, List<List<Object>> keys) {
    /** In the order in which they are swept, so that no row outlasts the one by which it is found. */
    public enum Table {
        STEP,
        JOB_USE,
        JOB_EVENT,
        JOB_LINK,
        JOB,
        CONTENT,
        OUTAGE,
        GPU_EVENT,
        MACHINE_EVENT,
        BOOT_LOG,
        MACHINE,
        AUDIT
    }
}
