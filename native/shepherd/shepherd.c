#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "attempt.h"
#include "system.h"

/* In the attempt's folder, where AttemptFolder.java looks for them. */
#define CONTROL_SOCKET "control"
#define EXIT_FILE "exit"

struct shepherd {
    /* -1 while the agent is away. */
    int agent;
    /* Where a restarted agent connects. */
    int control;
    int child_signals;
    struct attempt attempt;
};

static bool save(const char *name, mode_t mode, uid_t owner, const void *content, size_t size) {
    int fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0) {
        return false;
    }
    bool written = write_all(fd, content, size) && (owner == geteuid() || fchown(fd, owner, (gid_t)-1) == 0);
    return close(fd) == 0 && written;
}

static int watch_children(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 ? signalfd(-1, &signals, SFD_CLOEXEC) : -1;
}

static bool prepare(struct shepherd *self, const struct launch *launch) {
    struct record *record = &self->attempt.record;
    uid_t reader = geteuid() == 0 ? launch->user.id : geteuid();
    if ((self->control = listen_here(CONTROL_SOCKET)) < 0 ||
        !save(SCRIPT_FILE, 0500, reader, launch->script.start, launch->script.size)) {
        return record_failure(record, OUTCOME_LOST, "write in", launch->folder);
    }
    if ((self->child_signals = watch_children()) < 0) {
        return record_failure(record, OUTCOME_LOST, "watch", "the job's processes");
    }
    return attempt_start(&self->attempt, (int[]){self->agent, self->control, self->child_signals, -1});
}

static void steer(struct attempt *attempt, struct message *message) {
    bool suspended = message_number(message);
    const char *stop_note = message_text(message);
    int warning = (int)message_number(message);
    bool warn_everyone = message_number(message);
    if (*stop_note) {
        attempt_stop(attempt, stop_note);
    }
    attempt_suspend(attempt, suspended);
    if (warning != 0) {
        attempt_warn(attempt, warning, warn_everyone);
    }
}

static void obey(struct attempt *attempt, struct message *message) {
    if (message->kind == MESSAGE_STEER) {
        steer(attempt, message);
    } else if (message->kind == MESSAGE_SIGNAL) {
        int signal = (int)message_number(message);
        attempt_signal(attempt, signal, message_number(message));
    } else if (message->kind == MESSAGE_KILL) {
        attempt_kill(attempt);
    }
}

static void hang_up(struct shepherd *self) {
    close(self->agent);
    self->agent = -1;
}

static void hear_agent(struct shepherd *self) {
    struct message message;
    if (!message_receive(self->agent, &message)) {
        hang_up(self);
        return;
    }
    if (message.understood) {
        obey(&self->attempt, &message);
    }
    free(message.content);
}

static void accept_agent(struct shepherd *self) {
    hang_up(self);
    self->agent = accept4(self->control, NULL, NULL, SOCK_CLOEXEC);
}

/* Children come first, so that a script that has already ended is not taken for one that was stopped. */
static void supervise(struct shepherd *self) {
    for (;;) {
        struct pollfd watched[] = {
            {.fd = self->child_signals, .events = POLLIN},
            {.fd = self->agent, .events = POLLIN},
            {.fd = self->control, .events = POLLIN},
        };
        poll(watched, COUNT_OF(watched), attempt_tick(&self->attempt));
        if (watched[0].revents != 0) {
            struct signalfd_siginfo signal;
            read_all(self->child_signals, &signal, sizeof signal);
            if (!attempt_reap(&self->attempt)) {
                return;
            }
        }
        if (watched[1].revents != 0) {
            hear_agent(self);
        } else if (watched[2].revents != 0) {
            accept_agent(self);
        }
    }
}

static bool tell_agent(struct shepherd *self) {
    size_t size = record_size(&self->attempt.record);
    bool told = send(self->agent, &self->attempt.record, size, MSG_NOSIGNAL) == (ssize_t)size;
    hang_up(self);
    return told;
}

/* With a full disk and no agent, the record lives in this process until an agent comes for it. */
static void report(struct shepherd *self) {
    struct record *record = &self->attempt.record;
    bool saved = save(EXIT_FILE, 0600, geteuid(), record, record_size(record));
    while (!tell_agent(self) && !saved && self->control >= 0) {
        accept_agent(self);
    }
}

void shepherd_run(int agent) {
    struct launch launch;
    struct shepherd self = {.agent = agent, .control = -1, .attempt.launch = &launch};
    struct message message;
    if (!message_receive(agent, &message)) {
        return;
    }
    if (!launch_read(&message, &launch)) {
        errno = EPROTO;
        record_failure(&self.attempt.record, OUTCOME_LOST, "read a launch from", "an agent of another version");
        tell_agent(&self);
        return;
    }
    /* Making the folder claims the attempt. If another shepherd has, the agent turns to that one. */
    if (mkdir(launch.folder, 0711) != 0 || chdir(launch.folder) != 0) {
        if (errno != EEXIST) {
            record_failure(&self.attempt.record, OUTCOME_LOST, "create", launch.folder);
            tell_agent(&self);
        }
        return;
    }
    if (prepare(&self, &launch)) {
        supervise(&self);
        attempt_account(&self.attempt);
    }
    report(&self);
    cgroup_remove(&launch.cgroup);
}
