package io.muster.commands.pbs;

import static java.util.Objects.requireNonNull;

import io.muster.commands.text.Texts;
import io.muster.core.api.JobView;
import io.muster.core.job.ArrayPart;
import io.muster.core.job.Gate;
import io.muster.core.job.Job;
import io.muster.core.job.JobState;
import io.muster.core.job.Pbs;
import io.muster.core.job.Report;
import io.muster.core.job.Run;
import io.muster.core.job.Seat;
import io.muster.core.job.Status;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.resource.Selection;
import io.muster.core.resource.Totals;
import io.muster.core.value.IndexSet;
import io.muster.core.value.Signal;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One line of qstat: a plain job, a subjob, or an array as a whole.
 *
 * @param view for an array, the record that stands for it
 * @param members an array's records, of which ended ones may be missing; empty for anything else
 */
record Entry(JobView view, List<JobView> members) {
    private static final int SIGNALLED = 256;
    private static final int OVER_WALLTIME = -29;
    private static final int OVER_MEMORY = -27;
    private static final int NOT_STARTED = -1;
    private static final int LOST = -3;

    /** From the records of one job or array. */
    static Entry of(List<JobView> records) {
        Comparator<JobView> fittest = Comparator.<JobView, Boolean>comparing(
                        view -> view.job().ended())
                .thenComparing(view -> !view.job().pending())
                .thenComparingInt(view -> -view.job().count());
        JobView view = Collections.min(records, fittest);
        return new Entry(view, view.job().array() == null ? List.of() : records);
    }

    Job job() {
        return view.job();
    }

    boolean array() {
        return !members.isEmpty();
    }

    boolean finished() {
        return job().ended();
    }

    /** An array has none; its subjobs do. */
    Optional<Run> run() {
        return array() || job().configuring() ? Optional.empty() : job().run();
    }

    String id(String server) {
        return array() ? job().leadId() + "[]." + server : Pbs.id(job(), server);
    }

    /** In order of index. */
    Stream<Entry> subjobs() {
        return members.stream()
                .flatMap(member -> requireNonNull(member.job().array()).tasks().stream()
                        .mapToObj(index -> Map.entry(index, member)))
                .sorted(Map.Entry.comparingByKey())
                .map(each -> {
                    JobView member = each.getValue();
                    Job job = member.job();
                    ArrayPart one = requireNonNull(job.array()).withTasks(IndexSet.of(each.getKey()), false);
                    return new Entry(
                            new JobView(job.withArray(one), member.reason(), member.limit(), member.forecast()),
                            List.of());
                });
    }

    /** The indices of an array's subjobs that have not started. */
    IndexSet waiting() {
        return members.stream()
                .map(JobView::job)
                .filter(job -> job.pending() || job.configuring())
                .map(job -> requireNonNull(job.array()).tasks())
                .reduce(IndexSet.EMPTY, IndexSet::plus);
    }

    char state() {
        Job job = job();
        if (array()
                && !finished()
                && waiting().size() < requireNonNull(job.array()).shape().count()) {
            return 'B';
        }
        return switch (job.state()) {
            case JobState.Pending _ -> !holds().equals("n") ? 'H' : job.gate().notBefore() == null ? 'Q' : 'W';
            case JobState.Configuring _ -> 'Q';
            case JobState.Running _ -> 'R';
            case JobState.Suspended _ -> 'S';
            case JobState.Completing _ -> 'E';
            case JobState.Ended _ -> job.array() == null || array() ? 'F' : 'X';
        };
    }

    /** A dependency is a hold of the system's. */
    String holds() {
        Gate gate = job().gate();
        String holds = switch (gate.hold()) {
                    case NONE -> "";
                    case USER, REQUEUED, RESERVATION_GONE -> "u";
                    case ADMIN -> "o";
                }
                + (gate.dependency().met() ? "" : "s");
        return holds.isEmpty() ? "n" : holds;
    }

    String queue() {
        return Texts.list(view.partition()).getFirst();
    }

    Optional<Duration> walltime() {
        return view.limit().unlimited()
                ? Optional.empty()
                : Optional.of(view.limit().length());
    }

    int chunks() {
        Selection selection = job().spec().resources().selection();
        return selection == null ? view.totals().nodes() : selection.chunks();
    }

    int cpus() {
        Selection selection = job().spec().resources().selection();
        return selection == null ? view.totals().cpus() : selection.total(Selection.Kind::cpus);
    }

    /** In mebibytes; nothing for a PBS job that named none. */
    Optional<Long> memory() {
        Selection selection = job().spec().resources().selection();
        long memory = selection == null
                ? view.totals().memory().mebibytes()
                : selection.kinds().stream()
                        .mapToLong(kind -> kind.memory() == null
                                ? 0
                                : kind.count() * kind.memory().mebibytes())
                        .sum();
        return Optional.of(memory).filter(amount -> amount > 0);
    }

    /** {@code n1/0*4+n2/0*4}. */
    String hosts() {
        var seen = new HashMap<String, Integer>();
        return seats().map(seat -> seat.node() + "/" + (seen.merge(seat.node(), 1, Integer::sum) - 1)
                        + (seat.cpus() > 1 ? "*" + seat.cpus() : ""))
                .collect(Collectors.joining("+"));
    }

    /** {@code (n1:ncpus=4)+(n2:ncpus=4)}. */
    String vnodes() {
        return seats().map(seat -> "(" + seat.node() + ":ncpus=" + seat.cpus()
                        + (seat.memory() > 0 ? ":mem=" + seat.memory() * 1024 + "kb" : "")
                        + (seat.gpus() > 0 ? ":ngpus=" + seat.gpus() : "") + ")")
                .collect(Collectors.joining("+"));
    }

    /** For a job that Slurm's options describe, the nearest that PBS's can say. */
    static String select(Job job) {
        Selection selection = job.spec().resources().selection();
        if (selection != null) {
            return selection.select();
        }
        Totals totals = job.requested();
        int nodes = Math.max(1, totals.nodes());
        return nodes + ":ncpus=" + Math.ceilDiv(totals.cpus(), nodes)
                + (totals.tasks() > nodes ? ":mpiprocs=" + Math.ceilDiv(totals.tasks(), nodes) : "")
                + (totals.gpus() > 0 ? ":ngpus=" + Math.ceilDiv(totals.gpus(), nodes) : "")
                + ":mem=" + Units.size(Math.ceilDiv(totals.memory().mebibytes(), nodes));
    }

    static String place(Job job) {
        ResourceRequest request = job.spec().resources();
        String place =
                request.selection() == null ? "scatter" : request.selection().place();
        return SelectParser.exclusive(place) == request.exclusive()
                ? place
                : request.exclusive() ? place + ":excl" : place.replaceAll("(?i)excl(host)?", "shared");
    }

    /** Nothing unless the job has run and ended. */
    static Optional<Integer> exitStatus(Job job) {
        if (!(job.state() instanceof JobState.Ended end) || end.run() == null) {
            return Optional.empty();
        }
        Status status = end.verdict().status();
        if (status == Status.TIMEOUT || status == Status.OUT_OF_MEMORY) {
            return Optional.of(status == Status.TIMEOUT ? OVER_WALLTIME : OVER_MEMORY);
        }
        return Optional.of(
                switch (end.report()) {
                    case Report.Exited exited ->
                        exited.exit().signal() == 0
                                ? exited.exit().status()
                                : SIGNALLED + exited.exit().signal();
                    case Report.NotStarted _ -> NOT_STARTED;
                    case Report.Lost _ -> LOST;
                    case null -> status == Status.CANCELLED ? SIGNALLED + Signal.TERM.number() : LOST;
                });
    }

    private Stream<Seat> seats() {
        return run().stream().flatMap(_ -> Seat.of(job()).stream());
    }
}
