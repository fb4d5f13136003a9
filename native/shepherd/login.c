#include "login.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system.h"

enum { MOST_ARGUMENTS = 8 };

/* Profiles print what they like, so the variables follow a mark. Every kind of shell reads this command alike. */
#define MARK "muster-login-environment"
static char COMMAND[] = "/usr/bin/printf '" MARK "\\0'; exec /usr/bin/env -0";

static _Noreturn void run_shell(const struct login *login, int output) {
    char *arguments[MOST_ARGUMENTS + 2] = {0};
    size_t count = 0;
    for (; count < MOST_ARGUMENTS && login->arguments[count]; count++) {
        arguments[count] = login->arguments[count];
    }
    arguments[count] = COMMAND;

    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    environ = login->environment;
    const char *home = getenv("HOME");
    if ((home && chdir(home) == 0) || chdir("/") == 0) {
        execv(login->program, arguments);
    }
    _exit(127);
}

static void interrupt(int signal) {
    (void)signal;
}

static bool succeeds_within(pid_t shell, unsigned seconds) {
    int status;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    alarm(seconds);
    bool ended = waitpid(shell, &status, 0) == shell;
    alarm(0);
    if (!ended) {
        kill(shell, SIGKILL);
        waitpid(shell, NULL, 0);
    }
    return ended && status == 0;
}

static struct bytes after_mark(int output) {
    struct stat file;
    if (fstat(output, &file) != 0 || lseek(output, 0, SEEK_SET) != 0) {
        return (struct bytes){0};
    }
    size_t size = (size_t)file.st_size;
    char *printed = resize(NULL, size, 1);
    char *mark = read_all(output, printed, size) ? memmem(printed, size, MARK, sizeof MARK) : NULL;
    if (!mark) {
        free(printed);
        return (struct bytes){0};
    }
    char *start = mark + sizeof MARK;
    char *end = (char *)memrchr(printed, '\0', size) + 1;
    return (struct bytes){start, (size_t)(end - start)};
}

struct bytes login_environment(const struct login *login) {
    /* Not a pipe, which a daemon started by a profile would hold open. */
    int output = memfd_create("login", MFD_CLOEXEC);
    if (output < 0) {
        return (struct bytes){0};
    }
    fcntl(output, F_SETFL, O_APPEND);
    pid_t shell = fork();
    if (shell == 0) {
        run_shell(login, output);
    }
    return shell > 0 && succeeds_within(shell, login->seconds) ? after_mark(output) : (struct bytes){0};
}
