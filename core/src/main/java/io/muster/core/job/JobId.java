package io.muster.core.job;

/** A job's number. Every task of an array that has started has one of its own. */
public record JobId(long number) implements Comparable<JobId> {
    @Override
    public int compareTo(JobId other) {
        return Long.compare(number, other.number);
    }

    @Override
    public String toString() {
        return Long.toString(number);
    }
}
