package io.muster.app.pcluster;

import io.muster.cloud.head.Finding.Level;
import io.muster.commands.option.Option;
import io.muster.core.value.BadInputException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** What a command line says, and the rows of the subcommands' option tables. */
final class Arguments {
    static final Option<Arguments> NAME =
            Option.of("-n, --cluster-name=NAME", "The cluster (required)", (to, value) -> to.name = value);
    static final List<Option<Arguments>> COMMON = List.of(
            Option.of("-r, --region=REGION", "The AWS region", (to, value) -> to.region = value),
            Option.of("--query=QUERY", "A JMESPath query on the output", (to, value) -> to.query = value),
            Option.ignored("--debug", "every failure is explained"));

    static final Option<Arguments> FILE = Option.of(
            "-c, --cluster-configuration=FILE",
            "ParallelCluster's YAML (required)",
            (to, value) -> to.file = value.replaceFirst("^file://", ""));
    static final Option<Arguments> DRY_RUN =
            bool("--dryrun", "Check everything, and change nothing", (to, value) -> to.dryRun = value);
    static final Option<Arguments> SUPPRESS =
            several("--suppress-validators=NAME", "ALL, or type:VALIDATOR; several may follow", "ALL|type:\\w+");
    static final Option<Arguments> FAILURE_LEVEL = Option.of(
            "--validation-failure-level=LEVEL",
            "The least grave message that stops it: INFO, WARNING or ERROR, the default",
            (to, value) -> to.failureLevel = Level.valueOf(choice(value, "INFO|WARNING|ERROR")));
    static final Option<Arguments> ROLL_BACK = bool(
            "--rollback-on-failure",
            "Remove what was made if it fails; true by default",
            (to, value) -> to.rollBack = value);
    static final Option<Arguments> EMULATE = Option.of(
            "--emulate[=BOOL]",
            "Run it on this machine, with simulated GPUs and no AWS account",
            (to, value) -> to.emulate = value.isEmpty() || truth(value));
    static final Option<Arguments> WAIT =
            Option.of("--wait", "Return only when it is done", (to, _) -> to.waits = true);
    static final Option<Arguments> FORCE_UPDATE =
            bool("--force-update", "Pass over the update policies", (to, value) -> to.force = value);
    static final Option<Arguments> FORCE =
            bool("--force", "Succeed also if the cluster is gone", (to, value) -> to.force = value);
    static final Option<Arguments> STATUSES = several(
            "--cluster-status=STATUS",
            "Only those in a status, like CREATE_COMPLETE; several may follow",
            "(CREATE|UPDATE|DELETE)_(IN_PROGRESS|COMPLETE|FAILED)");
    static final Option<Arguments> FLEET_STATUS = Option.of(
            "--status=STATUS",
            "START_REQUESTED or STOP_REQUESTED (required)",
            (to, value) -> to.fleetStatus = choice(value, "START_REQUESTED|STOP_REQUESTED"));
    static final Option<Arguments> NODE_TYPE = Option.of(
            "--node-type=TYPE",
            "HeadNode or ComputeNode",
            (to, value) -> to.nodeType = choice(value, "HeadNode|ComputeNode|LoginNode"));
    static final Option<Arguments> QUEUE =
            Option.of("--queue-name=NAME", "Only that queue's", (to, value) -> to.queue = value);
    static final Option<Arguments> ONE_PAGE = Option.ignored("--next-token=TOKEN", "the first page has everything");
    static final Option<Arguments> FILTERS = several(
            "--filters=FILTER",
            "Name=node-type,Values=HeadNode or Name=private-dns-name,Values=HOST",
            "Name=node-type,Values=HeadNode|Name=private-dns-name,Values=[\\w.,-]+");
    static final Option<Arguments> STREAM =
            Option.of("--log-stream-name=NAME", "The stream (required)", (to, value) -> to.stream = value);
    static final Option<Arguments> FROM_HEAD =
            bool("--start-from-head", "Give the first events, not the last", (to, value) -> to.fromHead = value);
    static final Option<Arguments> LIMIT = Option.of(
            "--limit=N",
            "At most so many; 10000 by default",
            (to, value) -> to.limit = Integer.parseInt(matching(value, "[1-9]\\d{0,8}", "a number from 1 up")));
    static final Option<Arguments> TOKEN = Option.of(
            "--next-token=TOKEN",
            "The nextToken or prevToken of an earlier reply",
            (to, value) -> to.token = matching(value, "[fb]/\\d{1,9}", "a token from an earlier reply"));
    static final Option<Arguments> START_TIME = Option.of(
            "--start-time=TIME", "From this time, like 2026-06-13T01:37:00Z", (to, value) -> to.from = time(value));
    static final Option<Arguments> END_TIME =
            Option.of("--end-time=TIME", "Until before this time", (to, value) -> to.until = time(value));
    static final Option<Arguments> OUTPUT =
            Option.of("--output-file=FILE", "The .tar.gz to write", (to, value) -> to.file = value);

    /** ISO 8601, cut off anywhere after the year. */
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("uuuu[-MM[-dd[['T'][ ]HH[:mm[:ss]]]]]")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("[XXX][XX]")
            .parseDefaulting(ChronoField.MONTH_OF_YEAR, 1)
            .parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.MINUTE_OF_HOUR, 0)
            .parseDefaulting(ChronoField.SECOND_OF_MINUTE, 0)
            .toFormatter()
            .withZone(ZoneOffset.UTC);

    /** The values of the one option of a subcommand that takes several, or the words for ssh. */
    final List<String> several = new ArrayList<>();

    String name = "";
    String region = "";
    String query = "@";
    String file = "";
    boolean dryRun;
    Level failureLevel = Level.ERROR;
    boolean rollBack = true;
    boolean emulate;
    boolean waits;
    boolean force;
    String fleetStatus = "";
    String nodeType = "";
    String queue = "";
    String stream = "";
    boolean fromHead;
    int limit = 10_000;
    String token = "";
    Instant from = Instant.EPOCH;
    Instant until = Instant.parse("9999-01-01T00:00:00Z");

    boolean suppresses(String validator) {
        return several.contains("ALL") || several.contains("type:" + validator);
    }

    static boolean truth(String value) {
        return Boolean.parseBoolean(matching(value, "(?i)true|false", "true or false"));
    }

    private static Option<Arguments> bool(String name, String text, BiConsumer<Arguments, Boolean> action) {
        return Option.of(name + "=BOOL", text, (to, value) -> action.accept(to, truth(value)));
    }

    private static Option<Arguments> several(String synopsis, String text, String pattern) {
        return Option.of(synopsis, text, (to, value) -> to.several.add(matching(value, pattern, "it as --help shows")));
    }

    private static String choice(String value, String choices) {
        return matching(value, choices, choices.replace("|", " or "));
    }

    private static String matching(String value, String pattern, String wanted) {
        if (!value.matches(pattern)) {
            throw new BadInputException("'%s' will not do. Write %s.".formatted(value, wanted));
        }
        return value;
    }

    private static Instant time(String value) {
        try {
            return TIME.parse(value, Instant::from);
        } catch (DateTimeException _) {
            throw new BadInputException("'%s' will not do. Write a time like 2026-06-13T01:37:00Z.".formatted(value));
        }
    }
}
