package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.commands.text.Times;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.api.NodeView;
import io.muster.core.cloud.Rental;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.Pbs;
import io.muster.core.job.Run;
import io.muster.core.job.Status;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Traits;
import io.muster.core.resource.Resources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Nodes as pbsnodes shows them. */
final class NodeReport {
    private static final String SUMMARY = "%-15s %-15s %-15s %8s %7s %7s %s";
    private static final String WITH_JOBS = "%-15s %-15s %6s %5s %6s %12s %7s %7s %7s %s";

    private final Shell shell;
    private final String server;
    private final Map<JobId, Job> jobs;

    NodeReport(Shell shell) {
        this.shell = shell;
        this.server = PbsId.server(shell);
        this.jobs = shell
                .cluster()
                .jobs(
                        JobFilter.ALL.withStatuses(
                                Set.of(Status.CONFIGURING, Status.RUNNING, Status.SUSPENDED, Status.COMPLETING)),
                        false)
                .stream()
                .map(JobView::job)
                .collect(Collectors.toMap(Job::id, job -> job));
    }

    void outOfService(List<NodeView> nodes) {
        nodes.stream()
                .filter(node -> node.status().out() || node.silent())
                .forEach(node -> shell.println("%-20s %s %s"
                        .formatted(node.spec().name(), state(node), comment(node))
                        .strip()));
    }

    void summary(List<NodeView> nodes, boolean withJobs) {
        if (withJobs) {
            shell.println(WITH_JOBS
                    .formatted("", "", "", "", "", "mem  ", "ncpus ", "nmics ", "ngpus ", "")
                    .stripTrailing());
            head(WITH_JOBS, "vnode", "state", "njobs", "run", "susp", "f/t  ", "f/t  ", "f/t  ", "f/t  ", "jobs");
        } else {
            head(SUMMARY, "vnode", "state", "queue", "mem", "ncpus", "ngpus", "comment");
        }
        nodes.forEach(node -> shell.println(withJobs ? lineWithJobs(node) : line(node)));
    }

    Blocks.Block block(NodeView node) {
        NodeSpec spec = node.spec();
        Resources used = node.used();
        var available = new TreeMap<String, Object>();
        var assigned = new TreeMap<String, Object>();
        for (String feature : spec.features()) {
            String name = feature.replaceFirst("=.*", "");
            available.put(name, name.equals(feature) ? Traits.TRUE : String.join(",", Traits.values(spec, name)));
        }
        Stream.of("arch", "host", "vnode", "gpu_model")
                .forEach(name -> available.put(name, String.join(",", Traits.values(spec, name))));
        for (String name : spec.gres().names()) {
            available.put(name, spec.gres().get(name));
            assigned.put(name, used.gres().get(name));
        }
        available.putAll(
                Map.of("mem", Units.kilobytes(spec.memory().bytes()), "ncpus", spec.cpus(), "ngpus", spec.gpuCount()));
        assigned.putAll(Map.of(
                "mem",
                used.memory() * 1024 + "kb",
                "ncpus",
                used.cpus(),
                "ngpus",
                used.gpus().size()));
        NodeFacts facts = node.facts();
        List<String> slots = slots(node);
        var block = new Blocks.Block(spec.name())
                .put("Mom", node.address())
                .put("Port", facts == null ? null : facts.endpoint().port())
                .put("pbs_version", PbsOptions.VERSION)
                .put("ntype", "PBS")
                .put("state", state(node))
                .put("pcpus", spec.cpus())
                .put("jobs", slots.isEmpty() ? null : slots);
        available.forEach((name, value) -> block.put("resources_available." + name, value));
        assigned.forEach((name, value) -> block.put("resources_assigned." + name, value));
        Optional<Instant> lastUsed =
                jobsOn(node).flatMap(job -> job.run().stream()).map(Run::start).max(Comparator.naturalOrder());
        Optional<Instant> changed = Optional.ofNullable(node.status().reason())
                .map(NodeStatus.Reason::at)
                .or(() -> lastUsed)
                .or(() -> Optional.ofNullable(facts).map(NodeFacts::agentStartedAt));
        return block.put("comment", comment(node))
                .put("resv_enable", Traits.TRUE)
                .put("sharing", "default_shared")
                .put("last_state_change_time", changed.map(this::time).orElse(null))
                .put("last_used_time", lastUsed.map(this::time).orElse(null));
    }

    private void head(String format, String... titles) {
        String line = format.formatted((Object[]) titles);
        shell.println(line);
        shell.println(format.formatted(Stream.of(titles).map(_ -> "").toArray()).replace(' ', '-') + "-------");
    }

    private String line(NodeView node) {
        NodeSpec spec = node.spec();
        return SUMMARY.formatted(
                spec.name(),
                state(node),
                node.partitions().isEmpty() ? "--" : String.join(",", node.partitions()),
                gigabytes(spec.memory().mebibytes()),
                spec.cpus(),
                spec.gpuCount(),
                comment(node).isEmpty() ? "--" : comment(node));
    }

    private String lineWithJobs(NodeView node) {
        Resources all = node.spec().capacity();
        Resources free = all.minus(node.used());
        List<Job> here = jobsOn(node).toList();
        long suspended =
                here.stream().filter(job -> job.status() == Status.SUSPENDED).count();
        return WITH_JOBS.formatted(
                node.spec().name(),
                state(node),
                here.size(),
                here.size() - suspended,
                suspended,
                gigabytes(free.memory()) + "/" + gigabytes(all.memory()),
                free.cpus() + "/" + all.cpus(),
                "0/0",
                free.gpus().size() + "/" + all.gpus().size(),
                here.isEmpty()
                        ? "--"
                        : here.stream().map(job -> Pbs.id(job, server)).collect(Collectors.joining(",")));
    }

    /** {@code 12.srv/0}, for each CPU in use. */
    private List<String> slots(NodeView node) {
        var slots = new ArrayList<String>();
        jobsOn(node).forEach(job -> {
            for (int left = job.shareOn(node.spec().name()).resources().cpus(); left > 0; left--) {
                slots.add(Pbs.id(job, server) + "/" + slots.size());
            }
        });
        return slots;
    }

    private String state(NodeView node) {
        var states = new StringJoiner(",").setEmptyValue("free");
        if (node.silent() && node.facts() == null) {
            states.add("state-unknown");
        }
        if (node.status().down() || node.silent()) {
            states.add("down");
        }
        if (node.status().drain()) {
            states.add("offline");
        }
        if (jobsOn(node).anyMatch(job -> job.spec().resources().exclusive())) {
            states.add("job-exclusive");
        } else if (node.used().cpus() >= node.spec().cpus()) {
            states.add("job-busy");
        }
        return states.toString();
    }

    private static String comment(NodeView node) {
        NodeStatus status = node.status();
        Rental rental = node.rental();
        String power = rental == null
                ? ""
                : rental.flags().replace('+', ' ').replace('_', ' ').strip().toLowerCase(Locale.ROOT);
        return Texts.printable(
                status.reason() != null ? status.reason().text() : requireNonNullElse(status.comment(), power));
    }

    /** The two queries are a moment apart, so each job is checked against its own record. */
    private Stream<Job> jobsOn(NodeView node) {
        return node.jobs().stream()
                .flatMap(id -> Stream.ofNullable(jobs.get(id)))
                .filter(job -> job.nodesHeld().contains(node.spec().name()));
    }

    private String time(Instant time) {
        return Times.of(shell).format(Units.DATE, time);
    }

    private static String gigabytes(long mebibytes) {
        return Math.round(mebibytes / 1024.0) + "gb";
    }
}
