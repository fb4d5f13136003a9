#include "attempt.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "processes.h"
#include "script.h"
#include "system.h"
#include "user.h"

enum {
    FIRST_POLL_MS = 50,
    LONGEST_PAUSE_MS = 1000,
    TIDY_PAUSE_MS = 20,
    /* For steps that were killed at the end of their grace to say so. */
    LAST_OUTPUT_MS = 1000,
    /* About two seconds' worth. */
    ROUNDS_UNTIL_STUCK = 64,
    MEBIBYTE = 1 << 20,
};

static int64_t now(void) {
    return milliseconds(CLOCK_MONOTONIC);
}

static int64_t smaller(int64_t one, int64_t other) {
    return one < other ? one : other;
}

static bool is_due(int64_t time) {
    return time != 0 && time <= now();
}

static int64_t sooner(int64_t one, int64_t other) {
    return one == 0 ? other : other == 0 ? one : smaller(one, other);
}

void attempt_init(struct attempt *attempt, const struct launch *launch) {
    *attempt = (struct attempt){
        .launch = launch,
        .steps = {.launch = launch, .listener = -1},
        .meter = {.steps = &attempt->steps, .cgroup = &attempt->script_cgroup},
        .go = !launch->await_go,
        .failure_pipe = -1,
    };
}

bool attempt_open(struct attempt *attempt) {
    const struct launch *launch = attempt->launch;
    if (!cgroup_create_job(&launch->cgroup) ||
        (launch->has_script && !cgroup_create_script(&launch->cgroup, &attempt->script_cgroup))) {
        return record_failure(&attempt->record, OUTCOME_LOST, "create the cgroup", launch->cgroup.path);
    }
    if (!steps_open(&attempt->steps)) {
        return record_failure(&attempt->record, OUTCOME_LOST, "write in", launch->folder);
    }
    /* Only from now on, so that a daemon which the prolog has started is not taken for the job's. */
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) {
        return record_failure(&attempt->record, OUTCOME_LOST, "watch", "the job's processes");
    }
    attempt->open = true;
    attempt->poll_interval_ms = FIRST_POLL_MS;
    attempt->poll_at_ms = now() + FIRST_POLL_MS;
    return true;
}

void attempt_close(struct attempt *attempt) {
    steps_close(&attempt->steps);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    attempt->open = false;
    attempt->ending = true;
}

static void end_now(struct attempt *attempt) {
    attempt->ending = true;
    attempt->kill_at_ms = now();
    steps_dismiss(&attempt->steps);
}

/* Both sides make the child a group's leader, so that it is one whichever runs first. */
static pid_t fork_leader(int kept) {
    pid_t child = fork();
    if (child >= 0) {
        setpgid(child, child);
    }
    if (child == 0) {
        close_all_but(kept, kept);
    }
    return child;
}

static void start_script(struct attempt *attempt) {
    int failure[2];
    pid_t script = pipe2(failure, O_CLOEXEC | O_NONBLOCK) == 0 ? fork_leader(failure[1]) : -1;
    if (script < 0) {
        record_failure(&attempt->record, OUTCOME_LOST, "start", "a process");
        end_now(attempt);
        return;
    }
    if (script == 0) {
        script_become(attempt->launch, &attempt->script_cgroup, failure[1]);
    }
    close(failure[1]);
    attempt->started = true;
    attempt->script = script;
    attempt->failure_pipe = failure[0];
}

bool attempt_start_task_epilog(struct attempt *attempt) {
    const struct launch *launch = attempt->launch;
    const struct record *record = &attempt->record;
    bool wanted = attempt->started && (*launch->task_epilog.path || *launch->files.after) && !attempt->killed &&
                  record->outcome == OUTCOME_EXITED;
    pid_t epilog = wanted ? fork_leader(-1) : -1;
    if (epilog == 0) {
        script_become_epilog(launch, &attempt->script_cgroup, !record->stopped && !record->status && !record->signal);
    }
    if (epilog > 0) {
        attempt->script = epilog;
        attempt->kill_at_ms = 0;
    }
    return epilog > 0;
}

static void script_ended(struct attempt *attempt, int status) {
    attempt->script = 0;
    if (!read_all(attempt->failure_pipe, &attempt->record, sizeof attempt->record)) {
        attempt->record.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
        attempt->record.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    }
    /* After a stop, the script's children and the steps keep the grace that they were given. */
    if (attempt->kill_at_ms == 0) {
        end_now(attempt);
    }
}

bool attempt_reap(struct attempt *attempt) {
    if (!attempt->open) {
        return false;
    }
    int status;
    struct rusage usage;
    pid_t child;
    while ((child = wait4(-1, &status, WNOHANG | __WALL, &usage)) > 0) {
        if (!steps_reaped(&attempt->steps, child, status)) {
            meter_add(&attempt->meter, &usage);
        }
        if (child == attempt->script) {
            script_ended(attempt, status);
        }
    }
    return child == 0;
}

bool attempt_is_over(struct attempt *attempt) {
    return attempt->ending && !attempt_reap(attempt);
}

bool attempt_is_stuck(const struct attempt *attempt) {
    return attempt->kill_rounds >= ROUNDS_UNTIL_STUCK;
}

/* A root job can leave its cgroup, so every other round looks in /proc. Rounds slow down for what cannot be killed. */
static void kill_round(struct attempt *attempt) {
    const struct cgroup *cgroup = &attempt->script_cgroup;
    bool thorough = attempt->kill_rounds % 2 == 1;
    if (thorough || attempt->started) {
        cgroup_kill(cgroup);
        processes_signal_selected(steps_selection(&attempt->steps, attempt->steps.dismissed), thorough ? NULL : cgroup,
                                  attempt->script, SIGKILL);
    }
    attempt->kill_rounds++;
    attempt->kill_at_ms = now() + smaller(attempt->kill_rounds, LONGEST_PAUSE_MS);
}

int attempt_tick(struct attempt *attempt) {
    if (attempt->launch->has_script && !attempt->started && attempt->go && !attempt->suspended && !attempt->ending) {
        start_script(attempt);
    }
    if (is_due(attempt->dismiss_steps_at_ms)) {
        attempt->dismiss_steps_at_ms = 0;
        steps_dismiss(&attempt->steps);
    }
    if (is_due(attempt->kill_at_ms)) {
        kill_round(attempt);
    }
    if (is_due(attempt->poll_at_ms)) {
        attempt->poll_interval_ms = smaller(attempt->poll_interval_ms * 3 / 2, LONGEST_PAUSE_MS);
        attempt->poll_at_ms = meter_poll(&attempt->meter) ? now() + attempt->poll_interval_ms : 0;
    }
    int64_t tidy_at_ms = steps_tidy(&attempt->steps) ? 0 : now() + TIDY_PAUSE_MS;
    int64_t next =
        sooner(sooner(attempt->kill_at_ms, attempt->dismiss_steps_at_ms), sooner(attempt->poll_at_ms, tidy_at_ms));
    int64_t left = next - now();
    return next == 0 ? -1 : left < 0 ? 0 : (int)smaller(left, INT_MAX);
}

static void signal_script_and_children(const struct attempt *attempt, int signal) {
    if (attempt->open && attempt->started) {
        processes_signal_selected(steps_selection(&attempt->steps, false), &attempt->script_cgroup, attempt->script,
                                  signal);
    }
}

void attempt_signal(const struct attempt *attempt, int signal, enum target target) {
    if (target != TARGET_SCRIPT) {
        steps_order(&attempt->steps, STEP_SIGNAL_ALL, signal);
    }
    if (target == TARGET_ALL) {
        signal_script_and_children(attempt, signal);
    } else if (target == TARGET_SCRIPT && attempt->script != 0) {
        kill(attempt->script, signal);
    }
}

void attempt_warn(struct attempt *attempt, int signal, enum target target) {
    if (!attempt->warned && !attempt->ending) {
        attempt->warned = true;
        attempt_signal(attempt, signal, target);
    }
}

void attempt_suspend(struct attempt *attempt, bool suspended) {
    if (suspended != attempt->suspended && !attempt->ending) {
        attempt->suspended = suspended;
        attempt_signal(attempt, suspended ? SIGSTOP : SIGCONT, TARGET_ALL);
    }
}

/* A script that never got to run, or that cannot be killed, is taken to have died of the signal. */
static void note_stopped(struct attempt *attempt, int signal) {
    attempt->record.stopped = true;
    attempt->record.signal = attempt->launch->has_script ? signal : 0;
}

void attempt_stop(struct attempt *attempt, const char *note) {
    attempt_evict(attempt, note, 0, TARGET_ALL, attempt->launch->kill_wait_ms);
}

void attempt_evict(struct attempt *attempt, const char *note, int warning, enum target target, int64_t grace_ms) {
    if (attempt->ending) {
        return;
    }
    attempt->ending = true;
    note_stopped(attempt, attempt->started ? SIGKILL : SIGTERM);
    if (attempt->started) {
        user_note(attempt->launch, note);
    }
    steps_close(&attempt->steps);
    if (warning != 0 && attempt->started) {
        attempt_signal(attempt, SIGCONT, TARGET_ALL);
        attempt_signal(attempt, warning, target);
    } else {
        steps_order(&attempt->steps, STEP_STOP, 0);
        signal_script_and_children(attempt, SIGCONT);
        signal_script_and_children(attempt, SIGTERM);
    }
    attempt->kill_at_ms = now() + grace_ms;
    attempt->dismiss_steps_at_ms = attempt->kill_at_ms + LAST_OUTPUT_MS;
}

void attempt_kill(struct attempt *attempt) {
    if (!attempt->ending) {
        note_stopped(attempt, SIGKILL);
    }
    attempt->killed = true;
    end_now(attempt);
}

struct record attempt_measure(const struct attempt *attempt) {
    struct record record = {.script = attempt->script};
    if (attempt->script != 0) {
        meter_read(&attempt->meter, true, &record);
    }
    record_seal(&record);
    return record;
}

static void note_out_of_memory(const struct launch *launch, int64_t kills, int64_t peak) {
    char line[256];
    snprintf(line, sizeof line,
             "Detected %" PRId64 " oom_kill event%s: out of memory at a peak of %" PRId64 "M, with a limit of %" PRId64
             "M.",
             kills, kills == 1 ? "" : "s", (peak + MEBIBYTE / 2) / MEBIBYTE, launch->cgroup.bounds.memory / MEBIBYTE);
    user_note(launch, line);
}

struct record attempt_account(struct attempt *attempt) {
    struct record record = attempt->record;
    if (attempt->started) {
        int64_t oom_kills = meter_read(&attempt->meter, false, &record);
        record.out_of_memory = oom_kills > 0;
        if (record.out_of_memory) {
            note_out_of_memory(attempt->launch, oom_kills, record.peak_memory);
        }
    }
    record.out_of_memory |= attempt->steps.oom_kills + attempt->meter.oom_kills > 0;
    record_seal(&record);
    return record;
}
