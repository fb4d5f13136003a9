package io.muster.core.api;

import io.muster.core.job.JobId;
import io.muster.core.resource.Allocation;
import io.muster.core.step.JobCredential;
import io.muster.core.upkeep.Ailment;
import io.muster.core.upkeep.Exam;
import io.muster.core.upkeep.Statistics;
import java.time.Instant;
import java.util.List;

/** The answer to a request. */
public sealed interface Reply {
    /** To a submission. The warnings are all that were kept on the job. */
    record Submitted(JobId job, List<String> warnings) implements Reply {}

    /** To an estimate; {@code job} is the id that it would get. */
    record Estimate(JobId job, Instant start, String partition, Allocation allocation) implements Reply {}

    /** To an estimate for a job that would be accepted, but that a limit would hold however many others ended. */
    record NoStart(JobId job, String reason, String cause) implements Reply {}

    /** To the making of a reservation. */
    record Reserved(String name) implements Reply {}

    /** Lets its bearer run steps in a job. */
    record Entry(JobCredential credential) implements Reply {}

    /**
     * A token, and where to take it.
     *
     * @param addresses each as {@code HOST:PORT}, to be tried in order
     * @param closed the controller listens on loopback alone
     */
    record Invited(List<String> addresses, String token, Instant expires, boolean closed) implements Reply {}

    /** It logs someone in to the portal, once. */
    record Link(String url, Instant expires) implements Reply {}

    /** A signed token for REST. */
    record Token(String text) implements Reply {}

    /** What a new configuration has changed, or would. */
    record Reconfigured(List<Difference> changes, List<String> warnings) implements Reply {}

    /** To anything else that was carried out; a {@link Request.Control} may have failed on some jobs. */
    record Done(List<Failure> failures) implements Reply {
        public static final Done OK = new Done(List.of());
    }

    /** What is kept of a machine's boot; empty if nothing is. */
    record Log(String text) implements Reply {}

    record Measured(Statistics statistics) implements Reply {}

    /** What was found on so many hosts. */
    record Examined(Exam exam, int hosts, List<Ailment> ailments) implements Reply {}

    /** To the cancelling of reboots: the nodes for which it came too late. */
    record Rebooting(List<String> nodes) implements Reply {}

    /** Nothing was changed. */
    record Refused(Refusal refusal) implements Reply {}

    /** One job that an action failed on, by its label. */
    record Failure(String job, Refusal refusal) {}
}
