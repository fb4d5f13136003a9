package io.muster.commands.sbatch;

import static io.muster.commands.option.Option.ignored;
import static io.muster.commands.option.Option.refused;
import static io.muster.commands.sbatch.Values.orNull;
import static io.muster.commands.sbatch.Values.orRefusal;
import static io.muster.commands.sbatch.Values.positive;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.text.Lookups;
import io.muster.commands.text.Texts;
import io.muster.commands.text.Times;
import io.muster.core.api.ErrorCode;
import io.muster.core.job.Hold;
import io.muster.core.job.MailEvent;
import io.muster.core.resource.Constraint;
import io.muster.core.resource.GpuCount;
import io.muster.core.resource.MemoryRequest.Per;
import io.muster.core.value.MemorySize;
import io.muster.core.value.TimeLimit;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every option of sbatch. */
final class SbatchTable {
    static final int BAD_OPTION = 255;

    private static final List<Option<SbatchOptions>> JOB = List.of(
            row("-J, --job-name=NAME", "Name the job", (o, v) -> o.spec.name(v.isEmpty() ? o.spec.name() : v))
                    .from("SBATCH_JOB_NAME"),
            row(
                            "-p, --partition=LIST",
                            "Run in whichever of these partitions has room first",
                            (o, v) -> o.spec.partitions(Texts.list(v)))
                    .from("SBATCH_PARTITION"),
            row(
                            "-t, --time=TIME",
                            "Time limit: MINUTES, HH:MM:SS, DAYS-HH or 2h30m",
                            (o, v) -> o.spec.timeLimit(TimeLimit.parse(v)))
                    .from("SBATCH_TIMELIMIT"),
            row(
                    "--time-min=TIME",
                    "Accept a limit as short as this in order to start sooner",
                    (o, v) -> o.spec.minTime(TimeLimit.parse(v).unlimited() ? null : TimeLimit.parse(v))),
            row("-a, --array=INDICES", "Submit an array, like 0-99 or 1-9:2, with %N to run N at a time", Values::array)
                    .from("SBATCH_ARRAY_INX"),
            row("-d, --dependency=LIST", "Wait for other jobs, like afterok:12 or singleton", Values::dependency),
            row(
                    "--kill-on-invalid-dep=yes|no",
                    "Cancel the job if its dependency can never be met",
                    (o, v) -> o.spec.killOnInvalidDependency(Values.choice(v, "yes", "no"))),
            row(
                    "-b, --begin=TIME",
                    "Start no earlier than this",
                    (o, v) -> o.gate = o.gate.withNotBefore(Times.of(o.shell).parseFuture(v))),
            row(
                    "--deadline=TIME",
                    "Drop the job if it cannot end by then",
                    (o, v) -> o.spec.deadline(Times.of(o.shell).parseFuture(v))),
            row("-H, --hold", "Wait for scontrol release", (o, _) -> o.gate = o.gate.withHold(Hold.USER)),
            row("--nice[=N]", "Lower the priority by N, or by 100", (o, v) -> o.spec.nice(Values.nice(v))),
            row("--priority=N", "Set the priority, or TOP (administrators)", Values::priority),
            row("--requeue", "Let the job run again after a node failure (the default)", (o, _) -> o.spec.requeue(true))
                    .from("SBATCH_REQUEUE"),
            row("--no-requeue", "Never run the job again", (o, _) -> o.spec.requeue(false))
                    .from("SBATCH_NO_REQUEUE"),
            row(
                            "--signal=[B:]SIG[@SECONDS]",
                            "Signal the job before its time is up; B: signals the script",
                            (o, v) -> o.spec.warning(Values.warning(v)))
                    .from("SBATCH_SIGNAL"),
            row(
                            "-A, --account=NAME",
                            "Record an account, which partitions may allow or deny",
                            (o, v) -> o.spec.account(orNull(v.toLowerCase(Locale.ROOT))))
                    .from("SBATCH_ACCOUNT"),
            row("-q, --qos=NAME", "Record a QOS; it sets no limit or priority", (o, v) -> o.spec.qos(orNull(v)))
                    .from("SBATCH_QOS"),
            row("--wckey=KEY", "Record a workload key", (o, v) -> o.spec.wckey(orNull(v)))
                    .from("SBATCH_WCKEY"),
            row("--comment=TEXT", "Record a comment", (o, v) -> o.spec.comment(orNull(v))),
            row(
                    "--mail-type=LIST",
                    "Record when to send mail; none is sent",
                    (o, v) -> o.spec.mailEvents(MailEvent.parseList(v))),
            row("--mail-user=ADDRESS", "Record where to send mail; none is sent", (o, v) -> o.spec.mailUser(orNull(v))),
            row("--uid=USER", "Submit as this user (administrators)", (o, v) -> o.user = v),
            row("--gid=GROUP", "Run under this group (administrators)", (o, v) -> o.group = v));

    private static final List<Option<SbatchOptions>> RESOURCES = List.of(
            row("-N, --nodes=MIN[-MAX]", "Number of nodes", (o, v) -> o.resources.nodes(Values.nodes(v))),
            row("-n, --ntasks|tasks=N", "Number of tasks", (o, v) -> o.resources.tasks(positive("ntasks", v))),
            row("-c, --cpus-per-task=N", "CPUs for each task", (o, v) -> o.cpus(positive("cpus-per-task", v), 0)),
            row(
                    "--ntasks-per-node|tasks-per-node=N",
                    "Tasks on each node; with --ntasks, the most",
                    (o, v) -> o.resources.tasksPerNode(positive("ntasks-per-node", v))),
            row(
                    "--ntasks-per-socket=N",
                    "The most tasks on each socket",
                    (o, v) -> o.resources.tasksPerSocket(positive("ntasks-per-socket", v))),
            row("--ntasks-per-core=N", "The most tasks on each core", Values::tasksPerCore),
            row(
                    "--ntasks-per-gpu=N",
                    "Tasks for each GPU",
                    (o, v) -> o.resources.tasksPerGpu(positive("ntasks-per-gpu", v))),
            row(
                    "--mincpus=N",
                    "The fewest CPUs on each node",
                    (o, v) -> o.resources.minCpusPerNode(positive("mincpus", v))),
            row("--tres-per-task=LIST", "cpu=N and gres/gpu=N for each task", Values::tresPerTask)
                    .from("SBATCH_TRES_PER_TASK"),
            row("--mem=SIZE", "Memory on each node, like 500M or 2G; 0 for all of it", (o, v) -> o.memory(v, Per.NODE))
                    .from("SBATCH_MEM_PER_NODE"),
            row("--mem-per-cpu=SIZE", "Memory for each CPU", (o, v) -> o.memory(v, Per.CPU))
                    .from("SBATCH_MEM_PER_CPU"),
            row("--mem-per-gpu=SIZE", "Memory for each GPU", (o, v) -> o.memory(v, Per.GPU))
                    .from("SBATCH_MEM_PER_GPU"),
            row(
                            "--gres=gpu[:TYPE][:N]",
                            "GPUs on each node, of one type",
                            (o, v) -> o.resources.gpusPerNode(
                                    orRefusal(ErrorCode.INVALID_GRES, () -> GpuCount.parseGres(v))
                                            .orNone()))
                    .from("SBATCH_GRES"),
            row("-G, --gpus=[TYPE:]N", "GPUs for the whole job", (o, v) -> o.resources.gpus(gpus(v)))
                    .from("SBATCH_GPUS"),
            row("--gpus-per-node=[TYPE:]N", "GPUs on each node", (o, v) -> {
                        o.resources.gpusPerNode(gpus(v));
                        o.variables.put("SLURM_GPUS_PER_NODE", v);
                    })
                    .from("SBATCH_GPUS_PER_NODE"),
            row("--gpus-per-task=[TYPE:]N", "GPUs for each task", (o, v) -> o.resources.gpusPerTask(gpus(v)))
                    .from("SBATCH_GPUS_PER_TASK"),
            row("--gpus-per-socket=[TYPE:]N", "GPUs for each of --sockets-per-node", (o, v) -> {
                o.gpusPerSocket = gpus(v);
                o.variables.put("SLURM_GPUS_PER_SOCKET", v);
            }),
            row("--cpus-per-gpu=N", "CPUs for each GPU", (o, v) -> o.cpus(0, positive("cpus-per-gpu", v)))
                    .from("SBATCH_CPUS_PER_GPU"),
            row(
                    "--tmp=SIZE",
                    "Only nodes with this much temporary disk",
                    (o, v) -> o.resources.tmpDisk(MemorySize.parse(v))),
            row("--exclusive[=user]", "Whole nodes, shared with no other job", Values::exclusive)
                    .from("SBATCH_EXCLUSIVE"),
            row(
                            "-O, --overcommit",
                            "One task's CPUs on each node, however many tasks",
                            (o, _) -> o.resources.overcommit(true))
                    .from("SBATCH_OVERCOMMIT"),
            row("--hint=HINT", "nomultithread, compute_bound or memory_bound: a whole core for each CPU", Values::hint)
                    .from("SBATCH_HINT", "SLURM_HINT"));

    private static final List<Option<SbatchOptions>> PLACEMENT = List.of(
            row(
                            "-C, --constraint=FEATURES",
                            "Only nodes with these features, like 'intel&ib'",
                            (o, v) -> o.resources.constraint(constraint(v)))
                    .from("SBATCH_CONSTRAINT"),
            row(
                    "--prefer=FEATURES",
                    "Nodes with these features if they are free",
                    (o, v) -> o.resources.preference(constraint(v))),
            row("-w, --nodelist=HOSTS", "Include these nodes", (o, v) -> o.resources.requiredNodes(Values.hosts(o, v))),
            row(
                    "-F, --nodefile=FILE",
                    "Include the nodes in this file",
                    (o, v) -> o.resources.requiredNodes(Values.nodeFile(o, v))),
            row("-x, --exclude=HOSTS", "Avoid these nodes", (o, v) -> o.resources.excludedNodes(Values.hosts(o, v))),
            row("--contiguous", "Nodes that are neighbours in the partition", (o, _) -> o.resources.contiguous(true)),
            row("--spread-job", "As many nodes as there are tasks, evenly loaded", (o, _) -> o.resources.spread(true))
                    .from("SBATCH_SPREAD_JOB"),
            row("--use-min-nodes", "The low end of a range of nodes", (o, _) -> o.resources.fewestNodes(true))
                    .from("SBATCH_USE_MIN_NODES"),
            row(
                    "--sockets-per-node=N",
                    "Only nodes with this many sockets",
                    (o, v) -> o.resources.sockets(positive("sockets-per-node", v))),
            row(
                    "--cores-per-socket=N",
                    "Only nodes with this many cores a socket",
                    (o, v) -> o.resources.coresPerSocket(positive("cores-per-socket", v))),
            row(
                            "--threads-per-core=N",
                            "Only nodes with this many threads a core; 1 takes whole cores",
                            Values::threadsPerCore)
                    .from("SBATCH_THREADS_PER_CORE"),
            row("-B, --extra-node-info=S[:C[:T]]", "The fewest sockets, cores and threads at once", Values::topology),
            row("-m, --distribution=METHOD", "Set SLURM_DISTRIBUTION in the job", Values::distribution)
                    .from("SBATCH_DISTRIBUTION"),
            row("--gpu-bind=METHOD", "Set SLURM_GPU_BIND in the job", (o, v) -> o.variables.put("SLURM_GPU_BIND", v))
                    .from("SBATCH_GPU_BIND"),
            row("--mem-bind=METHOD", "Set SLURM_MEM_BIND in the job", (o, v) -> o.variables.put("SLURM_MEM_BIND", v))
                    .from("SBATCH_MEM_BIND"));

    private static final List<Option<SbatchOptions>> PROCESS = List.of(
            row("--wrap=COMMAND", "Run this shell command in place of a script", (o, v) -> o.wrap = v),
            row("-D, --chdir=FOLDER", "Run in this folder", (o, v) -> o.batch.workDir(Values.absolute(o.shell, v))),
            row(
                            "-o, --output=PATTERN",
                            "File for stdout, like logs/%x-%j.out; missing folders are made",
                            (o, v) -> o.batch.output(Values.file(v)))
                    .from("SBATCH_OUTPUT"),
            row(
                            "-e, --error=PATTERN",
                            "File for stderr, which otherwise joins stdout",
                            (o, v) -> o.batch.error(Values.file(v)))
                    .from("SBATCH_ERROR"),
            row("-i, --input=PATTERN", "File for stdin", (o, v) -> o.batch.input(Values.file(v)))
                    .from("SBATCH_INPUT"),
            row(
                            "--open-mode=append|truncate",
                            "What to do with existing output files",
                            (o, v) -> o.batch.append(Values.choice(v, "append", "truncate")))
                    .from("SBATCH_OPEN_MODE"),
            row("--export=LIST", "Variables to pass: ALL, NONE, NIL, NAME or NAME=VALUE", (o, v) -> o.export = v)
                    .from("SBATCH_EXPORT"),
            row(
                    "--export-file=FILE",
                    "Pass the NUL-separated variables in this file or descriptor",
                    (o, v) -> o.exportFile = v),
            row(
                            "--get-user-env[=MODE]",
                            "Start from the login environment on the node",
                            (o, _) -> o.batch.loginEnvironment(true))
                    .from("SBATCH_GET_USER_ENV"),
            row(
                    "--propagate[=LIMITS]",
                    "Which ulimits the job gets from this shell: ALL, NONE or a list",
                    (o, v) -> o.propagated = Values.limits(v)));

    private static final List<Option<SbatchOptions>> COMMAND = List.of(
            row("-W, --wait", "Return when the job ends, with its exit status", (o, _) -> o.wait = true)
                    .from("SBATCH_WAIT"),
            row("--test-only", "Say when and where it would start, and submit nothing", (o, _) -> o.testOnly = true),
            row("--parsable", "Print only the job id", (o, _) -> o.parsable = true),
            row("-Q, --quiet", "Print nothing but errors", (o, _) -> o.quiet = true),
            row("-v, --verbose", "Print warnings even when stderr is not a terminal", (o, _) -> o.verbose = true)
                    .from("SBATCH_DEBUG"),
            row(
                            "-M, --clusters|cluster=NAME",
                            "This cluster's name, or all",
                            (o, v) -> o.cluster = Lookups.cluster(o.shell, v))
                    .from("SBATCH_CLUSTERS", "SLURM_CLUSTERS"),
            row("--ignore-pbs", "Do not warn that #PBS and #BSUB lines are ignored", (o, _) -> o.ignoreForeign = true)
                    .from("SBATCH_IGNORE_PBS"));

    private static final List<Option<SbatchOptions>> NOT_HONOURED = List.of(
            ignored("--acctg-freq=SPEC", "Usage comes from the kernel, not from samples"),
            ignored("--cpu-freq=SPEC", "Clock speeds are left as the site sets them"),
            ignored("--gpu-freq=SPEC", "Clock speeds are left as the site sets them"),
            ignored("--power=FLAGS", "There is no power capping"),
            ignored("--delay-boot=MINUTES", "Nodes are never rebooted for a job"),
            ignored("--extra=TEXT", "It has no meaning in Slurm by default"),
            ignored("--gres-flags=FLAGS", "GPUs are not tied to CPUs"),
            ignored("-k, --no-kill[=off]", "A job that loses any of its nodes is requeued or ended"),
            ignored("--network=TYPE", "It applies only to Cray and HPE networks"),
            ignored(
                    "-s, --oversubscribe",
                    "No partition oversubscribes, and a job cannot override that in Slurm either"),
            ignored("--profile=TYPES", "No profiles are gathered"),
            ignored("--switches=COUNT", "All nodes count as under one switch"),
            ignored("--wait-all-nodes=0|1", "A job always starts with all its nodes ready"),
            refused("--batch=FEATURES", "the script runs on the job's first node; use --constraint"),
            refused("--bb=SPEC", "there are no burst buffers; copy the data in the script"),
            refused("--bbf=FILE", "there are no burst buffers; copy the data in the script"),
            refused("--cluster-constraint=LIST", "there is no federation; leave it out"),
            refused("--container=BUNDLE", "start the container from the script"),
            refused("--container-id=ID", "start the container from the script"),
            refused("-S, --core-spec=N", "cores cannot be set aside; use --exclusive"),
            refused("--thread-spec=N", "threads cannot be set aside; use --exclusive"),
            refused("-L, --licenses=LIST", "no licences are counted; leave it out"),
            refused("--mcs-label=LABEL", "there are no security labels; use --exclusive"),
            refused("--reboot", "nodes are never rebooted for a job; leave it out"),
            refused("--reservation=NAME", "there are no reservations; leave it out"),
            refused("--tres-bind=SPEC", "use --gpu-bind"),
            refused("--workdir=FOLDER", "it is gone from Slurm too; use --chdir"));

    static final OptionTable<SbatchOptions> TABLE = new OptionTable<>(
            "sbatch",
            """
            [SCRIPT [ARGUMENT...]]
            Queues a script, read from stdin if none is named. The command line beats SBATCH_* variables,
            which beat the script's #SBATCH lines.""",
            BAD_OPTION,
            Stream.of(JOB, RESOURCES, PLACEMENT, PROCESS, COMMAND, NOT_HONOURED)
                    .flatMap(List::stream)
                    .toList());

    private SbatchTable() {}

    private static Option<SbatchOptions> row(String synopsis, String text, BiConsumer<SbatchOptions, String> action) {
        return Option.of(synopsis, text, action);
    }

    private static @Nullable GpuCount gpus(String value) {
        return orRefusal(ErrorCode.INVALID_GRES, () -> GpuCount.parse(value)).orNone();
    }

    private static @Nullable Constraint constraint(String value) {
        return value.isBlank() ? null : orRefusal(ErrorCode.INVALID_FEATURE, () -> Constraint.parse(value));
    }
}
