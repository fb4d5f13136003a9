package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.shell.Shell;
import io.muster.core.api.JobFilter;
import io.muster.core.node.Partition;
import io.muster.core.node.Traits;
import io.muster.core.value.TimeLimit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code qstat -Q}, {@code -q} and {@code -B}: partitions as queues, and the cluster as their server. */
final class QueueReport {
    private static final String QUEUES = """
            Queue              Max   Tot Ena Str   Que   Run   Hld   Wat   Trn   Ext Type
            ---------------- ----- ----- --- --- ----- ----- ----- ----- ----- ----- ----""";
    private static final String LIMITS = """
            Queue            Memory CPU Time Walltime Node   Run   Que   Lm  State
            ---------------- ------ -------- -------- ---- ----- ----- ----  -----""";
    private static final String SERVERS = """
            Server             Max   Tot   Que   Run   Hld   Wat   Trn   Ext Status
            ---------------- ----- ----- ----- ----- ----- ----- ----- ----- -----------""";

    private final Shell shell;
    private final Qstat.Choices choices;
    private final List<Entry> jobs;

    /** How many jobs are in each state. An array counts once. */
    private record Tally(List<Entry> jobs) {
        long of(String states) {
            return jobs.stream().filter(job -> states.indexOf(job.state()) >= 0).count();
        }

        String columns() {
            return "%5d %5d %5d %5d %5d %5d".formatted(of("Q"), of("RSB"), of("H"), of("W"), 0, of("E"));
        }

        String words() {
            return "Transit:0 Queued:%d Held:%d Waiting:%d Running:%d Exiting:%d Begun:%d"
                    .formatted(of("Q"), of("H"), of("W"), of("RS"), of("E"), of("B"));
        }
    }

    QueueReport(Shell shell, Qstat.Choices choices) {
        this.shell = shell;
        this.choices = choices;
        this.jobs = new Survey(shell, false, false, false).matching(JobFilter.ALL);
    }

    /** The queues of {@code QUEUE}, {@code QUEUE@SERVER} or {@code @SERVER}. */
    static List<Partition> queues(Shell shell, String destination) {
        String name = destination.replaceFirst("@.*", "");
        List<Partition> found = shell.cluster().partitions().stream()
                .filter(partition -> name.isEmpty() || partition.name().equals(name))
                .toList();
        if (found.isEmpty() && !name.isEmpty()) {
            throw PbsError.UNKNOWN_QUEUE.about(shell, name, "qstat -Q lists the queues.");
        }
        return found;
    }

    void queues(List<Partition> queues) {
        if (choices.full) {
            Blocks.print(
                    shell,
                    Blocks.Kind.QUEUE,
                    choices.format,
                    choices.wide,
                    queues.stream().map(this::block));
        } else if (!queues.isEmpty()) {
            shell.println(QUEUES);
            queues.forEach(queue -> shell.println("%-16s %5d %5d %3s %3s %s Exec"
                    .formatted(
                            queue.name(),
                            0,
                            tally(queue).jobs.size(),
                            queue.state().takesJobs() ? "yes" : "no",
                            queue.state().startsJobs() ? "yes" : "no",
                            tally(queue).columns())));
        }
    }

    void limits(List<Partition> queues) {
        shell.println("\nserver: " + PbsId.server(shell) + "\n\n" + LIMITS);
        for (Partition queue : queues) {
            shell.println("%-16s %6s %8s %8s %4s %5d %5d %4s   %s %s"
                    .formatted(
                            queue.name(),
                            "--  ",
                            "--   ",
                            requireNonNullElse(clock(queue.maxTime()), "--   "),
                            queue.maxNodes() == 0 ? "-- " : queue.maxNodes(),
                            tally(queue).of("RSEB"),
                            tally(queue).of("QHW"),
                            "--",
                            queue.state().takesJobs() ? "E" : "D",
                            queue.state().startsJobs() ? "R" : "S"));
        }
        var all = new Tally(
                queues.stream().flatMap(queue -> tally(queue).jobs.stream()).toList());
        shell.println("%52s %5s\n%52d %5d".formatted("-----", "-----", all.of("RSEB"), all.of("QHW")));
    }

    void server() {
        var all = new Tally(jobs);
        if (!choices.full) {
            shell.println(SERVERS);
            shell.println("%-16s %5d %5d %s Active".formatted(PbsId.server(shell), 0, jobs.size(), all.columns()));
            return;
        }
        Blocks.Block block = new Blocks.Block(PbsId.server(shell))
                .put("server_state", "Active")
                .put("server_host", shell.cluster().hosts().getFirst().name())
                .put("scheduling", Traits.TRUE)
                .put("total_jobs", jobs.size())
                .put("state_count", all.words())
                .put(
                        "default_queue",
                        shell.cluster().partitions().stream()
                                .filter(Partition::byDefault)
                                .map(Partition::name)
                                .collect(Collectors.joining(",")))
                .put("max_array_size", shell.cluster().about().settings().maxArraySize() - 1)
                .put("job_history_enable", Traits.TRUE)
                .put("pbs_version", PbsOptions.VERSION);
        Blocks.print(shell, Blocks.Kind.SERVER, choices.format, choices.wide, Stream.of(block));
    }

    private Blocks.Block block(Partition queue) {
        Tally tally = tally(queue);
        return new Blocks.Block(queue.name())
                .put("queue_type", "Execution")
                .put("Priority", queue.tier())
                .put("total_jobs", tally.jobs.size())
                .put("state_count", tally.words())
                .put("acl_users", String.join(",", queue.allowUsers()))
                .put("acl_groups", String.join(",", queue.allowGroups()))
                .put("resources_max.nodect", queue.maxNodes() == 0 ? null : queue.maxNodes())
                .put("resources_max.walltime", clock(queue.maxTime()))
                .put("resources_default.walltime", clock(queue.limitFor(null)))
                .put("enabled", Blocks.flag(queue.state().takesJobs()))
                .put("started", Blocks.flag(queue.state().startsJobs()));
    }

    private Tally tally(Partition queue) {
        return new Tally(
                jobs.stream().filter(job -> job.queue().equals(queue.name())).toList());
    }

    private static @Nullable String clock(TimeLimit limit) {
        return limit.unlimited() ? null : Units.clock(limit.length());
    }
}
