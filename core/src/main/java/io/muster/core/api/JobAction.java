package io.muster.core.api;

import io.muster.core.job.Exit;
import io.muster.core.job.SignalTarget;
import io.muster.core.value.Signal;
import java.util.List;

/** What can be done to a job. */
public sealed interface JobAction {
    record Cancel() implements JobAction {}

    /** Signals a running job's processes and leaves its state alone. */
    record Send(Signal signal, SignalTarget target) implements JobAction {}

    /** Signals the tasks of one step; SIGKILL cancels it. */
    record SendToStep(int step, Signal signal) implements JobAction {}

    /** Ends a job that has no script, with the outcome of the command that held it. */
    record Relinquish(Exit exit) implements JobAction {}

    /** An administrator's hold, unless the caller is none or asks for one that the owner may lift. */
    record PutOnHold(boolean ownerMayRelease) implements JobAction {}

    record Release() implements JobAction {}

    record Requeue(boolean hold) implements JobAction {}

    record Suspend() implements JobAction {}

    record Resume() implements JobAction {}

    /** Takes a job out of PBS's listings once it has ended, however long ago that was. Accounting keeps it. */
    record Forget() implements JobAction {}

    /** Makes all of the changes, or none. */
    record Update(List<JobChange> changes) implements JobAction {}
}
