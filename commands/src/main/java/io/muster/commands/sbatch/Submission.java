package io.muster.commands.sbatch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.commands.allocation.Exports;
import io.muster.commands.allocation.JobRequest;
import io.muster.commands.allocation.Values;
import io.muster.commands.option.CommandLine;
import io.muster.commands.pbs.PbsLines;
import io.muster.commands.script.Script;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.Request;
import io.muster.core.job.JobId;
import io.muster.core.job.Payload;
import io.muster.core.value.Bytes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request made from sbatch's arguments, with the options that say what to do with the answer. */
public final class Submission {
    /** How long the stub keeps trying to have a submission answered after the controller has gone. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    final SbatchOptions options;
    private final JobRequest request;

    private Submission(SbatchOptions options, JobRequest request) {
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
            script = Script.wrapping(Values.raw(shell, requireNonNull(options.wrap)));
        } else {
            script = readScript(options, line, path);
        }
        if (path != null) {
            options.job
                    .batch()
                    .command(Values.spaced(Values.absolute(shell, path), operands.subList(1, operands.size())));
        }
        Bytes arguments = Bytes.joinNul(
                rawArguments.subList(rawArguments.size() - Math.max(0, operands.size() - 1), rawArguments.size()));
        var payload = new Payload(
                Bytes.ofRaw(script.raw()),
                Exports.toScript(options.job, options.export, options.exportFile),
                arguments);
        return Optional.of(
                new Submission(options, JobRequest.of(options.job, payload, options.tasks, options.throttle)));
    }

    /** Queues the job and shows its warnings. Should the answer be lost, the stub asks again and gets the same job. */
    public JobId send() {
        options.job.shell().terminal().resumable("", PATIENCE);
        return request.send();
    }

    /** Prints when and where the job would start, and returns the exit status. */
    public int estimate() {
        return request.estimate();
    }

    /** For a caller that asks the cluster itself. */
    public Request.Submit request() {
        return request.request();
    }

    public boolean testOnly() {
        return options.testOnly;
    }

    private static Script readScript(SbatchOptions options, CommandLine<SbatchOptions> line, @Nullable String path) {
        Shell shell = options.job.shell();
        Script script = Script.read(
                shell,
                path,
                options.job.warnings(),
                cause -> shell.error(
                        "Unable to open file " + Texts.printable(requireNonNullElse(path, "stdin")), cause + "."));
        script.requireInterpreter(shell);
        var directives = new Directives(shell, options);
        directives.apply(script);
        if (options.wrap != null) {
            throw shell.error("--wrap cannot be used in a script", "Write the command below the directives.");
        }
        if (!options.ignoreForeign && !ignoresForeign(shell, line)) {
            PbsLines.read(script, options.job).ifPresent(options::take);
        }
        applyOverrides(options, line);
        if (directives.foreignLine() > 0 && !options.ignoreForeign) {
            options.job
                    .warnings()
                    .add("Line %d: #BSUB lines are ignored. Say the same with #SBATCH."
                            .formatted(directives.foreignLine()));
        }
        return script;
    }

    private static boolean ignoresForeign(Shell shell, CommandLine<SbatchOptions> line) {
        return line.has("ignore-pbs")
                || new CommandLine<>(SbatchTable.TABLE.fromEnvironment(shell), List.of()).has("ignore-pbs");
    }

    private static void applyOverrides(SbatchOptions options, CommandLine<SbatchOptions> line) {
        options.job.nextSource();
        SbatchTable.TABLE.apply(
                SbatchTable.TABLE.fromEnvironment(options.job.shell()).stream()
                        .filter(given -> !line.has(given.option().name()))
                        .toList(),
                options);
        options.job.nextSource();
        SbatchTable.TABLE.apply(line.options(), options);
    }
}
