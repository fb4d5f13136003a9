package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.allocation.Client;
import io.muster.commands.allocation.JobOptions;
import io.muster.commands.allocation.JobRequest;
import io.muster.commands.allocation.Values;
import io.muster.commands.option.CommandLine;
import io.muster.commands.script.Script;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Payload;
import io.muster.core.job.Pbs;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.user.Caller;
import io.muster.core.user.UserDirectory;
import io.muster.core.value.Bytes;
import io.muster.core.value.IndexSet;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code qsub}. */
final class Qsub implements Command {
    private static final Duration SUBMIT_PATIENCE = Duration.ofMinutes(1);
    private static final Duration WAITING_PATIENCE = Duration.ofDays(1);
    private static final Duration LOOK_UP = Duration.ofSeconds(5);
    private static final int DELETED_UNSTARTED = 3;
    private static final int PRIVATE = 0b000_111_111;
    private static final String BLOCKED = "blocked=";
    private static final Script RUNS_ITS_ARGUMENTS = new Script("#!/bin/sh\nexec \"$@\"\n", 0);

    @Override
    public int run(Shell shell) {
        String resumed = shell.invocation().resumeNote();
        if (resumed.startsWith(BLOCKED)) {
            return await(
                    shell, JobRef.parse(resumed.substring(BLOCKED.length())).id());
        }
        return PbsOptions.parse(shell, AttributeTable.QSUB, false)
                .map(line -> submit(shell, line))
                .orElse(0);
    }

    private static int submit(Shell shell, CommandLine<Attributes> line) {
        List<Bytes> words = shell.invocation().rawArguments();
        int dashes = shell.invocation().arguments().indexOf("--");
        List<Bytes> program = dashes < 0 ? List.of() : words.subList(dashes + 1, words.size());
        List<String> operands =
                line.operands().subList(0, Math.max(0, line.operands().size() - program.size()));
        if (operands.size() > (program.isEmpty() ? 1 : 0)) {
            throw PbsError.usage(
                    shell,
                    "a script takes no arguments. Pass values with -v NAME=VALUE, or write: qsub -- PROGRAM ARGUMENT...");
        }
        String path = operands.isEmpty() || operands.getFirst().equals("-") ? null : operands.getFirst();
        var job =
                new JobOptions(Client.QSUB, shell, path == null ? "STDIN" : path.substring(path.lastIndexOf('/') + 1));
        job.speak(refusal -> PbsError.of(shell, refusal, ""));
        var given = new Attributes(shell, job.warnings());
        boolean scripted = program.isEmpty() && (path != null || !line.has("I"));
        Script script = scripted ? readScript(given, line, path) : RUNS_ITS_ARGUMENTS;
        given.resources.nextSource();
        PbsOptions.apply(shell, line.options(), given);
        UserDirectory.Login owner = owner(given, job);
        describe(given, job, owner.home().isEmpty() ? "/" : owner.home());
        if (path != null) {
            job.batch().command(Values.absolute(shell, path));
        }
        var environment = new JobEnvironment(given, job);
        if (given.interactive) {
            return new Interactive(given, job, environment, owner).run(program);
        }
        var payload = new Payload(Bytes.ofRaw(script.raw()), environment.bytes(), Bytes.joinNul(program));
        JobRequest request = JobRequest.of(
                job,
                payload,
                given.array == null ? null : IndexSet.parse(given.array),
                requireNonNullElse(given.throttle, 0));
        shell.terminal().resumable("", SUBMIT_PATIENCE);
        JobId id = request.send();
        if (!given.silent) {
            shell.println(new PbsId(JobRef.of(id), given.array != null, PbsId.server(shell)).toString());
        }
        requireNonNullElse(given.depend, Depend.NONE).precede(shell, id);
        return given.block ? await(shell, id) : 0;
    }

    private static Script readScript(Attributes given, CommandLine<Attributes> line, @Nullable String path) {
        Shell shell = given.shell;
        Script script = Script.read(
                shell,
                path,
                given.warnings,
                cause -> new CommandException(
                        1,
                        "qsub: script file:: " + cause,
                        "Cannot read " + Texts.printable(String.valueOf(path)) + "."));
        PbsOptions.apply(
                shell,
                line.options().stream()
                        .filter(each -> each.option().letter() == 'C')
                        .toList(),
                given);
        String prefix =
                requireNonNullElse(given.prefix, shell.variable("PBS_DPREFIX").orElse(Directives.USUAL_PREFIX));
        boolean found = Directives.apply(script, prefix, AttributeTable.QSUB, given);
        if (!found && script.raw().contains("\n#SBATCH")) {
            given.warnings.add("qsub does not read #SBATCH lines. Submit the script with sbatch.");
        }
        return script;
    }

    private static UserDirectory.Login owner(Attributes given, JobOptions job) {
        Shell shell = given.shell;
        Caller caller = shell.caller();
        String user = caller.user().name().equals(given.user) ? null : given.user;
        String group = caller.group().name().equals(given.group) ? null : given.group;
        if (group != null && caller.user().id() != 0 && caller.groups().contains(group)) {
            throw PbsError.usage(
                    shell,
                    "a job runs in the group that qsub is called with. Write: sg %s -c 'qsub ...'".formatted(group));
        }
        job.runAs(user, group);
        String name = requireNonNullElse(user, Long.toString(caller.user().id()));
        return shell.users().user(name).orElseThrow(() -> PbsError.usage(shell, "Bad UID for job execution: " + name));
    }

    private static void describe(Attributes given, JobOptions job, String home) {
        Shell shell = given.shell;
        job.spec().mailEvents(Attributes.mailEvents(Pbs.DEFAULT.mailPoints())).killOnInvalidDependency(true);
        Pbs pbs = PbsLines.describe(given, job);
        boolean array = given.array != null;
        String name = job.spec().name();
        Streams streams = Streams.usual(shell.invocation().folder(), name, array)
                .changed(given, pbs, Streams.usual(home, name, array), array);
        job.spec().pbs(streams.keptIn(pbs));
        job.batch()
                .workDir(home)
                .output(streams.first(pbs))
                .error(streams.second(pbs))
                .umask(requireNonNullElse(given.umask, PRIVATE))
                .loginEnvironment(true);
        job.propagate("NONE");
        ResourceList.Compiled compiled = given.resources.compile();
        job.resources(compiled.selection()
                .replacing(ResourceRequest.DEFAULT
                        .withExclusive(compiled.exclusive())
                        .withLicenses(compiled.licenses())));
    }

    private static int await(Shell shell, JobId id) {
        shell.terminal().resumable(BLOCKED + id, WAITING_PATIENCE);
        while (shell.cluster().awaitEnd(id, LOOK_UP).isEmpty()) {
            shell.terminal().flush();
        }
        var named = new PbsId(JobRef.of(id), false, PbsId.server(shell));
        List<Integer> statuses = named.find(shell).stream()
                .flatMap(view -> Entry.exitStatus(view.job()).stream())
                .toList();
        if (statuses.isEmpty()) {
            throw new CommandException(DELETED_UNSTARTED, "qsub: Job %s has been deleted".formatted(named), "");
        }
        return statuses.stream()
                .mapToInt(status -> Math.floorMod(status, 256))
                .max()
                .orElseThrow();
    }
}
