package io.muster.commands.sacct;

import static io.muster.commands.sacct.AccountingField.fixed;
import static io.muster.commands.sacct.AccountingField.ofBoth;
import static io.muster.commands.sacct.AccountingField.ofJob;
import static java.util.Objects.requireNonNullElse;

import io.muster.commands.table.StepRef;
import io.muster.commands.text.Tres;
import io.muster.core.api.JobFilter;
import io.muster.core.job.JobFiles;
import io.muster.core.value.TimeLimit;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every field of sacct, by name. */
final class AccountingFields {
    private static final String UNKNOWN = "Unknown";

    private static final List<AccountingField> IDENTITY = List.of(
            ofBoth("JobID", -12, entry -> entry.id(entry.display().label(entry.job(), entry.task()))),
            ofBoth("JobIDRaw", -12, entry -> entry.id(entry.job().id().toString())),
            ofBoth(
                    "JobName",
                    10,
                    entry -> entry.step() ? StepRef.BATCH : entry.spec().name()),
            ofBoth("Cluster", 10, entry -> entry.display().clusterName()),
            ofBoth("Account", 10, entry -> entry.spec().account()),
            ofJob("User", 9, entry -> entry.job().origin().user().name()),
            ofJob("UID", 6, entry -> entry.job().origin().user().id()),
            ofJob("Group", 9, entry -> entry.job().origin().group().name()),
            ofJob("GID", 6, entry -> entry.job().origin().group().id()),
            ofJob("Partition", 10, entry -> entry.view().partition()),
            ofJob("QOS", 10, entry -> requireNonNullElse(entry.spec().qos(), JobFilter.DEFAULT_QOS)),
            ofJob("WCKey", 10, entry -> entry.spec().wckey()),
            ofJob("Comment", 14, entry -> entry.spec().comment()),
            ofJob("AdminComment", 15, entry -> entry.spec().adminComment()),
            ofJob("SystemComment", 15, entry -> entry.job().causeOfEnd()),
            ofJob("SubmitLine", 20, entry -> entry.job().origin().commandLine()),
            ofJob("WorkDir", 20, entry -> entry.spec().batch().workDir()),
            ofJob("StdIn", 20, entry -> JobFiles.of(entry.job()).input()),
            ofJob("StdOut", 20, entry -> JobFiles.of(entry.job()).output()),
            ofJob("StdErr", 20, entry -> JobFiles.of(entry.job()).error()));

    private static final List<AccountingField> PROGRESS = List.of(
            ofBoth("State", 10, Entry::state),
            ofBoth("ExitCode", 8, Entry::exit),
            ofJob("Reason", 22, entry -> Entry.reasonOf(entry.view())),
            ofJob("Priority", 10, entry -> entry.view().priority()),
            ofJob("Restarts", 8, entry -> entry.job().restarts()),
            time("Submit", Entry::submitted),
            time("Eligible", Entry::eligible),
            time("Start", Entry::start),
            time("End", Entry::end),
            ofBoth("Elapsed", 10, entry -> TimeLimit.clock(entry.elapsed())),
            ofBoth("ElapsedRaw", 10, entry -> entry.elapsed().toSeconds()),
            ofBoth("Suspended", 10, entry -> TimeLimit.clock(entry.suspended())),
            ofBoth("CPUTime", 10, entry -> TimeLimit.clock(entry.cpuTime())),
            ofBoth("CPUTimeRAW", 10, entry -> entry.cpuTime().toSeconds()),
            ofJob("Timelimit", 10, entry -> entry.view().limit()),
            ofJob(
                    "TimelimitRaw",
                    10,
                    entry -> entry.view().limit().unlimited()
                            ? "UNLIMITED"
                            : Integer.toString(entry.view().limit().minutes())));

    private static final List<AccountingField> RESOURCES = List.of(
            ofBoth("AllocCPUS", 10, entry -> entry.totals().cpus()),
            ofBoth("NCPUS", 10, entry -> entry.totals().cpus()),
            ofBoth("ReqCPUS", 8, entry -> entry.requested().cpus()),
            ofBoth(
                    "AllocNodes",
                    10,
                    entry -> entry.job().run().isEmpty() ? 0 : entry.totals().nodes()),
            ofBoth("NNodes", 8, entry -> entry.totals().nodes()),
            ofBoth("ReqNodes", 8, entry -> entry.requested().nodes()),
            ofBoth("NodeList", 15, Entry::nodeList),
            ofBoth("AllocTRES", 10, Entry::allocatedTres),
            ofJob("ReqTRES", 10, entry -> Tres.accountingOrder(entry.requested(), entry.units()::memory)),
            ofJob("ReqMem", 10, entry -> entry.units().memory(entry.requested().memory())),
            ofJob("Constraints", 19, entry -> entry.spec().resources().constraint()),
            fixed("NTasks", 8, "", "1"));

    private static final List<AccountingField> UNUSED = List.of(
            fixed("AssocID", 7, "0", "0"),
            fixed("BlockID", 16, "", ""),
            fixed("ConsumedEnergy", 14, "0", "0"),
            fixed("ConsumedEnergyRaw", 17, "0", "0"),
            fixed("Container", 19, "", ""),
            fixed("DBIndex", -10, "0", "0"),
            fixed("DerivedExitCode", 15, "0:0", ""),
            fixed("Extra", 14, "", ""),
            fixed("FailedNode", 10, "", ""),
            fixed("Flags", 19, "", ""),
            fixed("Layout", 9, "", UNKNOWN),
            fixed("Licenses", 10, "", ""),
            fixed("McsLabel", 12, "", ""),
            fixed("QOSRAW", 6, "1", ""),
            fixed("ReqCPUFreq", 10, UNKNOWN, "0"),
            fixed("ReqCPUFreqGov", 13, UNKNOWN, "0"),
            fixed("ReqCPUFreqMax", 13, UNKNOWN, "0"),
            fixed("ReqCPUFreqMin", 13, UNKNOWN, "0"),
            fixed("Reservation", 20, "", ""),
            fixed("ReservationId", 8, "", ""),
            fixed("WCKeyID", 10, "0", ""));

    private static final TreeMap<String, AccountingField> BY_NAME = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        // Slurm renamed the fields for time spent waiting, and scripts use both sets of names.
        Stream.of(
                        IDENTITY,
                        PROGRESS,
                        RESOURCES,
                        UsageFields.ALL,
                        UNUSED,
                        waiting("Planned", "PlannedCPU"),
                        waiting("Reserved", "ResvCPU"))
                .flatMap(List::stream)
                .forEach(field -> BY_NAME.put(field.name(), field));
    }

    private AccountingFields() {}

    static List<String> names() {
        return List.copyOf(BY_NAME.keySet());
    }

    /** The first field, in alphabetical order, whose name starts so. */
    static Optional<AccountingField> find(String start) {
        return Optional.ofNullable(BY_NAME.ceilingEntry(start))
                .map(Map.Entry::getValue)
                .filter(field -> !start.isEmpty() && field.name().regionMatches(true, 0, start, 0, start.length()));
    }

    private static List<AccountingField> waiting(String wallName, String cpuName) {
        return List.of(
                ofJob(wallName, 10, entry -> TimeLimit.clock(entry.planned())),
                ofJob(cpuName, 10, entry -> TimeLimit.clock(entry.plannedCpuTime())),
                ofJob(cpuName + "RAW", 10, entry -> entry.plannedCpuTime().toSeconds()));
    }

    private static AccountingField time(String name, Function<Entry, Optional<Instant>> time) {
        return ofBoth(
                name,
                19,
                entry -> time.apply(entry).map(entry.display().times()::format).orElse(UNKNOWN));
    }
}
