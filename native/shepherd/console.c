#include "console.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "step/terminal.h"
#include "system.h"

enum {
    HISTORY = 256 << 10,
    /* How far the output may run ahead of what the viewer has drawn, so that Ctrl-C is quick. */
    WINDOW = 128 << 10,
    /* A viewer that holds the shell up for this long is let go. */
    PATIENCE_SECONDS = 20,
    LARGEST_FRAME = 4096,
    MOST_CALLERS = 8,
};

static int pty;
static int viewer = -1;
static int64_t undrawn;
static int64_t heard_at;

/* A ring, and the count of all that was ever put in it. */
static char history[HISTORY];
static uint64_t printed;

/* Input that the terminal has had no room for yet. */
static unsigned char typed[LARGEST_FRAME];
static size_t typed_size;

static void let_go(void) {
    if (viewer >= 0) {
        close(viewer);
    }
    viewer = -1;
    undrawn = 0;
}

static void show(const void *bytes, size_t size) {
    undrawn += (int64_t)size;
    if (viewer < 0 || !write_all(viewer, bytes, size)) {
        let_go();
    }
}

static void welcome(int caller) {
    let_go();
    viewer = caller;
    heard_at = milliseconds(CLOCK_MONOTONIC);
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(viewer, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(viewer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    size_t newer = printed % HISTORY;
    size_t older = printed < HISTORY ? 0 : HISTORY - newer;
    show(&(uint32_t){htonl((uint32_t)(older + newer))}, sizeof(uint32_t));
    show(history + newer, older);
    show(history, newer);
}

static int two_bytes(const unsigned char *at) {
    return at[0] << 8 | at[1];
}

static void hear_viewer(void) {
    unsigned char head[3];
    if (!read_all(viewer, head, sizeof head) || two_bytes(head + 1) > LARGEST_FRAME ||
        !read_all(viewer, typed, (size_t)two_bytes(head + 1))) {
        let_go();
        return;
    }
    heard_at = milliseconds(CLOCK_MONOTONIC);
    if (head[0] == 'i') {
        typed_size = (size_t)two_bytes(head + 1);
    } else if (head[0] == 's') {
        terminal_resize(pty, two_bytes(typed), two_bytes(typed + 2));
    } else if (head[0] == 'a') {
        undrawn -= (int64_t)two_bytes(typed) << 16 | two_bytes(typed + 2);
    }
}

static void type(void) {
    ssize_t size = write(pty, typed, typed_size);
    if (size > 0) {
        typed_size -= (size_t)size;
        memmove(typed, typed + size, typed_size);
    }
}

/* False once nothing has the terminal open. */
static bool take_output(void) {
    char *at = history + printed % HISTORY;
    ssize_t size = read(pty, at, HISTORY - printed % HISTORY);
    if (size <= 0) {
        return size < 0 && (errno == EAGAIN || errno == EINTR);
    }
    if (undrawn == 0) {
        heard_at = milliseconds(CLOCK_MONOTONIC);
    }
    printed += (uint64_t)size;
    show(at, (size_t)size);
    return true;
}

static pid_t start_shell(int theirs) {
    pid_t shell = fork();
    if (shell == 0) {
        const char *program = getenv("SHELL");
        terminal_control(theirs);
        for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
            dup2(theirs, fd);
        }
        setenv("TERM", "xterm-256color", true);
        setenv("LANG", "C.UTF-8", false);
        if (program) {
            execl(program, program, "-i", NULL);
        }
        execl("/bin/sh", "sh", "-i", NULL);
        _exit(127);
    }
    close(theirs);
    return shell;
}

static int listen_privately(const char *path) {
    mode_t before = umask(077);
    int listener = chdir(dirname(strdupa(path))) == 0 ? listen_here(basename(strdupa(path))) : -1;
    umask(before);
    return listener;
}

/* A caller that hangs up without a word only wanted to know that the terminal is there. */
static void hear_caller(struct pollfd *caller) {
    char first;
    if (recv(caller->fd, &first, 1, MSG_PEEK | MSG_DONTWAIT) == 1) {
        welcome(caller->fd);
    } else {
        close(caller->fd);
    }
    caller->fd = -1;
}

static void serve(int listener, pid_t shell) {
    enum { LISTENER = MOST_CALLERS, PTY, VIEWER, COUNT };
    struct pollfd watched[COUNT];
    for (int index = 0; index < COUNT; index++) {
        watched[index] = (struct pollfd){.fd = index == LISTENER ? listener : -1, .events = POLLIN};
    }
    for (int next = 0; waitpid(shell, NULL, WNOHANG) == 0;) {
        /* While input waits the viewer is not heard, so its window cannot apply. */
        bool held_up = undrawn >= WINDOW && typed_size == 0;
        watched[PTY] = (struct pollfd){.fd = pty, .events = (held_up ? 0 : POLLIN) | (typed_size > 0 ? POLLOUT : 0)};
        watched[VIEWER].fd = typed_size > 0 ? -1 : viewer;
        if (poll(watched, COUNT, 1000) < 0) {
            continue;
        }
        if (watched[VIEWER].revents) {
            hear_viewer();
        } else if (held_up && milliseconds(CLOCK_MONOTONIC) - heard_at > PATIENCE_SECONDS * 1000) {
            let_go();
        }
        if (watched[PTY].revents & POLLOUT) {
            type();
        }
        if (watched[PTY].revents & (POLLIN | POLLHUP) && !take_output()) {
            return;
        }
        for (int index = 0; index < MOST_CALLERS; index++) {
            if (watched[index].revents) {
                hear_caller(&watched[index]);
            }
        }
        if (watched[LISTENER].revents) {
            if (watched[next].fd >= 0) {
                close(watched[next].fd);
            }
            watched[next].fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
            next = (next + 1) % MOST_CALLERS;
        }
    }
}

int console_run(const char *socket_path) {
    int theirs;
    pid_t shell = terminal_open(geteuid(), &pty, &theirs) ? start_shell(theirs) : -1;
    int listener = shell < 0 ? -1 : listen_privately(socket_path);
    if (listener < 0) {
        fprintf(stderr, "cannot start a terminal at %s: %s\n", socket_path, strerror(errno));
        return 1;
    }
    signal(SIGPIPE, SIG_IGN);
    serve(listener, shell);
    return 0;
}
