package io.muster.commands.table;

import io.muster.commands.shell.CommandException;
import io.muster.core.job.Job;
import io.muster.core.job.JobRef;
import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * A job, or one of its steps, as a user names it: {@code 12}, {@code 12_3.batch} or {@code 12.0}.
 *
 * @param step empty for the job with all its steps
 */
public record StepRef(JobRef job, String step) {
    public static final String BATCH = "batch";

    /** Reads ids separated by commas or white space. */
    public static List<StepRef> parseList(String list, BiFunction<String, String, CommandException> badIdAndAdvice) {
        var refs = new ArrayList<StepRef>();
        for (String item : HostList.items(list)) {
            int dot = item.indexOf('.');
            try {
                refs.add(
                        dot < 0
                                ? new StepRef(JobRef.parse(item), "")
                                : new StepRef(JobRef.parse(item.substring(0, dot)), item.substring(dot + 1)));
            } catch (BadInputException e) {
                throw badIdAndAdvice.apply(item, String.valueOf(e.getMessage()));
            }
        }
        return refs;
    }

    /** Whether any of them takes in that step of the job or, given no step, the job's own row. */
    public static boolean anyNames(List<StepRef> refs, Job job, String step) {
        for (StepRef ref : refs) {
            if ((ref.step.isEmpty() || ref.step.equals(step)) && ref.job.names(job)) {
                return true;
            }
        }
        return false;
    }
}
