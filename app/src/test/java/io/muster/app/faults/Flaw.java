package io.muster.app.faults;

/** A bug that is planted in what surrounds the real code, to show that the simulation would catch its like. */
public enum Flaw {
    NONE,
    /** The store writes behind the writer's back, so answers precede their commits. */
    ANSWER_BEFORE_COMMIT,
    /** A repeated launch gets past the agent's memory, and past the claim in the spool. */
    LAUNCH_NOT_DEDUPLICATED,
    /** A submission that is tried again draws a new request id. */
    RETRY_NOT_RECOGNISED,
    /** An agent's restart passes for its machine's. */
    RESTART_TAKEN_FOR_REBOOT,
    /** A shepherd reports a stopped job as gone while its processes still run. */
    FREED_TOO_SOON,
    /** An agent goes back to a leader of an earlier epoch than one that it has met. */
    OLD_LEADER_OBEYED,
    /** A hello leaves out the attempts that have ended. */
    ENDINGS_NOT_REPEATED
}
