package io.muster.commands.sbatch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.commands.allocation.Exports;
import io.muster.commands.allocation.JobRequest;
import io.muster.commands.allocation.Values;
import io.muster.commands.option.CommandLine;
import io.muster.commands.pbs.PbsLines;
import io.muster.commands.script.Script;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.Request;
import io.muster.core.job.JobId;
import io.muster.core.job.Payload;
import io.muster.core.value.Bytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request made from sbatch's arguments, with the options that say what to do with the answer. */
public final class Submission {
    /** How long the stub keeps trying to have a submission answered after the controller has gone. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    final SbatchOptions options;
    private final JobRequest request;

    /** What to send in its place if it is refused; nothing if a refusal stands. */
    private final Function<CommandException, Optional<Submission>> secondTry;

    /** All that a request is made from. The script is null with {@code --wrap}. */
    private record Given(
            Shell shell,
            CommandLine<SbatchOptions> line,
            @Nullable String path,
            @Nullable Script script,
            List<String> warnings) {}

    private Submission(
            SbatchOptions options, JobRequest request, Function<CommandException, Optional<Submission>> secondTry) {
        this.options = options;
        this.request = request;
        this.secondTry = secondTry;
    }

    /** Reads the script and all three sources of options; nothing if help was asked for and has been printed. */
    public static Optional<Submission> read(Shell shell) {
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
        var warnings = new ArrayList<String>();
        Script script = wrapped ? null : readScript(shell, path, warnings);
        return Optional.of(of(new Given(shell, line, path, script, warnings), !ignoresForeign(shell, line)));
    }

    /** Queues the job and shows its warnings. Should the answer be lost, the stub asks again and gets the same job. */
    public JobId send() {
        options.job.shell().terminal().resumable("", PATIENCE);
        return ask(JobRequest::send);
    }

    /** Prints when and where the job would start, and returns the exit status. */
    public int estimate() {
        return ask(JobRequest::estimate);
    }

    /** For a caller that asks the cluster itself. */
    public Request.Submit request() {
        return request.request();
    }

    public boolean testOnly() {
        return options.testOnly;
    }

    private <T> T ask(Function<JobRequest, T> question) {
        try {
            return question.apply(request);
        } catch (CommandException e) {
            return secondTry.apply(e).orElseThrow(() -> e).ask(question);
        }
    }

    private static Script readScript(Shell shell, @Nullable String path, List<String> warnings) {
        Script script = Script.read(
                shell,
                path,
                warnings,
                cause -> shell.error(
                        "Unable to open file " + Texts.printable(requireNonNullElse(path, "stdin")), cause + "."));
        script.requireInterpreter(shell);
        return script;
    }

    /** A script with both kinds of line often has its {@code #PBS} lines for another site, so they must not stop it. */
    private static Submission of(Given given, boolean mayReadPbs) {
        Shell shell = given.shell();
        String path = given.path();
        Script script = given.script();
        var options = new SbatchOptions(
                shell, script == null ? "wrap" : path == null ? "sbatch" : path.substring(path.lastIndexOf('/') + 1));
        options.job.warnings().addAll(given.warnings());
        if (script == null) {
            applyOverrides(options, given.line());
            Script wrapping = Script.wrapping(Values.raw(shell, requireNonNull(options.wrap)));
            return new Submission(options, request(given, options, wrapping), _ -> Optional.empty());
        }
        var directives = new Directives(shell, options);
        directives.apply(script);
        if (options.wrap != null) {
            throw shell.error("--wrap cannot be used in a script", "Write the command below the directives.");
        }
        boolean readsForeign = mayReadPbs && !options.ignoreForeign;
        if (readsForeign && directives.foreignLine() > 0) {
            options.job
                    .warnings()
                    .add("Line %d: #BSUB lines are ignored. Say the same with #SBATCH."
                            .formatted(directives.foreignLine()));
        }
        boolean readsPbs = readsForeign && PbsLines.mayBeIn(script);
        Function<CommandException, Optional<Submission>> secondTry =
                fault -> readsPbs && directives.foundAny() ? Optional.of(withoutPbs(given, fault)) : Optional.empty();
        try {
            if (readsPbs) {
                PbsLines.read(script, options.job).ifPresent(options::take);
            }
            applyOverrides(options, given.line());
            return new Submission(options, request(given, options, script), secondTry);
        } catch (CommandException e) {
            return secondTry.apply(e).orElseThrow(() -> e);
        }
    }

    private static Submission withoutPbs(Given given, CommandException fault) {
        var warnings = new ArrayList<>(given.warnings());
        warnings.add("The #PBS lines are ignored, because the job is refused with them: "
                + String.valueOf(fault.getMessage())
                        .replaceAll("(?m)^sbatch: (error: )?", "")
                        .replace("\n", "; "));
        return of(new Given(given.shell(), given.line(), given.path(), given.script(), warnings), false);
    }

    private static JobRequest request(Given given, SbatchOptions options, Script script) {
        List<String> operands = given.line().operands();
        if (given.path() != null) {
            options.job
                    .batch()
                    .command(Values.spaced(
                            Values.absolute(given.shell(), given.path()), operands.subList(1, operands.size())));
        }
        List<Bytes> rawArguments = given.shell().invocation().rawArguments();
        Bytes arguments = Bytes.joinNul(
                rawArguments.subList(rawArguments.size() - Math.max(0, operands.size() - 1), rawArguments.size()));
        var payload = new Payload(
                Bytes.ofRaw(script.raw()),
                Exports.toScript(options.job, options.export, options.exportFile),
                arguments);
        return JobRequest.of(options.job, payload, options.tasks, options.throttle);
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
