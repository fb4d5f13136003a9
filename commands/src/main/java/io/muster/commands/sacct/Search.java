package io.muster.commands.sacct;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.accounting.Units;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.table.Display;
import io.muster.commands.table.JobStates;
import io.muster.commands.table.JobStep;
import io.muster.commands.table.StepRef;
import io.muster.commands.text.Lookups;
import io.muster.commands.text.Texts;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.resource.Constraint;
import io.muster.core.resource.Range;
import io.muster.core.resource.Totals;
import io.muster.core.step.Step;
import io.muster.core.user.Identity;
import io.muster.core.value.BadInputException;
import io.muster.core.value.TimeLimit;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns sacct's filters into a query of the history, and applies those that a query cannot express. */
final class Search {
    private final Shell shell;
    private final SacctOptions options;
    private final Display display;
    private final List<StepRef> ids;
    private final boolean namesSteps;
    private final Window window;
    private final JobFilter filter;

    /** The clusters to read, in order. Nothing stands for this one. */
    private final List<Optional<String>> clusters;

    Search(Shell shell, SacctOptions options, Display display) {
        this.shell = shell;
        this.options = options;
        this.display = display;
        this.ids = StepRef.parseList(
                options.jobs.toString(), (id, advice) -> fatal("Bad job/step specified: " + id, advice));
        this.namesSteps = ids.stream().anyMatch(id -> !id.step().isEmpty());
        this.window = Window.of(shell, display, options, byId());
        this.filter = new JobFilter(
                ids.stream().map(StepRef::job).distinct().toList(),
                JobStates.parse(
                        options.states.toString(),
                        name -> fatal(
                                "unrecognized job state value '" + name + "'", "To list them: sacct --helpstate")),
                users(),
                resolve(options.groups, "group", Lookups::groups),
                options.names,
                options.partitions,
                options.accounts,
                options.qos,
                options.wckeys,
                options.nodes == null ? Set.of() : new HashSet<>(Lookups.hosts(shell, options.nodes)),
                Set.of(),
                true);
        this.clusters = options.clusters == null ? List.of(Optional.empty()) : clusters(Texts.list(options.clusters));
    }

    static CommandException fatal(String text, String advice) {
        return new CommandException(1, "sacct: fatal: " + text, advice);
    }

    boolean byId() {
        return !ids.isEmpty();
    }

    /**
     * Hands over each job's own rows, of which only an unfolded array has several, and the rows of its wanted steps.
     *
     * @param needsSteps whether anything that is shown depends on the steps that srun made
     */
    void forEachJob(boolean needsSteps, BiConsumer<List<Entry>, List<Entry>> action) {
        clusters.forEach(cluster -> forEachJob(cluster, needsSteps, action));
    }

    private void forEachJob(Optional<String> cluster, boolean needsSteps, BiConsumer<List<Entry>, List<Entry>> action) {
        Display display = cluster.map(name -> new Display(shell, name)).orElse(this.display);
        var units = new Units(options.unit, options.convert);
        Window shown = options.truncate ? window : Window.ALWAYS;
        forEachPage(cluster, views -> {
            Map<Attempt, List<Step>> made = needsSteps ? stepsOf(cluster, views) : Map.of();
            for (JobView view : views) {
                Job job = view.job();
                List<Step> steps = made.getOrDefault(job.attempt(), List.of());
                action.accept(
                        Arrays.stream(Display.rowsOf(job, options.unfold))
                                .mapToObj(task -> new Entry(view, task, null, steps, display, units, shown))
                                .toList(),
                        (options.steps ? JobStep.all(job, steps) : List.<JobStep>of())
                                .stream()
                                        .filter(this::wants)
                                        .map(step -> new Entry(
                                                view, Display.WHOLE_RECORD, step, steps, display, units, shown))
                                        .toList());
            }
        });
    }

    /** For what only a cluster's own controller gives out. */
    void forEachOwnPage(Consumer<List<JobView>> action) {
        if (clusters.stream().anyMatch(Optional::isPresent)) {
            throw shell.error("Scripts and environments are shown only by their own cluster.", "Leave out --clusters.");
        }
        forEachPage(Optional.empty(), action);
    }

    /** Hands over each page of jobs as it arrives, so that the size of the history does not matter. */
    private void forEachPage(Optional<String> cluster, Consumer<List<JobView>> action) {
        if (options.states.length() > 0 && filter.statuses().isEmpty()) {
            return;
        }
        var query = new HistoryQuery(filter, window.from(), window.to(), options.everyAttempt);
        Consumer<List<JobView>> pages =
                page -> action.accept(page.stream().filter(this::matches).toList());
        cluster.ifPresentOrElse(
                name -> shell.cluster().historyOf(name, query, pages),
                () -> shell.cluster().history(query, pages));
    }

    private Map<Attempt, List<Step>> stepsOf(Optional<String> cluster, List<JobView> views) {
        List<Job> jobs = views.stream().map(JobView::job).toList();
        return cluster.isEmpty()
                ? JobStep.fetch(shell.cluster(), jobs, false)
                : shell
                        .cluster()
                        .stepsOf(cluster.get(), jobs.stream().map(Job::attempt).toList())
                        .stream()
                        .collect(Collectors.groupingBy(step -> step.id().attempt()));
    }

    /** In alphabetical order. */
    private List<Optional<String>> clusters(Collection<String> asked) {
        String own = display.clusterName();
        if (asked.stream().allMatch(own::equalsIgnoreCase)) {
            return List.of(Optional.empty());
        }
        var known = new TreeMap<String, Optional<String>>(String.CASE_INSENSITIVE_ORDER);
        shell.cluster().neighbours().forEach(name -> known.put(name, Optional.of(name)));
        known.put(own, Optional.empty());
        var chosen = new TreeMap<String, Optional<String>>(String.CASE_INSENSITIVE_ORDER);
        for (String name : asked) {
            if (name.equalsIgnoreCase("all") || name.equals("-1")) {
                chosen.putAll(known);
            } else if (known.containsKey(name)) {
                chosen.put(name, known.get(name));
            } else {
                throw shell.error(
                        "No cluster '%s' known by database.".formatted(Texts.printable(name)),
                        "The clusters here are: %s.".formatted(String.join(", ", known.keySet())));
            }
        }
        return List.copyOf(chosen.values());
    }

    /** Whether the own row of a job that was found is wanted. */
    boolean wants(Job job) {
        return !namesSteps || StepRef.anyNames(ids, job, "");
    }

    boolean wants(JobStep step) {
        return (!namesSteps || StepRef.anyNames(ids, step.job(), step.suffix()))
                && (filter.nodes().isEmpty() || step.usesAny(filter.nodes()));
    }

    private boolean matches(JobView view) {
        Job job = view.job();
        Constraint constraint = job.spec().resources().constraint();
        return visible(job)
                && ranOn(options.nodeCount, view, Totals::nodes)
                && ranOn(options.cpuCount, view, Totals::cpus)
                && limitFits(view.limit())
                && (constraint == null
                        ? options.features.isEmpty()
                        : constraint.features().containsAll(options.features))
                && (options.reasons.isEmpty() || options.reasons.contains(Entry.reasonOf(view)));
    }

    /** As in Slurm, a job that has never been eligible is found only by its id, and does not count as pending. */
    private boolean visible(Job job) {
        return job.eligibleAt() != null || (byId() && (filter.statuses().isEmpty() || job.ended()));
    }

    private boolean limitFits(TimeLimit limit) {
        TimeLimit least = options.leastLimit;
        return least == null || !(least.exceeds(limit) || limit.exceeds(requireNonNullElse(options.mostLimit, least)));
    }

    private static boolean ranOn(@Nullable Range wanted, JobView view, ToIntFunction<Totals> count) {
        return wanted == null || (view.job().run().isPresent() && wanted.contains(count.applyAsInt(view.totals())));
    }

    private Set<Long> users() {
        long caller = shell.caller().user().id();
        return options.users.isEmpty() && !options.allUsers && !byId() && caller != Identity.ROOT.id()
                ? Set.of(caller)
                : resolve(options.users, "user", Lookups::users);
    }

    private Set<Long> resolve(Set<String> names, String kind, BiFunction<Shell, String, Set<Long>> lookup) {
        var found = new HashSet<Long>();
        for (String name : names) {
            try {
                found.addAll(lookup.apply(shell, name));
            } catch (BadInputException e) {
                throw shell.error("Invalid %s id: %s".formatted(kind, name), String.valueOf(e.getMessage()));
            }
        }
        return found;
    }
}
