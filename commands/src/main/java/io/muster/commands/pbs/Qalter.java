package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobChange;
import io.muster.core.job.Job;
import io.muster.core.job.Pbs;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** {@code qalter}, and {@code qmove}, which alters a job's queue. */
final class Qalter implements Command {
    static final OptionTable<Attributes> QMOVE =
            PbsOptions.table("qmove", "QUEUE JOB...\nMoves waiting jobs to another queue.", List.of());

    @Override
    public int run(Shell shell) {
        var given = new Attributes(shell, new ArrayList<>());
        boolean moving = shell.name().equals(QMOVE.command());
        Optional<List<String>> read = PbsOptions.read(shell, moving ? QMOVE : AttributeTable.QALTER, given);
        if (read.isEmpty()) {
            return 0;
        }
        List<String> operands = read.get();
        if (moving && !operands.isEmpty()) {
            given.destination(operands.getFirst());
            operands = operands.subList(1, operands.size());
        }
        if (given.block || given.umask != null || given.group != null) {
            throw PbsError.usage(shell, "block, umask and group_list can be given only to qsub");
        }
        int status = JobCommand.forEachJob(shell, operands, id -> alter(given, id));
        given.warnings.stream().distinct().forEach(warning -> shell.hint("warning: " + warning));
        return status;
    }

    private static void alter(Attributes given, PbsId id) {
        Shell shell = given.shell;
        Job job = JobCommand.unfinished(shell, id);
        var changes = new ArrayList<JobChange>();
        PbsLines.set(given.name, name -> changes.add(new JobChange.Name(name)));
        PbsLines.set(given.queue, queue -> changes.add(new JobChange.Partitions(List.of(queue))));
        PbsLines.set(given.account, name -> changes.add(new JobChange.Account(name.toLowerCase(Locale.ROOT))));
        PbsLines.set(given.project, project -> changes.add(new JobChange.Wckey(project)));
        PbsLines.set(given.nice, nice -> changes.add(new JobChange.Nice(nice)));
        PbsLines.set(given.rerunnable, allowed -> changes.add(new JobChange.Requeueable(allowed)));
        PbsLines.set(given.mailEvents, events -> changes.add(new JobChange.MailEvents(events)));
        PbsLines.set(given.mailUsers, users -> changes.add(new JobChange.MailUser(users)));
        PbsLines.set(given.throttle, tasks -> changes.add(new JobChange.Throttle(tasks)));
        PbsLines.set(given.begin, time -> changes.add(new JobChange.Begin(time)));
        PbsLines.set(given.depend, depend -> changes.add(new JobChange.Depend(depend.after())));
        PbsLines.set(given.resources.walltime, limit -> changes.add(new JobChange.Limit(limit)));
        PbsLines.set(given.resources.minWalltime, limit -> changes.add(new JobChange.MinTime(limit)));
        if (given.resources.namesSizes()) {
            changes.addAll(sizes(given.resources.copy(), job));
        }
        changes.addAll(ofPbs(given, job));
        JobCommand.control(shell, id, new JobAction.Update(changes));
        Depend depend = requireNonNullElse(given.depend, Depend.NONE);
        PbsLines.set(
                depend.awaited() > 0 ? "u" : given.holds,
                holds -> JobCommand.control(shell, id, JobCommand.holding(shell, holds)));
        depend.precede(shell, job.leadId());
    }

    private static List<JobChange> sizes(ResourceList resources, Job job) {
        resources.inherit(Entry.select(job), Entry.place(job));
        ResourceList.Compiled compiled = resources.compile();
        return List.of(
                new JobChange.Select(compiled.selection()),
                new JobChange.Exclusive(compiled.exclusive()),
                new JobChange.Licenses(
                        compiled.licenses().isEmpty() ? job.spec().resources().licenses() : compiled.licenses()));
    }

    private static List<JobChange> ofPbs(Attributes given, Job job) {
        Pbs old = requireNonNullElse(job.spec().pbs(), Pbs.DEFAULT);
        Pbs pbs = given.edited(old).withAwaited(given.depend == null ? old.awaited() : given.depend.awaited());
        if (given.output == null
                && given.error == null
                && pbs.join().equals(old.join())
                && pbs.keep().equals(old.keep())) {
            return pbs.equals(old) ? List.of() : List.of(new JobChange.OfPbs(pbs));
        }
        boolean array = job.array() != null;
        Streams streams = Streams.of(job.spec(), array)
                .changed(
                        given,
                        pbs,
                        Streams.usual(job.spec().batch().workDir(), job.spec().name(), array),
                        array);
        return List.of(
                new JobChange.OfPbs(streams.keptIn(pbs)),
                new JobChange.Output(streams.first(pbs)),
                new JobChange.ErrorOutput(streams.second(pbs)));
    }
}
