package io.muster.commands.sacct;

import io.muster.commands.accounting.Columns;
import io.muster.commands.json.Body;
import io.muster.commands.json.Envelope;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.table.Display;
import io.muster.commands.table.Page;
import java.util.List;
import java.util.Optional;

/** {@code sacct}: lists jobs and their steps from the history, as they are read. */
public final class Sacct implements Command {
    public static final OptionTable<?> OPTIONS = SacctOptions.TABLE;

    @Override
    public int run(Shell shell) {
        var options = new SacctOptions();
        Optional<List<String>> operands = SacctOptions.TABLE.read(shell, options);
        if (operands.isEmpty()) {
            return 0;
        }
        if (!operands.get().isEmpty()) {
            throw shell.error(
                    "Unknown arguments:\nsacct: error:  " + String.join(" ", operands.get()),
                    "Name jobs like this: sacct -j 12,13");
        }
        var page = new Page(shell);
        var display = new Display(shell);
        if (options.help != null) {
            page.grid(options.help);
        } else if (options.attachment != null) {
            options.attachment.print(shell, new Search(shell, options, display));
        } else if (options.json != null) {
            Envelope.print(shell, options.json, json(shell, options, display));
        } else {
            printTable(shell, options, page, display);
        }
        page.send();
        return 0;
    }

    /** The answer of {@code --json} to the shell's arguments. A bad one throws now, and not while it is written. */
    public static Body json(Shell shell) {
        var options = new SacctOptions();
        var _ = SacctOptions.TABLE.read(shell, options);
        return json(shell, options, new Display(shell));
    }

    private static Body json(Shell shell, SacctOptions options, Display display) {
        var search = new Search(shell, options, display);
        return Body.fed(
                "jobs",
                out -> search.forEachJob(
                        true,
                        (job, steps) -> job.forEach(row ->
                                out.accept(EntryJson.of(row, row.display().clusterName(), steps)))));
    }

    private static void printTable(Shell shell, SacctOptions options, Page page, Display display) {
        var columns =
                new Columns<>(shell, AccountingFields.ALL, options.format(shell), options.style, options.delimiter);
        var search = new Search(shell, options, display);
        if (options.header) {
            columns.printHeader(page);
        }
        search.forEachJob(options.steps || columns.showsAny(AccountingFields.FROM_STEPS), (job, steps) -> {
            job.stream()
                    .filter(row -> !options.steps || search.wants(row.job()))
                    .forEach(row -> columns.print(page, row));
            steps.forEach(row -> columns.print(page, row));
        });
    }
}
