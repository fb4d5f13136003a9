package io.muster.commands.sacct;

import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.table.Display;
import io.muster.commands.table.Page;
import io.muster.commands.table.StepRef;
import io.muster.core.job.Job;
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
        } else {
            printTable(shell, options, page, display);
        }
        page.send();
        return 0;
    }

    private static void printTable(Shell shell, SacctOptions options, Page page, Display display) {
        var columns = new Columns(shell, options);
        var search = new Search(shell, options, display);
        var units = new Units(options.unit, options.convert);
        Window window = options.truncate ? search.window() : Window.ALWAYS;
        if (options.header) {
            columns.printHeader(page);
        }
        search.forEach(view -> {
            Job job = view.job();
            if (!options.steps || search.wants(job, "")) {
                for (int task : Display.rowsOf(job, options.unfold)) {
                    columns.print(page, new Entry(view, task, false, display, units, window));
                }
            }
            if (options.steps && job.run().isPresent() && search.wants(job, StepRef.BATCH)) {
                columns.print(page, new Entry(view, Display.WHOLE_RECORD, true, display, units, window));
            }
        });
    }
}
