package io.muster.controller;

import io.muster.core.api.Census;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.HostView;
import io.muster.core.api.JobFilter;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.host.Role;
import io.muster.core.job.Job;
import io.muster.core.rules.Reboots;
import io.muster.core.state.ClusterState;
import io.muster.core.upkeep.Doctor;
import io.muster.core.upkeep.Exam;
import io.muster.core.upkeep.UpkeepRequest;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Answers the requests of those who look after the cluster. */
final class Surgery {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Of users, of names and of folders, since every host looks up each. */
    private static final int MOST_ASKED = 100;

    private final Writer writer;
    private final HostSessions hosts;
    private final Turns turns;
    private final Supplier<Census> census;
    private final InstantSource clock;
    private final AtomicLong exams = new AtomicLong();

    Surgery(Writer writer, HostSessions hosts, Turns turns, Supplier<Census> census, InstantSource clock) {
        this.writer = writer;
        this.hosts = hosts;
        this.turns = turns;
        this.census = census;
        this.clock = clock;
    }

    Reply answer(Caller caller, Request.OfUpkeep request, String ownHost) {
        return switch (request.request()) {
            case UpkeepRequest.RebootNodes reboot ->
                writer.await(caller, request, tx -> Reboots.ask(tx, caller, reboot));
            case UpkeepRequest.CancelReboots cancel ->
                writer.await(caller, request, tx -> Reboots.cancel(tx, caller, cancel));
            case UpkeepRequest.Measure(var reset) when !reset -> measure();
            case UpkeepRequest.Measure _, UpkeepRequest.Examine _
            when !writer.state().administeredBy(caller) ->
                new Reply.Refused(new Refusal(
                        ErrorCode.ACCESS_DENIED,
                        "Only an administrator may do that.",
                        "Run it as root, or as the cluster's owner."));
            case UpkeepRequest.Measure _ -> {
                writer.gauges().reset(census.get(), clock.instant());
                yield measure();
            }
            case UpkeepRequest.Examine(var folders) -> examine(caller, folders, ownHost);
        };
    }

    private Reply measure() {
        return new Reply.Measured(writer.gauges().read(census.get(), turns.open(), writer.queued()));
    }

    /** The users, and the folders unless some are named, are those of the jobs in the queue. */
    private Reply examine(Caller caller, List<String> folders, String ownHost) {
        ClusterState state = writer.state();
        List<Job> jobs = state.jobs().select(JobFilter.ALL);
        List<HostView> all = hosts.views(ownHost);
        var exam = new Exam(
                exams.incrementAndGet(),
                some(Stream.concat(
                                Stream.of(caller.user()),
                                jobs.stream().map(job -> job.origin().user()))
                        .map(Identity::name)),
                some(all.stream().filter(host -> host.role() == Role.NODE).map(HostView::name)),
                folders.isEmpty()
                        ? some(jobs.stream()
                                .filter(job -> !job.ended())
                                .map(job -> job.spec().batch().workDir()))
                        : some(folders.stream()));
        Instant askedAt = clock.instant();
        List<Doctor.Patient> patients = hosts.examine(exam, all, clock, PATIENCE);
        return new Reply.Examined(
                exam, patients.size(), Doctor.diagnose(state, !writer.failing(), exam, askedAt, patients));
    }

    private static List<String> some(Stream<String> all) {
        return all.distinct().limit(MOST_ASKED).toList();
    }
}
