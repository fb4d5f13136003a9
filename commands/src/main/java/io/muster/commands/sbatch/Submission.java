package io.muster.commands.sbatch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.muster.commands.option.CommandLine;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Invocation;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.commands.text.Times;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.job.Batch;
import io.muster.core.job.JobId;
import io.muster.core.job.JobSpec;
import io.muster.core.job.Origin;
import io.muster.core.job.Payload;
import io.muster.core.node.Partition;
import io.muster.core.resource.GpuCount;
import io.muster.core.resource.Range;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.resource.ResourceRequestBuilder;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import io.muster.core.value.Bytes;
import io.muster.core.value.MemorySize;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request made from sbatch's arguments, with the options that say what to do with the answer. */
public final class Submission {
    private static final char UNDECODABLE = '\uFFFD';

    /** How long the stub keeps trying to have a submission answered after the controller has gone. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    final SbatchOptions options;
    private final Request.Submit request;

    private Submission(SbatchOptions options, Request.Submit request) {
        this.options = options;
        this.request = request;
    }

    /** Reads the script and all three sources of options; nothing if help was asked for and has been printed. */
    public static Optional<Submission> read(Shell shell) {
        List<Bytes> rawArguments = shell.invocation().rawArguments();
        CommandLine<SbatchOptions> line =
                SbatchTable.TABLE.parse(shell.invocation().arguments(), true);
        if (SbatchTable.TABLE.answered(shell, line)) {
            return Optional.empty();
        }
        List<String> operands = line.operands();
        boolean wrapped = line.has("wrap");
        if (wrapped && !operands.isEmpty()) {
            throw shell.error(
                    "Script arguments not permitted with --wrap option", "Quote the whole command: --wrap='cmd arg'.");
        }
        String path = operands.isEmpty() ? null : operands.getFirst();
        var options = new SbatchOptions(
                shell, wrapped ? "wrap" : path == null ? "sbatch" : path.substring(path.lastIndexOf('/') + 1));
        Script script;
        if (wrapped) {
            applyOverrides(options, line);
            script = Script.wrapping(raw(shell, requireNonNull(options.wrap)));
        } else {
            script = readScript(options, line, path);
        }
        if (path != null) {
            options.batch.command(spaced(Values.absolute(shell, path), operands.subList(1, operands.size())));
        }
        Bytes arguments = Bytes.joinNul(
                rawArguments.subList(rawArguments.size() - Math.max(0, operands.size() - 1), rawArguments.size()));
        return Optional.of(new Submission(
                options, request(options, new Payload(Bytes.ofRaw(script.raw()), Exports.of(options), arguments))));
    }

    /** Queues the job and shows its warnings. Should the answer be lost, the stub asks again and gets the same job. */
    public JobId send() {
        Shell shell = options.shell;
        shell.terminal().resumable("", PATIENCE);
        return switch (shell.cluster().request(shell.caller(), request)) {
            case Reply.Submitted(var job, var warnings) -> {
                for (String warning : options.quiet ? List.<String>of() : warnings) {
                    if (options.verbose || shell.invocation().interactive()) {
                        shell.errorLine(shell.name() + ": warning: " + warning);
                    }
                }
                yield job;
            }
            case Reply.Refused(var refusal) -> throw refusedByCluster(refusal);
            case Reply other -> throw new IllegalStateException("not an answer to a submission: " + other);
        };
    }

    public boolean testOnly() {
        return options.testOnly;
    }

    /** Prints when and where the job would start, and returns the exit status. */
    public int estimate() {
        Shell shell = options.shell;
        return switch (shell.cluster().estimate(shell.caller(), request)) {
            case Reply.Estimate(var job, var start, var partition, var allocation) -> {
                options.warnings.forEach(warning -> shell.hint("warning: " + warning));
                shell.errorLine("sbatch: Job %s to start at %s using %d processors on nodes %s in partition %s"
                        .formatted(
                                job,
                                Times.of(shell).format(start),
                                allocation.totals().cpus(),
                                allocation.nodeList(),
                                partition));
                yield 0;
            }
            case Reply.Refused(var refusal) ->
                throw new CommandException(
                        1, "allocation failure: " + refusal.code().text(), refusal.advice());
            case Reply other -> throw new IllegalStateException("not an answer to an estimate: " + other);
        };
    }

    static CommandException refused(Refusal refusal) {
        String prefix = refusal.code() == ErrorCode.INVALID_GRES ? "" : "Batch job submission failed: ";
        return new CommandException(
                1, "sbatch: error: " + prefix + refusal.code().text(), refusal.advice());
    }

    /** An option's value as the bytes that were typed, which need not be UTF-8; one char per byte. */
    static String raw(Shell shell, String value) {
        if (value.indexOf(UNDECODABLE) >= 0) {
            for (Bytes argument : shell.invocation().rawArguments()) {
                if (argument.utf8().endsWith(value)) {
                    return argument.raw().substring(argument.utf8().length() - value.length());
                }
            }
        }
        return Bytes.ofUtf8(value).raw();
    }

    private CommandException refusedByCluster(Refusal refusal) {
        CommandException plain = refused(refusal);
        return preface(refusal.code())
                .map(line ->
                        new CommandException(1, "sbatch: error: " + line + "\n" + plain.getMessage(), plain.advice()))
                .orElse(plain);
    }

    /** The line that Slurm prints before some refusals. */
    private Optional<String> preface(ErrorCode code) {
        if (code != ErrorCode.INVALID_PARTITION) {
            return code.preface();
        }
        List<String> known = options.shell.cluster().partitions().stream()
                .map(Partition::name)
                .toList();
        return request.spec().partitions().stream()
                .filter(name -> !known.contains(name))
                .findFirst()
                .map(name -> "invalid partition specified: " + Texts.printable(name));
    }

    private static Script readScript(SbatchOptions options, CommandLine<SbatchOptions> line, @Nullable String path) {
        Shell shell = options.shell;
        MemorySize most = shell.cluster().about().settings().maxScriptSize();
        Bytes content = ScriptFile.read(shell, path, (int) most.bytes() + 1);
        if (content.size() > most.bytes()) {
            throw shell.error(
                    "The script is over %s, the limit set by jobs.maxScriptSize".formatted(most),
                    "Move its data to a file that the job reads.");
        }
        Script script = Script.clean(shell, content, options.warnings);
        var directives = new Directives(shell, options);
        directives.apply(script, Script.linesBefore(content));
        if (options.wrap != null) {
            throw shell.error("--wrap cannot be used in a script", "Write the command below the directives.");
        }
        applyOverrides(options, line);
        if (directives.foreignLine() > 0 && !options.ignoreForeign) {
            options.warnings.add("Line %d: #PBS and #BSUB lines are ignored. Say the same with #SBATCH."
                    .formatted(directives.foreignLine()));
        }
        return script;
    }

    private static void applyOverrides(SbatchOptions options, CommandLine<SbatchOptions> line) {
        options.nextSource();
        SbatchTable.TABLE.apply(
                SbatchTable.TABLE.fromEnvironment(options.shell).stream()
                        .filter(given -> !line.has(given.option().name()))
                        .toList(),
                options);
        options.nextSource();
        SbatchTable.TABLE.apply(line.options(), options);
    }

    private static Request.Submit request(SbatchOptions options, Payload payload) {
        Invocation invocation = options.shell.invocation();
        Batch batch = options.batch
                .limits(invocation.limits().stream()
                        .filter(limit -> options.propagated.contains(limit.kind()))
                        .toList())
                .build();
        for (String path : Arrays.asList(batch.workDir(), batch.input(), batch.output(), batch.error())) {
            if (path != null && path.indexOf(UNDECODABLE) >= 0) {
                throw options.shell.error(
                        "The path %s is not valid UTF-8".formatted(Texts.printable(path)),
                        "Rename it, or save the script as UTF-8.");
            }
        }
        JobSpec spec = options.spec.resources(resources(options)).batch(batch).build();
        Caller caller = invocation.caller();
        var origin = new Origin(
                caller.user(),
                caller.group(),
                options.shell.cluster().about().host(),
                invocation.session(),
                invocation.folder(),
                spaced(invocation.name(), invocation.arguments()),
                invocation.requestId(),
                List.copyOf(options.warnings));
        return new Request.Submit(spec, options.gate, options.tasks, options.throttle, origin, payload, runAs(options));
    }

    /** Settles the options that depend on each other. */
    private static ResourceRequest resources(SbatchOptions options) {
        ResourceRequestBuilder request = options.resources;
        Range nodes = request.nodes();
        if (nodes != null && request.tasks() > 0 && request.tasks() < nodes.min()) {
            options.warnings.add("%d tasks cannot use %d nodes, so the job asks for %d."
                    .formatted(request.tasks(), nodes.min(), request.tasks()));
            request.nodes(new Range(request.tasks(), request.tasks()));
        }
        GpuCount perSocket = options.gpusPerSocket;
        if (perSocket != null) {
            if (request.sockets() == 0) {
                throw refused(new Refusal(
                        ErrorCode.INVALID_GRES,
                        "--gpus-per-socket needs a number of sockets.",
                        "Add --sockets-per-node."));
            }
            request.gpusPerNode(new GpuCount(
                    perSocket.type(), (int) Math.min(Integer.MAX_VALUE, (long) perSocket.count() * request.sockets())));
        }
        return request.build();
    }

    private static @Nullable Caller runAs(SbatchOptions options) {
        Shell shell = options.shell;
        Caller owner = shell.caller();
        String user = options.user;
        if (user != null) {
            UserDirectory.Login login = shell.users().user(user).orElseThrow(() -> unknown("uid", "user " + user));
            owner = new Caller(
                    login.user(),
                    login.group(),
                    login.groups().stream().map(Identity::name).toList());
        }
        String group = options.group;
        if (group != null) {
            owner = new Caller(
                    owner.user(),
                    shell.users().group(group).orElseThrow(() -> unknown("gid", "group " + group)),
                    owner.groups());
        }
        return owner.equals(shell.caller()) ? null : owner;
    }

    private static CommandException unknown(String option, String what) {
        return new CommandException(
                SbatchTable.BAD_OPTION,
                "sbatch: error: Invalid --%s specification".formatted(option),
                "There is no " + what + ".");
    }

    private static String spaced(String first, List<String> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).collect(joining(" "));
    }
}
