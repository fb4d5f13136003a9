package io.muster.commands.squeue;

import static java.util.Objects.requireNonNull;

import io.muster.commands.json.Body;
import io.muster.commands.json.JobJson;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.table.Field;
import io.muster.commands.table.FieldTable;
import io.muster.commands.table.Format;
import io.muster.commands.table.Listing;
import io.muster.commands.table.Ordering;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code squeue}: lists the jobs, or the steps, that the controller still holds. */
public final class Squeue implements Command {
    public static final OptionTable<?> OPTIONS = SqueueOptions.TABLE;

    private static final List<String> LAYOUT_OPTIONS = List.of("long", "steps", "start");
    private static final Ordering<QueueRow> QUEUE_ORDER = order(JobFields.TABLE, "P,t,-p");
    private static final Ordering<QueueRow> START_ORDER = order(JobFields.TABLE, "S");
    private static final Ordering<QueueRow> STEP_ORDER = order(StepFields.TABLE, "P,i");

    /** What is shown where the caller does not say. */
    private record Defaults(FieldTable<QueueRow> fields, String format, Ordering<QueueRow> order) {
        static Defaults of(SqueueOptions options) {
            if (options.steps != null) {
                return new Defaults(StepFields.TABLE, StepFields.DEFAULT, STEP_ORDER);
            }
            if (options.expectedStart) {
                return new Defaults(JobFields.TABLE, JobFields.EXPECTED_START, START_ORDER);
            }
            return new Defaults(
                    JobFields.TABLE, options.longLayout() ? JobFields.LONG : JobFields.DEFAULT, QUEUE_ORDER);
        }
    }

    @Override
    public int run(Shell shell) {
        var options = new SqueueOptions();
        Optional<List<String>> operands = Listing.read(shell, SqueueOptions.TABLE, options, LAYOUT_OPTIONS);
        Defaults defaults = Defaults.of(options);
        FieldTable<QueueRow> fields = defaults.fields();
        if (operands.isEmpty() || options.answered(shell, fields)) {
            return 0;
        }
        options.take(shell, operands.get());
        Format<QueueRow> format = options.format(shell, fields).orElseGet(() -> fields.usual(defaults.format()));
        Ordering<QueueRow> order =
                options.sort().map(keys -> order(fields, keys)).orElse(defaults.order());
        boolean forecast = options.steps == null && needsForecast(format, order);
        var selection = new Selection(shell, options);
        if (options.showedJson(
                shell, (_, display) -> json(shell, options, selection.rows(display, options.expectedStart), order))) {
            return 0;
        }
        options.show(shell, (page, display) -> {
            List<QueueRow> rows = selection.rows(display, forecast);
            rows.sort(order.comparator());
            format.print(page, options.header(), rows);
        });
        return 0;
    }

    /** By id, unless an order is asked for. */
    private static Body json(Shell shell, SqueueOptions options, List<QueueRow> rows, Ordering<QueueRow> order) {
        if (options.sort().isPresent()) {
            rows.sort(order.comparator());
        }
        return options.steps != null
                ? JobJson.ofSteps(
                        shell,
                        rows.stream().map(row -> requireNonNull(row.step())).toList())
                : JobJson.ofRows(
                        shell,
                        rows.stream()
                                .map(row -> new JobJson.Row(row.view(), row.task()))
                                .toList());
    }

    private static boolean needsForecast(Format<QueueRow> format, Ordering<QueueRow> order) {
        for (Field<QueueRow> field : JobFields.FORECAST) {
            if (format.shows(field) || order.fields().contains(field)) {
                return true;
            }
        }
        return false;
    }

    private static Ordering<QueueRow> order(FieldTable<QueueRow> fields, String keys) {
        return fields.parseOrder(keys, Map.of(), fields == StepFields.TABLE ? StepFields.BY_ID : QueueRow.BY_ID);
    }
}
