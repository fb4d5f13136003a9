package io.muster.commands.scontrol;

import io.muster.commands.option.OptionTable;
import io.muster.commands.text.Lookups;
import io.muster.core.api.JobAction;
import java.util.List;
import java.util.function.Consumer;

/** Every subcommand of Slurm's scontrol. */
final class Subcommands {
    private static final String NO_PROCESS_LISTS = "run ps on the node";

    static final List<Term<Session, List<String>>> ALL = List.of(
            Term.of(
                    "sho[w]",
                    "Show a job, node, partition, step or reservation, the licenses, topology or config, or a list as hostnames or a hostlist",
                    Show::run),
            Term.of(
                    "u[pdate]",
                    "Change what JobId=, NodeName=, PartitionName= or ReservationName= names, with KEY=VALUE...",
                    Update::run),
            onJobs("hol[d]", "Keep waiting jobs from starting", new JobAction.PutOnHold(false)),
            onJobs("uho[ld] holdu", "Hold jobs so that their owners may release them", new JobAction.PutOnHold(true)),
            onJobs("rel[ease]", "Let held jobs start", new JobAction.Release()),
            Term.of(
                    "req[ueue]",
                    "Run jobs again from the top; requeue Incomplete JOB skips those that have ended",
                    (session, words) -> JobControl.requeue(session, "requeue", words, new JobAction.Requeue(false))),
            Term.of(
                    "requeueh[old]",
                    "Requeue jobs and hold them",
                    (session, words) -> JobControl.requeue(session, "requeuehold", words, new JobAction.Requeue(true))),
            onJobs("su[spend]", "Pause running jobs", new JobAction.Suspend()),
            onJobs("res[ume]", "Let suspended jobs run on", new JobAction.Resume()),
            Term.of("wri[te]", "Save a job's script: write batch_script JOB [FILE], with - for stdout", Write::run),
            Term.of("wait_job", "Wait until a job's nodes have booted; fails unless the job then runs", WaitJob::run),
            bare("co[mpleting]", "List the jobs that are being ended", Show::completing),
            bare("rec[onfigure]", "Apply the cluster's own cluster.yaml as it is now", SiteControl::reconfigure),
            Term.of(
                    "cr[eate]",
                    "Set nodes or licences aside: create reservation KEY=VALUE...",
                    ReservationUpdate::create),
            Term.of(
                    "del[ete]",
                    "Delete ReservationName=NAME, or remove and revoke the joined NodeName=LIST",
                    SiteControl::delete),
            Term.of(
                    "reb[oot] reboot_nodes",
                    "Reboot nodes as they fall idle: reboot [ASAP] [nextstate=RESUME|DOWN] [reason=TEXT] NODES|ALL",
                    Reboot::ask),
            Term.of("ca[ncel_reboot]", "Take back the reboots that nodes have ahead of them", Reboot::cancel),
            Term.of("tok[en]", "Print a token for the REST API: token [username=NAME] [lifespan=SECONDS]", Token::run),
            bare("pin[g]", "Say which controllers are up, and which of them leads", Controllers::ping),
            Term.of(
                    "takeover",
                    "Have the standby lead, or with a number that controller: 0 is the primary",
                    Controllers::takeOver),
            bare("vers[ion]", "Show the version", session -> OptionTable.printVersion(session.shell)),
            bare("he[lp]", "Show this help", session -> session.shell.print(Scontrol.OPTIONS.help())),
            Term.of(
                    "cl[uster]",
                    "Check that a name is this cluster's",
                    (session, words) -> Lookups.cluster(session.shell, String.join(",", words))),
            bare("d[etails]", "From here on, as --details", session -> session.details = true),
            bare("o[neliner]", "From here on, as --oneliner", session -> session.oneLine = true),
            bare("quie[t]", "From here on, as --quiet", session -> session.quiet = true),
            bare("verb[ose]", "Undo quiet", session -> session.quiet = false),
            bare("ex[it] q[uit]", "Stop reading commands from stdin", session -> session.finished = true),
            Term.ignored("al[l]", "No partition is hidden"),
            Term.ignored("hi[de]", "No partition is hidden"),
            Term.refused("abort", "stop the cluster with muster down"),
            Term.refused("errnumstr", "errors have no numbers"),
            Term.refused("fsdampeningfactor", "Fair Tree ranks accounts, and has no use for one"),
            Term.refused("getaddrs", "see scontrol show node"),
            Term.refused("listpids", NO_PROCESS_LISTS),
            Term.refused("notify", "signal the job with scancel --signal"),
            Term.refused("pid[info]", NO_PROCESS_LISTS),
            Term.refused("schedloglevel", "the controller's log has one level"),
            Term.refused("setdebug", "the controller's log has one level"),
            Term.refused("setdebugflags", "the controller's log has one level"),
            Term.refused("shutdown", "stop the cluster with muster down"),
            Term.refused("top", "raise the Nice of your other jobs with scontrol update"));

    private Subcommands() {}

    static void run(Session session, List<String> words) {
        Term.find(ALL, words.getFirst())
                .orElseThrow(() -> Session.abort("invalid keyword: " + words.getFirst(), "See scontrol help."))
                .action()
                .accept(session, words.subList(1, words.size()));
    }

    private static Term<Session, List<String>> onJobs(String names, String text, JobAction action) {
        return Term.of(
                names, text, (session, words) -> JobControl.apply(session, Term.usualName(names), words, action));
    }

    /** A subcommand that takes no arguments. */
    private static Term<Session, List<String>> bare(String names, String text, Consumer<Session> action) {
        return Term.of(names, text, (session, words) -> {
            Session.expect(Term.usualName(names), words, 0, 0);
            action.accept(session);
        });
    }
}
