package io.muster.commands.pbs;

import io.muster.commands.option.CommandLine;
import io.muster.commands.option.Given;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.value.BadInputException;
import java.util.List;
import java.util.Optional;

/** Reads a command's options from its table, and answers and complains as PBS does. */
public final class PbsOptions {
    /** The OpenPBS release whose commands Muster answers as. */
    public static final String VERSION = "23.06.06";

    private PbsOptions() {}

    static <T> OptionTable<T> table(String command, String usage, List<Option<T>> options) {
        return new OptionTable<>(command, usage, PbsError.USAGE, options);
    }

    /** The operands, or nothing if help or the version was asked for and has been printed. */
    static <T> Optional<List<String>> read(Shell shell, OptionTable<T> table, T target) {
        return parse(shell, table, false).map(line -> {
            apply(shell, line.options(), target);
            return line.operands();
        });
    }

    static <T> Optional<CommandLine<T>> parse(Shell shell, OptionTable<T> table, boolean stopAtOperand) {
        CommandLine<T> line = table.parse(shell.invocation().arguments(), stopAtOperand);
        if (line.has("version")) {
            shell.println("pbs_version = " + VERSION);
            return Optional.empty();
        }
        return table.answered(shell, line) ? Optional.empty() : Optional.of(line);
    }

    static <T> void apply(Shell shell, List<Given<T>> options, T target) {
        for (Given<T> given : options) {
            Option<T> option = given.option();
            if (option.support() == Option.Support.REFUSED) {
                throw PbsError.usage(shell, "-%s is not supported: %s".formatted(option.name(), option.text()));
            }
            try {
                option.action().accept(target, given.value());
            } catch (BadInputException e) {
                throw new CommandException(
                        PbsError.USAGE,
                        "%1$s: illegal -%2$s value\n%1$s: %3$s"
                                .formatted(
                                        shell.name(), option.name(), Texts.printable(String.valueOf(e.getMessage()))),
                        "");
            }
        }
    }

    static boolean administrator(Shell shell) {
        long caller = shell.caller().user().id();
        return caller == 0 || caller == shell.cluster().about().administrator().id();
    }

    /** The value, if it has the form. */
    static String matching(String value, String form, String wanted) {
        if (!value.matches(form)) {
            throw new BadInputException("'%s' will not do. Write %s.".formatted(value, wanted));
        }
        return value;
    }
}
