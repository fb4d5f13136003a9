package io.muster.portal.jobs;

import static java.util.Objects.requireNonNullElse;

import io.muster.core.catalog.JobSearch;
import io.muster.core.job.Status;
import io.muster.core.value.BadInputException;
import io.muster.portal.web.Links;
import io.muster.portal.web.Role;
import io.muster.portal.web.Visit;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a list is narrowed to, as its address says.
 *
 * @param user empty for everyone
 * @param days how far back history goes; 0 for all of it
 */
public record JobFilters(
        boolean history, String text, String user, @Nullable Status status, String partition, int days) {
    /** Links leave empty parameters out, and without this one a user sees their own jobs. */
    private static final String EVERYONE = "*";

    /** No user has this id. */
    private static final long NOBODY = -1;

    static JobFilters of(Visit visit, boolean history) {
        String user = requireNonNullElse(
                        visit.http().queryParam("user"),
                        visit.role() == Role.USER ? visit.visitor().name() : "")
                .strip();
        String days = visit.query("days");
        return new JobFilters(
                history,
                visit.query("q"),
                user.equals(EVERYONE) ? "" : user,
                statusOf(visit),
                visit.query("partition"),
                days.matches("\\d{1,5}") ? Integer.parseInt(days) : 0);
    }

    static @Nullable Status statusOf(Visit visit) {
        String state = visit.query("state");
        return state.isEmpty()
                ? null
                : Stream.of(Status.values())
                        .filter(status -> status.name().equalsIgnoreCase(state))
                        .findFirst()
                        .orElseThrow(() -> new BadInputException("'%s' is not a state of a job.".formatted(state)));
    }

    JobSearch search(Visit visit) {
        return new JobSearch(
                text,
                userId(visit),
                status,
                partition,
                days == 0 ? null : visit.now().minus(Duration.ofDays(days)));
    }

    public String path() {
        return history ? "/history" : "/jobs";
    }

    /** The address of a list or an export with these filters. */
    public String link(String path) {
        return Links.to(
                path,
                "q",
                text,
                "user",
                user.isEmpty() ? EVERYONE : user,
                "state",
                status == null ? "" : status,
                "partition",
                partition,
                "days",
                days == 0 ? "" : days);
    }

    public JobFilters withStatus(@Nullable Status changed) {
        return new JobFilters(history, text, user, changed, partition, days);
    }

    public JobFilters withUser(String changed) {
        return new JobFilters(history, text, changed, status, partition, days);
    }

    /** Whether it narrows by more than the user. */
    public boolean isNarrow() {
        return !text.isEmpty() || status != null || !partition.isEmpty() || days > 0;
    }

    public List<Status> states() {
        return Stream.of(Status.values())
                .filter(each -> each != Status.REQUEUED && !(history && Status.UNFINISHED.contains(each)))
                .toList();
    }

    /** A number also finds the jobs of a user who has since been removed. */
    private @Nullable Long userId(Visit visit) {
        if (user.isEmpty()) {
            return null;
        }
        return user.matches("\\d{1,10}")
                ? Long.parseLong(user)
                : visit.backend()
                        .users()
                        .user(user)
                        .map(login -> login.user().id())
                        .orElse(NOBODY);
    }
}
