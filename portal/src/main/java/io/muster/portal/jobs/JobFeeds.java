package io.muster.portal.jobs;

import io.muster.core.api.JobView;
import io.muster.core.catalog.UsePoint;
import io.muster.core.job.Job;
import io.muster.core.job.JobFiles;
import io.muster.core.resource.Totals;
import io.muster.portal.access.FileAccess;
import io.muster.portal.access.FileRefusal;
import io.muster.portal.web.Links;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** What the script of a job's page keeps asking for: more of the log, and the figures to plot. */
final class JobFeeds {
    /** A reader who is further behind than this skips ahead. */
    private static final int MOST_BYTES = 256 << 10;

    private JobFeeds() {}

    /** Memory is in mebibytes. */
    record Use(boolean ended, int cpus, long memory, int gpus, List<UsePoint> points) {}

    static void use(Visit visit) {
        JobView view = Subject.of(visit).view();
        Totals totals = view.totals();
        var use = new Use(
                view.job().ended(),
                totals.cpus(),
                totals.memory().mebibytes(),
                totals.gpus(),
                visit.backend().catalog().use(view.job().attempt()));
        visit.http().contentType("application/json").result(JsonMapper.shared().writeValueAsBytes(use));
    }

    /** The bytes from {@code from} on. {@code Log-Start} differs from that if the reader must start afresh. */
    static void log(Visit visit) throws IOException {
        Job job = owned(visit);
        long from = visit.query("from").matches("\\d{1,18}") ? Long.parseLong(visit.query("from")) : 0;
        inert(visit);
        visit.http().header("Log-Ended", Boolean.toString(job.ended())).header("Log-Start", "0");
        if (job.run().isEmpty()) {
            return;
        }
        try {
            String path = pathOf(visit, job);
            long size = visit.files().stat(path).size();
            long start = Math.max(size - MOST_BYTES, from > size ? 0 : from);
            visit.http().header("Log-Start", Long.toString(start));
            if (start < size) {
                try (FileAccess.Reading reading = visit.files().read(path, start, MOST_BYTES)) {
                    visit.http().result(reading.bytes());
                }
            }
        } catch (FileRefusal e) {
            if (e.kind() != FileRefusal.Kind.MISSING || job.ended()) {
                throw e;
            }
        }
    }

    static void wholeLog(Visit visit) throws IOException {
        Job job = owned(visit);
        try (FileAccess.Reading reading = visit.files().read(pathOf(visit, job), 0, Long.MAX_VALUE)) {
            inert(visit);
            visit.http()
                    .header(
                            "Content-Disposition",
                            "attachment; filename*=UTF-8''"
                                    + Links.encode(reading.file().name()).replace("*", "%2A"));
            reading.transferTo(visit.http().outputStream());
        }
    }

    private static Job owned(Visit visit) {
        Subject subject = Subject.of(visit);
        subject.requireOwner(visit, "read its log");
        if (!subject.job().spec().hasScript()) {
            throw Problem.notFound("This job wrote to the terminal of its srun or salloc, and has no log.");
        }
        return subject.job();
    }

    private static String pathOf(Visit visit, Job job) {
        JobFiles files = JobFiles.of(job);
        return visit.query("stream").equals("error") ? files.error() : files.output();
    }

    /** A browser that is sent here shows and runs none of it. */
    private static void inert(Visit visit) {
        visit.http()
                .contentType("application/octet-stream")
                .header("Content-Disposition", "attachment")
                .header("Content-Security-Policy", "sandbox");
    }
}
