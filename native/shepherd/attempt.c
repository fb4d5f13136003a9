#include "attempt.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "processes.h"
#include "script.h"
#include "system.h"
#include "user.h"

enum { FIRST_POLL_MS = 50, LONGEST_PAUSE_MS = 1000, DISK_BLOCK = 512, MEBIBYTE = 1 << 20 };

static int64_t now(void) {
    return milliseconds(CLOCK_MONOTONIC);
}

static int64_t smaller(int64_t one, int64_t other) {
    return one < other ? one : other;
}

static int64_t larger(int64_t one, int64_t other) {
    return one > other ? one : other;
}

bool attempt_start(struct attempt *attempt, const int *private_fds) {
    const struct launch *launch = attempt->launch;
    if (!cgroup_create(&launch->cgroup, launch->memory)) {
        return record_failure(&attempt->record, OUTCOME_LOST, "create the cgroup", launch->cgroup.path);
    }
    int failure[2];
    pid_t script = pipe2(failure, O_CLOEXEC | O_NONBLOCK) == 0 ? fork() : -1;
    if (script < 0) {
        return record_failure(&attempt->record, OUTCOME_LOST, "start", "a process");
    }
    /* Both sides make the child a group's leader, so that it is one whichever runs first. */
    setpgid(script, script);
    if (script == 0) {
        for (const int *fd = private_fds; *fd >= 0; fd++) {
            close(*fd);
        }
        script_become(launch, failure[1]);
    }
    close(failure[1]);
    attempt->script = script;
    attempt->failure_pipe = failure[0];
    attempt->poll_interval_ms = FIRST_POLL_MS;
    attempt->poll_at_ms = now() + FIRST_POLL_MS;
    return true;
}

static void script_ended(struct attempt *attempt, int status) {
    attempt->script = 0;
    if (!read_all(attempt->failure_pipe, &attempt->record, sizeof attempt->record)) {
        attempt->record.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
        attempt->record.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    }
    /* After a stop, the script's children keep the grace that they were given. */
    if (attempt->kill_at_ms == 0) {
        attempt->kill_at_ms = now();
    }
}

bool attempt_reap(struct attempt *attempt) {
    int status;
    pid_t child;
    while ((child = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
        if (child == attempt->script) {
            script_ended(attempt, status);
        }
    }
    return child == 0;
}

/* A root job can leave its cgroup, so every other round looks in /proc. Rounds slow down for what cannot be killed. */
static void kill_round(struct attempt *attempt) {
    const struct cgroup *cgroup = &attempt->launch->cgroup;
    cgroup_kill(cgroup);
    processes_signal(attempt->kill_rounds % 2 == 0 ? cgroup : NULL, attempt->script, SIGKILL);
    attempt->kill_rounds++;
    attempt->kill_at_ms = now() + smaller(attempt->kill_rounds, LONGEST_PAUSE_MS);
}

/* Like the kernel at a cgroup's limit, this kills the largest process and lets the rest go on. */
static int64_t police_memory(struct attempt *attempt) {
    int64_t limit = attempt->launch->memory;
    struct memory_use use = processes_memory(false);
    if (limit > 0 && use.total > limit) {
        use = processes_memory(true);
        if (use.total > limit && kill(use.largest, SIGKILL) == 0) {
            attempt->oom_kills++;
        }
    }
    return use.total;
}

static void poll_memory(struct attempt *attempt) {
    const struct cgroup *cgroup = &attempt->launch->cgroup;
    int64_t resident = cgroup->version == 0 ? police_memory(attempt) : cgroup_resident_memory(cgroup);
    attempt->record.peak_memory = larger(attempt->record.peak_memory, resident);
    attempt->poll_interval_ms = smaller(attempt->poll_interval_ms * 3 / 2, LONGEST_PAUSE_MS);
    attempt->poll_at_ms = now() + attempt->poll_interval_ms;
}

int attempt_tick(struct attempt *attempt) {
    if (attempt->kill_at_ms != 0 && attempt->kill_at_ms <= now()) {
        kill_round(attempt);
    }
    if (attempt->poll_at_ms <= now()) {
        poll_memory(attempt);
    }
    int64_t next = attempt->kill_at_ms == 0 ? attempt->poll_at_ms : smaller(attempt->kill_at_ms, attempt->poll_at_ms);
    return (int)larger(next - now(), 0);
}

void attempt_signal(const struct attempt *attempt, int signal, bool everyone) {
    if (everyone) {
        processes_signal(&attempt->launch->cgroup, attempt->script, signal);
    } else if (attempt->script != 0) {
        kill(attempt->script, signal);
    }
}

void attempt_warn(struct attempt *attempt, int signal, bool everyone) {
    if (!attempt->warned && attempt->kill_at_ms == 0) {
        attempt->warned = true;
        attempt_signal(attempt, signal, everyone);
    }
}

void attempt_suspend(struct attempt *attempt, bool suspended) {
    if (suspended != attempt->suspended && attempt->kill_at_ms == 0) {
        attempt->suspended = suspended;
        attempt_signal(attempt, suspended ? SIGSTOP : SIGCONT, true);
    }
}

void attempt_stop(struct attempt *attempt, const char *note) {
    if (attempt->kill_at_ms == 0) {
        attempt->record.stopped = true;
        user_note(attempt->launch, note);
        attempt_signal(attempt, SIGCONT, true);
        attempt_signal(attempt, SIGTERM, true);
        attempt->kill_at_ms = now() + attempt->launch->kill_wait_ms;
    }
}

void attempt_kill(struct attempt *attempt) {
    attempt->record.stopped |= attempt->script != 0;
    attempt->kill_at_ms = now();
}

static int64_t to_milliseconds(struct timeval time) {
    return (int64_t)time.tv_sec * 1000 + time.tv_usec / 1000;
}

static void note_out_of_memory(const struct attempt *attempt) {
    char line[256];
    snprintf(line, sizeof line,
             "Detected %" PRId64 " oom_kill event%s: out of memory at a peak of %" PRId64 "M, with a limit of %" PRId64
             "M.",
             attempt->oom_kills, attempt->oom_kills == 1 ? "" : "s",
             (attempt->record.peak_memory + MEBIBYTE / 2) / MEBIBYTE, attempt->launch->memory / MEBIBYTE);
    user_note(attempt->launch, line);
}

void attempt_account(struct attempt *attempt) {
    const struct cgroup *cgroup = &attempt->launch->cgroup;
    struct record *record = &attempt->record;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    record->user_cpu_ms = to_milliseconds(usage.ru_utime);
    record->system_cpu_ms = to_milliseconds(usage.ru_stime);
    record->disk_read = (int64_t)usage.ru_inblock * DISK_BLOCK;
    record->disk_written = (int64_t)usage.ru_oublock * DISK_BLOCK;

    /* Polls miss a brief peak, and the kernel knows only that of the largest process. */
    record->peak_memory = larger(record->peak_memory, (int64_t)usage.ru_maxrss * 1024);

    attempt->oom_kills += cgroup_oom_kills(cgroup);
    record->out_of_memory = attempt->oom_kills > 0;
    if (record->out_of_memory) {
        /* The kernel drops the cache before it kills, so here the cgroup's peak is the true one. */
        record->peak_memory = larger(record->peak_memory, cgroup_peak_memory(cgroup));
        note_out_of_memory(attempt);
    }
    record_seal(record);
}
