package io.muster.commands.sacct;

import io.muster.commands.shell.Shell;
import io.muster.commands.table.Page;
import io.muster.commands.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The fields that sacct was asked for, and how their values are set out. */
final class Columns {
    static final String BRIEF = "JobID,State,ExitCode";
    static final String LONG =
            "JobID,JobIDRaw,JobName,Partition,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,"
                    + "MaxRSSNode,MaxRSSTask,AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,"
                    + "AveCPU,NTasks,AllocCPUS,Elapsed,State,ExitCode,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,"
                    + "ReqMem,ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,"
                    + "MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,ReqTRES,AllocTRES,TRESUsageInAve,TRESUsageInMax,"
                    + "TRESUsageInMaxNode,TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,"
                    + "TRESUsageInTot,TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutAve,TRESUsageOutTot";

    private static final String DEFAULT = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";

    private final List<AccountingField> fields = new ArrayList<>();
    private final Style style;
    private final String separator;

    enum Style {
        ALIGNED,
        /** The delimiter follows every value. */
        TERMINATED,
        /** The delimiter stands between values. */
        SEPARATED
    }

    Columns(Shell shell, SacctOptions options) {
        style = options.style;
        separator = style == Style.ALIGNED ? " " : options.delimiter;
        var lists = new ArrayList<>(options.fields);
        lists.addAll(options.layouts);
        if (lists.isEmpty()) {
            lists.add(shell.variable("SACCT_FORMAT")
                    .filter(list -> !list.isBlank())
                    .orElse(DEFAULT));
        }
        for (String item : Texts.list(String.join(",", lists))) {
            add(shell, item);
        }
    }

    void printHeader(Page page) {
        line(page, AccountingField::name, "");
        if (style == Style.ALIGNED) {
            line(page, field -> "-".repeat(Math.abs(field.width())), "");
        }
    }

    void print(Page page, Entry entry) {
        line(page, field -> field.text().apply(entry), "+");
    }

    private void line(Page page, Function<AccountingField, String> cell, String cutMark) {
        for (int i = 0; i < fields.size(); i++) {
            AccountingField field = fields.get(i);
            page.cell(
                    cell.apply(field),
                    style == Style.ALIGNED ? Math.abs(field.width()) : 0,
                    field.width() > 0,
                    cutMark);
            if (style != Style.SEPARATED || i < fields.size() - 1) {
                page.text(separator);
            }
        }
        page.endLine();
    }

    private void add(Shell shell, String item) {
        int percent = item.indexOf('%');
        String name = percent < 0 ? item : item.substring(0, percent);
        if (name.equalsIgnoreCase("all")) {
            AccountingFields.names().forEach(each -> add(shell, each + item.substring(name.length())));
            return;
        }
        AccountingField field = AccountingFields.find(name)
                .orElseThrow(() -> shell.error(
                        "Invalid field requested: \"%s\"".formatted(name), "To list the fields: sacct --helpformat"));
        fields.add(
                percent < 0
                        ? field
                        : new AccountingField(field.name(), width(item.substring(percent + 1)), field.text()));
    }

    private static int width(String text) {
        return text.startsWith("-") ? -Page.parseWidth(text.substring(1)) : Page.parseWidth(text);
    }
}
