package io.muster.commands.pbs;

import io.muster.commands.option.CommandLine;
import io.muster.commands.option.OptionTable;
import io.muster.commands.script.DirectiveWords;
import io.muster.commands.script.Script;
import io.muster.commands.shell.CommandException;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Bytes;
import java.util.Iterator;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds a script's {@code #PBS} lines, which count up to the first command. */
final class Directives {
    static final String USUAL_PREFIX = "#PBS";

    private static final int MOST_WARNINGS = 20;

    private Directives() {}

    /** Applies them in order, and says whether there were any. All wrong lines are reported, with the first one's status. */
    static boolean apply(Script script, String prefix, OptionTable<Attributes> table, Attributes target) {
        var faults = new TreeMap<Integer, CommandException>();
        boolean found = false;
        boolean commandSeen = false;
        int number = script.linesBefore();
        for (Iterator<String> lines = script.raw().lines().iterator(); lines.hasNext() && !prefix.isEmpty(); ) {
            String line = lines.next().strip();
            int own = ++number;
            if (!line.startsWith(prefix) || !line.substring(prefix.length()).matches("(?s)(\\W.*)?")) {
                commandSeen |= !line.isEmpty() && !line.startsWith("#") && !(own == 1 && line.startsWith(":"));
            } else if (commandSeen) {
                warn(target, own, "this %s is ignored, because a command comes before it.".formatted(prefix));
            } else {
                found = true;
                try {
                    apply(Bytes.ofRaw(line.substring(prefix.length())).utf8(), own, table, target);
                } catch (CommandException e) {
                    faults.put(own, e);
                }
            }
        }
        if (!faults.isEmpty()) {
            CommandException first = faults.firstEntry().getValue();
            throw new CommandException(
                    first.status(),
                    faults.entrySet().stream()
                            .limit(MOST_WARNINGS)
                            .map(fault -> "%s\n%s: That is line %d of the script."
                                    .formatted(fault.getValue().getMessage(), target.shell.name(), fault.getKey()))
                            .collect(Collectors.joining("\n")),
                    first.advice());
        }
        return found;
    }

    private static void apply(String text, int number, OptionTable<Attributes> table, Attributes target) {
        try {
            CommandLine<Attributes> line = table.parse(
                    new DirectiveWords(text, table, problem -> warn(target, number, problem)).split(), false);
            if (!line.operands().isEmpty()) {
                throw new BadInputException(
                        "'%s' is not an option. Put no spaces in a list, and quote a value that has some."
                                .formatted(line.operands().getFirst()));
            }
            PbsOptions.apply(target.shell, line.options(), target);
        } catch (BadInputException e) {
            throw PbsError.usage(target.shell, "directive error: " + e.getMessage());
        }
    }

    private static void warn(Attributes target, int number, String problem) {
        String warning = "Line " + number + ": " + problem;
        if (target.warnings.size() < MOST_WARNINGS && !target.warnings.contains(warning)) {
            target.warnings.add(warning);
        }
    }
}
