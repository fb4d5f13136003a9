package io.muster.agent;

import io.muster.core.login.Logins;
import io.muster.core.node.NodeSpec;
import io.muster.core.step.JobCredential;

/** What differs for an agent whose machine is rented. The defaults are those of any other. */
public interface Grounds {
    Grounds OWN = new Grounds() {};

    /** Completes a node as it was declared with what only its machine knows. */
    default NodeSpec fit(NodeSpec declared) {
        return declared;
    }

    /** Called before a job starts here, on the network's thread. */
    default void meet(JobCredential job) {}

    /** Called with the first order, and whenever the configuration changes, on the network's thread. */
    default void admit(Logins logins) {}

    /** Whether others use the machine too, so that its CPUs are not the agent's to bind nor it the agent's to reboot. */
    default boolean isShared() {
        return false;
    }
}
