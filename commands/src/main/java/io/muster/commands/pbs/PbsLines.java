package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.allocation.JobOptions;
import io.muster.commands.script.Script;
import io.muster.commands.shell.CommandException;
import io.muster.commands.text.Texts;
import io.muster.core.api.NodeView;
import io.muster.core.job.Hold;
import io.muster.core.job.JobSpecBuilder;
import io.muster.core.job.Pbs;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Traits;
import io.muster.core.resource.GpuCount;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.Range;
import io.muster.core.resource.ResourceRequestBuilder;
import io.muster.core.resource.Selection;
import io.muster.core.value.Bytes;
import io.muster.core.value.MemorySize;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A script's {@code #PBS} lines as sbatch reads them: into Slurm's own options, which its command line can then override. */
public final class PbsLines {
    private PbsLines() {}

    /** The values of {@code --array} and {@code --export} that the lines amount to, if any. */
    public record Rest(@Nullable String array, @Nullable String export) {}

    /** A quick look, which spares most scripts {@link #read}. */
    public static boolean mayBeIn(Script script) {
        return script.raw().contains(Directives.USUAL_PREFIX);
    }

    /** Nothing if there are no such lines. */
    public static Optional<Rest> read(Script script, JobOptions job) {
        try {
            var given = new Attributes(job.shell(), job.warnings());
            return Directives.apply(script, Directives.USUAL_PREFIX, AttributeTable.SBATCH, given)
                    ? Optional.of(take(given, job))
                    : Optional.empty();
        } catch (CommandException e) {
            throw new CommandException(
                    1,
                    String.valueOf(e.getMessage()),
                    (e.advice() + " --ignore-pbs passes over the #PBS lines.").strip());
        }
    }

    private static Rest take(Attributes given, JobOptions job) {
        if (given.interactive
                || given.block
                || given.user != null
                || given.group != null
                || (given.depend != null && !given.depend.before().isEmpty())) {
            job.warnings().add("Only qsub reads -I, -u, block, group_list and depend=before in #PBS lines.");
        }
        Pbs pbs = describe(given, job);
        boolean array = given.array != null;
        Optional<String> output = Streams.named(job.shell(), given.output, array, ".OU");
        Optional<String> error = Streams.named(job.shell(), given.error, array, ".ER");
        (pbs.joinedStream() == 'o' ? error : output).ifPresent(job.batch()::output);
        error.filter(_ -> pbs.joinedStream() == 0).ifPresent(job.batch()::error);
        job.spec().pbs(pbs);
        if (given.umask != null) {
            job.batch().umask(given.umask);
        }
        if (given.resources.namesSizes()) {
            sizes(given.resources.compileKnown(), job);
        }
        given.variables.stream()
                .filter(item -> item.contains("="))
                .map(item -> Bytes.ofRaw(item).utf8().split("=", 2))
                .forEach(pair -> job.variables().put(pair[0], pair[1]));
        return new Rest(
                given.array == null || given.throttle == null ? given.array : given.array + "%" + given.throttle,
                given.exportAll ? "ALL" : null);
    }

    /** Sets what sbatch and qsub take alike, and returns what only a PBS job has. */
    static Pbs describe(Attributes given, JobOptions job) {
        JobSpecBuilder spec = job.spec();
        set(given.name, spec::name);
        set(given.queue, queue -> spec.partitions(List.of(queue)));
        set(given.account, account -> spec.account(account.toLowerCase(Locale.ROOT)));
        set(given.project, spec::wckey);
        set(given.nice, spec::nice);
        set(given.rerunnable, spec::requeue);
        set(given.mailEvents, spec::mailEvents);
        set(given.mailUsers, spec::mailUser);
        set(given.resources.walltime, spec::timeLimit);
        set(given.resources.minWalltime, spec::minTime);
        set(given.begin, begin -> job.gate(job.gate().withNotBefore(begin)));
        set(given.depend, depend -> job.gate(job.gate().withDependency(depend.after())));
        int awaited = requireNonNullElse(given.depend, Depend.NONE).awaited();
        if (given.holds != null || awaited > 0) {
            job.gate(job.gate().withHold(Hold.USER));
        }
        return given.edited(Pbs.DEFAULT).withAwaited(awaited);
    }

    /** As in Slurm, each chunk becomes a node. */
    private static void sizes(ResourceList.Compiled compiled, JobOptions job) {
        Selection selection = compiled.selection();
        Selection.Kind kind = selection.kinds().getFirst();
        if (selection.kinds().size() > 1 || selection.group() != null) {
            throw job.error(
                    "Slurm's options cannot say select=%s with place=%s"
                            .formatted(Texts.printable(selection.select()), Texts.printable(selection.place())),
                    "Submit the script with qsub.");
        }
        int perNode = selection.arrangement() == Selection.Arrangement.PACK ? kind.count() : 1;
        int nodes = kind.count() / perNode;
        ResourceRequestBuilder resources = job.resources();
        if (selection.arrangement() != Selection.Arrangement.PACK || perNode > 1) {
            resources.nodes(new Range(nodes, nodes)).tasks(Math.max(nodes, selection.total(Selection.Kind::ranks)));
        }
        if (kind.ranks() > 1) {
            resources.tasksPerNode(kind.ranks() * perNode).cpusPerTask(kind.cpus() / kind.ranks());
        }
        resources.minCpusPerNode(Math.clamp((long) kind.cpus() * perNode, 1, Integer.MAX_VALUE));
        resources.exclusive(resources.exclusive() || compiled.exclusive());
        resources.gres(resources.gres().atLeast(kind.gres().times(perNode)));
        resources.licenses(resources.licenses().atLeast(compiled.licenses()));
        set(
                kind.memory(),
                size -> resources.memory(
                        new MemoryRequest(new MemorySize(size.mebibytes() * perNode), MemoryRequest.Per.NODE)));
        set(new GpuCount(null, kind.gpus() * perNode).orNone(), resources::gpusPerNode);
        if (!kind.traits().isEmpty()) {
            resources.excludedNodes(Stream.concat(
                            resources.excludedNodes().stream(),
                            job.shell().cluster().nodes().stream()
                                    .map(NodeView::spec)
                                    .filter(node -> !kind.traits().stream().allMatch(trait -> Traits.has(node, trait)))
                                    .map(NodeSpec::name))
                    .toList());
        }
    }

    static <T> void set(@Nullable T value, Consumer<T> setter) {
        if (value != null) {
            setter.accept(value);
        }
    }
}
