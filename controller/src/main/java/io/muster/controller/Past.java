package io.muster.controller;

import io.muster.controller.store.Store;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobChange;
import io.muster.core.job.Condition;
import io.muster.core.job.Job;
import io.muster.core.job.JobRef;
import io.muster.core.state.JobTable;
import io.muster.core.state.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads back the jobs that a request names and the state may no longer hold. It is never called by the writer. */
record Past(Store store, Writer writer) {
    static List<Condition> conditionsOf(JobAction action) {
        return action instanceof JobAction.Update(var changes)
                ? changes.stream()
                        .flatMap(change -> change instanceof JobChange.Depend(var dependency)
                                ? dependency.conditions().stream()
                                : Stream.empty())
                        .toList()
                : List.of();
    }

    /** The parents that have left the state, or have ended and so may leave it before the writer looks. */
    JobTable recall(List<Condition> conditions) {
        JobTable live = writer.state().jobs();
        var ended = new ArrayList<JobRef>();
        for (Condition condition : conditions) {
            JobRef parent = condition.parent();
            Progress progress = parent == null ? null : live.progress(parent);
            if (parent != null && (progress == null || progress.ended())) {
                ended.add(parent);
            }
        }
        return JobTable.of(jobs(ended));
    }

    List<Job> jobs(List<JobRef> refs) {
        var jobs = new ArrayList<Job>();
        if (!refs.isEmpty()) {
            store.history(HistoryQuery.of(refs), jobs::addAll);
        }
        return jobs;
    }
}
