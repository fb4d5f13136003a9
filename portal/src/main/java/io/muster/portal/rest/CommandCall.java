package io.muster.portal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.HttpStatus;
import io.muster.commands.Commands;
import io.muster.commands.sbatch.Submission;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Invocation;
import io.muster.commands.shell.MemoryTerminal;
import io.muster.commands.shell.Shell;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.job.JobId;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Bytes;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Visit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs Muster's own commands for a caller over HTTP, so that a route checks and words things as the command does. */
public final class CommandCall {
    private static final String WARNING = "sbatch: warning: ";

    private final Visit visit;

    /**
     * What sbatch is given.
     *
     * @param command the script's name and its arguments; empty for neither
     * @param folder relative to the caller's home, if it is not absolute
     * @param environment with none, the job gets that of a login
     */
    public record Batch(
            String script, List<String> options, List<String> command, String folder, List<String> environment) {}

    public CommandCall(Visit visit) {
        this.visit = visit;
    }

    /** For what needs a shell only to reach the cluster. */
    public Shell shell() {
        return shell(invocation("muster", List.of()), new MemoryTerminal(Bytes.EMPTY, ""));
    }

    /** Hands the arguments to a part of a command. Its error is thrown as a {@link Problem}. */
    public <T> T with(String name, List<String> arguments, Function<Shell, T> part) {
        return rejecting(shell(invocation(name, arguments), new MemoryTerminal(Bytes.EMPTY, "")), part);
    }

    /** Returns what the command printed, or throws a {@link Problem}. */
    public String run(String name, List<String> arguments) {
        var terminal = new MemoryTerminal(Bytes.EMPTY, "");
        if (rejecting(shell(invocation(name, arguments), terminal), Commands.DISPATCH::run) != 0) {
            throw problemOf(terminal.errors());
        }
        return terminal.output();
    }

    /** A repeat with the same {@code Idempotency-Key} gets the job that the first call made. */
    public Reply.Submitted submit(Batch batch) {
        if (batch.options().stream().anyMatch(option -> option.startsWith("--wr"))) {
            throw new BadInputException("--wrap would take the script's place. Put the command in the script.");
        }
        if (batch.script().isBlank()) {
            throw new BadInputException("The job has no script. Send its text in the field 'script'.");
        }
        var options = new ArrayList<>(batch.options());
        if (!batch.folder().isEmpty()) {
            options.add("--chdir=" + folderOf(batch));
        }
        MemoryTerminal terminal = terminalFor(batch);
        JobId job = rejecting(
                shell(sbatch(batch, options, visit.http().header("Idempotency-Key")), terminal),
                shell -> read(shell).send());
        return new Reply.Submitted(
                job,
                terminal.errors()
                        .lines()
                        .filter(line -> line.startsWith(WARNING))
                        .map(line -> line.substring(WARNING.length()))
                        .toList());
    }

    /** What sbatch would ask for if it were run in the batch's folder. Requests with the same key make one job. */
    public Request.Submit draft(Batch batch, @Nullable String key) {
        return rejecting(
                shell(sbatch(batch, batch.options(), key), terminalFor(batch)),
                shell -> read(shell).request());
    }

    private Invocation sbatch(Batch batch, List<String> options, @Nullable String key) {
        var arguments = new ArrayList<>(options);
        if (batch.environment().isEmpty()) {
            arguments.add("--get-user-env");
        }
        if (!batch.command().isEmpty()) {
            arguments.add("--");
            arguments.addAll(batch.command());
        }
        return invocation("sbatch", arguments)
                .withFolder(folderOf(batch))
                .withRawEnvironment(Bytes.joinNul(withoutNul(batch.environment()).stream()
                        .map(Bytes::ofUtf8)
                        .toList()))
                .withRequestId(requestId(key));
    }

    private String folderOf(Batch batch) {
        String folder = withoutNul(List.of(batch.folder())).getFirst();
        return folder.startsWith("/")
                ? folder
                : visit.visitor().login().home() + (folder.isEmpty() ? "" : "/") + folder;
    }

    private static MemoryTerminal terminalFor(Batch batch) {
        return new MemoryTerminal(
                Bytes.ofUtf8(batch.script()),
                batch.command().stream().findFirst().orElse(""));
    }

    private static Submission read(Shell shell) {
        return Submission.read(shell)
                .filter(submission -> !submission.testOnly())
                .orElseThrow(() ->
                        new BadInputException("--help, --version and --test-only submit no job. Leave them out."));
    }

    private long requestId(@Nullable String key) {
        return key == null
                ? 0
                : UUID.nameUUIDFromBytes((visit.visitor().id() + " " + key).getBytes(UTF_8))
                        .getMostSignificantBits();
    }

    /** As if at a terminal, so that errors come with their advice. */
    private Invocation invocation(String name, List<String> arguments) {
        return Invocation.of(visit.caller(), visit.visitor().login().home(), name, withoutNul(arguments))
                .withInteractive(true);
    }

    private Shell shell(Invocation invocation, MemoryTerminal terminal) {
        return new Shell(
                invocation,
                terminal,
                visit.cluster(),
                visit.backend().users(),
                visit.backend().clock());
    }

    private static <T> T rejecting(Shell shell, Function<Shell, T> part) {
        try {
            return part.apply(shell);
        } catch (CommandException e) {
            throw problemOf(e.getMessage() + "\n" + e.advice());
        }
    }

    /** The code is found by the words that scripts recognise it by. Without one, the request was malformed. */
    private static Problem problemOf(String said) {
        String text = said.replaceAll("(?m)^\\w+: (error: |fatal: )?|^Try \".*", "")
                .strip()
                .replaceAll("\\n(?=[a-z])", " ")
                .replaceAll("\\.?\\n+", ". ");
        return Arrays.stream(ErrorCode.values())
                .filter(code -> said.contains(code.text()))
                .findFirst()
                .map(code -> Problem.of(new Refusal(code, text, "")))
                .orElseGet(() -> new Problem(HttpStatus.BAD_REQUEST, text));
    }

    /** No process could have passed one, so nothing further on expects it. */
    private static List<String> withoutNul(List<String> values) {
        if (values.stream().anyMatch(value -> value.indexOf(0) >= 0)) {
            throw new BadInputException("A value holds the character NUL. Take it out.");
        }
        return values;
    }
}
