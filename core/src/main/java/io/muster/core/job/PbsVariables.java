package io.muster.core.job;

import static java.util.stream.Collectors.joining;

import io.muster.core.resource.Selection;
import java.util.ArrayList;
import java.util.List;

/** What a running PBS job is told about itself. Those about its submitter travel in its environment. */
public final class PbsVariables {
    /** Scripts may expect the variable, though nothing listens there. */
    private static final int USUAL_MOM_PORT = 15_002;

    private PbsVariables() {}

    /** NAME=value entries for one of the job's nodes; none unless it is a PBS job. */
    public static List<String> of(Job job, String server, String node, String nodeFile) {
        Pbs pbs = job.spec().pbs();
        if (pbs == null) {
            return List.of();
        }
        Run run = job.run().orElseThrow();
        String id = Pbs.id(job, server);
        String cookie = "%016X%016X".formatted(job.id().number(), run.start().toEpochMilli());
        var entries = new ArrayList<>(List.of(
                "PBS_JOBID=" + id,
                "PBS_JOBNAME=" + job.spec().name(),
                "PBS_QUEUE=" + run.partition(),
                "PBS_O_QUEUE=" + job.spec().partitions().getFirst(),
                "PBS_O_WORKDIR=" + job.origin().folder(),
                "PBS_O_HOST=" + job.origin().host(),
                "PBS_ENVIRONMENT=" + (job.spec().hasScript() ? "PBS_BATCH" : "PBS_INTERACTIVE"),
                "PBS_JOBDIR=" + folder(job, server),
                "PBS_NODEFILE=" + nodeFile,
                "PBS_NODENUM=" + run.allocation().nodes().indexOf(node),
                "PBS_TASKNUM=1",
                "PBS_JOBCOOKIE=" + cookie,
                "PBS_MOMPORT=" + USUAL_MOM_PORT));
        if (pbs.account() != null) {
            entries.add("PBS_ACCOUNT=" + pbs.account());
        }
        if (job.array() != null) {
            entries.add("PBS_ARRAY_INDEX=" + job.array().tasks().first());
            entries.add("PBS_ARRAY_ID=" + job.leadId() + "[]." + server);
        }
        return entries;
    }

    /** Where any job starts: in its working folder, or in a sandbox there. */
    public static String folder(Job job, String server) {
        Pbs pbs = job.spec().pbs();
        String home = job.spec().batch().workDir();
        return pbs != null && pbs.sandbox() ? home + "/pbs." + Pbs.id(job, server) + ".x8z" : home;
    }

    /** For the script or the interactive shell alone, so that its steps inherit what it changes them to. */
    public static List<String> ofThreads(Job job) {
        Selection selection = job.spec().resources().selection();
        if (job.spec().pbs() == null || selection == null) {
            return List.of();
        }
        int threads = selection.kinds().getFirst().threads();
        return List.of("NCPUS=" + threads, "OMP_NUM_THREADS=" + threads);
    }

    /** The text of {@code PBS_NODEFILE}: each chunk's node, once for each of its ranks. Empty unless it is a PBS job. */
    public static String nodeFile(Job job) {
        return job.spec().pbs() == null
                ? ""
                : Seat.of(job).stream()
                        .map(seat -> (seat.node() + "\n").repeat(seat.ranks()))
                        .collect(joining());
    }
}
