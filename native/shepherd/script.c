#include "script.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "environment.h"
#include "record.h"
#include "system.h"
#include "user.h"

#define SPARE_FOLDER "/tmp"

static void take_limits(const struct launch *launch) {
    for (size_t index = 0; index < launch->limit_count; index++) {
        const struct limit *wanted = &launch->limits[index];
        struct rlimit limit;
        getrlimit(wanted->resource, &limit);
        limit.rlim_cur = wanted->soft < limit.rlim_max ? wanted->soft : limit.rlim_max;
        setrlimit(wanted->resource, &limit);
    }
}

static bool confine(const struct launch *launch, struct record *failure) {
    if (!cgroup_join(&launch->cgroup)) {
        return record_failure(failure, OUTCOME_LOST, "join the cgroup", launch->cgroup.path);
    }
    take_limits(launch);
    if (!user_become(&launch->user)) {
        return geteuid() == 0 ? record_failure(failure, OUTCOME_LOST, "become", "the job's user")
                              : record_failure(failure, OUTCOME_NOT_STARTED, "run another user's job",
                                               "in a cluster started without root");
    }
    return true;
}

/* Makes the folders on the way to a file. */
static bool make_folders(const char *file) {
    char *path = strdupa(file);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0 && errno != EEXIST) {
            return false;
        }
        *slash = '/';
    }
    return true;
}

static bool open_as(int stream, const char *path, int flags) {
    int fd = open(path, flags | O_NOCTTY, 0666);
    return fd >= 0 && dup2(fd, stream) >= 0 && close(fd) == 0;
}

/*
 * A file opens well enough on a full disk or over quota, and the job's output would then vanish without a word. So room
 * for one more byte is reserved, which no reader sees; where that cannot be done, the file system is asked.
 */
static bool has_room(int stream) {
    struct stat file;
    if (fstat(stream, &file) != 0 || !S_ISREG(file.st_mode)) {
        return write(stream, "", 0) == 0 || errno != ENOSPC;
    }
    if (fallocate(stream, FALLOC_FL_KEEP_SIZE, file.st_size, 1) == 0) {
        return true;
    }
    if (errno == ENOSPC || errno == EDQUOT) {
        return false;
    }
    struct statvfs disk;
    bool full = fstatvfs(stream, &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail == 0;
    errno = ENOSPC;
    return !full;
}

/* Always appends, so that notes and the two streams never overwrite each other. */
static bool open_output(int stream, const char *path, bool append, bool with_folders, struct record *failure) {
    int flags = O_WRONLY | O_CREAT | O_APPEND | (append ? 0 : O_TRUNC);
    bool opened = open_as(stream, path, flags);
    if (!opened && errno == ENOENT && with_folders) {
        if (!make_folders(path)) {
            return record_failure(failure, OUTCOME_NOT_STARTED, "create the folder for", path);
        }
        opened = open_as(stream, path, flags);
    }
    if (!opened) {
        return record_failure(failure, OUTCOME_NOT_STARTED, "open", path);
    }
    return has_room(stream) || record_failure(failure, OUTCOME_NOT_STARTED, "write to", path);
}

/* Folders are made only once the working folder is known to exist, lest a missing mount be papered over. */
static bool open_streams(const struct files *files, bool with_folders, struct record *failure) {
    if (!open_output(STDOUT_FILENO, files->output, files->append, with_folders, failure)) {
        return false;
    }
    if (strcmp(files->error, files->output) == 0) {
        dup2(STDOUT_FILENO, STDERR_FILENO);
    } else if (!open_output(STDERR_FILENO, files->error, files->append, with_folders, failure)) {
        return false;
    }
    return open_as(STDIN_FILENO, files->input, O_RDONLY) ||
           record_failure(failure, OUTCOME_NOT_STARTED, "open", files->input);
}

static bool settle_in(const struct launch *launch, struct record *failure) {
    const struct files *files = &launch->files;
    umask(files->umask);
    int folder_error = chdir(files->work_folder) == 0 ? 0 : errno;
    if (!open_streams(files, folder_error == 0, failure)) {
        return false;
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
    char **arguments = resize(NULL, count + 2, sizeof *arguments);
    arguments[0] = path;
    memcpy(arguments + 1, launch->arguments, (count + 1) * sizeof *arguments);
    execv(path, arguments);
    explain_exec(launch, path, failure);
}

void script_become(const struct launch *launch, int failure_pipe) {
    struct record failure = {0};
    unblock_signals();
    if (confine(launch, &failure) && settle_in(launch, &failure)) {
        execute(launch, &failure);
    }
    write_all(failure_pipe, &failure, sizeof failure);
    dprintf(STDERR_FILENO, "%s%s\n", launch->note_prefix, failure.cause);
    _exit(1);
}
