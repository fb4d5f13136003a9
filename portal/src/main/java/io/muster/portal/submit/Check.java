package io.muster.portal.submit;

import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.job.Hold;
import io.muster.core.value.BadInputException;
import io.muster.core.value.TimeLimit;
import io.muster.portal.access.FileRefusal;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What would come of a form.
 *
 * @param trouble why it would be refused; empty if it would not
 * @param estimate null if no start is foreseen
 */
public record Check(
        String trouble,
        List<String> warnings,
        Reply.@Nullable Estimate estimate,
        @Nullable TimeLimit limit) {
    static Check refusing(String trouble) {
        return new Check(trouble, List.of(), null, null);
    }

    static Check of(Visit visit, JobForm form) throws IOException {
        Request.Submit request;
        try {
            request = form.request(visit);
        } catch (Problem | BadInputException e) {
            return refusing(String.valueOf(e.getMessage()));
        }
        var warnings = new ArrayList<>(request.origin().warnings());
        troubleWith(visit, request.spec().batch().workDir()).ifPresent(warnings::add);
        if (!request.gate().dependency().met() || request.gate().hold() != Hold.NONE) {
            warnings.add("It is held or waits for other jobs, which may make it start later.");
        }
        return switch (visit.cluster().estimate(visit.caller(), request)) {
            case Reply.Estimate estimate ->
                new Check(
                        "",
                        warnings,
                        estimate,
                        visit.cluster().partitions().stream()
                                .filter(partition -> partition.name().equals(estimate.partition()))
                                .map(partition ->
                                        partition.limitFor(request.spec().timeLimit()))
                                .findFirst()
                                .orElse(null));
            case Reply.NoStart never ->
                new Check(
                        "",
                        Stream.concat(Stream.of(never.cause()), warnings.stream())
                                .toList(),
                        null,
                        null);
            case Reply.Refused(var refusal) -> refusing(refusal.advice());
            case Reply other -> throw new IllegalStateException("not an answer to an estimate: " + other);
        };
    }

    /** Only a warning, since the nodes may have file systems that the controller lacks. */
    private static Optional<String> troubleWith(Visit visit, String folder) throws IOException {
        try {
            boolean full = visit.files().room(folder) == 0;
            return Optional.of("%s is full, so the job cannot write there.".formatted(folder))
                    .filter(_ -> full);
        } catch (FileRefusal e) {
            return Optional.of("The job's folder cannot be used on the controller's host. " + e.getMessage());
        }
    }
}
