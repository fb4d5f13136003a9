/*
 * The forker: listens on a socket that only its own user can reach, and forks a shepherd for each connection.
 * It says "ready" once it listens, and exits when its input closes, which is when its agent dies.
 * With --files it does one thing to a user's files instead; see proxy.h. With --terminal it is a session's shell; see console.h.
 */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "console.h"
#include "proxy.h"
#include "shepherd.h"
#include "system.h"

/* Jobs inherit whatever the agent's parents ignored or blocked. libc will not reset the signals that it reserves. */
static void reset_signals(void) {
    const unsigned long default_action[8] = {0};
    for (int number = 1; number < NSIG; number++) {
        syscall(SYS_rt_sigaction, number, default_action, NULL, (NSIG - 1) / 8);
    }
    unblock_signals();
}

/* Jobs would inherit a daemon's shelter from the OOM killer too, and then hang at their limit. */
static void leave_oom_shelter(void) {
    if (read_number("/proc/self/oom_score_adj", "") < 0) {
        write_text("/proc/self/oom_score_adj", "0");
    }
}

/* Binds from within the socket's folder, whose path may be too long for an address. */
static int listen_at(const char *path) {
    const char *name = strrchr(path, '/') + 1;
    if (chdir(dirname(strdupa(path))) != 0 || (unlink(name) != 0 && errno != ENOENT)) {
        return -1;
    }
    return listen_here(name);
}

static void fork_shepherd(int listener, int nothing) {
    int agent = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (agent < 0) {
        return;
    }
    if (fork() == 0) {
        dup2(nothing, STDIN_FILENO);
        close(nothing);
        close(listener);
        signal(SIGCHLD, SIG_DFL);
        setsid();
        shepherd_run(agent);
        _exit(0);
    }
    close(agent);
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "--files") == 0) {
        reset_signals();
        return proxy_run();
    }
    if (count == 3 && strcmp(arguments[1], "--terminal") == 0) {
        reset_signals();
        return console_run(arguments[2]);
    }
    if (count != 2 || arguments[1][0] != '/') {
        fputs("usage: muster-shepherd /PATH/OF/SOCKET\nMuster's agent starts this program.\n", stderr);
        return 2;
    }
    reset_signals();
    signal(SIGCHLD, SIG_IGN);
    leave_oom_shelter();
    setsid();
    /* Others may pass through folders, and can read, write and connect to nothing. */
    umask(066);

    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    int listener = listen_at(arguments[1]);
    if (nothing < 0 || listener < 0) {
        fprintf(stderr, "cannot listen at %s: %s\n", arguments[1], strerror(errno));
        return 1;
    }
    dprintf(STDOUT_FILENO, "ready\n");
    dup2(nothing, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);

    struct pollfd watched[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = listener, .events = POLLIN}};
    while (watched[0].revents == 0) {
        if (poll(watched, 2, -1) > 0 && watched[1].revents != 0) {
            fork_shepherd(listener, nothing);
        }
    }
    return 0;
}
