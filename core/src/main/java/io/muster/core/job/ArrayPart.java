package io.muster.core.job;

import io.muster.core.value.IndexSet;

/**
 * The tasks of an array that one job record stands for. Tasks that wait alike stay folded in one record, and
 * each is split off under an id of its own when it starts or is treated differently.
 *
 * @param throttle how many of the array's tasks may run at once; 0 for any number
 */
public record ArrayPart(JobId arrayId, IndexSet tasks, boolean folded, int throttle, Shape shape) {
    /** The whole array as it was submitted. */
    public record Shape(int min, int max, int step, int count) {
        public static Shape of(IndexSet tasks) {
            return new Shape(tasks.first(), tasks.last(), tasks.step(), tasks.size());
        }
    }

    public ArrayPart withTasks(IndexSet some, boolean stayFolded) {
        return new ArrayPart(arrayId, some, stayFolded, throttle, shape);
    }

    /** {@code 3}, or {@code 4-9%2} when folded. */
    public String indices() {
        return folded && throttle > 0 ? tasks + "%" + throttle : tasks.toString();
    }

    /** {@code 12_3}, or {@code 12_[4-9%2]} when folded. */
    public String label() {
        return folded ? arrayId + "_[" + indices() + "]" : arrayId + "_" + indices();
    }
}
