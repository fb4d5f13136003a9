package io.muster.commands.option;

import static java.util.stream.Collectors.joining;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.core.value.BadInputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * A command's options, read by the rules of GNU {@code getopt_long} as Slurm's are: clustered letters, values
 * attached or apart, and any abbreviation that is not ambiguous. The table adds {@code --help}, {@code --usage} and
 * {@code --version} by itself.
 */
public final class OptionTable<T> {
    /** The Slurm release whose commands Muster answers as. Launchers parse it from {@code --version}. */
    public static final String SLURM_VERSION = "23.11.0";

    private static final int HELP_COLUMN = 32;

    private final String command;
    private final String usage;
    private final int errorStatus;
    private final List<Option<T>> options;
    private final TreeMap<String, Option<T>> byName = new TreeMap<>();
    private final Map<Character, Option<T>> byLetter = new HashMap<>();
    private final Map<String, List<Option<T>>> byVariablePrefix = new TreeMap<>();

    /**
     * Makes a table.
     *
     * @param usage the help's opening: the operands, then what the command does
     * @param errorStatus the exit status for a bad option
     */
    public OptionTable(String command, String usage, int errorStatus, List<Option<T>> own) {
        this.command = command;
        this.usage = usage;
        this.errorStatus = errorStatus;
        var all = new ArrayList<>(own);
        all.add(Option.of(
                own.stream().anyMatch(option -> option.letter() == 'h') ? "--help" : "-h, --help",
                "Show this help",
                (_, _) -> {}));
        all.add(Option.of("--usage", "Show how the command is called", (_, _) -> {}));
        all.add(Option.of(
                own.stream().anyMatch(Option::letterOnly) ? "--version" : "-V, --version",
                "Show the version",
                (_, _) -> {}));
        options = List.copyOf(all);
        for (Option<T> option : options) {
            if (!option.letterOnly()) {
                option.names().forEach(name -> byName.put(name, option));
            }
            byLetter.put(option.letter(), option);
            option.variables()
                    .forEach(variable -> byVariablePrefix
                            .computeIfAbsent(variable.substring(0, variable.indexOf('_') + 1), _ -> new ArrayList<>())
                            .add(option));
        }
    }

    public String command() {
        return command;
    }

    public List<Option<T>> options() {
        return options;
    }

    /**
     * The whole job for most commands: applies the environment and then the arguments to the target.
     *
     * @return the operands, or nothing if help or the version was asked for and has been printed
     */
    public Optional<List<String>> read(Shell shell, T target) {
        CommandLine<T> line = parse(shell.invocation().arguments(), false);
        if (answered(shell, line)) {
            return Optional.empty();
        }
        apply(
                fromEnvironment(shell).stream()
                        .filter(given -> !line.has(given.option().name()))
                        .toList(),
                target);
        apply(line.options(), target);
        return Optional.of(line.operands());
    }

    /**
     * Sorts words into options and operands.
     *
     * @param stopAtOperand everything from the first operand on is an operand, as after a script's name
     */
    public CommandLine<T> parse(List<String> words, boolean stopAtOperand) {
        var given = new ArrayList<Given<T>>();
        var operands = new ArrayList<String>();
        var rest = new ArrayDeque<>(words);
        while (!rest.isEmpty()) {
            String word = rest.remove();
            if (word.equals("--")) {
                break;
            } else if (word.startsWith("--")) {
                given.add(parseLong(word, rest));
            } else if (word.startsWith("-") && word.length() > 1) {
                parseLetters(word, rest, given);
            } else {
                operands.add(word);
                if (stopAtOperand) {
                    break;
                }
            }
        }
        operands.addAll(rest);
        return new CommandLine<>(given, operands);
    }

    /** The options that the caller's environment sets. A flag is on when its variable is empty, "yes" or not zero. */
    public List<Given<T>> fromEnvironment(Shell shell) {
        var given = new ArrayList<Given<T>>();
        byVariablePrefix.forEach((prefix, candidates) -> {
            if (shell.hasVariableStarting(prefix)) {
                candidates.forEach(
                        option -> fromEnvironment(shell, prefix, option).ifPresent(given::add));
            }
        });
        return given;
    }

    public void apply(List<Given<T>> given, T target) {
        for (Given<T> each : given) {
            Option<T> option = each.option();
            if (option.support() == Option.Support.REFUSED) {
                throw new CommandException(
                        errorStatus,
                        "%s: error: --%s is not supported: %s".formatted(command, option.name(), option.text()),
                        "");
            }
            try {
                option.action().accept(target, each.value());
            } catch (BadInputException e) {
                throw new CommandException(
                        errorStatus,
                        "%s: error: Invalid --%s specification".formatted(command, option.name()),
                        String.valueOf(e.getMessage()));
            }
        }
    }

    /** Prints the help, the usage or the version if the line asks for one, and says whether it did. */
    public boolean answered(Shell shell, CommandLine<T> line) {
        if (line.has("help")) {
            shell.print(help());
        } else if (line.has("usage")) {
            shell.println(usageLine());
        } else if (line.has("version")) {
            printVersion(shell);
        } else {
            return false;
        }
        return true;
    }

    public static void printVersion(Shell shell) {
        shell.println(
                "slurm " + SLURM_VERSION + "\nMuster " + shell.cluster().about().version());
    }

    public String help() {
        var help = new StringBuilder("%s\n\n%s\n\nOptions:\n"
                .formatted(usageLine(), usage.substring(usage.indexOf('\n') + 1).strip()));
        for (Option<T> option : options) {
            if (option.support() == Option.Support.HONOURED) {
                String left = (option.letter() == 0 ? "      " : "  ") + option.synopsis();
                help.append(left)
                        .append(" ".repeat(Math.max(2, HELP_COLUMN - left.length())))
                        .append(option.text())
                        .append('\n');
            }
        }
        return help.toString();
    }

    private String usageLine() {
        return "Usage: %s [OPTIONS] %s"
                .formatted(command, usage.lines().findFirst().orElse(""))
                .strip();
    }

    private Optional<Given<T>> fromEnvironment(Shell shell, String prefix, Option<T> option) {
        Optional<String> set = option.variables().stream()
                .filter(variable -> variable.startsWith(prefix))
                .flatMap(variable -> shell.variable(variable).stream())
                .findFirst();
        return switch (option.arity()) {
            case FLAG ->
                set.filter(value -> !value.matches("(?i)0+|no|false|f")).map(_ -> new Given<>(option, ""));
            case VALUE -> set.filter(value -> !value.isEmpty()).map(value -> new Given<>(option, value));
            case OPTIONAL_VALUE -> set.map(value -> new Given<>(option, value));
        };
    }

    private Given<T> parseLong(String word, Deque<String> rest) {
        int equals = word.indexOf('=');
        Option<T> option = find(word.substring(2, equals < 0 ? word.length() : equals), word);
        if (equals >= 0) {
            if (option.arity() == Option.Arity.FLAG) {
                throw misuse("option '--%s' doesn't allow an argument".formatted(option.name()), "");
            }
            return new Given<>(option, word.substring(equals + 1));
        }
        if (option.arity() != Option.Arity.VALUE) {
            return new Given<>(option, "");
        }
        if (rest.isEmpty()) {
            throw misuse("option '--%s' requires an argument".formatted(option.name()), "");
        }
        return new Given<>(option, rest.remove());
    }

    private void parseLetters(String word, Deque<String> rest, List<Given<T>> given) {
        for (int at = 1; at < word.length(); at++) {
            Option<T> option = byLetter.get(word.charAt(at));
            if (option == null) {
                throw misuse("invalid option -- '%c'".formatted(word.charAt(at)), "");
            }
            if (option.arity() == Option.Arity.FLAG) {
                given.add(new Given<>(option, ""));
                continue;
            }
            String value = word.substring(at + 1);
            if (value.isEmpty() && option.arity() == Option.Arity.VALUE) {
                if (rest.isEmpty()) {
                    throw misuse("option requires an argument -- '%c'".formatted(option.letter()), "");
                }
                value = rest.remove();
            }
            given.add(new Given<>(option, value));
            return;
        }
    }

    private Option<T> find(String name, String word) {
        Option<T> exact = byName.get(name);
        if (exact != null) {
            return exact;
        }
        SortedMap<String, Option<T>> starting = byName.subMap(name, name + Character.MAX_VALUE);
        if (starting.isEmpty() || name.isEmpty()) {
            throw misuse("unrecognized option '%s'".formatted(word), nearest(name));
        }
        if (starting.values().stream().map(Option::name).distinct().count() > 1) {
            String candidates =
                    starting.keySet().stream().map(each -> "'--" + each + "'").collect(joining(" "));
            throw misuse("option '%s' is ambiguous; possibilities: %s".formatted(word, candidates), "");
        }
        return starting.values().iterator().next();
    }

    private String nearest(String name) {
        var distance = new LevenshteinDistance(1 + Math.min(3, name.length() / 4));
        return byName.keySet().stream()
                .filter(known -> distance.apply(name, known) >= 0)
                .min(Comparator.comparing(known -> distance.apply(name, known)))
                .map(known -> "Did you mean --" + known + "?")
                .orElse("");
    }

    private CommandException misuse(String text, String advice) {
        return new CommandException(
                errorStatus,
                "%s: %s\nTry \"%s --help\" for more information".formatted(command, text, command),
                advice);
    }
}
