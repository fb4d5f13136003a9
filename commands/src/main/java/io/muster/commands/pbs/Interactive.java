package io.muster.commands.pbs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.commands.allocation.HeldJob;
import io.muster.commands.allocation.Inbox;
import io.muster.commands.allocation.JobOptions;
import io.muster.commands.shell.Relay;
import io.muster.commands.shell.Shell;
import io.muster.core.job.Exit;
import io.muster.core.job.Holder;
import io.muster.core.job.Job;
import io.muster.core.job.JobRef;
import io.muster.core.job.JobVariables;
import io.muster.core.job.Pbs;
import io.muster.core.job.PbsVariables;
import io.muster.core.user.UserDirectory;
import io.muster.core.value.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** {@code qsub -I}: holds a job, as salloc does, while an srun gives the caller a shell on its first node. */
final class Interactive {
    /** A profile may set PATH anew, so the cluster's commands are put back after it. */
    private static final String AFTER_PROFILE = "exec /usr/bin/env PATH=\"$MUSTER_HOME/bin:$PATH\" ";

    private final Shell shell;
    private final Attributes given;
    private final JobOptions options;
    private final JobEnvironment environment;
    private final UserDirectory.Login owner;

    Interactive(Attributes given, JobOptions options, JobEnvironment environment, UserDirectory.Login owner) {
        this.shell = given.shell;
        this.given = given;
        this.options = options;
        this.environment = environment;
        this.owner = owner;
    }

    int run(List<Bytes> program) {
        Pbs pbs = requireNonNull(options.spec().pbs());
        if (given.array != null
                || pbs.sandbox()
                || !pbs.stageIn().isEmpty()
                || !pbs.stageOut().isEmpty()) {
            throw PbsError.usage(shell, "an interactive job cannot be an array, or have a sandbox or staged files");
        }
        try (var inbox = new Inbox(shell);
                var held = HeldJob.obtain(options, Holder.SALLOC, inbox)) {
            var id = new PbsId(JobRef.of(held.id()), false, PbsId.server(shell));
            if (inbox.memo().first("announced")) {
                shell.println("qsub: waiting for job %s to start".formatted(id));
                requireNonNullElse(given.depend, Depend.NONE).precede(shell, held.id());
            }
            if (!held.granted()) {
                Job job = held.awaitStart(null);
                shell.println("qsub: job %s ready\n".formatted(id));
                start(inbox.relay(), job, requireNonNullElse(pbs.shell(), owner.usableShell()), program);
            }
            Exit exit = SrunChild.await(shell, inbox);
            held.relinquish(exit);
            shell.println("\nqsub: job %s completed".formatted(id));
            return given.block ? SrunChild.status(exit) : 0;
        }
    }

    private void start(Relay relay, Job job, String loginShell, List<Bytes> program) {
        Stream.concat(JobVariables.of(job, PbsId.server(shell)).stream(), PbsVariables.ofThreads(job).stream())
                .map(entry -> entry.split("=", 2))
                .forEach(pair -> environment.put(pair[0], pair[1]));
        Stream.of("TERM", "PATH")
                .forEach(name -> shell.variable(name).ifPresent(value -> environment.put(name, value)));
        environment.put("HOME", owner.home());
        environment.put("USER", owner.user().name());
        environment.put("LOGNAME", owner.user().name());
        environment.put("SHELL", loginShell);
        // The node puts its own in its place.
        environment.put("MUSTER_HOME", "");
        var words = new ArrayList<>(List.of(
                "--jobid=" + job.id(),
                "--job-name=interactive",
                "--external-launcher",
                "--preserve-env",
                "--nodes=1",
                "--ntasks=1",
                "--nodelist=" + job.nodesHeld().getFirst(),
                "--chdir=" + job.spec().batch().workDir()));
        relay.window().ifPresent(_ -> words.add("--pty"));
        if (program.isEmpty()) {
            words.add(loginShell);
            words.addAll(loginShell.endsWith("csh") ? List.of("-c") : List.of("-l", "-c"));
            words.add(AFTER_PROFILE + "\"$SHELL\"");
        }
        SrunChild.start(relay, words, program, environment.bytes());
    }
}
