package io.muster.commands.muster;

import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** What the subcommands of {@code muster} share in asking and printing. */
public final class Answers {
    private Answers() {}

    /** Makes a request. No script parses these errors, so a refusal is printed with its fix, terminal or not. */
    public static <T extends Reply> T to(Shell shell, Request request, Class<T> expected) {
        Reply reply = shell.cluster().request(shell.caller(), request);
        if (reply instanceof Reply.Refused(var refusal)) {
            throw shell.error(refusal.advice(), "");
        }
        return expected.cast(reply);
    }

    /** Each column is as wide as its widest cell. */
    static String table(List<List<String>> rows) {
        String format = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(Collectors.joining("  "));
        return rows.stream().map(row -> format.formatted(row.toArray()).strip()).collect(Collectors.joining("\n"));
    }

    /** Nothing if there is no row. The headings are apart by spaces. */
    public static String table(String headings, Stream<List<?>> rows) {
        List<List<String>> cells = Stream.concat(Stream.of(List.of(headings.split(" "))), rows)
                .map(row -> row.stream()
                        .map(cell -> cell.toString().isEmpty() ? "-" : Texts.printable(cell.toString()))
                        .toList())
                .toList();
        return cells.size() == 1 ? "" : table(cells);
    }

    public static String json(Object value) {
        return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(value);
    }

    public static void expectNoOperand(Shell shell, OptionTable<?> table, List<String> operands) {
        if (!operands.isEmpty()) {
            throw shell.error(
                    "'%s' is not an option. See: %s --help"
                            .formatted(Texts.printable(operands.getFirst()), table.command()),
                    "");
        }
    }
}
