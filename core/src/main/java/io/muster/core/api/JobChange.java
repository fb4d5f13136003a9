package io.muster.core.api;

import io.muster.core.job.Condition;
import io.muster.core.job.Dependency;
import io.muster.core.job.MailEvent;
import io.muster.core.job.Pbs;
import io.muster.core.resource.Constraint;
import io.muster.core.resource.Counts;
import io.muster.core.resource.GpuCount;
import io.muster.core.resource.GresRequest;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.Range;
import io.muster.core.resource.Selection;
import io.muster.core.resource.SwitchLimit;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One {@code Key=Value} of {@code scontrol update}. Null clears a value. */
public sealed interface JobChange {
    record Name(String name) implements JobChange {}

    record Comment(@Nullable String text) implements JobChange {}

    record AdminComment(@Nullable String text) implements JobChange {}

    record Account(@Nullable String name) implements JobChange {}

    record Qos(@Nullable String name) implements JobChange {}

    record Wckey(@Nullable String name) implements JobChange {}

    record MailEvents(List<MailEvent> events) implements JobChange {}

    record MailUser(@Nullable String address) implements JobChange {}

    record Requeueable(boolean allowed) implements JobChange {}

    record Nice(int nice) implements JobChange {}

    /** Zero holds the job; anything else releases it with that priority. */
    record Priority(long priority) implements JobChange {}

    record Throttle(int tasks) implements JobChange {}

    record Limit(TimeLimit limit) implements JobChange {}

    /** Lengthens the time limit, or shortens it if negative. */
    record LimitBy(Duration difference) implements JobChange {}

    /** Sets a running job's time limit so that it ends then. */
    record EndAt(Instant time) implements JobChange {}

    record MinTime(@Nullable TimeLimit limit) implements JobChange {}

    record Deadline(@Nullable Instant time) implements JobChange {}

    record Begin(Instant time) implements JobChange {}

    record Depend(Dependency dependency) implements JobChange {}

    record Partitions(List<String> names) implements JobChange {}

    record Nodes(Range count) implements JobChange {}

    record Tasks(int count) implements JobChange {}

    /** The job's total, reached by changing its tasks, or its CPUs per task if it has but one. */
    record Cpus(int count) implements JobChange {}

    record TasksPerNode(int count) implements JobChange {}

    record CpusPerTask(int count) implements JobChange {}

    record MinCpusPerNode(int count) implements JobChange {}

    record Memory(MemoryRequest memory) implements JobChange {}

    record Gres(GresRequest gres) implements JobChange {}

    record Gpus(@Nullable GpuCount count) implements JobChange {}

    record GpusPerTask(@Nullable GpuCount count) implements JobChange {}

    record Licenses(Counts counts) implements JobChange {}

    record Reservations(List<String> names) implements JobChange {}

    record Switches(@Nullable SwitchLimit limit) implements JobChange {}

    record Features(@Nullable Constraint constraint) implements JobChange {}

    record Prefer(@Nullable Constraint constraint) implements JobChange {}

    record RequiredNodes(List<String> names) implements JobChange {}

    record ExcludedNodes(List<String> names) implements JobChange {}

    record Exclusive(boolean wholeNodes) implements JobChange {}

    /** Replaces every size of the request. */
    record Select(Selection selection) implements JobChange {}

    record OfPbs(Pbs attributes) implements JobChange {}

    /** Adds one of the conditions that a job submitted with PBS's {@code depend=on:N} has been waiting to be given. */
    record Precede(Condition condition) implements JobChange {}

    record WorkDir(String path) implements JobChange {}

    record Input(String pattern) implements JobChange {}

    record Output(String pattern) implements JobChange {}

    record ErrorOutput(@Nullable String pattern) implements JobChange {}
}
