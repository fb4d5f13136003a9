package io.muster.commands.json;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.shell.Shell;
import io.muster.commands.table.Display;
import io.muster.commands.table.JobStep;
import io.muster.commands.text.Gres;
import io.muster.commands.text.Sizes;
import io.muster.commands.text.Tres;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.api.NodeView;
import io.muster.core.job.ArrayPart;
import io.muster.core.job.Attempt;
import io.muster.core.job.Dependency;
import io.muster.core.job.Eviction;
import io.muster.core.job.Exit;
import io.muster.core.job.Hold;
import io.muster.core.job.Job;
import io.muster.core.job.JobFiles;
import io.muster.core.job.JobSpec;
import io.muster.core.job.JobState;
import io.muster.core.job.Run;
import io.muster.core.job.Status;
import io.muster.core.node.NodeSpec;
import io.muster.core.resource.Allocation;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.resource.SwitchLimit;
import io.muster.core.resource.Totals;
import io.muster.core.step.Step;
import io.muster.core.value.HostList;
import io.muster.core.value.MemorySize;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs of the queue, as squeue, scontrol and {@code /slurm/VERSION/jobs} give them. */
public final class JobJson {
    /** What Slurm shows for a job that sets no threads aside. */
    private static final int NO_THREAD_SPEC = 32_766;

    private static final Doc LACKING = lacking();

    private final Display display;
    private final String clusterName;
    private final Map<String, NodeSpec> nodes;
    private final Map<Attempt, List<Step>> steps;

    /** One record, or one task of a folded one; {@code task} is {@link Display#WHOLE_RECORD} for the former. */
    public record Row(JobView view, int task) {}

    private JobJson(Shell shell, List<Job> jobs) {
        display = new Display(shell);
        clusterName = display.clusterName();
        nodes = jobs.stream().noneMatch(job -> job.run().isPresent())
                ? Map.of()
                : shell.cluster().nodes().stream()
                        .map(NodeView::spec)
                        .collect(Collectors.toMap(NodeSpec::name, node -> node));
        steps = JobStep.fetch(shell.cluster(), jobs.stream().filter(Job::ended).toList(), false);
    }

    public static Body of(Shell shell, List<JobView> views) {
        return ofRows(
                shell,
                views.stream().map(view -> new Row(view, Display.WHOLE_RECORD)).toList());
    }

    public static Body ofRows(Shell shell, List<Row> rows) {
        var json = new JobJson(shell, rows.stream().map(row -> row.view.job()).toList());
        return Body.list("jobs", rows.stream().map(json::job))
                .and(new Doc().time("last_backfill", shell.now()))
                .updated(shell.now());
    }

    /** Running steps, as {@code squeue --steps} and {@code scontrol show step} give them. */
    public static Body ofSteps(Shell shell, List<JobStep> running) {
        String cluster = shell.cluster().about().settings().name();
        return Body.list("steps", running.stream().map(step -> step(step, cluster, shell.now())))
                .updated(shell.now());
    }

    /** The index of a single task; null for a plain job or several tasks. */
    public static @Nullable Integer taskOf(@Nullable ArrayPart array, int task) {
        if (task != Display.WHOLE_RECORD) {
            return task;
        }
        return array == null || array.folded() ? null : array.tasks().first();
    }

    /** The indices of several tasks; empty for one. */
    public static String tasksOf(@Nullable ArrayPart array, int task) {
        return array == null || taskOf(array, task) != null ? "" : array.indices();
    }

    /** Null unless the job asks for memory in this way. */
    public static @Nullable Long memory(JobSpec spec, MemoryRequest.Per per) {
        MemoryRequest memory = spec.resources().memory();
        return memory == null || memory.per() != per ? null : memory.size().mebibytes();
    }

    /** The paths of a script's streams with their patterns filled in, which both kinds of answer have. */
    public static Doc expandedFiles(Doc doc, JobFiles files) {
        return doc.text("stdin_expanded", files.input())
                .text("stdout_expanded", files.output())
                .text("stderr_expanded", files.error());
    }

    /** Empty for a job without a script. */
    public static JobFiles filesOf(Job job) {
        return job.spec().hasScript() ? JobFiles.of(job) : new JobFiles("", "", "");
    }

    private Doc job(Row row) {
        Doc doc = identity(row.view.job(), row.task);
        state(doc, row.view);
        times(doc, row.view);
        request(doc, row.view);
        placement(doc, row.view);
        return doc.with(LACKING);
    }

    private Doc identity(Job job, int task) {
        JobSpec spec = job.spec();
        ArrayPart array = job.array();
        JobFiles files = filesOf(job);
        return expandedFiles(new Doc(), files)
                .put("job_id", job.id().number())
                .text("name", spec.name())
                .text("cluster", clusterName)
                .number("array_job_id", array == null ? 0 : array.arrayId().number())
                .number("array_task_id", taskOf(array, task))
                .number("array_max_tasks", array == null ? 0 : array.throttle())
                .text("array_task_string", tasksOf(array, task))
                .put("user_id", job.origin().user().id())
                .text("user_name", job.origin().user().name())
                .put("group_id", job.origin().group().id())
                .text("group_name", job.origin().group().name())
                .text("account", spec.account())
                .put("association_id", display.associationId(job))
                .text("qos", requireNonNullElse(spec.qos(), JobFilter.DEFAULT_QOS))
                .text("wckey", spec.wckey())
                .text("comment", spec.comment())
                .text("admin_comment", spec.adminComment())
                .text("allocating_node", job.origin().host())
                .text("submit_line", job.origin().commandLine())
                .put("batch_flag", spec.hasScript())
                .text("command", spec.batch().command())
                .text("current_working_directory", spec.batch().workDir())
                .text("standard_input", files.input())
                .text("standard_output", files.output())
                .text("standard_error", files.error())
                .words("mail_type", spec.mailEvents())
                .text(
                        "mail_user",
                        requireNonNullElse(spec.mailUser(), job.origin().user().name()))
                .text("step_id.sluid", "")
                .unset("step_id.step_het_component")
                .number("step_id.job_id", job.id().number())
                .text("step_id.step_id", "entire");
    }

    private void state(Doc doc, JobView view) {
        Job job = view.job();
        Dependency dependency = job.gate().dependency();
        doc.words("job_state", states(job))
                .text("state_reason", view.reason().word())
                .text("state_description", view.reason().nodes().isEmpty() ? "" : view.reason())
                .text("system_comment", job.causeOfEnd())
                .put("hold", job.gate().hold() != Hold.NONE)
                .text("dependency", dependency.met() ? "" : dependency)
                .number("priority", view.priority())
                .put("nice", job.spec().nice())
                .put("requeue", job.spec().requeue())
                .put("restart_cnt", job.restarts())
                .words("flags", job.spec().killOnInvalidDependency() ? List.of("KILL_INVALID_DEPENDENCY") : List.of())
                .exit("exit_code", job.state() instanceof JobState.Ended end ? end.scriptExit() : Exit.ZERO)
                .exit("derived_exit_code", JobStep.derivedExit(job, steps.getOrDefault(job.attempt(), List.of())));
    }

    /** Slurm has a base state, which clients take from the head of the list, and flags for the passing ones. */
    private static List<Status> states(Job job) {
        return switch (job.state()) {
            case JobState.Configuring _ -> List.of(Status.RUNNING, Status.CONFIGURING);
            case JobState.Completing ending ->
                List.of(
                        ending.verdict().requeue()
                                ? Status.PENDING
                                : ending.verdict().status(),
                        Status.COMPLETING);
            case JobState.Pending _, JobState.Running _, JobState.Suspended _, JobState.Ended _ ->
                List.of(job.status());
        };
    }

    private void times(Doc doc, JobView view) {
        Job job = view.job();
        Instant suspended = job.state() instanceof JobState.Suspended state ? state.since() : null;
        TimeLimit least = job.spec().minTime();
        doc.time("submit_time", job.queuedAt())
                .time("eligible_time", job.eligibleAt() == null ? job.gate().notBefore() : job.eligibleAt())
                .time("accrue_time", job.eligibleAt())
                .time("start_time", view.start().orElse(null))
                .time("end_time", view.end().orElse(null))
                .time("deadline", job.spec().deadline())
                .time(
                        "preempt_time",
                        job.run().map(Run::eviction).map(Eviction::at).orElse(null))
                .time("suspend_time", suspended)
                .number(
                        "pre_sus_time",
                        suspended == null ? 0 : job.elapsed(display.now()).toSeconds())
                .time(
                        "last_sched_evaluation",
                        job.pending() ? display.now() : view.start().orElse(null))
                .minutes("time_limit", view.limit())
                .number("time_minimum", least == null ? 0 : least.minutes());
    }

    private static void request(Doc doc, JobView view) {
        JobSpec spec = view.job().spec();
        ResourceRequest asked = spec.resources();
        int cpusPerTask = Math.max(1, asked.cpusPerTask());
        SwitchLimit switches = asked.switches();
        doc.number("cpus_per_task", cpusPerTask)
                .number("max_nodes", asked.nodes() == null ? 0 : asked.nodes().max())
                .number("tasks_per_node", asked.tasksPerNode())
                .number("tasks_per_tres", asked.tasksPerGpu())
                .number(
                        "minimum_cpus_per_node",
                        Math.max(asked.minCpusPerNode(), cpusPerTask * Math.max(1, asked.tasksPerNode())))
                .number("memory_per_cpu", memory(spec, MemoryRequest.Per.CPU))
                .number("memory_per_node", memory(spec, MemoryRequest.Per.NODE))
                .number(
                        "minimum_tmp_disk_per_node",
                        requireNonNullElse(asked.tmpDisk(), MemorySize.ZERO).mebibytes())
                .positive("sockets_per_node", asked.sockets())
                .positive("cores_per_socket", asked.coresPerSocket())
                .positive("threads_per_core", asked.threadsPerCore())
                .text("features", asked.constraint())
                .text("prefer", asked.preference())
                .text("required_nodes", HostList.foldSorted(asked.requiredNodes()))
                .text("excluded_nodes", HostList.foldSorted(asked.excludedNodes()))
                .put("contiguous", asked.contiguous())
                .words("shared", asked.exclusive() ? List.of("none") : List.of())
                .text("licenses", asked.licenses())
                .put("required_switches", switches == null ? 0 : switches.count())
                .text("tres_per_job", Gres.perJob(asked).orElse(""))
                .text("tres_per_node", Gres.perNode(asked).orElse(""))
                .text("tres_per_task", Gres.perTask(asked).orElse(""))
                .text("cpus_per_tres", Gres.cpusPerTres(asked).orElse(""))
                .text("memory_per_tres", Gres.memoryPerTres(asked).orElse(""))
                .text("tres_req_str", TresJson.line(view.job().requested(), view.billingAsked()));
        if (asked.tasksPerSocket() == 0) {
            doc.infinite("tasks_per_socket");
        } else {
            doc.number("tasks_per_socket", asked.tasksPerSocket());
        }
    }

    private void placement(Doc doc, JobView view) {
        Optional<Allocation> held = view.job().run().map(Run::allocation);
        Totals totals = view.totals();
        doc.text("partition", view.partition())
                .joined("resv_name", view.job().reservations())
                .number("cpus", totals.cpus())
                .number("node_count", totals.nodes())
                .number("tasks", totals.tasks())
                .number("billable_tres", held.isPresent() ? view.billing() : null)
                .text("nodes", held.map(Allocation::nodeList).orElse(""))
                .text("batch_host", held.map(all -> all.first().node()).orElse(""))
                .text(
                        "scheduled_nodes",
                        view.forecast() == null
                                ? ""
                                : view.forecast().allocation().nodeList())
                .text("licenses_allocated", held.map(Allocation::licenses).orElse(null))
                .text("tres_alloc_str", held.isPresent() ? TresJson.line(totals, view.billing()) : "")
                .words("gres_detail", held.map(this::gres).orElse(List.of()))
                .put(
                        "job_resources",
                        held.map(all -> resources(view.job(), all)).orElse(null));
    }

    private List<String> gres(Allocation held) {
        return held.shares().stream()
                .filter(share -> !share.resources().gpus().isEmpty()
                        || !share.resources().gres().isEmpty())
                .flatMap(share ->
                        Stream.ofNullable(nodes.get(share.node())).map(node -> Gres.used(node, share.resources())))
                .toList();
    }

    /** A job holds a number of a node's CPUs and not particular ones, so no sockets are listed. */
    private static Doc resources(Job job, Allocation held) {
        Stream<Doc> shares = IntStream.range(0, held.shares().size()).mapToObj(index -> {
            Allocation.Share share = held.shares().get(index);
            return new Doc()
                    .put("index", index)
                    .text("name", share.node())
                    .put("cpus.count", share.resources().cpus())
                    .put("memory.allocated", share.resources().memory())
                    .zero("cpus.used memory.used")
                    .empty("sockets");
        });
        return new Doc()
                .words("select_type", List.of("CPU", "MEMORY"))
                .put("nodes.count", held.shares().size())
                .flag("nodes.select_type", "ONE_ROW")
                .text("nodes.list", held.nodeList())
                .put("nodes.whole", job.spec().resources().exclusive())
                .docs("nodes.allocation", shares)
                .put("cpus", held.totals().cpus())
                .positive("threads_per_core", job.spec().resources().threadsPerCore());
    }

    private static Doc lacking() {
        return new Doc()
                .blank("batch_features burst_buffer burst_buffer_state cluster_features container container_id cron")
                .blank("extra failed_node federation_origin federation_siblings_active federation_siblings_viable")
                .blank("het_job_id_set mcs_label network selinux_context tres_bind tres_freq tres_per_socket")
                .zero("core_spec segment_size sockets_per_board maximum_switch_wait_time")
                .wrappedZero(
                        "delay_boot het_job_id het_job_offset max_cpus tasks_per_board preemptable_time resize_time")
                .unset("cpu_frequency_minimum cpu_frequency_maximum cpu_frequency_governor")
                .infinite("tasks_per_core")
                .empty("job_size_str power.flags priority_by_partition")
                .flag("profile", "NOT_SET")
                .put("thread_spec", NO_THREAD_SPEC)
                .put("reboot", false);
    }

    private static Doc step(JobStep shown, String cluster, Instant now) {
        Job job = shown.job();
        Step step = shown.step();
        return new Doc()
                .text("id", job.id() + "." + shown.suffix())
                .text("name", step.name())
                .put("array.job_id", job.array() == null ? 0 : job.leadId().number())
                .put("array.task_id", requireNonNullElse(taskOf(job.array(), Display.WHOLE_RECORD), 0))
                .text("cluster", cluster)
                .text("partition", job.run().orElseThrow().partition())
                .text("user", job.origin().user().name())
                .flag("state", shown.status())
                .text("nodes", shown.nodeList())
                .put("number_cpus", shown.totals().cpus())
                .put("number_tasks", step.tasks())
                .time("time.start", step.start())
                .put("time.running", Duration.between(step.start(), now).toSeconds())
                .minutes("time.limit", shown.limit())
                .text("submit_line", step.commandLine())
                .text("task.distribution", step.distribution())
                .text("tres.allocation", Tres.ofStep(shown.totals(), Sizes::format))
                .text("tres.per.node", shown.gpusPerNode().orElse(""));
    }
}
