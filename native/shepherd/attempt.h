/* The life of an attempt's processes, from the script's start until none is left. Every request is safe to repeat. */
#pragma once

#include "launch.h"
#include "record.h"

struct attempt {
    const struct launch *launch;
    /* 0 once it has been reaped. */
    pid_t script;
    int failure_pipe;
    bool suspended;
    bool warned;
    /* When to kill what is left, on the monotonic clock; 0 until the attempt is ending. */
    int64_t kill_at_ms;
    int kill_rounds;
    /* When to measure memory next. */
    int64_t poll_at_ms;
    int64_t poll_interval_ms;
    int64_t oom_kills;
    struct record record;
};

/* False if it failed, with the cause in the record. The child closes the given descriptors, which end in -1. */
bool attempt_start(struct attempt *attempt, const int *private_fds);

/* Reaps the children that have ended. False once there is none. */
bool attempt_reap(struct attempt *attempt);

/* Does what is due. Gives the milliseconds until more is. */
int attempt_tick(struct attempt *attempt);

void attempt_signal(const struct attempt *attempt, int signal, bool everyone);
void attempt_warn(struct attempt *attempt, int signal, bool everyone);
void attempt_suspend(struct attempt *attempt, bool suspended);
void attempt_stop(struct attempt *attempt, const char *note);
void attempt_kill(struct attempt *attempt);

/* Completes the record, once no process is left. */
void attempt_account(struct attempt *attempt);
