package io.muster.core.job;

import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import io.muster.core.value.IndexSet;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Jobs as a user names them: {@code 12} is a job or a whole array, {@code 12_3} and {@code 12_[1-4]} are tasks.
 *
 * @param tasks null when no task is named
 */
public record JobRef(JobId id, @Nullable IndexSet tasks) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,18})(?:_(?:\\*|(\\d+)|\\[([^%]+)(?:%\\d+)?]))?");

    public static JobRef of(JobId id) {
        return new JobRef(id, null);
    }

    public static JobRef parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw new BadInputException(
                    "'%s' is not a job id. Write it like 12, or 12_3 for a task of an array.".formatted(text));
        }
        String tasks = form.group(2) != null ? form.group(2) : form.group(3);
        return new JobRef(new JobId(Long.parseLong(form.group(1))), tasks == null ? null : IndexSet.parse(tasks));
    }

    /** Reads ids separated by commas or white space. */
    public static List<JobRef> parseList(String text) {
        return HostList.items(text).stream().map(JobRef::parse).toList();
    }

    /** Whether the job is, or folds, any that this names. */
    public boolean names(Job job) {
        ArrayPart part = job.array();
        if (tasks == null) {
            return job.id().equals(id) || job.leadId().equals(id);
        }
        return part != null && part.arrayId().equals(id) && part.tasks().intersects(tasks);
    }

    /** One reference for each id, naming all the tasks that any of the given ones did. */
    public static List<JobRef> merged(List<JobRef> refs) {
        var byId = new TreeMap<JobId, JobRef>();
        refs.forEach(ref -> byId.merge(
                ref.id,
                ref,
                (one, other) -> one.tasks == null || other.tasks == null
                        ? of(one.id)
                        : new JobRef(one.id, one.tasks.plus(other.tasks))));
        return List.copyOf(byId.values());
    }

    /** A folded record cut down to the tasks that this names, for showing; any other job as it is. */
    public Job narrow(Job job) {
        ArrayPart part = job.array();
        if (tasks == null || part == null || !part.folded()) {
            return job;
        }
        IndexSet named = part.tasks().within(tasks);
        return job.withArray(part.withTasks(named, named.size() > 1));
    }

    @Override
    public String toString() {
        if (tasks == null) {
            return id.toString();
        }
        return tasks.size() == 1 ? id + "_" + tasks : id + "_[" + tasks + "]";
    }
}
