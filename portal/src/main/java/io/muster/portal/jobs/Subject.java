package io.muster.portal.jobs;

import io.muster.core.api.HistoryQuery;
import io.muster.core.api.JobView;
import io.muster.core.job.Job;
import io.muster.core.job.JobRef;
import io.muster.portal.web.Backend;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Visit;
import io.muster.portal.web.Visitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The job that an address names.
 *
 * @param view of an array, its first record
 */
public record Subject(JobRef ref, JobView view, boolean wholeArray) {
    static Subject of(Visit visit) {
        String named = visit.http().pathParam("job");
        return Optional.of(named)
                .filter(_ -> named.matches("\\d{1,18}(_\\d{1,7})?"))
                .flatMap(_ -> find(visit.backend(), JobRef.parse(named)))
                .orElseThrow(() -> Problem.notFound("There is no job %s.".formatted(named)));
    }

    /** However large an array is, one record of it is read. */
    static Optional<Subject> find(Backend backend, JobRef ref) {
        var found = new ArrayList<JobView>();
        if (ref.tasks() == null) {
            found.addAll(backend.catalog().tasks(ref.id(), null, null, 1).jobs());
        }
        boolean lead = !found.isEmpty();
        if (!lead) {
            backend.cluster().history(HistoryQuery.of(List.of(ref)), found::addAll);
        }
        return found.stream()
                .findFirst()
                .map(view -> new Subject(ref, view, lead && view.job().array() != null));
    }

    public Job job() {
        return view.job();
    }

    public String page() {
        return "/jobs/" + ref;
    }

    boolean belongsTo(Visitor visitor) {
        return job().origin().user().id() == visitor.id();
    }

    void requireOwner(Visit visit, String deed) {
        if (!belongsTo(visit.visitor())) {
            throw Problem.forbidden("Only %s, whose job it is, may %s."
                    .formatted(job().origin().user().name(), deed));
        }
    }
}
