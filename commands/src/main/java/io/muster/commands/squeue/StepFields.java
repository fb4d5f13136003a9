package io.muster.commands.squeue;

import static io.muster.commands.table.Field.fixed;
import static io.muster.commands.table.Field.number;
import static io.muster.commands.table.Field.text;

import io.muster.commands.table.Field;
import io.muster.commands.table.FieldTable;
import io.muster.commands.table.StepRef;
import io.muster.core.value.HostList;
import java.util.Comparator;
import java.util.List;

/** What {@code squeue --steps} can show about a step. A running job has one: its batch script. */
final class StepFields {
    static final String DEFAULT = "%.15i %.8j %.9P %.8u %.9M %N";

    private static final String NULL = "(null)";

    private static final List<Field<QueueRow>> OWN = List.of(
            Field.<QueueRow>text("i StepID", "STEPID", row -> row.label() + "." + StepRef.BATCH)
                    .orderedBy(QueueRow.BY_ID),
            number("JobID", "JOB_ID", row -> row.job().id().number()),
            fixed("j StepName Name", "NAME", StepRef.BATCH),
            text("StepState", "STATE", row -> row.status().name()),
            text("N Nodes", "NODELIST", QueueRow::batchHost)
                    .orderedBy(Comparator.comparing(QueueRow::batchHost, HostList.ORDER)),
            number(
                    "NumCPUs",
                    "NUM_CPUS",
                    row -> row.job()
                            .run()
                            .orElseThrow()
                            .allocation()
                            .first()
                            .resources()
                            .cpus()),
            fixed("A NumTasks", "TASKS", "1"),
            fixed("l TimeLimit", "TIME_LIMIT", "UNLIMITED"),
            fixed("CPUFreq", "CPU_FREQ", "0-0:0"),
            fixed("ResvPorts", "RESERVED_PORTS", NULL),
            fixed("cpus-per-tres", "CPUS_PER_TRES", NULL),
            fixed("mem-per-tres", "MEM_PER_TRES", NULL),
            fixed("tres-bind", "TRES_BIND", NULL),
            fixed("tres-freq", "TRES_FREQ", NULL),
            fixed("b tres-per-node gres", "TRES_PER_NODE", NULL),
            fixed("tres-per-socket", "TRES_PER_SOCKET", NULL),
            fixed("tres-per-step tres-per-job", "TRES_PER_STEP", NULL),
            fixed("tres-per-task", "TRES_PER_TASK", NULL));

    static final FieldTable<QueueRow> TABLE = new FieldTable<>(
            List.of(JobFields.SHARED_WITH_STEPS, OWN), "%b|%i|%j|%l|%u|%A|%M|%N|%P|%S|%U|", List.of(DEFAULT));

    private StepFields() {}
}
