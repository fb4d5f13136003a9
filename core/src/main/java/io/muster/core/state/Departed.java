package io.muster.core.state;

import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.Origin;
import io.muster.core.user.Identity;
import java.util.Optional;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/**
 * The requests behind the jobs that last left the state. A short {@code minJobAge}, or a clock that is set ahead, can
 * take a job away while its submitter still repeats the request. So these are kept by count, and not by age.
 */
public final class Departed {
    public static final int MOST = 1000;
    static final Departed NONE = new Departed(HashTreePMap.empty(), TreePVector.empty());

    private final PMap<Request, JobId> jobs;
    private final PVector<Request> oldestFirst;

    private record Request(long id, long user) {}

    private Departed(PMap<Request, JobId> jobs, PVector<Request> oldestFirst) {
        this.jobs = jobs;
        this.oldestFirst = oldestFirst;
    }

    public Optional<JobId> madeBy(long requestId, Identity user) {
        return Optional.ofNullable(jobs.get(new Request(requestId, user.id())));
    }

    public Departed with(Job job) {
        Origin origin = job.origin();
        var request = new Request(origin.requestId(), origin.user().id());
        if (request.id() == 0 || jobs.containsKey(request)) {
            return this;
        }
        Departed kept =
                jobs.size() < MOST ? this : new Departed(jobs.minus(oldestFirst.getFirst()), oldestFirst.minus(0));
        return new Departed(kept.jobs.plus(request, job.leadId()), kept.oldestFirst.plus(request));
    }
}
