package io.muster.commands.allocation;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Lookups;
import io.muster.commands.text.Texts;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.job.BatchBuilder;
import io.muster.core.job.Gate;
import io.muster.core.job.JobSpec;
import io.muster.core.job.JobSpecBuilder;
import io.muster.core.job.ProcessLimit;
import io.muster.core.resource.GpuCount;
import io.muster.core.resource.GresRequest;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.Range;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.resource.ResourceRequestBuilder;
import io.muster.core.value.BadInputException;
import io.muster.core.value.MemorySize;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the options that describe a job have said so far. Each source of options writes over the one before. */
public final class JobOptions {
    final Client client;
    final Shell shell;
    final JobSpecBuilder spec;
    ResourceRequestBuilder resources = ResourceRequestBuilder.builder(ResourceRequest.DEFAULT);
    final BatchBuilder batch;
    final List<String> warnings = new ArrayList<>();

    /** Options that reach the job only as variables, for the steps that it starts. */
    final Map<String, String> variables = new LinkedHashMap<>();

    Gate gate = Gate.OPEN;

    @Nullable
    String cluster;

    @Nullable
    String user;

    @Nullable
    String group;

    @Nullable
    GpuCount gpusPerSocket;

    private Set<ProcessLimit.Kind> propagated = EnumSet.allOf(ProcessLimit.Kind.class);
    boolean quiet;
    boolean verbose;
    private MemoryRequest.@Nullable Per memoryInThisSource;
    private boolean cpusInThisSource;

    /** Set by a command that does not speak Slurm's language. */
    @Nullable
    Function<Refusal, CommandException> ownWords;

    public JobOptions(Client client, Shell shell, String name) {
        this.client = client;
        this.shell = shell;
        JobSpec defaults = JobSpec.named(name, shell.invocation().folder());
        spec = JobSpecBuilder.builder(defaults);
        batch = BatchBuilder.builder(defaults.batch()).umask(shell.invocation().umask());
    }

    public Shell shell() {
        return shell;
    }

    public JobSpecBuilder spec() {
        return spec;
    }

    public ResourceRequestBuilder resources() {
        return resources;
    }

    public void resources(ResourceRequest whole) {
        resources = ResourceRequestBuilder.builder(whole);
    }

    public BatchBuilder batch() {
        return batch;
    }

    public List<String> warnings() {
        return warnings;
    }

    public Map<String, String> variables() {
        return variables;
    }

    /** The cluster's name, if the options named it. */
    public @Nullable String cluster() {
        return cluster;
    }

    /** A command that is resumed has passed the check, and must not depend on the controller now. */
    void chooseCluster(String name) {
        cluster = shell.invocation().resumeNote().isEmpty() ? Lookups.cluster(shell, name) : name;
    }

    public boolean quiet() {
        return quiet;
    }

    public Gate gate() {
        return gate;
    }

    public void gate(Gate changed) {
        gate = changed;
    }

    /** Makes the job someone else's; null keeps the caller's own. */
    public void runAs(@Nullable String otherUser, @Nullable String otherGroup) {
        user = otherUser;
        group = otherGroup;
    }

    /** Says nothing in Slurm's words from here on, and refuses in these. */
    public void speak(Function<Refusal, CommandException> words) {
        ownWords = words;
    }

    public void propagate(String kinds) {
        propagated = Values.limits(this, kinds);
    }

    /** The caller's limits that are passed on. */
    public List<ProcessLimit> limits() {
        return shell.invocation().limits().stream()
                .filter(limit -> propagated.contains(limit.kind()))
                .toList();
    }

    /** Ways of asking for memory or CPUs clash only within one source; a later source replaces an earlier one. */
    public void nextSource() {
        memoryInThisSource = null;
        cpusInThisSource = false;
    }

    /** One of the two counts is zero. */
    public void cpus(int perTask, int perGpu) {
        if (cpusInThisSource && (perGpu > 0) != (resources.cpusPerGpu() > 0)) {
            throw error("--cpus-per-gpu is mutually exclusive with --cpus-per-task", "Keep one of them.");
        }
        cpusInThisSource = true;
        resources.cpusPerTask(perTask).cpusPerGpu(perGpu);
    }

    public void gres(String list) {
        GresRequest gres = orRefusal(ErrorCode.INVALID_GRES, () -> GresRequest.parse(list));
        resources.gpusPerNode(gres.gpus()).gres(gres.others());
    }

    void memory(String size, MemoryRequest.Per per) {
        if (memoryInThisSource != null && memoryInThisSource != per) {
            throw new CommandException(
                    1,
                    client.command() + ": fatal: --mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.",
                    "Keep one of them.");
        }
        memoryInThisSource = per;
        resources.memory(new MemoryRequest(MemorySize.parse(size), per));
    }

    /** Settles the options that depend on each other. */
    public ResourceRequest settledResources() {
        Range nodes = resources.nodes();
        if (nodes != null
                && resources.selection() == null
                && resources.tasks() > 0
                && resources.tasks() < nodes.min()) {
            warnings.add("%d tasks cannot use %d nodes, so the job asks for %d."
                    .formatted(resources.tasks(), nodes.min(), resources.tasks()));
            resources.nodes(new Range(resources.tasks(), resources.tasks()));
        }
        GpuCount perSocket = gpusPerSocket;
        if (perSocket != null) {
            if (resources.sockets() == 0) {
                throw refused(new Refusal(
                        ErrorCode.INVALID_GRES,
                        "--gpus-per-socket needs a number of sockets.",
                        "Add --sockets-per-node."));
            }
            resources.gpusPerNode(new GpuCount(perSocket.type(), (int)
                    Math.min(Integer.MAX_VALUE, (long) perSocket.count() * resources.sockets())));
        }
        return resources.build();
    }

    public int positive(String option, String value) {
        try {
            return Texts.count(value, 1);
        } catch (BadInputException e) {
            throw error(
                    "Invalid numeric value \"%s\" for --%s.".formatted(Texts.printable(value), option),
                    String.valueOf(e.getMessage()));
        }
    }

    /** Reads a value that Slurm leaves to its controller, and so refuses in the controller's words. */
    public <T> T orRefusal(ErrorCode code, Supplier<T> parse) {
        try {
            return parse.get();
        } catch (BadInputException e) {
            throw refused(new Refusal(code, String.valueOf(e.getMessage()), ""));
        }
    }

    /** Says how things stand, unless told to be quiet. */
    public void inform(String text) {
        if (!quiet && ownWords == null) {
            shell.errorLine(client.command() + ": " + text);
        }
    }

    /** Slurm would say nothing, so this is shown only at a terminal or on request. */
    public void warn(String warning) {
        if (!quiet && (verbose || shell.invocation().interactive())) {
            shell.errorLine(shell.name() + ": warning: " + warning);
        }
    }

    public CommandException error(String text, String advice) {
        return new CommandException(1, client.command() + ": error: " + text, advice);
    }

    CommandException refused(Refusal refusal) {
        String prefix = refusal.code() == ErrorCode.INVALID_GRES ? "" : client.failure() + ": ";
        return error(prefix + refusal.code().text(), refusal.advice());
    }
}
