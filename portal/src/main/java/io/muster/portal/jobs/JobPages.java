package io.muster.portal.jobs;

import io.muster.core.api.JobAction;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;

/** The routes about jobs. Everyone sees every job, as with squeue and sacct; only its owner sees its script and its log. */
public final class JobPages {
    private JobPages() {}

    public static void addTo(Routes routes) {
        var details = new JobDetails();
        routes.get("/", Role.VIEWER, visit -> visit.redirect("/jobs"));
        routes.get("/jobs", Role.VIEWER, visit -> JobList.show(visit, false));
        routes.get("/jobs.csv", Role.VIEWER, visit -> JobList.export(visit, false));
        routes.get("/history", Role.VIEWER, visit -> JobList.show(visit, true));
        routes.get("/history.csv", Role.VIEWER, visit -> JobList.export(visit, true));
        routes.get("/home-room", Role.USER, JobList::warnIfHomeIsFull);
        routes.get("/jobs/{job}", Role.VIEWER, details::show);
        routes.get("/jobs/{job}/use", Role.VIEWER, JobFeeds::use);
        routes.get("/jobs/{job}/log", Role.VIEWER, JobFeeds::log);
        routes.get("/jobs/{job}/log/whole", Role.VIEWER, JobFeeds::wholeLog);
        routes.post(
                "/jobs/{job}/cancel",
                Role.USER,
                visit -> JobActions.control(visit, new JobAction.Cancel(), "cancelled"));
        routes.post("/jobs/{job}/hold", Role.USER, JobActions::hold);
        routes.post(
                "/jobs/{job}/release",
                Role.USER,
                visit -> JobActions.control(visit, new JobAction.Release(), "released"));
        routes.post("/jobs/{job}/resubmit", Role.USER, JobActions::resubmit);
        routes.menu("Work", "Jobs", "jobs", "/jobs");
        routes.menu("Work", "History", "history", "/history");
    }
}
