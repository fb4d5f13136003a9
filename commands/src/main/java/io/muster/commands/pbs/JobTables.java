package io.muster.commands.pbs;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.commands.text.Times;
import io.muster.core.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** qstat's two tables of jobs. */
final class JobTables {
    private static final String MISSING = " -- ";
    private static final int HOSTS_TO_A_LINE = 74;

    private static final String HEAD = """
            Job id            Name             User              Time Use S Queue
            ----------------  ---------------- ----------------  -------- - -----""";
    private static final String WIDE_HEAD = """
            Job id                         Name            User            Time Use S Queue
            -----------------------------  --------------- --------------- -------- - ---------------""";
    private static final String ROW = "%-17s %-16s %-16s  %8s %1s %-16s";
    private static final String WIDE_ROW = "%-30s %-15s %-15s %8s %1s %-15s";

    private static final List<String> TITLES =
            List.of("Job ID", "Username", "Queue", "Jobname", "SessID", "NDS", "TSK", "Memory", "Time", "S", "Time");
    private static final List<Integer> WIDTHS = List.of(15, 8, 8, 10, 6, 3, 3, 6, 5, 1, 5);
    private static final List<Integer> WIDE_WIDTHS = List.of(30, 15, 15, 15, 8, 4, 5, 6, 5, 1, 5);
    private static final int TEXT_COLUMNS = 4;

    private final Shell shell;
    private final Qstat.Choices choices;
    private final JobReport report;
    private final String server;

    JobTables(Shell shell, Qstat.Choices choices, JobReport report) {
        this.shell = shell;
        this.choices = choices;
        this.report = report;
        this.server = PbsId.server(shell);
    }

    void usual(List<Entry> entries) {
        shell.println(choices.wide ? WIDE_HEAD : HEAD);
        for (Entry entry : entries) {
            String name = entry.job().spec().name();
            shell.println((choices.wide ? WIDE_ROW : ROW)
                    .formatted(
                            starred(entry.id(server), choices.wide ? 30 : 17),
                            choices.wide || name.length() < 16 ? starred(name, 15) : cut(name, 15) + "*",
                            cut(entry.job().origin().user().name(), choices.wide ? 15 : 16),
                            entry.run().isEmpty() ? "0" : Units.clock(report.cpuTime(entry)),
                            entry.state(),
                            cut(entry.queue(), choices.wide ? 15 : 16)));
        }
    }

    /** That of {@code -a}. */
    void alternative(List<Entry> entries) {
        List<Integer> widths = choices.wide ? WIDE_WIDTHS : WIDTHS;
        var titles = new ArrayList<>(TITLES);
        titles.set(titles.size() - 1, choices.estimates ? "Start" : "Time");
        shell.println("\n" + server + ": ");
        for (List<String> head : List.of(
                List.of("", "", "", "", "", "", "", "Req'd", "Req'd", "", choices.estimates ? "Est" : "Elap"),
                titles,
                widths.stream().map("-"::repeat).toList())) {
            shell.println(line(head, widths, head.size()).stripTrailing());
        }
        for (Entry entry : entries) {
            String row = line(cells(entry, widths), widths, TEXT_COLUMNS);
            String hosts = entry.hosts().isEmpty() ? MISSING : entry.hosts();
            if (choices.hosts && choices.oneLine) {
                row += " " + hosts;
            } else if (choices.hosts) {
                row += "\n   "
                        + (choices.wide
                                ? hosts
                                : hosts.replaceAll("(?=.{%d})(.{1,%<d}\\+)".formatted(HOSTS_TO_A_LINE), "$1\n   "));
            }
            if (choices.comments) {
                String comment = Texts.printable(report.comment(entry));
                row += (choices.oneLine ? " " : "\n   ") + (comment.isEmpty() ? MISSING : comment);
            }
            shell.println(row);
        }
    }

    private List<String> cells(Entry entry, List<Integer> widths) {
        Job job = entry.job();
        Optional<String> last = choices.estimates
                ? Optional.ofNullable(entry.view().forecast()).map(forecast -> start(forecast.start()))
                : entry.run().map(_ -> minutes(job.elapsed(shell.now())));
        return List.of(
                starred(entry.id(server), widths.get(0)),
                cut(job.origin().user().name(), widths.get(1)),
                cut(entry.queue(), widths.get(2)),
                starred(job.spec().name(), widths.get(3)),
                MISSING,
                Integer.toString(entry.chunks()),
                Integer.toString(entry.cpus()),
                entry.memory().map(JobTables::memory).orElse(MISSING),
                entry.walltime().map(JobTables::minutes).orElse(MISSING),
                String.valueOf(entry.state()),
                last.orElse(MISSING));
    }

    private String start(Instant time) {
        return Times.of(shell).format(Duration.between(shell.now(), time).toDays() == 0 ? "%R" : "%m/%d", time);
    }

    private static String memory(long mebibytes) {
        return Units.size(Units.size(mebibytes).length() > 6 ? Math.ceilDiv(mebibytes, 1024) * 1024 : mebibytes);
    }

    private static String minutes(Duration length) {
        return cut(Units.clock(length).replaceFirst(":\\d+$", ""), 5);
    }

    private static String line(List<String> cells, List<Integer> widths, int leftAligned) {
        return IntStream.range(0, cells.size())
                .mapToObj(at -> ((at < leftAligned ? "%-" : "%") + widths.get(at) + "s").formatted(cells.get(at)))
                .collect(Collectors.joining(" "));
    }

    private static String starred(String text, int width) {
        return text.length() > width ? cut(text, width - 1) + "*" : Texts.printable(text);
    }

    private static String cut(String text, int width) {
        return Texts.printable(text.substring(0, Math.min(width, text.length())));
    }
}
