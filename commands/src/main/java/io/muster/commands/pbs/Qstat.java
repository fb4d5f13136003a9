package io.muster.commands.pbs;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.JobFilter;
import io.muster.core.node.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code qstat}. */
final class Qstat implements Command {
    static final OptionTable<Choices> OPTIONS = PbsOptions.table(
            "qstat",
            """
            [JOB... | QUEUE... | @SERVER]
            Shows the jobs that have not finished, or the queues, or the server.""",
            List.of(
                    row("-a", "Show what each job asked for", (c, _) -> c.alternative = true),
                    row("-f", "Show every attribute", (c, _) -> c.full = true),
                    row("-F json|dsv", "With -f, in this format", (c, v) -> c.format = Blocks.Format.parse(v)),
                    row("-x", "Add the jobs that finished in the last two weeks", (c, _) -> c.finishedToo = true),
                    alternative("-H", "Only finished jobs", (c, _) -> {
                        c.finishedToo = true;
                        c.states = "FX";
                    }),
                    row("-t", "Add the subjobs of arrays", (c, _) -> c.subjobs = true),
                    row("-J", "Only arrays; with -t, only their subjobs", (c, _) -> c.arraysOnly = true),
                    alternative("-u USERS", "Only these users' jobs", (c, v) -> c.users = v),
                    alternative("-i", "Only jobs that wait", (c, _) -> c.states = "QHW"),
                    alternative("-r", "Only jobs that have started", (c, _) -> c.states = "RSEB"),
                    alternative("-n", "Add each job's hosts", (c, _) -> c.hosts = true),
                    alternative("-s", "Add each job's comment", (c, _) -> c.comments = true),
                    alternative("-T", "Show when waiting jobs should start", (c, _) -> c.estimates = true),
                    row("-1", "Put what -n and -s add on the job's own line", (c, _) -> c.oneLine = true),
                    row("-w", "Wider columns; with -f, no broken lines", (c, _) -> c.wide = true),
                    row("-Q", "Show queues", (c, _) -> c.subject = Subject.QUEUES),
                    row("-q", "Show queues' limits", (c, _) -> c.subject = Subject.LIMITS),
                    row("-B", "Show the server", (c, _) -> c.subject = Subject.SERVER),
                    Option.ignored("-E", "there is one server, so there is nothing to group"),
                    Option.refused("-p", "see the time used and asked for with -a"),
                    Option.refused("-G", "each size has its own unit"),
                    Option.refused("-M", "each size has its own unit")));

    enum Subject {
        JOBS,
        QUEUES,
        LIMITS,
        SERVER
    }

    static final class Choices {
        Subject subject = Subject.JOBS;
        Blocks.Format format = Blocks.Format.TEXT;
        String states = "";
        String users = "";
        boolean alternative;
        boolean full;
        boolean finishedToo;
        boolean subjobs;
        boolean arraysOnly;
        boolean hosts;
        boolean comments;
        boolean estimates;
        boolean oneLine;
        boolean wide;
    }

    @Override
    public int run(Shell shell) {
        var choices = new Choices();
        Optional<List<String>> read = PbsOptions.read(shell, OPTIONS, choices);
        if (read.isEmpty()) {
            return 0;
        }
        choices.full |= choices.format != Blocks.Format.TEXT;
        List<String> operands = read.get().isEmpty() ? List.of("@") : read.get();
        if (choices.subject == Subject.JOBS) {
            return jobs(shell, choices, operands);
        }
        var report = new QueueReport(shell, choices);
        if (choices.subject == Subject.SERVER) {
            report.server();
            return 0;
        }
        var queues = new ArrayList<Partition>();
        int status = PbsError.forEach(shell, operands, operand -> queues.addAll(QueueReport.queues(shell, operand)));
        if (choices.subject == Subject.QUEUES) {
            report.queues(queues);
        } else {
            report.limits(queues);
        }
        return status;
    }

    /** Someone whom the system does not know has no jobs, which is no error in PBS. */
    static JobFilter ofUsers(Shell shell, String list) {
        Stream<Long> ids = Texts.list(list).stream()
                .map(name -> shell.users()
                        .user(name.replaceFirst("@.*", ""))
                        .map(login -> login.user().id())
                        .orElse(-1L));
        return JobFilter.ALL.withUsers(ids.collect(Collectors.toSet()));
    }

    static JobFilter inDestination(Shell shell, JobFilter filter, String destination) {
        return destination.startsWith("@")
                ? filter
                : filter.withPartitions(QueueReport.queues(shell, destination).stream()
                        .map(Partition::name)
                        .collect(Collectors.toSet()));
    }

    private static int jobs(Shell shell, Choices choices, List<String> operands) {
        var survey = new Survey(shell, choices.finishedToo, choices.subjobs, choices.estimates);
        JobFilter filter = ofUsers(shell, choices.users);
        var entries = new ArrayList<Entry>();
        int status = PbsError.forEach(
                shell,
                operands,
                operand -> entries.addAll(
                        operand.matches("([A-Za-z_][\\w.-]*)?(@[\\w.:-]*)?") && !operand.isEmpty()
                                ? survey.matching(inDestination(shell, filter, operand))
                                : survey.named(PbsId.parse(shell, operand))));
        entries.removeIf(entry -> !shown(choices, entry) || !filter.matchesApartFromId(entry.job()));
        var report = new JobReport(shell, entries);
        if (choices.full) {
            Blocks.print(
                    shell,
                    Blocks.Kind.JOB,
                    choices.format,
                    choices.wide,
                    entries.stream().map(report::block));
        } else if (!entries.isEmpty() && choices.alternative) {
            new JobTables(shell, choices, report).alternative(entries);
        } else if (!entries.isEmpty()) {
            new JobTables(shell, choices, report).usual(entries);
        }
        return status;
    }

    private static boolean shown(Choices choices, Entry entry) {
        return (choices.states.isEmpty() || choices.states.indexOf(entry.state()) >= 0)
                && (!choices.arraysOnly || (entry.job().array() != null && entry.array() != choices.subjobs));
    }

    private static Option<Choices> row(String synopsis, String text, BiConsumer<Choices, String> action) {
        return Option.of(synopsis, text, action);
    }

    /** An option that brings the table of {@code -a} with it. */
    private static Option<Choices> alternative(String synopsis, String text, BiConsumer<Choices, String> action) {
        return row(synopsis, text, action.andThen((choices, _) -> choices.alternative = true));
    }
}
