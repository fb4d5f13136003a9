package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.allocation.Exports;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Times;
import io.muster.core.api.JobView;
import io.muster.core.api.Reason;
import io.muster.core.catalog.UseSoFar;
import io.muster.core.job.ArrayPart;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobFiles;
import io.muster.core.job.JobSpec;
import io.muster.core.job.JobState;
import io.muster.core.job.Pbs;
import io.muster.core.job.PbsVariables;
import io.muster.core.job.Run;
import io.muster.core.job.Status;
import io.muster.core.job.Usage;
import io.muster.core.node.Traits;
import io.muster.core.resource.Counts;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.resource.Selection;
import io.muster.core.step.StepUsage;
import io.muster.core.value.Bytes;
import io.muster.core.value.IndexSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What qstat tells of jobs beyond their own records: their use, their comments, and the long form. */
final class JobReport {
    static final String NO_PROJECT = "_pbs_project_default";

    private static final int ASKED_AT_ONCE = 1000;

    private final Shell shell;
    private final String server;
    private final Times times;
    private final Map<Attempt, List<StepUsage>> steps = new HashMap<>();
    private final Map<Attempt, UseSoFar> running = new HashMap<>();
    private final Map<String, Map<String, String>> environments = new HashMap<>();

    JobReport(Shell shell, List<Entry> entries) {
        this.shell = shell;
        this.server = PbsId.server(shell);
        this.times = Times.of(shell);
        attempts(entries, true)
                .flatMap(some -> shell.cluster().steps(some, false).stream())
                .forEach(step -> PbsLines.set(
                        step.end(),
                        end -> steps.computeIfAbsent(step.id().attempt(), _ -> new ArrayList<>())
                                .add(end.usage())));
        attempts(entries, false)
                .flatMap(some -> shell.cluster().useSoFar(some).stream())
                .forEach(use -> running.put(use.attempt(), use));
    }

    Duration cpuTime(Entry entry) {
        UseSoFar use = running.get(entry.job().attempt());
        return use != null
                ? use.cpu()
                : stepsOf(entry)
                        .map(usage -> usage.userCpu().plus(usage.systemCpu()))
                        .reduce(scriptUsage(entry).totalCpu(), Duration::plus);
    }

    String comment(Entry entry) {
        Job job = entry.job();
        if (entry.array() && "BF".indexOf(entry.state()) >= 0) {
            return entry.finished() ? "Job Array finished" : "Job Array Began";
        }
        String ran = entry.run()
                .map(run ->
                        "Job run at %s on %s".formatted(times.format("%a %b %d at %R", run.start()), entry.vnodes()))
                .orElse("Job never ran");
        return switch (job.state()) {
            case JobState.Pending _ ->
                entry.view().reason().code() == Reason.Code.NONE
                        ? ""
                        : "Not Running: " + entry.view().reason();
            case JobState.Configuring(var run) ->
                "Not Running: waiting for %s to boot".formatted(run.allocation().nodeList());
            case JobState.Active _ -> ran;
            case JobState.Ended end ->
                ran
                        + switch (end.verdict().status()) {
                            case COMPLETED -> " and finished";
                            case CANCELLED -> " and terminated";
                            default -> " and failed";
                        }
                        + (end.verdict().detail() == null
                                ? ""
                                : ": " + end.verdict().detail());
        };
    }

    Blocks.Block block(Entry entry) {
        Job job = entry.job();
        JobSpec spec = job.spec();
        Pbs pbs = requireNonNullElse(spec.pbs(), Pbs.DEFAULT);
        Streams streams = Streams.of(spec, job.array() != null);
        Optional<Instant> end =
                Optional.of(entry.view()).filter(_ -> entry.finished()).flatMap(JobView::end);
        Optional<Instant> start = entry.run().map(Run::start);
        var block = new Blocks.Block(entry.id(server))
                .put("Job_Name", spec.name())
                .put(
                        "Job_Owner",
                        job.origin().user().name() + "@" + job.origin().host());
        entry.run().ifPresent(run -> used(entry, run, block));
        block.put("job_state", entry.state())
                .put("queue", entry.queue())
                .put("server", server)
                .put(
                        "Account_Name",
                        pbs.account() != null && pbs.account().equalsIgnoreCase(spec.account())
                                ? pbs.account()
                                : spec.account())
                .put("Checkpoint", "u")
                .put("ctime", time(job.queuedAt()))
                .put("depend", Depend.text(job, server))
                .put("Error_Path", path(entry, streams.error()))
                .put("exec_host", entry.hosts())
                .put("exec_vnode", entry.vnodes())
                .put("Execution_Time", time(job.gate().notBefore()))
                .put("Hold_Types", entry.holds())
                .put("interactive", spec.hasScript() ? null : Traits.TRUE)
                .put("Join_Path", spec.batch().error() == null && pbs.joinedStream() == 0 ? "oe" : pbs.join())
                .put("Keep_Files", pbs.keep())
                .put("Mail_Points", spec.pbs() == null && spec.mailEvents().isEmpty() ? "n" : pbs.mailPoints())
                .put("Mail_Users", spec.mailUser())
                .put("mtime", time(end.or(() -> start).orElse(job.queuedAt())))
                .put("Output_Path", path(entry, streams.output()))
                .put("Priority", pbs.priority() != 0 ? pbs.priority() : -spec.nice())
                .put("qtime", time(job.queuedAt()))
                .put("Rerunable", Blocks.flag(spec.requeue()));
        asked(entry, block);
        block.put("stime", time(start.orElse(null)))
                .put("obittime", time(end.orElse(null)))
                .put("Shell_Path_List", pbs.shell())
                .put("jobdir", start.isPresent() ? PbsVariables.folder(job, server) : null)
                .put("sandbox", pbs.sandbox() ? "PRIVATE" : null)
                .put("stagein", pbs.stageIn().isEmpty() ? null : pbs.stageIn())
                .put("stageout", pbs.stageOut().isEmpty() ? null : pbs.stageOut())
                .put("substate", substate(entry))
                .put("Variable_List", variables(entry))
                .put("comment", comment(entry))
                .put("etime", time(job.eligibleAt()))
                .put("run_count", start.isPresent() ? Integer.valueOf(job.restarts() + 1) : null)
                .put("Exit_status", exitStatus(entry).orElse(null))
                .put("Submit_arguments", job.origin().commandLine().replaceFirst("^qsub ?", ""));
        array(entry, block);
        JobView.Forecast forecast = entry.view().forecast();
        return block.put("estimated.start_time", forecast == null ? null : time(forecast.start()))
                .put("project", requireNonNullElse(spec.wckey(), NO_PROJECT))
                .put("Remove_Files", pbs.remove())
                .put("Submit_Host", job.origin().host());
    }

    private void used(Entry entry, Run run, Blocks.Block block) {
        Duration elapsed = entry.job().elapsed(shell.now());
        Duration cpu = cpuTime(entry);
        String memory = Units.kilobytes(peakMemory(entry));
        block.put("resources_used.cpupercent", 100 * cpu.toMillis() / Math.max(1, elapsed.toMillis()))
                .put("resources_used.cput", Units.clock(cpu))
                .put("resources_used.mem", memory)
                .put("resources_used.ncpus", run.allocation().totals().cpus())
                .put("resources_used.vmem", memory)
                .put("resources_used.walltime", Units.clock(elapsed));
    }

    private static void asked(Entry entry, Blocks.Block block) {
        ResourceRequest request = entry.job().spec().resources();
        Selection selection = request.selection();
        var list = new TreeMap<String, Object>();
        Counts counted = request.licenses().plus(selection == null ? request.gres() : selection.gres());
        counted.names().forEach(name -> list.put(name, counted.get(name)));
        entry.memory().ifPresent(memory -> list.put("mem", Units.size(memory)));
        entry.walltime().ifPresent(length -> list.put("walltime", Units.clock(length)));
        if (entry.job().requested().gpus() > 0) {
            list.put("ngpus", entry.job().requested().gpus());
        }
        if (Entry.select(entry.job()).contains("mpiprocs=")) {
            list.put("mpiprocs", entry.job().requested().tasks());
        }
        list.put("ncpus", entry.cpus());
        list.put("nodect", entry.chunks());
        list.put("place", Entry.place(entry.job()));
        list.put("select", Entry.select(entry.job()));
        list.forEach((name, value) -> block.put("Resource_List." + name, value));
    }

    private void array(Entry entry, Blocks.Block block) {
        ArrayPart part = entry.job().array();
        if (part == null) {
            return;
        }
        if (!entry.array()) {
            block.put("array_id", part.arrayId() + "[]." + server)
                    .put("array_index", part.tasks().first());
            return;
        }
        ArrayPart.Shape shape = part.shape();
        IndexSet waiting = entry.waiting();
        long exiting = count(entry, Set.of(Status.COMPLETING));
        long running = count(entry, Set.of(Status.RUNNING, Status.SUSPENDED));
        block.put("array", Traits.TRUE)
                .put(
                        "array_state_count",
                        "Queued:%d Running:%d Exiting:%d Expired:%d"
                                .formatted(
                                        waiting.size(),
                                        running,
                                        exiting,
                                        shape.count() - waiting.size() - running - exiting))
                .put(
                        "array_indices_submitted",
                        shape.min() + "-" + shape.max() + (shape.step() > 1 ? ":" + shape.step() : ""))
                .put("array_indices_remaining", waiting.isEmpty() ? "-" : waiting.toString())
                .put("max_run_subjobs", part.throttle() == 0 ? null : part.throttle());
    }

    private static long count(Entry array, Set<Status> statuses) {
        return array.members().stream()
                .filter(view -> statuses.contains(view.job().status()))
                .count();
    }

    /** An array's is 0 if all its subjobs' are, and otherwise 1. */
    private static Optional<Integer> exitStatus(Entry entry) {
        if (!entry.array() || !entry.finished()) {
            return Entry.exitStatus(entry.job());
        }
        return Optional.of(
                count(entry, Set.of(Status.COMPLETED)) == entry.members().size() ? 0 : 1);
    }

    private static int substate(Entry entry) {
        return switch (entry.state()) {
            case 'Q' -> 10;
            case 'H' -> entry.job().gate().dependency().met() ? 20 : 22;
            case 'W' -> 30;
            case 'R' -> 42;
            case 'S' -> 43;
            case 'E' -> 51;
            case 'B' -> 70;
            default ->
                entry.job().status() == Status.CANCELLED
                        ? 91
                        : exitStatus(entry).orElse(1) == 0 ? 92 : 93;
        };
    }

    /** Only a job's owner and an administrator get its environment. */
    private Map<String, String> variables(Entry entry) {
        Job job = entry.job();
        var variables = new LinkedHashMap<String, String>();
        if (job.spec().resources().selection() != null) {
            variables.putAll(environments.computeIfAbsent(
                    job.origin().user().id() + job.payload().environment(),
                    _ -> shell.cluster()
                            .payload(shell.caller(), job.id())
                            .map(payload -> Exports.entries(payload.environment()))
                            .orElse(Map.of())));
            variables.replaceAll((_, value) -> Bytes.ofRaw(value).utf8());
        }
        variables.put("PBS_O_WORKDIR", job.origin().folder());
        variables.put("PBS_O_QUEUE", entry.queue());
        variables.put("PBS_O_HOST", job.origin().host());
        return variables;
    }

    private String path(Entry entry, String pattern) {
        Job job = entry.job();
        String own = entry.array() ? pattern.replaceAll("(?<!%)%a", Pbs.INDEX) : pattern;
        return job.origin().host() + ":" + JobFiles.path(job, own);
    }

    private @Nullable String time(@Nullable Instant time) {
        return time == null ? null : times.format(Units.DATE, time);
    }

    private long peakMemory(Entry entry) {
        UseSoFar use = running.get(entry.job().attempt());
        return use != null
                ? use.peakMemory()
                : stepsOf(entry)
                        .map(usage -> usage.memory().sum())
                        .reduce(scriptUsage(entry).peakMemory(), Math::max);
    }

    /** Of those that have started, in portions. */
    private static Stream<List<Attempt>> attempts(List<Entry> entries, boolean finished) {
        return entries.stream()
                .filter(entry -> entry.run().isPresent() && entry.finished() == finished)
                .map(entry -> entry.job().attempt())
                .distinct()
                .gather(Gatherers.windowFixed(ASKED_AT_ONCE));
    }

    private Stream<StepUsage> stepsOf(Entry entry) {
        return steps.getOrDefault(entry.job().attempt(), List.of()).stream();
    }

    private static Usage scriptUsage(Entry entry) {
        return entry.job().state() instanceof JobState.Ended end ? end.usage() : Usage.NONE;
    }
}
