package io.muster.portal.api;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Lookups;
import io.muster.commands.text.Texts;
import io.muster.commands.text.Times;
import io.muster.core.catalog.JobCatalog;
import io.muster.core.catalog.JobSearch;
import io.muster.core.job.Status;
import io.muster.core.value.BadInputException;
import io.muster.portal.rest.Bodies;
import io.muster.portal.rest.CommandCall;
import io.muster.portal.web.Visit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queue and the history, a page at a time. */
final class JobPages {
    private static final String USUAL_PAGE = "100";
    private static final int LARGEST_PAGE = 1000;
    private static final List<String> PARAMETERS = List.of("user", "state", "partition", "search", "limit", "after");

    /** {@code next} is null on the last page. */
    record Page(List<Views.OfJob> jobs, @Nullable String next) {}

    private final Visit visit;
    private final Map<String, String> given;

    private JobPages(Visit visit, List<String> known) {
        this.visit = visit;
        given = Bodies.parameters(visit, known);
    }

    static Page queue(Visit visit) {
        var asked = new JobPages(visit, PARAMETERS);
        return page(visit.backend().catalog().queue(asked.search(), asked.after(), asked.most(), false));
    }

    static Page history(Visit visit) {
        var asked = new JobPages(
                visit, Stream.concat(PARAMETERS.stream(), Stream.of("since")).toList());
        return page(visit.backend().catalog().history(asked.search(), asked.after(), asked.most()));
    }

    private static Page page(JobCatalog.Page found) {
        return new Page(
                found.jobs().stream().map(Views.OfJob::of).toList(),
                found.next() == null ? null : found.next().toString());
    }

    private JobSearch search() {
        Shell shell = new CommandCall(visit).shell();
        return new JobSearch(
                given.getOrDefault("search", ""),
                one("user")
                        .map(name -> Lookups.users(shell, name).iterator().next())
                        .orElse(null),
                one("state").map(JobPages::status).orElse(null),
                one("partition").orElse(""),
                one("since").map(Times.of(shell)::parsePast).orElse(null));
    }

    private JobCatalog.@Nullable Cursor after() {
        return one("after")
                .map(text -> Optional.ofNullable(JobCatalog.Cursor.parse(text))
                        .orElseThrow(() -> new BadInputException("'after' takes the 'next' of the page before.")))
                .orElse(null);
    }

    private int most() {
        int most = Texts.count(one("limit").orElse(USUAL_PAGE), 1);
        if (most > LARGEST_PAGE) {
            throw new BadInputException("A page has at most %d jobs. Follow 'next' for more.".formatted(LARGEST_PAGE));
        }
        return most;
    }

    private Optional<String> one(String name) {
        if (given.getOrDefault(name, "").contains(",")) {
            throw new BadInputException("The parameter '%s' takes one value.".formatted(name));
        }
        return Optional.ofNullable(given.get(name));
    }

    private static Status status(String word) {
        return Arrays.stream(Status.values())
                .filter(status -> status.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "'%s' is not a state. They are %s.".formatted(word, Arrays.toString(Status.values()))));
    }
}
