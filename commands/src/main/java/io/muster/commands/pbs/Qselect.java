package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** {@code qselect}. */
final class Qselect implements Command {
    static final OptionTable<Choices> OPTIONS = PbsOptions.table(
            "qselect",
            "\nPrints the ids of the jobs that match every option, as for: qdel $(qselect -u $USER)",
            List.of(
                    row("-u USERS", "Of these users", (c, v) -> c.users = v),
                    row("-q QUEUE", "In this queue", (c, v) -> c.destination = v),
                    test(
                            "-N NAME",
                            "With this name",
                            (entry, v) -> entry.job().spec().name().equals(v)),
                    test(
                            "-A ACCOUNT",
                            "Of this account",
                            (entry, v) -> v.equalsIgnoreCase(entry.job().spec().account())),
                    test(
                            "-P PROJECT",
                            "Of this project",
                            (entry, v) -> v.equals(
                                    requireNonNullElse(entry.job().spec().wckey(), JobReport.NO_PROJECT))),
                    test("-s STATES", "In one of these states, like QH", (entry, v) -> v.indexOf(entry.state()) >= 0),
                    test(
                            "-h HOLDS",
                            "With just these holds",
                            (entry, v) -> entry.holds().equals(v)),
                    test("-J", "Only arrays", (entry, _) -> entry.job().array() != null),
                    row("-T", "Subjobs in place of their arrays", (c, _) -> c.subjobs = true),
                    row("-x", "Finished jobs too", (c, _) -> c.finishedToo = true),
                    row("-H", "Only finished jobs", (c, _) -> {
                        c.finishedToo = true;
                        c.test = c.test.and(Entry::finished);
                    }),
                    Option.refused("-l RESOURCES", "filter the output of qstat -f -F json"),
                    Option.refused("-t TIME", "select by time with sacct -S and -E")));

    static final class Choices {
        Predicate<Entry> test = _ -> true;
        String users = "";
        String destination = "@";
        boolean subjobs;
        boolean finishedToo;
    }

    @Override
    public int run(Shell shell) {
        var choices = new Choices();
        PbsOptions.read(shell, OPTIONS, choices).ifPresent(operands -> {
            if (!operands.isEmpty()) {
                throw PbsError.usage(shell, "'%s' is not an option".formatted(operands.getFirst()));
            }
            if (choices.users.isBlank() && shell.invocation().arguments().contains("-u")) {
                throw PbsError.usage(shell, "-u names nobody; was a shell variable empty?");
            }
            String server = PbsId.server(shell);
            new Survey(shell, choices.finishedToo, choices.subjobs, false)
                            .matching(Qstat.inDestination(
                                    shell, Qstat.ofUsers(shell, choices.users), choices.destination))
                            .stream()
                            .filter(choices.test.and(entry -> !choices.subjobs || !entry.array()))
                            .forEach(entry -> shell.println(entry.id(server)));
        });
        return 0;
    }

    private static Option<Choices> row(String synopsis, String text, BiConsumer<Choices, String> action) {
        return Option.of(synopsis, text, action);
    }

    private static Option<Choices> test(String synopsis, String text, BiPredicate<Entry, String> test) {
        return row(
                synopsis, text, (choices, value) -> choices.test = choices.test.and(entry -> test.test(entry, value)));
    }
}
