package io.muster.commands.pbs;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobChange;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.job.Dependency;
import io.muster.core.job.Job;
import io.muster.core.job.SignalTarget;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Signal;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** A command that does one thing to each job that it names: qdel, qhold, qrls, qsig or qrerun. */
record JobCommand(OptionTable<Choices> options, BiFunction<Choices, Job, List<JobAction>> actions) implements Command {
    static final JobCommand QDEL = of(
            "qdel",
            "JOB...\nDeletes jobs. One that runs gets SIGTERM, and SIGKILL within ten seconds.",
            List.of(
                    Option.of("-W force", "Send SIGKILL at once", Choices::manner),
                    Option.of(
                            "-x",
                            "Take them out of qstat -x too, finished or not; sacct keeps them",
                            (c, _) -> c.forget = true)),
            (_, _) -> List.of(new JobAction.Cancel()));

    static final JobCommand QHOLD = of(
            "qhold",
            "JOB...\nKeeps jobs from starting.",
            List.of(Option.of(
                    "-h u|o|s|n", "A user's hold, the default, or an administrator's", (c, v) -> c.holds = holds(v))),
            (c, _) -> List.of(holding(c.shell, c.holds)));

    static final JobCommand QRLS = of(
            "qrls",
            "JOB...\nReleases held jobs.",
            List.of(Option.of(
                    "-h u|o|s|n",
                    "Which holds: a user's is the default, and s also drops the dependencies",
                    (c, v) -> c.holds = holds(v))),
            JobCommand::releasing);

    static final JobCommand QSIG = of(
            "qsig",
            "JOB...\nSends a signal to all of a job's processes.",
            List.of(Option.of("-s SIGNAL", "A name or number, suspend or resume; TERM by default", Choices::signal)),
            (c, _) -> List.of(c.signal));

    static final JobCommand QRERUN = of(
            "qrerun",
            "JOB...\nStops running jobs and queues them again.",
            List.of(Option.ignored("-W force", "a job is requeued whether or not its nodes answer")),
            (_, _) -> List.of(new JobAction.Requeue(false)));

    static final class Choices {
        final Shell shell;
        String holds = "u";
        JobAction signal = new JobAction.Send(Signal.TERM, SignalTarget.ALL);
        boolean force;
        boolean forget;

        Choices(Shell shell) {
            this.shell = shell;
        }

        void manner(String value) {
            force = PbsOptions.matching(value, "force", "force").equals("force");
        }

        void signal(String value) {
            try {
                signal = switch (value) {
                    case "suspend" -> new JobAction.Suspend();
                    case "resume" -> new JobAction.Resume();
                    default -> new JobAction.Send(Signal.parse(value), SignalTarget.ALL);
                };
            } catch (BadInputException e) {
                throw PbsError.UNKNOWN_SIGNAL.about(shell, value, String.valueOf(e.getMessage()));
            }
        }
    }

    @Override
    public int run(Shell shell) {
        var choices = new Choices(shell);
        return PbsOptions.read(shell, options, choices)
                .map(operands -> forEachJob(shell, operands, id -> act(choices, id)))
                .orElse(0);
    }

    static int forEachJob(Shell shell, List<String> operands, Consumer<PbsId> action) {
        if (operands.isEmpty()) {
            throw PbsError.usage(shell, "name at least one job, as in: %s 12".formatted(shell.name()));
        }
        return PbsError.forEach(shell, operands, text -> action.accept(PbsId.parse(shell, text)));
    }

    /** One of the records of a job that has not finished; of an array, one that waits if any does. */
    static Job unfinished(Shell shell, PbsId id) {
        return id.find(shell).stream()
                .map(JobView::job)
                .filter(job -> !job.ended())
                .min(Comparator.comparing(job -> !job.pending()))
                .orElseThrow(() -> PbsError.FINISHED.about(shell, id.toString(), ""));
    }

    static void control(Shell shell, PbsId id, JobAction action) {
        Reply reply = shell.cluster().request(shell.caller(), new Request.Control(JobFilter.of(id.ref()), action));
        if (reply instanceof Reply.Refused(var refusal)) {
            throw PbsError.of(shell, refusal, id.toString());
        }
        if (reply instanceof Reply.Done(var failures) && !failures.isEmpty()) {
            throw PbsError.of(shell, failures.getFirst().refusal(), id.toString());
        }
    }

    static String holds(String value) {
        return PbsOptions.matching(value, "n|[uos]{1,3}", "n, or some of u, o and s");
    }

    static JobAction holding(Shell shell, String holds) {
        if (holds.matches(".*[os].*") && !PbsOptions.administrator(shell)) {
            throw PbsError.UNAUTHORIZED.about(shell, "", "Only an administrator sets a hold of type o or s.");
        }
        return holds.equals("n") ? new JobAction.Release() : new JobAction.PutOnHold(holds.equals("u"));
    }

    private void act(Choices choices, PbsId id) {
        Shell shell = choices.shell;
        if (choices.forget && id.ref().tasks() != null) {
            throw PbsError.BAD_STATE.about(shell, id.toString(), "-x takes a whole array, and not a subjob.");
        }
        if (!choices.forget
                || !id.find(shell).stream().allMatch(view -> view.job().ended())) {
            actions.apply(choices, unfinished(shell, id)).forEach(action -> control(shell, id, action));
        }
        if (choices.forget) {
            control(shell, id, new JobAction.Forget());
        }
        if (choices.force) {
            // It fails for a job that never started or is gone already, and then there is nothing to kill.
            var _ = shell.cluster()
                    .request(
                            shell.caller(),
                            new Request.Control(
                                    JobFilter.of(id.ref()), new JobAction.Send(Signal.KILL, SignalTarget.ALL)));
        }
    }

    private static List<JobAction> releasing(Choices choices, Job job) {
        boolean dependent =
                choices.holds.contains("s") && !job.gate().dependency().met();
        JobAction release = choices.holds.equals("n") ? new JobAction.Update(List.of()) : new JobAction.Release();
        return dependent
                ? List.of(release, new JobAction.Update(List.of(new JobChange.Depend(Dependency.NONE))))
                : List.of(release);
    }

    private static JobCommand of(
            String name,
            String usage,
            List<Option<Choices>> options,
            BiFunction<Choices, Job, List<JobAction>> actions) {
        return new JobCommand(PbsOptions.table(name, usage, options), actions);
    }
}
