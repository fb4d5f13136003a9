package io.muster.commands.sacct;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.commands.json.Doc;
import io.muster.commands.json.JobJson;
import io.muster.commands.json.TresJson;
import io.muster.commands.table.JobStep;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.job.ArrayPart;
import io.muster.core.job.Hold;
import io.muster.core.job.Job;
import io.muster.core.job.JobSpec;
import io.muster.core.job.JobState;
import io.muster.core.job.Usage;
import io.muster.core.job.Verdict;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.step.Step;
import io.muster.core.step.StepUsage;
import io.muster.core.user.Identity;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A job and its steps, as {@code sacct --json} and {@code /slurmdb/VERSION/jobs} give them. */
final class EntryJson {
    private EntryJson() {}

    static Doc of(Entry entry, String cluster, List<Entry> steps) {
        Job job = entry.job();
        JobSpec spec = entry.spec();
        JobView view = entry.view();
        Doc doc = outcome(
                        identity(entry, cluster),
                        entry,
                        job.state() instanceof JobState.Ended end ? end.verdict() : null)
                .flag("state.current", state(entry))
                .text("state.reason", Entry.reasonOf(view))
                .exit("derived_exit_code", entry.derivedExit())
                .put("time.submission", Doc.seconds(job.queuedAt()))
                .put("time.eligible", Doc.seconds(entry.eligible().orElse(null)))
                .put("time.start", Doc.seconds(entry.start().orElse(null)))
                .put("time.end", Doc.seconds(entry.end().orElse(null)))
                .number("time.planned", entry.planned().toSeconds())
                .minutes("time.limit", view.limit())
                .put("hold", job.gate().hold() != Hold.NONE)
                .number("priority", view.priority())
                .put("restart_cnt", job.restarts())
                .text("partition", view.partition())
                .text("nodes", entry.nodeList())
                .put("allocation_nodes", entry.totals().nodes())
                .text("constraints", spec.resources().constraint())
                .text("licenses", spec.resources().licenses())
                .text("exclusive", spec.resources().exclusive() ? "NODE" : "NO")
                .text("oversubscribe", "NO")
                .put("required.CPUs", job.requested().cpus())
                .number("required.memory_per_cpu", JobJson.memory(spec, MemoryRequest.Per.CPU))
                .number("required.memory_per_node", JobJson.memory(spec, MemoryRequest.Per.NODE))
                .text(
                        "reservation.name",
                        job.run().map(run -> run.allocation().reservation()).orElse(""))
                .joined("reservation.requested", spec.resources().reservations())
                .docs("tres.allocated", job.run().stream().flatMap(_ -> TresJson.of(entry.totals(), view.billing())))
                .docs("tres.requested", TresJson.of(job.requested(), view.billingAsked()))
                .docs("steps", steps.stream().map(EntryJson::step))
                .blank("block container sluid original_sluid extra failed_node mcs.label qosreq script used_gres")
                .zero("het.job_id reservation.id segment_size")
                .unset("het.job_offset")
                .empty("flags wckey.flags");
        return JobJson.expandedFiles(doc, JobJson.filesOf(job));
    }

    private static Doc identity(Entry entry, String cluster) {
        Job job = entry.job();
        JobSpec spec = entry.spec();
        ArrayPart array = job.array();
        return new Doc()
                .put("job_id", job.id().number())
                .text("name", spec.name())
                .text("cluster", cluster)
                .put("array.job_id", array == null ? 0 : array.arrayId().number())
                .put("array.limits.max.running.tasks", array == null ? 0 : array.throttle())
                .number("array.task_id", JobJson.taskOf(array, entry.task()))
                .text("array.task", JobJson.tasksOf(array, entry.task()))
                .text("user", job.origin().user().name())
                .text("group", job.origin().group().name())
                .text("account", spec.account())
                .text("association.account", spec.account())
                .text("association.cluster", cluster)
                .text("association.partition", "")
                .text("association.user", job.origin().user().name())
                .put("association.id", entry.display().associationId(job))
                .text("qos", requireNonNullElse(spec.qos(), JobFilter.DEFAULT_QOS))
                .text("wckey.wckey", spec.wckey())
                .text("comment.administrator", spec.adminComment())
                .text("comment.job", spec.comment())
                .text("comment.system", entry.causeOfEnd())
                .text("working_directory", spec.batch().workDir())
                .text("stdin", spec.batch().input())
                .text("stdout", spec.batch().output())
                .text("stderr", spec.batch().error());
    }

    /** What a job and a step both have. */
    private static Doc outcome(Doc doc, Entry entry, @Nullable Verdict verdict) {
        Identity by = verdict == null ? null : verdict.by();
        cpuTime(doc, "time.user", entry.cpuUsed(Usage::userCpu));
        cpuTime(doc, "time.system", entry.cpuUsed(Usage::systemCpu));
        cpuTime(doc, "time.total", entry.cpuUsed(Usage::totalCpu));
        return doc.put("time.elapsed", entry.elapsed().toSeconds())
                .put("time.suspended", entry.suspended().toSeconds())
                .exit("exit_code", entry.exit())
                .text("kill_request_user", by == null ? "" : by.name())
                .text("submit_line", entry.commandLine());
    }

    private static Doc step(Entry entry) {
        JobStep shown = requireNonNull(entry.step());
        Step step = shown.step();
        Step.End end = step.end();
        Doc doc = outcome(new Doc(), entry, end == null ? null : end.verdict())
                .text("step.id", entry.id(entry.job().id().toString()))
                .text("step.name", step.name())
                .flag("state", state(entry))
                .time("time.start", entry.start().orElse(null))
                .time("time.end", entry.end().orElse(null))
                .minutes("time.limit", shown.limit())
                .put("nodes.count", step.places().size())
                .text("nodes.range", shown.nodeList())
                .words("nodes.list", step.nodes())
                .put("tasks.count", step.tasks())
                .text("task.distribution", step.distribution())
                .docs("tres.allocated", TresJson.of(shown.totals(), 0))
                .text("CPU.governor", "0")
                .blank(
                        "step.stdin step.stdout step.stderr step.stdin_expanded step.stdout_expanded step.stderr_expanded")
                .zero("statistics.CPU.actual_frequency")
                .wrappedZero("CPU.requested_frequency.min CPU.requested_frequency.max statistics.energy.consumed");
        StepUsage usage = end == null ? StepUsage.NONE : end.usage();
        // Slurm's names for what the tasks took in, and what they put out.
        used(
                doc,
                "tres.requested",
                shown,
                usage.tasks(),
                List.of(
                        Map.entry("cpu", usage.cpu()),
                        Map.entry("mem", usage.memory()),
                        Map.entry("fs/disk", usage.read())));
        used(doc, "tres.consumed", shown, usage.tasks(), List.of(Map.entry("fs/disk", usage.written())));
        return doc;
    }

    private static void used(
            Doc doc, String key, JobStep step, int tasks, List<Map.Entry<String, StepUsage.Spread>> figures) {
        BiConsumer<String, BiFunction<String, StepUsage.Spread, Doc>> list = (name, amount) -> doc.docs(
                key + "." + name,
                figures.stream()
                        .filter(_ -> tasks > 0)
                        .map(figure -> amount.apply(figure.getKey(), figure.getValue())));
        list.accept("max", (tres, spread) -> ofTask(TresJson.of(tres, spread.most()), step, spread.mostRank()));
        list.accept("min", (tres, spread) -> ofTask(TresJson.of(tres, spread.least()), step, spread.leastRank()));
        list.accept("average", (tres, spread) -> TresJson.of(tres, spread.sum() / tasks));
        list.accept("total", (tres, spread) -> TresJson.of(tres, spread.sum()));
    }

    private static Doc ofTask(Doc amount, JobStep step, int rank) {
        return amount.put("task", rank).text("node", step.nodeOf(rank));
    }

    /** Without who cancelled it, which has a field of its own. */
    private static String state(Entry entry) {
        return entry.state().replaceFirst(" .*", "");
    }

    private static void cpuTime(Doc doc, String key, Duration time) {
        doc.put(key + ".seconds", time.toSeconds()).put(key + ".microseconds", time.toNanosPart() / 1000);
    }
}
