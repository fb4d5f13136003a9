package io.muster.core.job;

/** One run of a job, counted from 0. A requeue makes the next one, and each starts at most once. */
public record Attempt(JobId job, int number) {
    @Override
    public String toString() {
        return job + "." + number;
    }
}
