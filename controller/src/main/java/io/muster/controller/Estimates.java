package io.muster.controller;

import static java.util.Objects.requireNonNullElse;

import io.muster.core.account.Bar;
import io.muster.core.advice.LimitRelief;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.job.Job;
import io.muster.core.rules.Transaction;
import io.muster.core.schedule.Scheduler;
import io.muster.core.state.ClusterState;
import io.muster.core.user.Caller;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Says where and when a submission would start, by admitting it to a copy of the state. */
final class Estimates {
    /** How many jobs behind the first in line get an estimated start. */
    static final int FORECAST_DEPTH = 100;

    private Estimates() {}

    static Reply of(ClusterState state, Instant now, Caller caller, Function<Transaction, Reply> admission) {
        var trial = new Transaction(state, now, caller.user());
        Reply reply = admission.apply(trial);
        if (!(reply instanceof Reply.Submitted submitted)) {
            return reply;
        }
        Job asked = trial.state().jobs().get(submitted.job());
        Map<String, Bar> bars = LimitRelief.lasting(state, now, asked);
        List<String> open = asked.spec().partitions().stream()
                .filter(name -> !bars.containsKey(name))
                .toList();
        if (open.isEmpty()) {
            Bar bar = bars.values().iterator().next();
            return new Reply.NoStart(asked.id(), bar.reason(), bar.cause());
        }
        Job job = asked.withSpec(asked.spec().withPartitions(open));
        Instant begin = Collections.max(List.of(
                requireNonNullElse(job.gate().notBefore(), now),
                LimitRelief.of(state, now, job).orElse(now)));
        return Scheduler.estimate(state, now, FORECAST_DEPTH, job)
                .<Reply>map(found -> new Reply.Estimate(
                        job.id(),
                        found.start().isBefore(begin) ? begin : found.start(),
                        found.partition(),
                        found.allocation()))
                .orElse(new Reply.Refused(new Refusal(
                        ErrorCode.NO_MATCHING_NODE,
                        "The nodes that the job needs are out of service.",
                        "sinfo -R says why.")));
    }
}
