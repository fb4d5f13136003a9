package io.muster.core.state;

import static java.util.Objects.requireNonNull;

import io.muster.core.api.JobFilter;
import io.muster.core.job.ArrayPart;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Status;
import io.muster.core.value.IndexSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** The jobs in memory, by id and by array: all unfinished ones, and those that ended a short while ago. */
public final class JobTable {
    public static final JobTable EMPTY =
            new JobTable(TreePMap.<JobId, Job>empty(), TreePMap.<JobId, Job>empty(), HashTreePMap.empty());

    private final PSortedMap<JobId, Job> unfinished;
    private final PSortedMap<JobId, Job> ended;
    private final PMap<JobId, JobArray> arrays;

    private JobTable(PSortedMap<JobId, Job> unfinished, PSortedMap<JobId, Job> ended, PMap<JobId, JobArray> arrays) {
        this.unfinished = unfinished;
        this.ended = ended;
        this.arrays = arrays;
    }

    public static JobTable of(Collection<Job> jobs) {
        JobTable table = EMPTY;
        for (Job job : jobs) {
            table = table.with(job, true);
        }
        return table;
    }

    public @Nullable Job find(JobId id) {
        Job job = unfinished.get(id);
        return job != null ? job : ended.get(id);
    }

    /** A job that an index has named, and that must therefore be here. */
    public Job get(JobId id) {
        return requireNonNull(find(id));
    }

    public @Nullable JobArray array(JobId id) {
        return arrays.get(id);
    }

    public Collection<Job> unfinished() {
        return unfinished.values();
    }

    public int endedCount() {
        return ended.size();
    }

    /** The records that hold any of the named jobs, by id. */
    public List<Job> named(JobRef ref) {
        JobArray array = arrays.get(ref.id());
        IndexSet tasks = ref.tasks();
        if (array == null) {
            Job job = tasks == null ? find(ref.id()) : null;
            return job == null ? List.of() : List.of(job);
        }
        Stream<JobId> singles = tasks == null || tasks.size() > array.singles().size()
                ? array.singles().values().stream()
                : tasks.stream().filter(array.singles()::containsKey).mapToObj(array.singles()::get);
        return Stream.concat(singles, array.folded().stream())
                .sorted()
                .map(this::get)
                .filter(ref::names)
                .toList();
    }

    /** The records that a filter selects, by id, with folded ones narrowed to the tasks that it names. */
    public List<Job> select(JobFilter filter) {
        var selected = new ArrayList<Job>();
        if (filter.jobs().isEmpty()) {
            addMatching(unfinished.values(), filter, selected);
            if (filter.statuses().isEmpty() || !Status.UNFINISHED.containsAll(filter.statuses())) {
                addMatching(ended.values(), filter, selected);
                selected.sort(Comparator.comparing(Job::id));
            }
            return selected;
        }
        var found = new TreeMap<JobId, Job>();
        for (JobRef ref : JobRef.merged(filter.jobs())) {
            named(ref).forEach(job -> found.put(job.id(), ref.narrow(job)));
        }
        addMatching(found.values(), filter, selected);
        return selected;
    }

    /** Null if nothing is known of them. Indices that the array does not have are passed over. */
    public @Nullable Progress progress(JobRef ref) {
        JobArray array = arrays.get(ref.id());
        IndexSet tasks = ref.tasks();
        if (array == null) {
            Job job = tasks == null ? find(ref.id()) : null;
            return job == null ? null : Progress.of(job);
        }
        if (tasks == null) {
            return Progress.of(array);
        }
        IndexSet existing = tasks.within(array.known());
        return existing.isEmpty() ? null : Progress.of(array, existing);
    }

    JobTable with(Job job, boolean present) {
        PSortedMap<JobId, Job> part = job.ended() ? ended : unfinished;
        part = present ? part.plus(job.id(), job) : part.minus(job.id());
        PMap<JobId, JobArray> changed = arrays;
        ArrayPart tasks = job.array();
        if (tasks != null) {
            JobArray array = arrays.getOrDefault(tasks.arrayId(), JobArray.EMPTY);
            changed = arrays.plus(tasks.arrayId(), present ? array.plus(job, tasks) : array.minus(job, tasks));
        }
        return job.ended() ? new JobTable(unfinished, part, changed) : new JobTable(part, ended, changed);
    }

    /** Drops an array once the last of its records has gone. */
    JobTable withoutEmptyArray(JobId id) {
        JobArray array = arrays.get(id);
        return array == null || array.hasRecords() ? this : new JobTable(unfinished, ended, arrays.minus(id));
    }

    /** Counts the outcome of a task whose record is only in history. */
    JobTable remembering(Job job) {
        ArrayPart part = job.array();
        JobArray array = arrays.get(job.leadId());
        return part == null || array == null
                ? this
                : new JobTable(unfinished, ended, arrays.plus(part.arrayId(), array.plusOutcome(job, part)));
    }

    private static void addMatching(Collection<Job> jobs, JobFilter filter, List<Job> selected) {
        for (Job job : jobs) {
            if (filter.matchesApartFromId(job)) {
                selected.add(job);
            }
        }
    }
}
