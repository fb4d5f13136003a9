package io.muster.commands.allocation;

import io.muster.commands.table.CannedCluster;
import io.muster.core.api.Cluster;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobView;
import io.muster.core.api.Reason;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.api.Stay;
import io.muster.core.api.UnavailableException;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobState;
import io.muster.core.job.Status;
import io.muster.core.job.Verdict;
import io.muster.core.value.TimeLimit;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A controller with one job, number 7, whose state the test sets. */
public final class PretendController {
    public static final JobId JOB = new JobId(7);

    private final List<Request.Submit> submissions = new CopyOnWriteArrayList<>();
    private final List<JobAction> actions = new CopyOnWriteArrayList<>();
    private Job job = CannedCluster.running(JOB.number(), "job");
    private volatile boolean away;

    public synchronized void queue() {
        job = CannedCluster.waiting(JOB.number(), "job");
    }

    public synchronized void start() {
        job = CannedCluster.running(JOB.number(), "job");
        notifyAll();
    }

    public void end(Status status) {
        end(Verdict.of(status));
    }

    public synchronized void end(Verdict verdict) {
        job = job.withState(new JobState.Ended(verdict, null, null, CannedCluster.NOW));
        notifyAll();
    }

    public void setAway(boolean away) {
        this.away = away;
    }

    public List<Request.Submit> submissions() {
        return submissions;
    }

    public List<JobAction> actions() {
        return actions;
    }

    Cluster cluster() {
        var canned = new CannedCluster();
        return (Cluster) Proxy.newProxyInstance(
                Cluster.class.getClassLoader(), new Class<?>[] {Cluster.class}, (_, method, arguments) -> {
                    if (method.getName().equals("stay")) {
                        return Stay.UNCOUNTED;
                    }
                    if (away) {
                        throw new UnavailableException("The controller is away", new IOException());
                    }
                    return switch (method.getName()) {
                        case "request" -> answer((Request) arguments[1]);
                        case "follow" -> follow((Status) arguments[2], (Duration) arguments[3]);
                        default -> method.invoke(canned, arguments);
                    };
                });
    }

    private Reply answer(Request request) {
        if (request instanceof Request.Submit submit) {
            submissions.add(submit);
            return new Reply.Submitted(JOB, List.of());
        }
        actions.add(((Request.Control) request).action());
        return Reply.Done.OK;
    }

    private synchronized Optional<JobView> follow(Status known, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (job.status() == known && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return Optional.of(new JobView(
                job, Reason.of(job.pending() ? Reason.Code.RESOURCES : Reason.Code.NONE), new TimeLimit(60), null));
    }
}
