package io.muster.core.state;

import io.muster.core.job.ArrayPart;
import io.muster.core.job.Exit;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.Status;
import io.muster.core.value.IndexSet;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.pcollections.PSortedMap;
import org.pcollections.PSortedSet;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/**
 * What is known of an array as a whole, derived from its records. Outcomes stay after their records have aged out.
 *
 * @param singles the records of one task each, by index
 * @param folded the records of several
 * @param unfinished how many records have not ended
 * @param active how many tasks hold nodes
 * @param known every task that has been seen, in whatever state
 * @param worst the highest exit of any task
 */
@RecordBuilder
public record JobArray(
        PSortedMap<Integer, JobId> singles,
        PSortedSet<JobId> folded,
        int unfinished,
        int active,
        int throttle,
        IndexSet known,
        IndexSet waiting,
        IndexSet succeeded,
        IndexSet failed,
        Exit worst)
        implements JobArrayBuilder.With {

    static final JobArray EMPTY = new JobArray(
            TreePMap.<Integer, JobId>empty(),
            TreePSet.<JobId>empty(),
            0,
            0,
            0,
            IndexSet.EMPTY,
            IndexSet.EMPTY,
            IndexSet.EMPTY,
            IndexSet.EMPTY,
            Exit.ZERO);

    /** Whether the throttle lets so many more tasks start. */
    public boolean hasRoomFor(int more) {
        return throttle == 0 || active + more <= throttle;
    }

    boolean hasRecords() {
        return !singles.isEmpty() || !folded.isEmpty();
    }

    JobArray plus(Job job, ArrayPart part) {
        JobArray array = part.folded()
                ? withFolded(folded.plus(job.id()))
                : withSingles(singles.plus(part.tasks().first(), job.id()));
        if (job.ended()) {
            return array.plusOutcome(job, part);
        }
        return array.with()
                .unfinished(unfinished + 1)
                .active(job.active() ? active + 1 : active)
                .throttle(part.throttle())
                .known(known.plus(part.tasks()))
                .waiting(job.pending() ? waiting.plus(part.tasks()) : waiting)
                .succeeded(succeeded.minus(part.tasks()))
                .failed(failed.minus(part.tasks()))
                .build();
    }

    JobArray minus(Job job, ArrayPart part) {
        JobArray array = part.folded()
                ? withFolded(folded.minus(job.id()))
                : withSingles(singles.minus(part.tasks().first()));
        return array.with()
                .unfinished(job.ended() ? unfinished : unfinished - 1)
                .active(job.active() ? active - 1 : active)
                .waiting(job.pending() ? waiting.minus(part.tasks()) : waiting)
                .build();
    }

    JobArray plusOutcome(Job job, ArrayPart part) {
        JobArray array = withKnown(known.plus(part.tasks()));
        if (job.status() == Status.COMPLETED) {
            return array.withSucceeded(succeeded.plus(part.tasks()));
        }
        Exit exit = Progress.of(job).exit();
        return array.withFailed(failed.plus(part.tasks())).withWorst(exit.status() > worst.status() ? exit : worst);
    }
}
