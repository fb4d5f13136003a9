#include "proxy.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "system.h"
#include "user.h"

enum { PATIENCE_SECONDS = 60, OPEN_FOLDERS = 32 };

struct request {
    const char *path;
    const char *first;
    const char *second;
};

static char block[1 << 18];

static char *next_field(void) {
    char *field = NULL;
    size_t room = 0;
    if (getdelim(&field, &room, '\0', stdin) < 0) {
        exit(1);
    }
    return field;
}

/* Says how a call went, and ends the process if it failed. */
static void report(bool succeeded) {
    printf("%d%c%s%c", succeeded ? 0 : errno, 0, succeeded ? "" : strerror(errno), 0);
    fflush(stdout);
    if (!succeeded) {
        exit(0);
    }
}

static void require(bool holds, int otherwise) {
    if (!holds) {
        errno = otherwise ? otherwise : errno;
        report(false);
    }
}

static void print_entry(const char *name, const struct stat *file, bool link) {
    char kind = S_ISDIR(file->st_mode) ? 'd' : S_ISREG(file->st_mode) ? 'f' : 'o';
    printf("%c %d %u %u %" PRId64 " %" PRId64 "%c%s%c", kind, link, file->st_mode & ALLPERMS, file->st_uid,
           (int64_t)file->st_size, (int64_t)file->st_mtime, 0, name, 0);
}

/* A link is described by what it leads to, if that exists. */
static bool look_at(int folder, const char *name, struct stat *file, bool *link) {
    if (fstatat(folder, name, file, AT_SYMLINK_NOFOLLOW) != 0) {
        return false;
    }
    struct stat target;
    *link = S_ISLNK(file->st_mode);
    if (*link && fstatat(folder, name, &target, 0) == 0) {
        *file = target;
    }
    return true;
}

static void describe(const struct request *request) {
    struct stat file;
    bool link = false;
    report(look_at(AT_FDCWD, request->path, &file, &link));
    print_entry(basename(strdup(request->path)), &file, link);
}

/* The argument is the most entries. */
static void list(const struct request *request) {
    DIR *folder = opendir(request->path);
    report(folder != NULL);
    long long left = atoll(request->first);
    for (struct dirent *entry; left > 0 && (entry = readdir(folder));) {
        struct stat file;
        bool link;
        alarm(PATIENCE_SECONDS);
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            look_at(dirfd(folder), entry->d_name, &file, &link)) {
            print_entry(entry->d_name, &file, link);
            left--;
        }
    }
}

/* The arguments are the offset, from the end if it is negative, and the most bytes. Only plain files, since others may block. */
static void read_range(const struct request *request) {
    struct stat file;
    int fd = open(request->path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    require(fd >= 0 && fstat(fd, &file) == 0, 0);
    require(S_ISREG(file.st_mode), S_ISDIR(file.st_mode) ? EISDIR : EINVAL);
    report(true);
    print_entry(basename(strdup(request->path)), &file, false);
    off_t at = atoll(request->first);
    at = at >= 0 ? at : file.st_size + at > 0 ? file.st_size + at : 0;
    alarm(0);
    for (int64_t left = atoll(request->second); left > 0 && at < file.st_size;) {
        left = left < file.st_size - at ? left : file.st_size - at;
        ssize_t size = pread(fd, block, left < (int64_t)sizeof block ? (size_t)left : sizeof block, at);
        if (size <= 0 || fwrite(block, 1, (size_t)size, stdout) != (size_t)size) {
            exit(size != 0);
        }
        at += size;
        left -= size;
    }
}

/* Network file systems cannot refuse to replace, so there it is looked at first. */
static bool rename_to_free(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) {
        return true;
    }
    if (errno != EINVAL && errno != ENOSYS) {
        return false;
    }
    struct stat file;
    require(lstat(to, &file) != 0, EEXIST);
    return rename(from, to) == 0;
}

static char draft[PATH_MAX + sizeof "/.upload-XXXXXX"];

static void remove_draft(void) {
    unlink(draft);
}

static void remove_draft_and_end(int signal) {
    remove_draft();
    _exit(128 + signal);
}

/* The content is pieces, each a field for its size and then its bytes. Only an empty one completes it. */
static void receive(int fd) {
    for (;;) {
        char *field = next_field();
        size_t size = strtoull(field, NULL, 10);
        free(field);
        if (size == 0) {
            return;
        }
        if (size > sizeof block || fread(block, 1, size, stdin) != size) {
            exit(1);
        }
        require(write_all(fd, block, size), 0);
    }
}

/* With the argument "replace" the file may exist, and keeps its mode. A second status follows the content. */
static void write_whole(const struct request *request) {
    bool replace = strcmp(request->first, "replace") == 0;
    char *resolved = realpath(request->path, NULL);
    const char *path = resolved ? resolved : request->path;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists) {
        require(replace, EEXIST);
        require(S_ISREG(old.st_mode), S_ISDIR(old.st_mode) ? EISDIR : EINVAL);
        require(access(path, W_OK) == 0, 0);
    } else {
        require(errno == ENOENT, 0);
    }
    snprintf(draft, sizeof draft, "%s/.upload-XXXXXX", dirname(strdup(path)));
    int fd = mkstemp(draft);
    require(fd >= 0, 0);
    atexit(remove_draft);
    signal(SIGTERM, remove_draft_and_end);
    report(true);
    alarm(0);
    receive(fd);
    /* The group stays if the user may give it; otherwise its rights must not pass to another. */
    mode_t mode = !exists ? 0644 : old.st_mode & (fchown(fd, (uid_t)-1, old.st_gid) == 0 ? 0777 : 0707);
    fchmod(fd, mode);
    report(fsync(fd) == 0 && close(fd) == 0 && (replace ? rename(draft, path) == 0 : rename_to_free(draft, path)));
}

static void move(const struct request *request) {
    report(rename_to_free(request->path, request->first));
}

static int remove_one(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file, (void)kind, (void)place;
    alarm(PATIENCE_SECONDS);
    return remove(path);
}

/* A folder goes with all that is in it. Links are not followed, nor other file systems entered. */
static void delete(const struct request *request) {
    report(nftw(request->path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0);
}

static void make_folder(const struct request *request) {
    report(mkdir(request->path, 0777) == 0);
}

/* A quota shows only when something is written, so a nameless file is tried where the file system has them. */
static void measure_room(const struct request *request) {
    struct statvfs disk;
    report(statvfs(request->path, &disk) == 0);
    int fd = open(request->path, O_TMPFILE | O_WRONLY, 0600);
    bool full = (fd < 0 || !write_all(fd, block, BUFSIZ)) && (errno == EDQUOT || errno == ENOSPC);
    printf("%" PRIu64 "%c", full ? 0 : (uint64_t)disk.f_bavail * disk.f_frsize, 0);
}

static const struct {
    const char *name;
    void (*run)(const struct request *);
} OPERATIONS[] = {
    {"stat", describe}, {"list", list},     {"read", read_range},   {"write", write_whole},
    {"rename", move},   {"delete", delete}, {"mkdir", make_folder}, {"room", measure_room},
};

static struct user read_user(void) {
    struct user user = {0};
    user.id = (uid_t)atoll(next_field());
    user.group = (gid_t)atoll(next_field());
    for (char *group = strtok(next_field(), ","); group; group = strtok(NULL, ",")) {
        user.groups = resize(user.groups, user.group_count + 1, sizeof *user.groups);
        user.groups[user.group_count++] = (gid_t)atoll(group);
    }
    return user;
}

int proxy_run(void) {
    close_all_but(-1, -1);
    umask(022);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct user user = read_user();
    require(chdir("/") == 0 && user_become(&user), 0);
    const char *operation = next_field();
    struct request request;
    request.path = next_field();
    request.first = next_field();
    request.second = next_field();
    /* The file system may hang. */
    alarm(PATIENCE_SECONDS);
    for (size_t index = 0; index < COUNT_OF(OPERATIONS); index++) {
        if (strcmp(operation, OPERATIONS[index].name) == 0) {
            OPERATIONS[index].run(&request);
            return 0;
        }
    }
    return 2;
}
