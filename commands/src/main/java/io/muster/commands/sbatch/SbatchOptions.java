package io.muster.commands.sbatch;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.core.job.BatchBuilder;
import io.muster.core.job.Gate;
import io.muster.core.job.JobSpec;
import io.muster.core.job.JobSpecBuilder;
import io.muster.core.job.ProcessLimit;
import io.muster.core.resource.GpuCount;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.resource.ResourceRequestBuilder;
import io.muster.core.value.IndexSet;
import io.muster.core.value.MemorySize;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What sbatch's options have said so far. Directives, then variables, then the command line each write over it. */
final class SbatchOptions {
    final Shell shell;
    final JobSpecBuilder spec;
    final ResourceRequestBuilder resources = ResourceRequestBuilder.builder(ResourceRequest.DEFAULT);
    final BatchBuilder batch;
    final List<String> warnings = new ArrayList<>();

    /** Options that reach the job only as variables, for the steps that it starts. */
    final Map<String, String> variables = new LinkedHashMap<>();

    Gate gate = Gate.OPEN;

    @Nullable
    IndexSet tasks;

    int throttle;

    @Nullable
    String wrap;

    @Nullable
    String export;

    @Nullable
    String exportFile;

    @Nullable
    String cluster;

    @Nullable
    String user;

    @Nullable
    String group;

    @Nullable
    GpuCount gpusPerSocket;

    Set<ProcessLimit.Kind> propagated = EnumSet.allOf(ProcessLimit.Kind.class);
    boolean parsable;
    boolean quiet;
    boolean verbose;
    boolean wait;
    boolean testOnly;
    boolean ignoreForeign;
    private MemoryRequest.@Nullable Per memoryInThisSource;
    private boolean cpusInThisSource;

    SbatchOptions(Shell shell, String name) {
        this.shell = shell;
        JobSpec defaults = JobSpec.named(name, shell.invocation().folder());
        spec = JobSpecBuilder.builder(defaults);
        batch = BatchBuilder.builder(defaults.batch()).umask(shell.invocation().umask());
    }

    /** Ways of asking for memory or CPUs clash only within one source; a later source replaces an earlier one. */
    void nextSource() {
        memoryInThisSource = null;
        cpusInThisSource = false;
    }

    /** One of the two counts is zero. */
    void cpus(int perTask, int perGpu) {
        if (cpusInThisSource && (perGpu > 0) != (resources.cpusPerGpu() > 0)) {
            throw shell.error("--cpus-per-gpu is mutually exclusive with --cpus-per-task", "Keep one of them.");
        }
        cpusInThisSource = true;
        resources.cpusPerTask(perTask).cpusPerGpu(perGpu);
    }

    void memory(String size, MemoryRequest.Per per) {
        if (memoryInThisSource != null && memoryInThisSource != per) {
            throw new CommandException(
                    1,
                    "sbatch: fatal: --mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.",
                    "Keep one of them.");
        }
        memoryInThisSource = per;
        resources.memory(new MemoryRequest(MemorySize.parse(size), per));
    }
}
