package io.muster.commands.scontrol;

import io.muster.commands.json.JobJson;
import io.muster.commands.json.NodeJson;
import io.muster.commands.json.PartitionJson;
import io.muster.commands.table.JobStep;
import io.muster.commands.text.Lookups;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.api.NodeView;
import io.muster.core.api.Preemption;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobRef;
import io.muster.core.job.JobState;
import io.muster.core.job.Status;
import io.muster.core.node.Partition;
import io.muster.core.step.Step;
import io.muster.core.value.HostList;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** {@code scontrol show ENTITY [NAME]}. */
final class Show {

    /** The name is empty where none was given. */
    private static final List<Term<Session, String>> ENTITIES = List.of(
            Term.of("j[obs] jobi[d]", Show::jobs),
            Term.of("n[odes] noden[ame]", Show::nodes),
            Term.of("pa[rtitions] partitionn[ame]", Show::partitions),
            Term.of("c[onfig]", (session, _) -> Configuration.show(session)),
            Term.of("hostn[ames]", Show::hostNames),
            Term.of("hostl[ist]", (session, list) -> session.shell.println(HostList.fold(hosts(session, list)))),
            Term.of(
                    "hostlists[orted]",
                    (session, list) -> session.shell.println(HostList.fold(
                            hosts(session, list).stream().sorted(HostList.ORDER).toList()))),
            Term.of("st[eps]", Show::steps),
            Term.of("r[eservations] reservationn[ame]", ShowShared::reservations),
            Term.of("li[censes]", ShowShared::licenses),
            Term.refused("al[iases] d[aemons] sl[urmd]", "see scontrol show node"),
            Term.refused("as[soc_mgr] cache", "see sacctmgr show associations, and sshare"),
            Term.refused("b[urstbuffer] bbstat dwstat", "there are no burst buffers"),
            Term.refused("fe[deration]", "there is one cluster"),
            Term.refused("fr[ontend]", "there are no front-end nodes"),
            Term.of("t[opology]", ShowShared::topology));

    private Show() {}

    static void run(Session session, List<String> given) {
        Session.expect("show", given, 1, 2);
        List<String> words = Stream.concat(
                        Arrays.stream(given.getFirst().split("=", 2)),
                        given.stream().skip(1))
                .toList();
        Session.expect("show", words, 1, 2);
        Term.find(ENTITIES, words.getFirst())
                .orElseThrow(() -> Session.abort(
                        "invalid entity:%s for keyword:show ".formatted(words.getFirst()),
                        "These can be shown: %s.".formatted(Term.honoured(ENTITIES))))
                .action()
                .accept(session, words.size() == 1 ? "" : words.getLast());
    }

    /** {@code scontrol completing}. */
    static void completing(Session session) {
        for (JobView view : session.cluster().jobs(JobFilter.ALL.withStatuses(Set.of(Status.COMPLETING)), false)) {
            if (view.job().state() instanceof JobState.Completing state) {
                session.shell.print(new Block()
                        .line("JobId", view.job().id())
                        .and("EndTime", session.times().format(state.since()))
                        .and("CompletingTime", TimeLimit.clock(Duration.between(state.since(), session.shell.now())))
                        .and("Nodes(COMPLETING)", state.run().allocation().nodeList())
                        .text(true));
            }
        }
    }

    private static void jobs(Session session, String id) {
        List<JobView> jobs = load(session, id, "slurm_load_jobs");
        if (jobs.isEmpty()) {
            session.inform("No jobs in the system");
        }
        if (!session.printed(_ -> JobJson.of(session.shell, jobs))) {
            jobs.forEach(view -> session.print(JobBlock.of(session, view)));
        }
    }

    private static void steps(Session session, String id) {
        int dot = id.indexOf('.');
        List<Job> jobs = load(session, dot < 0 ? id : id.substring(0, dot), "slurm_get_job_steps").stream()
                .map(JobView::job)
                .filter(Job::active)
                .toList();
        Map<Attempt, List<Step>> running = JobStep.fetch(session.cluster(), jobs, true);
        List<JobStep> steps = jobs.stream()
                .flatMap(job -> JobStep.all(job, running.getOrDefault(job.attempt(), List.of())).stream())
                .filter(step -> dot < 0 || step.suffix().equals(id.substring(dot + 1)))
                .toList();
        if (steps.isEmpty()) {
            none(session, "Job step", id, "No job steps in the system");
        }
        if (!session.printed(_ -> JobJson.ofSteps(session.shell, steps))) {
            steps.forEach(step -> session.print(StepBlock.of(session, step)));
        }
    }

    private static List<JobView> load(Session session, String id, String slurmCall) {
        if (id.isEmpty()) {
            return session.cluster().jobs(JobFilter.ALL, false);
        }
        String invalid = " error: " + ErrorCode.INVALID_JOB_ID.text();
        JobRef job = JobControl.parseId(id, "scontrol_print_job" + invalid);
        List<JobView> jobs = session.cluster().jobs(JobFilter.of(job), false);
        if (jobs.isEmpty()) {
            throw Session.abort(slurmCall + invalid, "If the job ended a while ago, see sacct -j " + job);
        }
        return jobs;
    }

    private static void nodes(Session session, String list) {
        var byName = new LinkedHashMap<String, NodeView>();
        session.cluster().nodes().forEach(node -> byName.put(node.spec().name(), node));
        var found = new ArrayList<NodeView>();
        for (String name : list.isEmpty() ? byName.keySet() : HostList.expand(list)) {
            NodeView node = byName.get(name);
            if (node == null) {
                session.notFound("Node", name);
                break;
            }
            found.add(node);
        }
        if (!session.printed(_ -> NodeJson.of(session.shell, found))) {
            found.forEach(node -> session.print(NodeBlock.of(session, node)));
        }
    }

    private static void partitions(Session session, String name) {
        List<Partition> partitions = session.cluster().partitions().stream()
                .filter(partition -> name.isEmpty() || partition.name().equals(name))
                .toList();
        if (partitions.isEmpty()) {
            none(session, "Partition", name, "No partitions in the system");
        }
        if (session.printed(version -> PartitionJson.of(session.shell, version, partitions))) {
            return;
        }
        List<NodeView> nodes = session.cluster().nodes();
        Preemption preemption = session.cluster().about().settings().policy().preemption();
        partitions.forEach(partition -> session.print(PartitionBlock.of(partition, nodes, preemption)));
    }

    private static void hostNames(Session session, String given) {
        String list =
                given.isEmpty() ? session.shell.variable("SLURM_JOB_NODELIST").orElse("") : given;
        if (list.isEmpty()) {
            // Slurm exits with 0 here, and scripts that also run outside a job rely on it.
            session.shell.errorLine("scontrol: error: host list is empty");
        }
        HostList.expand(list).forEach(session.shell::println);
    }

    private static List<String> hosts(Session session, String listOrFile) {
        if (listOrFile.isEmpty()) {
            throw Session.abort(
                    "invalid encode argument", "Give host names, such as a1,a2, or the path of a file of them.");
        }
        return Lookups.hosts(session.shell, listOrFile);
    }

    static void none(Session session, String kind, String name, String ifUnnamed) {
        if (name.isEmpty()) {
            session.inform(ifUnnamed);
        } else {
            session.notFound(kind, name);
        }
    }
}
