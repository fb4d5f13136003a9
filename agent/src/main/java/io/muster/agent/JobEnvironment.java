package io.muster.agent;

import static java.util.stream.Collectors.joining;

import io.muster.core.job.Job;
import io.muster.core.job.JobFiles;
import io.muster.core.job.JobVariables;
import io.muster.core.job.PbsVariables;
import io.muster.core.resource.Resources;
import io.muster.core.value.IndexSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The variables that describe a job on one node, as NAME=value entries. */
final class JobEnvironment {
    private static final String HOOK_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    private static final int ABOVE_OPEN_MPI_DEFAULTS = 90;

    private final List<String> entries;

    private JobEnvironment(List<String> start) {
        entries = new ArrayList<>(start);
    }

    /** For the script and the steps alike. The label is the attempt's. */
    static List<String> onNode(Room room, String label, Path nodeFile) {
        var environment = ofJob(room, room.gpusHidden());
        environment.set("SLURM_TOPOLOGY_ADDR", room.node().name());
        environment.set("SLURM_TOPOLOGY_ADDR_PATTERN", "node");
        if (room.sharesMachine()) {
            // Open MPI names its shared files after the machine, so the nodes would map each other's. These have no
            // names.
            environment.set("OMPI_MCA_shmem_sysv_priority", ABOVE_OPEN_MPI_DEFAULTS);
        }
        if (room.polled()) {
            environment.entries.add(Strays.mark(label));
        }
        environment.entries.addAll(PbsVariables.of(
                room.launch().job(),
                room.launch().settings().name(),
                room.node().name(),
                nodeFile.toString()));
        return environment.entries;
    }

    static List<String> ofScript(Room room, String label, Path nodeFile) {
        Job job = room.launch().job();
        var environment = new JobEnvironment(onNode(room, label, nodeFile));
        environment.entries.addAll(PbsVariables.ofThreads(job));
        environment.set("ENVIRONMENT", "BATCH");
        environment.set("PWD", PbsVariables.folder(job, room.launch().settings().name()));
        environment.set("HOSTNAME", room.node().name());
        for (String zero : List.of("PRIO_PROCESS", "NODEID", "PROCID", "LOCALID", "GTIDS")) {
            environment.set("SLURM_" + zero, 0);
        }
        return environment.entries;
    }

    /** For the prolog and the epilog, which see every GPU. Nothing that the user exported is among them. */
    static List<String> ofHooks(Room room, String commands) {
        Job job = room.launch().job();
        var environment = ofJob(room, false);
        environment.entries.add(hookPath(commands));
        environment.set("SLURM_UID", job.origin().user().id());
        environment.set("SLURM_JOB_GROUP", job.origin().group().name());
        environment.set("SLURM_JOB_WORK_DIR", job.spec().batch().workDir());
        environment.set("SLURM_JOB_COMMENT", job.spec().comment());
        environment.set("SLURM_JOB_CONSTRAINTS", job.spec().resources().constraint());
        environment.set("SLURM_JOB_RESTART_COUNT", job.restarts());
        if (job.spec().hasScript()) {
            JobFiles files = JobFiles.of(job);
            environment.set("SLURM_JOB_STDIN", files.input());
            environment.set("SLURM_JOB_STDOUT", files.output());
            environment.set("SLURM_JOB_STDERR", files.error());
        }
        return environment.entries;
    }

    static List<String> ofNodeCheck(String node, String cluster, String commands) {
        return List.of(hookPath(commands), "SLURMD_NODENAME=" + node, "SLURM_CLUSTER_NAME=" + cluster);
    }

    private static String hookPath(String commands) {
        return "PATH=" + commands + ":" + HOOK_PATH;
    }

    private static JobEnvironment ofJob(Room room, boolean othersHidden) {
        Resources held = room.held();
        var environment = new JobEnvironment(
                JobVariables.of(room.launch().job(), room.launch().settings().name()));
        environment.set("SLURMD_NODENAME", room.node().name());
        environment.set("SLURM_CPUS_ON_NODE", held.cpus());
        environment.set("SLURM_TMPDIR", room.scratch());
        IndexSet gpus = held.gpus();
        if (!gpus.isEmpty()) {
            environment.set("SLURM_GPUS_ON_NODE", gpus.size());
            environment.set("SLURM_JOB_GPUS", listed(gpus));
        }
        if (room.node().gpuCount() > 0) {
            // Left unset, it would give a job that asked for no GPU all of them.
            environment.set(
                    "CUDA_VISIBLE_DEVICES",
                    room.cudaNames().isEmpty()
                            ? listed(othersHidden ? IndexSet.upTo(gpus.size()) : gpus)
                            : gpus.stream().mapToObj(room.cudaNames()::get).collect(joining(",")));
        }
        if (!gpus.isEmpty() && room.node().gpus() != null && !room.node().gpus().simulated()) {
            // Otherwise CUDA counts the fastest first.
            environment.set("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        }
        return environment;
    }

    private static String listed(IndexSet indices) {
        return indices.stream().mapToObj(Integer::toString).collect(joining(","));
    }

    private void set(String name, @Nullable Object value) {
        if (value != null) {
            entries.add(name + "=" + value);
        }
    }
}
