package io.muster.commands.sacct;

import io.muster.commands.accounting.Columns;
import io.muster.commands.accounting.Units;
import io.muster.commands.json.Version;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Shell;
import io.muster.commands.table.JobStates;
import io.muster.commands.table.Listing;
import io.muster.commands.text.Texts;
import io.muster.core.api.Reason;
import io.muster.core.resource.Range;
import io.muster.core.value.TimeLimit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a call of sacct asks for. Lists stay as they were written, and null stands for an option not given. */
final class SacctOptions {
    private static final String ONE_STORE = "there is no separate log of completed jobs; leave the option out";

    private static final List<Option<SacctOptions>> FILTERS = List.of(
            row("-j, --jobs=LIST", "Only these jobs, tasks or steps, whenever they ran", (it, v) -> it.jobs.add(v)),
            row(
                    "-S, --starttime=TIME",
                    "Only jobs that had not ended by then; midnight by default",
                    (it, v) -> it.from = v),
            row("-E, --endtime=TIME", "Only jobs that existed by then; now by default", (it, v) -> it.to = v),
            row(
                    "-s, --state|states=LIST",
                    "Only jobs in these states between those times",
                    (it, v) -> it.states.add(v)),
            row("-a, --allusers", "Everyone's jobs, as root sees by default", (it, _) -> it.selectEveryone()),
            row("-u, --user|uid|users=LIST", "Only jobs of these users", (it, v) -> it.users.addAll(Texts.list(v))),
            row("-g, --group|gid=LIST", "Only jobs of these groups", (it, v) -> it.groups.addAll(Texts.list(v))),
            row("-A, --accounts=LIST", "Only jobs of these accounts", (it, v) -> it.accounts.addAll(Texts.list(v))),
            row("--name=LIST", "Only jobs with these names", (it, v) -> it.names.addAll(Texts.list(v))),
            row(
                    "-r, --partition=LIST",
                    "Only jobs in these partitions",
                    (it, v) -> it.partitions.addAll(Texts.list(v))),
            row("-q, --qos=LIST", "Only jobs with these QOS", (it, v) -> it.qos.addAll(Texts.list(v))),
            row("-W, --wckeys=LIST", "Only jobs with these wckeys", (it, v) -> it.wckeys.addAll(Texts.list(v))),
            row("-N, --nodelist=HOSTS", "Only jobs that ran on any of these nodes", (it, v) -> it.nodes = v),
            row(
                    "-C, --constraints=LIST",
                    "Only jobs that asked for all these features",
                    (it, v) -> it.features.addAll(Texts.list(v))),
            row(
                    "-R, --reason=LIST",
                    "Only jobs that wait for one of these reasons",
                    (it, v) -> it.reasons.addAll(Texts.list(v))),
            row(
                    "-i, --nnodes=MIN[-MAX]",
                    "Only jobs that ran on so many nodes",
                    (it, v) -> it.nodeCount = Range.parse(v)),
            row("-I, --ncpus=MIN[-MAX]", "Only jobs that ran on so many CPUs", (it, v) -> it.cpuCount = Range.parse(v)),
            row(
                    "-k, --timelimit-min=TIME",
                    "Only jobs with this time limit",
                    (it, v) -> it.leastLimit = TimeLimit.parse(v)),
            row(
                    "-K, --timelimit-max=TIME",
                    "With -k, or any limit up to this",
                    (it, v) -> it.mostLimit = TimeLimit.parse(v)),
            row("-L, --allclusters", "Every cluster in the same database", (it, _) -> it.clusters = "all"),
            row("-M, --clusters|cluster=NAMES", "Clusters in the same database, or all", (it, v) -> it.clusters = v)
                    .from("SLURM_CLUSTERS"),
            row("-X, --allocations", "Leave out steps", (it, _) -> it.steps = false),
            row("-D, --duplicates", "Show every attempt of a requeued job", (it, _) -> it.everyAttempt = true),
            row("--array", "A row for each waiting array task", (it, _) -> it.unfold = true));

    private static final List<Option<SacctOptions>> OUTPUT = List.of(
            row(
                    "-o, --format|fields=FIELDS",
                    "Columns as NAME[%[-]WIDTH],... or ALL; else SACCT_FORMAT",
                    (it, v) -> it.fields.add(v)),
            row("-b, --brief", "Show the id, state and exit code", (it, _) -> it.layouts.add(AccountingFields.BRIEF)),
            row("-l, --long", "Show what steps used", (it, _) -> it.layouts.add(AccountingFields.LONG)),
            Version.option((it, version) -> it.json = version),
            row("-n, --noheader", "Leave out the header", (it, _) -> it.header = false),
            row("-p, --parsable", "End each value with the delimiter", (it, _) -> it.style = Columns.Style.TERMINATED),
            row("-P, --parsable2", "Put the delimiter between values", (it, _) -> it.style = Columns.Style.SEPARATED),
            row("--delimiter=TEXT", "Use this in place of |", (it, v) -> it.delimiter = v),
            row("--units=UNIT", "Show sizes in K, M, G, T or P", (it, v) -> it.unit = Units.parseUnit(v)),
            row("--noconvert", "Show sizes in the units they are kept in", (it, _) -> it.convert = false),
            row("-T, --truncate", "Count only the time between -S and -E", (it, _) -> it.truncate = true),
            row(
                    "-B, --batch-script",
                    "Show the scripts of the jobs named by -j",
                    (it, _) -> it.attachment = Attachment.SCRIPT),
            row(
                    "--env-vars",
                    "Show the environments of the jobs named by -j",
                    (it, _) -> it.attachment = Attachment.ENVIRONMENT),
            row("-e, --helpformat", "List the fields", (it, _) -> it.help = AccountingFields.ALL.names()),
            row("--helpstate", "List the states", (it, _) -> it.help = JobStates.names()),
            row(
                    "--helpreason",
                    "List the reasons",
                    (it, _) -> it.help = Arrays.stream(Reason.Code.values())
                            .map(Reason.Code::text)
                            .toList()));

    private static final List<Option<SacctOptions>> OTHERS = List.of(
            Option.ignored("--use-local-uid", "the uid that is stored is this cluster's own"),
            Option.ignored("--whole-hetjob[=yes|no]", "no job is heterogeneous"),
            Option.ignored("--expand-patterns", "file names are always shown with their patterns filled in"),
            Option.refused("-x, --associations=LIST", "jobs do not record association ids; use --accounts and --user"),
            Option.refused("-F, --flags=LIST", "how the scheduler came to start a job is not recorded"),
            Version.noYaml(),
            Option.refused("-c, --completion", ONE_STORE),
            Option.refused("-f, --file=FILE", ONE_STORE));

    static final OptionTable<SacctOptions> TABLE = new OptionTable<>(
            "sacct",
            "\nShows past and present jobs, how they ended and what they used.",
            1,
            Stream.of(FILTERS, OUTPUT, OTHERS, Listing.<SacctOptions>withoutEffect("SACCT"))
                    .flatMap(List::stream)
                    .toList());

    final StringJoiner jobs = new StringJoiner(",");
    final StringJoiner states = new StringJoiner(",");
    final Set<String> users = new LinkedHashSet<>();
    final Set<String> groups = new LinkedHashSet<>();
    final Set<String> accounts = new HashSet<>();
    final Set<String> names = new HashSet<>();
    final Set<String> partitions = new HashSet<>();
    final Set<String> qos = new HashSet<>();
    final Set<String> wckeys = new HashSet<>();
    final Set<String> features = new HashSet<>();
    final Set<String> reasons = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    final List<String> fields = new ArrayList<>();
    final Set<String> layouts = new LinkedHashSet<>();

    @Nullable
    String from;

    @Nullable
    String to;

    @Nullable
    String nodes;

    @Nullable
    String clusters;

    @Nullable
    Range nodeCount;

    @Nullable
    Range cpuCount;

    @Nullable
    TimeLimit leastLimit;

    @Nullable
    TimeLimit mostLimit;

    @Nullable
    Attachment attachment;

    @Nullable
    List<String> help;

    @Nullable
    Version json;

    Columns.Style style = Columns.Style.ALIGNED;
    String delimiter = "|";
    int unit = Units.AUTOMATIC;
    boolean allUsers;
    boolean everyAttempt;
    boolean unfold;
    boolean truncate;
    boolean steps = true;
    boolean header = true;
    boolean convert = true;

    String format(Shell shell) {
        var lists = new ArrayList<>(fields);
        lists.addAll(layouts);
        return lists.isEmpty()
                ? shell.variable("SACCT_FORMAT").filter(list -> !list.isBlank()).orElse(AccountingFields.DEFAULT)
                : String.join(",", lists);
    }

    /** Of {@code -a} and {@code -u}, the later one counts. */
    private void selectEveryone() {
        allUsers = true;
        users.clear();
    }

    private static Option<SacctOptions> row(String synopsis, String text, BiConsumer<SacctOptions, String> action) {
        return Option.of(synopsis, text, action);
    }
}
