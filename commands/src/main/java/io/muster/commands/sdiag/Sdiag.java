package io.muster.commands.sdiag;

import io.muster.commands.json.Body;
import io.muster.commands.json.Doc;
import io.muster.commands.json.Envelope;
import io.muster.commands.json.Version;
import io.muster.commands.muster.Answers;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Lookups;
import io.muster.commands.text.Texts;
import io.muster.commands.text.Times;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.upkeep.Statistics;
import io.muster.core.upkeep.Statistics.Timing;
import io.muster.core.upkeep.UpkeepRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The controller's statistics, under the headings that exporters look for. A command counts as one call. */
public final class Sdiag implements Command {
    private static final Comparator<Line> BY_COUNT = Comparator.comparingLong(line -> -line.timing.count());
    private static final OptionTable<Choices> TABLE = new OptionTable<>(
            "sdiag",
            "\nShows what the controller has done, how long that took, and who asked.",
            1,
            List.of(
                    Option.of("-a, --all", "Show the statistics, as is the default", (it, _) -> it.reset = false),
                    Option.<Choices>of(
                                    "-M, --cluster|clusters=NAME",
                                    "Check that NAME is this cluster",
                                    (it, name) -> it.cluster = name)
                            .from("SLURM_CLUSTERS"),
                    Version.option((it, version) -> it.json = version),
                    Option.ignored("--no-trunc", "Nothing is cut short"),
                    Option.of(
                            "-r, --reset",
                            "Start the statistics afresh; for administrators",
                            (it, _) -> it.reset = true),
                    Option.of(
                            "-i, --sort-by-id",
                            "Sort users by id, and commands by name",
                            (it, _) -> it.order =
                                    Comparator.comparingLong(Line::id).thenComparing(Line::name)),
                    Option.of(
                            "-t, --sort-by-time",
                            "Sort by total time",
                            (it, _) -> it.order = Comparator.comparingLong(line -> -line.timing.total())),
                    Option.of(
                            "-T, --sort-by-time2",
                            "Sort by mean time",
                            (it, _) -> it.order = Comparator.comparingLong(line -> -line.timing.mean())),
                    Version.noYaml()));

    public static final OptionTable<?> OPTIONS = TABLE;

    private static final class Choices {
        boolean reset;
        Comparator<Line> order = BY_COUNT;

        @Nullable
        Version json;

        @Nullable
        String cluster;
    }

    private record Line(String name, long id, Timing timing, long refused) {
        String text() {
            return "\t%-40s(%8d) count:%-6d ave_time:%-6d total_time:%d%s\n"
                    .formatted(
                            Texts.printable(name),
                            id,
                            timing.count(),
                            timing.mean(),
                            timing.total(),
                            refused == 0 ? "" : " refused:" + refused);
        }

        Doc doc(String nameKey, String idKey) {
            return new Doc()
                    .text(nameKey, name)
                    .put(idKey, id)
                    .put("count", timing.count())
                    .put("average_time", timing.mean())
                    .put("total_time", timing.total());
        }
    }

    @Override
    public int run(Shell shell) {
        var choices = new Choices();
        Optional<List<String>> operands = TABLE.read(shell, choices);
        if (operands.isEmpty()) {
            return 0;
        }
        Answers.expectNoOperand(shell, TABLE, operands.get());
        if (choices.cluster != null) {
            Lookups.cluster(shell, choices.cluster);
        }
        Statistics figures = Answers.to(
                        shell, new Request.OfUpkeep(new UpkeepRequest.Measure(choices.reset)), Reply.Measured.class)
                .statistics();
        if (choices.json != null) {
            Envelope.print(shell, choices.json, json(figures, choices.order, shell.now()));
        } else {
            shell.print(choices.reset ? "Reset scheduling statistics\n" : text(figures, choices.order, shell));
        }
        return 0;
    }

    private static String text(Statistics all, Comparator<Line> order, Shell shell) {
        Times times = Times.of(shell);
        Function<Instant, String> stamp = time -> "%s (%d)".formatted(times.dateLine(time), time.getEpochSecond());
        Statistics.Jobs jobs = all.jobs();
        return """
                *******************************************************
                sdiag output at %s
                Data since      %s
                *******************************************************
                Server thread count:  %d
                Agent queue size:     0
                Writer queue size:    %d

                Jobs submitted: %d
                Jobs started:   %d
                Jobs completed: %d
                Jobs canceled:  %d
                Jobs failed:    %d

                Job states ts:  %s
                Jobs pending:   %d
                Jobs running:   %d

                Main schedule statistics (microseconds):
                %s\tCycles per minute: %d
                \tLast queue length: %d

                Commit statistics (microseconds):
                \tLast commit:  %d
                \tMax commit:   %d
                \tTotal commits: %d
                \tMean commit:  %d
                \tTotal decisions: %d

                Remote Procedure Call statistics by message type
                %s
                Remote Procedure Call statistics by user
                %s""".formatted(
                        stamp.apply(shell.now()),
                        stamp.apply(all.since()),
                        all.open(),
                        all.queued(),
                        jobs.submitted(),
                        jobs.started(),
                        jobs.completed(),
                        jobs.cancelled(),
                        jobs.failed(),
                        stamp.apply(shell.now()),
                        jobs.pending(),
                        jobs.running(),
                        cycles(all.passes()),
                        perMinute(all, shell.now()),
                        jobs.pending(),
                        all.commits().last(),
                        all.commits().longest(),
                        all.commits().count(),
                        all.commits().mean(),
                        all.decisions(),
                        commands(all).sorted(order).map(Line::text).collect(Collectors.joining()),
                        users(all).sorted(order).map(Line::text).collect(Collectors.joining()));
    }

    private static String cycles(Timing passes) {
        return "\tLast cycle:   %d\n\tMax cycle:    %d\n\tTotal cycles: %d\n\tMean cycle:   %d\n"
                .formatted(passes.last(), passes.longest(), passes.count(), passes.mean());
    }

    private static Body json(Statistics all, Comparator<Line> order, Instant now) {
        Statistics.Jobs jobs = all.jobs();
        return Body.of(new Doc()
                .put(
                        "statistics",
                        new Doc()
                                .time("req_time", now)
                                .time("req_time_start", all.since())
                                .put("server_thread_count", all.open())
                                .put("agent_queue_size", 0)
                                .put("writer_queue_size", all.queued())
                                .put("schedule_cycle_last", all.passes().last())
                                .put("schedule_cycle_max", all.passes().longest())
                                .put("schedule_cycle_total", all.passes().count())
                                .put("schedule_cycle_mean", all.passes().mean())
                                .put("schedule_cycle_per_minute", perMinute(all, now))
                                .put("schedule_queue_length", jobs.pending())
                                .put("commit_last", all.commits().last())
                                .put("commit_max", all.commits().longest())
                                .put("commit_total", all.commits().count())
                                .put("commit_mean", all.commits().mean())
                                .put("decision_total", all.decisions())
                                .put("jobs_submitted", jobs.submitted())
                                .put("jobs_started", jobs.started())
                                .put("jobs_completed", jobs.completed())
                                .put("jobs_canceled", jobs.cancelled())
                                .put("jobs_failed", jobs.failed())
                                .put("jobs_pending", jobs.pending())
                                .put("jobs_running", jobs.running())
                                .time("job_states_ts", now)
                                .docs(
                                        "rpcs_by_message_type",
                                        commands(all).sorted(order).map(line -> line.doc("message_type", "type_id")))
                                .docs(
                                        "rpcs_by_user",
                                        users(all)
                                                .sorted(order)
                                                .map(line -> line.doc("user", "user_id")
                                                        .put("refused", line.refused)))));
    }

    private static long perMinute(Statistics all, Instant now) {
        return all.passes().count()
                / Math.max(1, Duration.between(all.since(), now).toMinutes());
    }

    private static Stream<Line> commands(Statistics all) {
        return all.commands().stream().map(each -> new Line(each.name(), 0, each.timing(), 0));
    }

    private static Stream<Line> users(Statistics all) {
        return all.users().stream()
                .map(each -> new Line(each.user().name(), each.user().id(), each.timing(), each.refused()));
    }
}
