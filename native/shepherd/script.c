#include "script.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "environment.h"
#include "file.h"
#include "record.h"
#include "system.h"
#include "user.h"

#define SPARE_FOLDER "/tmp"

static bool confine(const struct launch *launch, const struct cgroup *cgroup, struct record *failure) {
    if (!cgroup_join(cgroup)) {
        return record_failure(failure, OUTCOME_LOST, "join the cgroup", cgroup->path);
    }
    limits_take(&launch->limits);
    if (!user_become(&launch->user)) {
        return geteuid() == 0 ? record_failure(failure, OUTCOME_LOST, "become", "the job's user")
                              : record_failure(failure, OUTCOME_NOT_STARTED, "run another user's job",
                                               "in a cluster started without root");
    }
    return true;
}

/* Folders are made only once the working folder is known to exist, lest a missing mount be papered over. */
static bool open_streams(const struct files *files, bool with_folders, struct record *failure) {
    if (!file_open_output(STDOUT_FILENO, files->output, files->append, with_folders, failure)) {
        return false;
    }
    if (strcmp(files->error, files->output) == 0) {
        dup2(STDOUT_FILENO, STDERR_FILENO);
    } else if (!file_open_output(STDERR_FILENO, files->error, files->append, with_folders, failure)) {
        return false;
    }
    return file_open_input(STDIN_FILENO, files->input, failure);
}

static bool run_command(const char *command, const char *argument) {
    int status;
    pid_t shell = fork();
    if (shell == 0) {
        execle("/bin/sh", "sh", "-c", command, "sh", argument, NULL, (char *[]){"PATH=/usr/bin:/bin", NULL});
        _exit(127);
    }
    return shell > 0 && waitpid(shell, &status, 0) == shell && status == 0;
}

static bool settle_in(const struct launch *launch, struct record *failure) {
    const struct files *files = &launch->files;
    umask(files->umask);
    int folder_error = chdir(files->work_folder) == 0 ? 0 : errno;
    if (!open_streams(files, folder_error == 0, failure)) {
        return false;
    }
    if (*files->before) {
        if (!run_command(files->before, "")) {
            errno = ECANCELED;
            return record_failure(failure, OUTCOME_NOT_STARTED, "stage its files in; the cause is in", files->error);
        }
        folder_error = chdir(files->work_folder) == 0 ? 0 : errno;
    }
    if (*files->preface) {
        dprintf(STDERR_FILENO, "%s%s\n", launch->note_prefix, files->preface);
    }
    environment_enter(launch);
    if (folder_error != 0) {
        dprintf(STDERR_FILENO, "%scouldn't chdir to `%s': %s: going to " SPARE_FOLDER " instead\n", launch->note_prefix,
                files->work_folder, strerror(folder_error));
        setenv("PWD", SPARE_FOLDER, true);
        return chdir(SPARE_FOLDER) == 0 || record_failure(failure, OUTCOME_LOST, "enter", SPARE_FOLDER);
    }
    return true;
}

/* The kernel gives one error for the script and its interpreter alike, so this finds out which it was. */
static void explain_exec(const struct launch *launch, const char *path, struct record *failure) {
    int cause = errno;
    if (access(path, X_OK) != 0) {
        record_failure(failure, OUTCOME_NOT_STARTED, "reach the script's copy", path);
        return;
    }
    char *line = launch->script.start;
    line[strcspn(line, "\n")] = '\0';
    errno = cause;
    record_failure(failure, OUTCOME_NOT_STARTED, "run the script that begins", line);
}

static void execute(const struct launch *launch, struct record *failure) {
    size_t count = 0;
    while (launch->arguments[count]) {
        count++;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" SCRIPT_FILE, launch->folder);
    char **arguments = resize(NULL, count + 3, sizeof *arguments);
    arguments[0] = (char *)launch->environment.login.program;
    arguments[1] = path;
    memcpy(arguments + 2, launch->arguments, (count + 1) * sizeof *arguments);
    /* A script for PBS need not name its interpreter. */
    if (*arguments[0] && strncmp(launch->script.start, "#!", 2) != 0) {
        execv(arguments[0], arguments);
        record_failure(failure, OUTCOME_NOT_STARTED, "run the shell", arguments[0]);
        return;
    }
    execv(path, arguments + 1);
    explain_exec(launch, path, failure);
}

static bool pass_task_prolog(const struct launch *launch, struct record *failure) {
    if (hook_run_task_prolog(&launch->task_prolog, failure->cause, sizeof failure->cause) == 0) {
        return true;
    }
    failure->outcome = OUTCOME_NOT_STARTED;
    record_seal(failure);
    return false;
}

void script_become(const struct launch *launch, const struct cgroup *cgroup, int failure_pipe) {
    struct record failure = {0};
    unblock_signals();
    if (confine(launch, cgroup, &failure) && settle_in(launch, &failure) && pass_task_prolog(launch, &failure)) {
        execute(launch, &failure);
    }
    write_all(failure_pipe, &failure, sizeof failure);
    dprintf(STDERR_FILENO, "%s%s\n", launch->note_prefix, failure.cause);
    _exit(1);
}

void script_become_epilog(const struct launch *launch, const struct cgroup *cgroup, bool succeeded) {
    struct record failure = {0};
    struct launch again = *launch;
    again.files.append = true;
    again.files.preface = "";
    again.files.before = "";
    again.files.input = "/dev/null";
    again.environment.login.program = "";
    unblock_signals();
    if (confine(&again, cgroup, &failure) && settle_in(&again, &failure)) {
        hook_run_task_epilog(&launch->task_epilog);
        if (*launch->files.after) {
            run_command(launch->files.after, succeeded ? "ok" : "failed");
        }
    }
    _exit(0);
}
