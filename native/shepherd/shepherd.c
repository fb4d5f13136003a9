#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "attempt.h"
#include "liaison.h"
#include "scratch.h"
#include "system.h"

/* In the attempt's folder, where AttemptFolder.java looks for them. */
#define TENANCY_FILE "tenancy"
#define EXIT_FILE "exit"

struct shepherd {
    struct launch launch;
    struct liaison liaison;
    int child_signals;
    int scratch_claim;
    struct attempt attempt;
    /* Its version is 0 until it is known. */
    struct record outcome;
};

static bool save(const char *name, mode_t mode, uid_t owner, struct bytes content) {
    int fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0) {
        return false;
    }
    bool written =
        write_all(fd, content.start, content.size) && (owner == geteuid() || fchown(fd, owner, (gid_t)-1) == 0);
    return close(fd) == 0 && written;
}

/* SIGPIPE would come from a step shepherd that has just ended. */
static int watch_children(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGPIPE);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

/* Children come first, so that a script that has already ended is not taken for one that was stopped. */
static void attend(struct shepherd *self, int timeout_ms) {
    enum { CHILDREN, AGENT, CONTROL, STEPS };
    struct pollfd watched[] = {
        [CHILDREN] = {.fd = self->child_signals, .events = POLLIN},
        [AGENT] = {.fd = self->liaison.agent, .events = POLLIN},
        [CONTROL] = {.fd = self->liaison.control, .events = POLLIN},
        [STEPS] = {.fd = self->attempt.suspended ? -1 : self->attempt.steps.listener, .events = POLLIN},
    };
    poll(watched, COUNT_OF(watched), timeout_ms);
    if (watched[CHILDREN].revents != 0) {
        struct signalfd_siginfo signal;
        read_all(self->child_signals, &signal, sizeof signal);
        attempt_reap(&self->attempt);
    }
    if (watched[AGENT].revents != 0) {
        liaison_hear(&self->liaison, &self->attempt);
    } else if (watched[CONTROL].revents != 0) {
        liaison_accept(&self->liaison);
    } else if (watched[STEPS].revents != 0) {
        steps_accept(&self->attempt.steps);
    }
}

static bool furnish(struct shepherd *self) {
    const struct launch *launch = &self->launch;
    struct record *record = &self->attempt.record;
    uid_t reader = geteuid() == 0 ? launch->user.id : geteuid();
    if (!save(TENANCY_FILE, 0600, geteuid(), launch->tenancy) ||
        (*launch->nodes && !save(NODES_FILE, 0400, reader, (struct bytes){launch->nodes, strlen(launch->nodes)})) ||
        (launch->has_script && !save(SCRIPT_FILE, 0500, reader, launch->script))) {
        return record_failure(record, OUTCOME_LOST, "write in", launch->folder);
    }
    self->scratch_claim = scratch_claim(launch->scratch, launch->user.id, launch->user.group);
    return self->scratch_claim >= 0 || record_failure(record, OUTCOME_LOST, "create", launch->scratch);
}

/* The hooks' variables, and some more, which end in NULL. */
static char **hook_environment(const struct launch *launch, char **more) {
    char **all = NULL;
    size_t count = 0;
    for (char **const *list = (char **[]){more, launch->hook_environment, NULL}; *list; list++) {
        for (char **entry = *list; *entry; entry++) {
            all = resize(all, count + 2, sizeof *all);
            all[count++] = *entry;
            all[count] = NULL;
        }
    }
    return all;
}

/* Once the job is stopped its prolog gets the job's grace, and being cut short then is no fault of the node's. */
static bool pass_prolog(struct shepherd *self) {
    struct attempt *attempt = &self->attempt;
    if (!*self->launch.prolog.path) {
        return true;
    }
    struct hook_run run;
    hook_start(&run, &self->launch.prolog,
               hook_environment(&self->launch, (char *[]){"SLURM_SCRIPT_CONTEXT=prolog_slurmd", NULL}));
    bool hurried = false;
    for (int left; (left = hook_time_left(&run)) > 0;) {
        attend(self, left);
        if (attempt->ending && attempt->kill_at_ms < run.deadline_ms) {
            run.deadline_ms = attempt->kill_at_ms;
            hurried = true;
        }
    }
    struct record *record = &attempt->record;
    if (hurried && run.timed_out) {
        *run.failure = '\0';
    }
    hook_conclude(&run, "Prolog", record->fault, sizeof record->fault);
    if (*record->fault) {
        record->outcome = OUTCOME_LOST;
        strcpy(record->cause, record->fault);
    }
    return !*record->fault && !attempt->ending;
}

static void settle_outcome(struct shepherd *self) {
    if (self->outcome.version == 0) {
        self->outcome = attempt_account(&self->attempt);
    }
}

/* Called before whatever may keep the last word waiting. */
static void announce_outcome(struct shepherd *self) {
    settle_outcome(self);
    if (self->liaison.news.news != NEWS_EXITED) {
        liaison_announce(&self->liaison, NEWS_EXITED, &self->outcome);
    }
}

static void supervise(struct shepherd *self) {
    do {
        attend(self, attempt_tick(&self->attempt));
        if (attempt_is_stuck(&self->attempt)) {
            announce_outcome(self);
        }
    } while (!attempt_is_over(&self->attempt));
}

static void run_job(struct shepherd *self) {
    struct record opened = {0};
    record_seal(&opened);
    liaison_announce(&self->liaison, *self->launch.prolog.path || self->launch.await_go ? NEWS_PREPARED : NEWS_OPEN,
                     &opened);
    supervise(self);
    settle_outcome(self);
    if (attempt_start_task_epilog(&self->attempt)) {
        announce_outcome(self);
        supervise(self);
    }
}

static void run_epilog(struct shepherd *self) {
    struct record *outcome = &self->outcome;
    char status[48];
    char status_and_signal[64];
    snprintf(status, sizeof status, "SLURM_JOB_EXIT_CODE=%" PRId64, outcome->status << 8 | outcome->signal);
    snprintf(status_and_signal, sizeof status_and_signal, "SLURM_JOB_EXIT_CODE2=%" PRId64 ":%" PRId64, outcome->status,
             outcome->signal);
    char *more[] = {"SLURM_SCRIPT_CONTEXT=epilog_slurmd", status, status_and_signal, NULL};
    if (!self->attempt.started) {
        more[1] = NULL;
    }
    struct hook_run run;
    hook_start(&run, &self->launch.epilog, hook_environment(&self->launch, more));
    for (int left; (left = hook_time_left(&run)) > 0;) {
        attend(self, left);
    }
    /* The prolog's fault came first, and is the one to mend. */
    hook_conclude(&run, "Epilog", outcome->fault, *outcome->fault ? 0 : sizeof outcome->fault);
}

/* A failed prolog is told only with the last word, so that the node is drained before the job is placed again. */
static void clean_up(struct shepherd *self) {
    attempt_close(&self->attempt);
    settle_outcome(self);
    bool announce = self->outcome.outcome != OUTCOME_LOST;
    if (*self->launch.epilog.path) {
        if (announce) {
            announce_outcome(self);
        }
        run_epilog(self);
    }
    if (scratch_leave(self->launch.scratch, &self->scratch_claim)) {
        if (announce) {
            announce_outcome(self);
        }
        scratch_remove(self->launch.scratch, self->scratch_claim);
    }
}

static void see_through(struct shepherd *self) {
    if (furnish(self)) {
        if (pass_prolog(self) && attempt_open(&self->attempt)) {
            run_job(self);
        }
        clean_up(self);
    }
    settle_outcome(self);
    bool saved = save(EXIT_FILE, 0600, geteuid(), (struct bytes){(char *)&self->outcome, sizeof self->outcome});
    liaison_report(&self->liaison, &self->outcome, saved);
    cgroup_remove_job(&self->launch.cgroup);
}

static void refuse(struct shepherd *self, const char *action, const char *subject) {
    record_failure(&self->outcome, OUTCOME_LOST, action, subject);
    liaison_report(&self->liaison, &self->outcome, false);
}

void shepherd_run(int agent) {
    struct shepherd self = {.liaison = {.agent = agent, .control = -1}, .scratch_claim = -1};
    struct message message;
    if (!message_receive(agent, &message)) {
        return;
    }
    bool understood = launch_read(&message, &self.launch);
    attempt_init(&self.attempt, &self.launch);
    if (!understood) {
        errno = EPROTO;
        refuse(&self, "read a launch from", "an agent of another version");
    } else if ((self.child_signals = watch_children()) < 0) {
        refuse(&self, "watch", "the job's processes");
    } else if (message.kind == MESSAGE_SWEEP) {
        self.attempt.record.outcome = OUTCOME_LOST;
        clean_up(&self);
        liaison_report(&self.liaison, &self.outcome, false);
    } else if ((mkdir(self.launch.folder, 0711) != 0 && errno != EEXIST) || chdir(self.launch.folder) != 0) {
        refuse(&self, "create", self.launch.folder);
    } else if (liaison_open(&self.liaison)) {
        see_through(&self);
    } else if (errno != EADDRINUSE) {
        /* Otherwise another shepherd has the attempt, and the agent turns to that one. */
        refuse(&self, "write in", self.launch.folder);
    }
}
