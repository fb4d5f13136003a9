package io.muster.commands.table;

import io.muster.commands.json.Body;
import io.muster.commands.json.Envelope;
import io.muster.commands.json.Version;
import io.muster.commands.option.CommandLine;
import io.muster.commands.option.Given;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Lookups;
import io.muster.commands.text.Texts;
import io.muster.core.node.Partition;
import io.muster.core.user.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The options that squeue and sinfo have in common, and what they do. Each command adds its own in a subclass. */
public class Listing {
    private boolean header = true;
    private boolean longLayout;
    private boolean allPartitions;
    private int intervalSeconds;
    private @Nullable String codes;
    private @Nullable String names;
    private @Nullable String sort;
    private @Nullable String clusters;
    private @Nullable Version json;
    private @Nullable Function<FieldTable<?>, List<String>> help;

    /**
     * The rows that every command for querying has.
     *
     * @param prefix what the command's environment variables start with
     */
    public static <T> List<Option<T>> withoutEffect(String prefix) {
        String alone = "a cluster is never part of a federation";

        return List.of(
                Option.<T>ignored("--federation", alone).from(prefix + "_FEDERATION"),
                Option.<T>ignored("--local", alone).from(prefix + "_LOCAL"),
                Option.ignored("-v, --verbose", "it only adds Slurm's debugging output"));
    }

    /** The command's own rows, followed by the common ones. */
    protected static <T extends Listing> List<Option<T>> withCommon(
            String prefix, List<String> stateNames, List<Option<T>> own) {
        var all = new ArrayList<>(own);
        all.addAll(List.of(
                Listing.<T>row(
                                "-a, --all",
                                "Include partitions that you may not use",
                                (it, _) -> it.allPartitions = true)
                        .from(prefix + "_ALL"),
                row(
                        "--hide",
                        "Leave out partitions that you may not use, which is the default",
                        (it, _) -> it.allPartitions = false),
                Listing.<T>row("-M, --clusters|cluster=NAME", "This cluster's name, or all", (it, v) -> it.clusters = v)
                        .from("SLURM_CLUSTERS"),
                Listing.<T>row("-o, --format=CODES", "Columns as %[.][WIDTH]LETTER, or %all", (it, v) -> it.codes = v)
                        .from(prefix + "_FORMAT"),
                Listing.<T>row(
                                "-O, --Format=FIELDS",
                                "Columns as NAME[:[.][WIDTH][SUFFIX]],...",
                                (it, v) -> it.names = v)
                        .from(prefix + "_FORMAT2"),
                Listing.<T>row(
                                "-S, --sort=LETTERS",
                                "Sort by these codes; a minus reverses one",
                                (it, v) -> it.sort = v)
                        .from(prefix + "_SORT"),
                row("-l, --long", "Show more columns", (it, _) -> it.longLayout = true),
                row("-h, --noheader", "Leave out the header", (it, _) -> it.header = false),
                row(
                        "-i, --iterate=SECONDS",
                        "Repeat until interrupted",
                        (it, v) -> it.intervalSeconds = Texts.count(v, 1)),
                row("--helpformat", "List the codes for --format", (it, _) -> it.help = FieldTable::codes),
                row("--helpFormat", "List the fields for --Format", (it, _) -> it.help = FieldTable::names),
                row("--helpstate", "List the states for --states", (it, _) -> it.help = _ -> stateNames)));
        all.add(Version.option((Listing it, Version version) -> it.json = version)
                .within(it -> it));
        all.add(Version.noYaml());
        all.addAll(withoutEffect(prefix));
        return all;
    }

    /**
     * Like {@link OptionTable#read}, except that a layout chosen on the command line beats any in the environment.
     *
     * @param layouts the options that choose one, besides the two formats
     */
    public static <T extends Listing> Optional<List<String>> read(
            Shell shell, OptionTable<T> table, T target, List<String> layouts) {
        CommandLine<T> line = table.parse(shell.invocation().arguments(), false);
        if (table.answered(shell, line)) {
            return Optional.empty();
        }
        if (line.has("format") && line.has("Format")) {
            throw shell.error("-O (--Format) is incompatible with -o (--format)", "Give only one of them.");
        }
        for (Given<T> given : table.fromEnvironment(shell)) {
            String name = given.option().name();
            boolean beaten = name.equalsIgnoreCase("format")
                    ? line.has("format")
                            || line.has("Format")
                            || layouts.stream().anyMatch(line::has)
                    : line.has(name);
            if (!beaten) {
                table.apply(List.of(given), target);
            }
        }
        table.apply(line.options(), target);
        return Optional.of(line.operands());
    }

    public boolean header() {
        return header;
    }

    public boolean longLayout() {
        return longLayout;
    }

    public Optional<String> sort() {
        return Optional.ofNullable(sort);
    }

    /** The format that the caller chose, if any. */
    public <R> Optional<Format<R>> format(Shell shell, FieldTable<R> fields) {
        if (codes != null) {
            return Optional.of(
                    fields.parseCodes(codes, code -> complain(shell, unknownCode(shell, code), "--helpformat")));
        }
        return names == null
                ? Optional.empty()
                : Optional.of(
                        fields.parseNames(names, name -> complain(shell, unknownField(shell, name), "--helpFormat")));
    }

    /** Prints the codes, fields or states if they were asked for, and says whether it did. */
    public boolean answered(Shell shell, FieldTable<?> fields) {
        if (help == null) {
            return false;
        }
        var page = new Page(shell);
        page.grid(help.apply(fields));
        page.send();
        return true;
    }

    /** Whether the partition, with its jobs, is left out. This tidies the view and protects nothing. */
    public boolean hides(Shell shell, Partition partition) {
        long user = shell.caller().user().id();
        return !allPartitions
                && !partition.admits(shell.caller())
                && user != Identity.ROOT.id()
                && user != shell.cluster().about().administrator().id();
    }

    /** Prints a table under the lines that go above it: once, or until the caller goes away. */
    public void show(Shell shell, BiConsumer<Page, Display> table) {
        String cluster = clusters == null ? null : Lookups.cluster(shell, clusters);
        while (true) {
            var page = new Page(shell);
            var display = new Display(shell);
            if (header && (longLayout || intervalSeconds > 0)) {
                page.line(display.times().dateLine(display.now()));
            }
            if (header && cluster != null) {
                page.line("CLUSTER: " + cluster);
            }
            table.accept(page, display);
            page.send();
            if (intervalSeconds == 0) {
                return;
            }
            shell.println("");
            shell.pause(Duration.ofSeconds(intervalSeconds));
        }
    }

    /** Prints the JSON instead if that was asked for, as often as a table would be, and says whether it did. */
    public boolean showedJson(Shell shell, BiFunction<Version, Display, Body> body) {
        Version version = json;
        if (version != null) {
            header = false;
            show(shell, (_, display) -> Envelope.print(shell, version, body.apply(version, display)));
        }
        return version != null;
    }

    private static <T extends Listing> Option<T> row(String synopsis, String text, BiConsumer<Listing, String> action) {
        return Option.of(synopsis, text, action::accept);
    }

    /** The complaint about a letter in {@code --format}. */
    protected String unknownCode(Shell shell, String code) {
        return unknownField(shell, code);
    }

    private static String unknownField(Shell shell, String field) {
        return shell.name() + ": error: Invalid job format specification: " + field;
    }

    private static void complain(Shell shell, String complaint, String helpOption) {
        shell.errorLine(complaint);
        shell.hint("To list the valid ones: " + shell.name() + " " + helpOption);
    }
}
