#include "user.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system.h"

enum { NOTE_SECONDS = 2, NOTE_POLL_MICROSECONDS = 500 };

bool user_become(const struct user *user) {
    if (geteuid() != 0) {
        errno = EPERM;
        return user->id == geteuid();
    }
    return setgroups(user->group_count, user->groups) == 0 && setgid(user->group) == 0 && setuid(user->id) == 0;
}

static _Noreturn void write_note(const struct launch *launch, const char *line) {
    /* It holds the shepherd's sockets, so it must end by itself if the shepherd is killed. */
    alarm(NOTE_SECONDS);
    if (user_become(&launch->user)) {
        int fd = open(launch->files.error, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY);
        if (fd >= 0) {
            dprintf(fd, "%s%s\n", launch->note_prefix, line);
        }
    }
    _exit(0);
}

void user_note(const struct launch *launch, const char *line) {
    pid_t writer = fork();
    if (writer == 0) {
        write_note(launch, line);
    }
    int64_t deadline = milliseconds(CLOCK_MONOTONIC) + NOTE_SECONDS * 1000;
    while (writer > 0 && waitpid(writer, NULL, WNOHANG) == 0) {
        if (milliseconds(CLOCK_MONOTONIC) >= deadline) {
            kill(writer, SIGKILL);
            return;
        }
        usleep(NOTE_POLL_MICROSECONDS);
    }
}
