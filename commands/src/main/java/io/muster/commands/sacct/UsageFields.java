package io.muster.commands.sacct;

import io.muster.core.job.Usage;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The fields that tell what a step used. A batch step is one task on one node, so its least, average, most and total
 * are the same figure.
 */
final class UsageFields {
    static final List<AccountingField> ALL = List.of(
            cpu("TotalCPU", Usage::totalCpu),
            cpu("UserCPU", Usage::userCpu),
            cpu("SystemCPU", Usage::systemCpu),
            ofStep("AveCPU", 10, (_, usage) -> TimeLimit.clock(usage.totalCpu())),
            ofStep("MinCPU", 10, (_, usage) -> TimeLimit.clock(usage.totalCpu())),
            node("MinCPUNode", 10),
            zero("MinCPUTask", 10),
            ofStep("AveRSS", 10, UsageFields::memory),
            ofStep("MaxRSS", 10, UsageFields::memory),
            node("MaxRSSNode", 10),
            zero("MaxRSSTask", 10),
            ofStep("AveDiskRead", 14, UsageFields::read),
            ofStep("MaxDiskRead", 12, UsageFields::read),
            node("MaxDiskReadNode", 15),
            zero("MaxDiskReadTask", 15),
            ofStep("AveDiskWrite", 14, UsageFields::written),
            ofStep("MaxDiskWrite", 12, UsageFields::written),
            node("MaxDiskWriteNode", 16),
            zero("MaxDiskWriteTask", 16),
            ofStep("TRESUsageInAve", 14, UsageFields::consumed),
            ofStep("TRESUsageInMax", 14, UsageFields::consumed),
            ofStep("TRESUsageInMaxNode", 18, (entry, _) -> where(entry.nodeList())),
            ofStep("TRESUsageInMaxTask", 18, (_, _) -> where("0")),
            ofStep("TRESUsageInMin", 14, UsageFields::consumed),
            ofStep("TRESUsageInMinNode", 18, (entry, _) -> where(entry.nodeList())),
            ofStep("TRESUsageInMinTask", 18, (_, _) -> where("0")),
            ofStep("TRESUsageInTot", 14, UsageFields::consumed),
            ofStep("TRESUsageOutAve", 15, UsageFields::produced),
            ofStep("TRESUsageOutMax", 15, UsageFields::produced),
            ofStep("TRESUsageOutMaxNode", 19, (entry, _) -> "fs/disk=" + entry.nodeList()),
            ofStep("TRESUsageOutMaxTask", 19, (_, _) -> "fs/disk=0"),
            ofStep("TRESUsageOutMin", 15, UsageFields::produced),
            ofStep("TRESUsageOutMinNode", 19, (entry, _) -> "fs/disk=" + entry.nodeList()),
            ofStep("TRESUsageOutMinTask", 19, (_, _) -> "fs/disk=0"),
            ofStep("TRESUsageOutTot", 15, UsageFields::produced),
            // Paging, virtual size and clock speed are not measured. Tools that read them expect a number.
            zero("AveCPUFreq", 10),
            zero("AvePages", 10),
            zero("MaxPages", 8),
            node("MaxPagesNode", 12),
            zero("MaxPagesTask", 14),
            zero("AveVMSize", 10),
            zero("MaxVMSize", 10),
            node("MaxVMSizeNode", 14),
            zero("MaxVMSizeTask", 14));

    private UsageFields() {}

    private static AccountingField ofStep(String name, int width, BiFunction<Entry, Usage, String> text) {
        return new AccountingField(
                name,
                width,
                entry -> entry.step()
                        ? entry.usage().map(usage -> text.apply(entry, usage)).orElse("")
                        : "");
    }

    private static AccountingField node(String name, int width) {
        return ofStep(name, width, (entry, _) -> entry.nodeList());
    }

    private static AccountingField zero(String name, int width) {
        return ofStep(name, width, (_, _) -> "0");
    }

    private static AccountingField cpu(String name, Function<Usage, Duration> time) {
        return new AccountingField(
                name, 10, entry -> precise(time.apply(entry.usage().orElse(Usage.NONE))));
    }

    /** {@code MM:SS.mmm} under an hour, and otherwise the usual form. */
    private static String precise(Duration time) {
        String clock = TimeLimit.clock(time);
        if (time.isZero() || time.toHours() > 0) {
            return clock;
        }
        return clock.substring("00:".length()) + "."
                + Integer.toString(1000 + time.toMillisPart()).substring(1);
    }

    private static String memory(Entry entry, Usage usage) {
        return entry.units().measured(usage.peakMemory());
    }

    private static String read(Entry entry, Usage usage) {
        return entry.units().traffic(usage.diskRead());
    }

    private static String written(Entry entry, Usage usage) {
        return entry.units().traffic(usage.diskWritten());
    }

    private static String produced(Entry entry, Usage usage) {
        return "fs/disk=" + entry.units().measured(usage.diskWritten());
    }

    private static String consumed(Entry entry, Usage usage) {
        return "cpu=" + TimeLimit.clock(usage.totalCpu()) + ",fs/disk="
                + entry.units().measured(usage.diskRead()) + ",mem=" + memory(entry, usage);
    }

    private static String where(String place) {
        return "cpu=" + place + ",fs/disk=" + place + ",mem=" + place;
    }
}
