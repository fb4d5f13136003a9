package io.muster.core.catalog;

import io.muster.core.job.Job;
import io.muster.core.job.Status;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Selects the jobs that match every part that is not null or empty.
 *
 * @param text a part of the name in any case, or an id
 * @param since applies to when a job ended
 */
public record JobSearch(
        String text,
        @Nullable Long user,
        @Nullable Status status,
        String partition,
        @Nullable Instant since) {
    private static final Pattern ID = Pattern.compile("(\\d{1,18})(_.*)?");

    public JobSearch {
        text = text.strip().toLowerCase(Locale.ROOT);
    }

    /** The job or array that the text names; 0, which is none, if it is no id. */
    public long id() {
        Matcher id = ID.matcher(text);
        return id.matches() ? Long.parseLong(id.group(1)) : 0;
    }

    /** For jobs in the queue. */
    public Predicate<Job> matcher() {
        long id = id();
        return job -> (user == null || job.origin().user().id() == user)
                && (status == null || job.status() == status)
                && (partition.isEmpty() || partitionsOf(job).contains(partition))
                && (text.isEmpty()
                        || job.leadId().number() == id
                        || job.id().number() == id
                        || nameOf(job).contains(text));
    }

    /** As it is searched. */
    public static String nameOf(Job job) {
        return job.spec().name().toLowerCase(Locale.ROOT);
    }

    public static List<String> partitionsOf(Job job) {
        return job.run().map(run -> List.of(run.partition())).orElse(job.spec().partitions());
    }
}
