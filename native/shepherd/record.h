/* A shepherd's last word, the same on its socket and on disk. ExitRecord.java reads it. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum outcome {
    OUTCOME_EXITED,
    /* Through the job's own fault. */
    OUTCOME_NOT_STARTED,
    /* Through the node's fault. */
    OUTCOME_LOST,
};

/* Only the used part of the cause is written. All fits in one write to a pipe, which is then atomic. */
struct record {
    int64_t version;
    int64_t outcome;
    int64_t ended_at_ms;
    int64_t status;
    int64_t signal;
    int64_t stopped;
    int64_t out_of_memory;
    int64_t user_cpu_ms;
    int64_t system_cpu_ms;
    int64_t peak_memory;
    int64_t disk_read;
    int64_t disk_written;
    int64_t cause_size;
    char cause[PIPE_BUF - 13 * sizeof(int64_t)];
};

/* Makes the record that of a failure, whose cause is "cannot ACTION SUBJECT: " and errno's text. Gives false. */
bool record_failure(struct record *record, enum outcome outcome, const char *action, const char *subject);

/* Stamps a complete record with its version and the time. */
void record_seal(struct record *record);

size_t record_size(const struct record *record);
