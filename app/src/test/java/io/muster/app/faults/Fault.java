package io.muster.app.faults;

/** What can go wrong, with its odds at each opportunity. */
public enum Fault {
    // At each commit or read.
    CRASH_BEFORE_COMMIT(0.006),
    CRASH_AFTER_COMMIT(0.006),
    COMMIT_FAILS(0.02),
    COMMIT_OF_UNKNOWN_OUTCOME(0.006),
    READ_FAILS(0.02),

    // At each message, or each command.
    CRASH_BETWEEN_ORDERS(0.003),
    MESSAGE_LOST(0.015),
    MESSAGE_LATE(0.03),
    MESSAGE_REPEATED(0.04),
    ANSWER_LOST(0.1),
    REQUEST_REPEATED(0.1),

    // At each step of an attempt on a node.
    AGENT_CRASH_BEFORE_SPOOL_WRITE(0.02),
    AGENT_CRASH_AFTER_SPOOL_WRITE(0.02),
    AGENT_CRASH_AFTER_LAUNCH(0.02),
    AGENT_CRASH_BEFORE_REPORT(0.02),
    AGENT_CRASH_BEFORE_FORGETTING(0.02),

    // Every few seconds.
    CONTROLLER_CRASH(0.008),
    CONTROLLER_FREEZE(0.006),
    TAKEOVER_FROM_FROZEN_LEADER(0.006),
    DISK_FULL(0.006),
    CLOCK_JUMPS_AHEAD(0.005),
    CLOCK_JUMPS_BACK(0.005),
    NODE_CLOCK_JUMPS(0.01),
    AGENT_CRASH(0.02),
    PARTITION(0.02),
    REBOOT(0.006),
    SHEPHERD_KILLED(0.01);

    final double odds;

    Fault(double odds) {
        this.odds = odds;
    }
}
