package io.muster.core.host;

/** What a host is for, which decides how far its word is trusted. */
public enum Role {
    /** Runs the controller and the local nodes, and is trusted to say who is calling. */
    CONTROLLER,
    /** Runs only commands, and is trusted likewise. */
    LOGIN,
    /** Runs jobs, and speaks only for itself and for their owners. */
    NODE,
    /** A login host that also runs a controller, and so has the cluster's keys. */
    STANDBY
}
