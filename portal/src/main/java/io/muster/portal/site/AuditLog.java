package io.muster.portal.site;

import io.muster.core.audit.AuditEntry;
import io.muster.core.audit.AuditQuery;
import io.muster.core.user.Way;
import io.muster.portal.web.Csv;
import io.muster.portal.web.Links;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** A page of the audit log, the latest first. */
public record AuditLog(Filters filters, List<AuditEntry> entries, boolean later, boolean more) {
    private static final int PAGE = 50;

    /** As they were typed; each is empty for any. */
    public record Filters(String text, String user, String way, String days) {
        public String link(String path, Object before) {
            return Links.to(path, "q", text, "user", user, "way", way, "days", days, "before", before);
        }

        public boolean any() {
            return !(text + user + way + days).isEmpty();
        }
    }

    public static void addTo(Routes routes) {
        routes.get("/audit", Role.ADMINISTRATOR, AuditLog::show);
        routes.get("/audit.csv", Role.ADMINISTRATOR, AuditLog::export);
        routes.menu("Administration", "Audit log", "lock", "/audit");
    }

    private static void show(Visit visit) {
        boolean later = visit.query("before").matches("\\d{1,18}");
        List<AuditEntry> found = read(visit, later ? Long.parseLong(visit.query("before")) : Long.MAX_VALUE, PAGE + 1);
        visit.render(
                "site/audit",
                new AuditLog(filtersOf(visit), found.stream().limit(PAGE).toList(), later, found.size() > PAGE));
    }

    private static void export(Visit visit) throws IOException {
        List<AuditEntry> page = read(visit, Long.MAX_VALUE, AuditQuery.LARGEST_PAGE);
        var csv = new Csv(visit, "audit.csv", List.of("Time", "User", "Way", "Action", "Subject", "Detail"));
        while (!page.isEmpty()) {
            for (AuditEntry entry : page) {
                csv.row(List.of(
                        entry.at(),
                        entry.user().name(),
                        entry.way().word(),
                        entry.deed().action(),
                        entry.deed().subject(),
                        entry.deed().detail()));
            }
            page = read(visit, page.getLast().id(), AuditQuery.LARGEST_PAGE);
        }
        csv.finish();
    }

    private static Filters filtersOf(Visit visit) {
        return new Filters(
                visit.query("q").strip(), visit.query("user").strip(), visit.query("way"), visit.query("days"));
    }

    private static List<AuditEntry> read(Visit visit, long before, int most) {
        Filters filters = filtersOf(visit);
        var query = new AuditQuery(
                before,
                most,
                filters.days().matches("\\d{1,4}")
                        ? visit.now().minus(Duration.ofDays(Long.parseLong(filters.days())))
                        : Instant.EPOCH,
                filters.user(),
                Arrays.stream(Way.values())
                        .filter(way -> way.word().equals(filters.way()))
                        .findFirst()
                        .orElse(null),
                filters.text());
        return visit.cluster()
                .audit(visit.caller(), query)
                .orElseThrow(() -> Problem.forbidden("Only an administrator may read the audit log."));
    }
}
