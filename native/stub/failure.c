#include "failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "dial.h"
#include "terminal.h"

#define COMMAND program_invocation_short_name
#define NO_CONTROLLER "Unable to contact slurm controller (connect failure)"
#define NO_AGENT "Unable to contact this host's agent (connect failure)"

/* Tools look for these lines to tell a passing fault from a refusal. */
static const struct {
    const char *command;
    const char *line;
} UNREACHABLE[] = {
    {"sbatch", "sbatch: error: Batch job submission failed: " NO_CONTROLLER},
    {"squeue", "slurm_load_jobs error: " NO_CONTROLLER},
    {"sinfo", "slurm_load_partitions: " NO_CONTROLLER},
    {"srun", "srun: error: " NO_AGENT},
    {"salloc", "salloc: error: " NO_AGENT},
    {"sstat", "sstat: error: " NO_AGENT},
    {"seff", "seff: error: " NO_AGENT},
    {"muster", "muster: error: The cluster's controller does not answer"},
};

static void say_unreachable(void) {
    restore_terminal();
    for (size_t i = 0; i < sizeof UNREACHABLE / sizeof *UNREACHABLE; i++) {
        if (strcmp(UNREACHABLE[i].command, COMMAND) == 0) {
            dprintf(STDERR_FILENO, "%s\n", UNREACHABLE[i].line);
            return;
        }
    }
    if (COMMAND[0] == 'q' || strncmp(COMMAND, "pbs", 3) == 0) {
        dprintf(STDERR_FILENO, "Connection refused\n%s: cannot connect to server (errno=15010)\n", COMMAND);
        return;
    }
    dprintf(STDERR_FILENO, "%s: error: " NO_CONTROLLER "\n", COMMAND);
}

void fail(const char *format, ...) {
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    restore_terminal();
    dprintf(STDERR_FILENO, "%s: error: %s\n", COMMAND, cause);
    _exit(1);
}

void fail_unreachable(const char *hint) {
    say_unreachable();
    if (isatty(STDERR_FILENO)) {
        dprintf(STDERR_FILENO, "%s: %s\n", COMMAND, hint);
    }
    _exit(1);
}

void explain_wait(void) {
    if (isatty(STDERR_FILENO)) {
        dprintf(STDERR_FILENO, "%s: The %s has stopped. Waiting for it to return; Ctrl-C gives up.\n", COMMAND, server_name());
    }
}

void fail_garbled(void) {
    fail("The %s's answer is garbled", server_name());
}

void fail_stopped(void) {
    char hint[128];
    snprintf(hint, sizeof hint, "The %s has stopped. Start it again with: muster up --detach", server_name());
    fail_unreachable(hint);
}

void fail_unanswered(void) {
    say_unreachable();
    fail("The %s went away before it answered. The request may have been carried out.", server_name());
}
