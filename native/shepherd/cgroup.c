#include "cgroup.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system.h"

static const struct {
    const char *limit;
    const char *join;
    const char *peak;
    const char *events;
    /* Labels in memory.stat. The one of v2 for anonymous memory is its first. */
    const char *anonymous;
    const char *mapped;
} FILES[] = {
    /* Moving one thread through "tasks" spares a machine-wide lock that takes milliseconds. */
    [1] = {"memory.limit_in_bytes", "tasks", "memory.max_usage_in_bytes", "memory.oom_control", "\ntotal_rss ",
           "\ntotal_mapped_file "},
    [2] = {"memory.max", "cgroup.procs", "memory.peak", "memory.events", "anon ", "\nfile_mapped "},
};

/* Valid until the next call. */
static const char *file(const struct cgroup *cgroup, const char *name) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", cgroup->path, name);
    return path;
}

/* Not every kernel accounts for swap, and the limit on memory holds without. */
static void limit_swap(const struct cgroup *cgroup, const char *memory) {
    if (cgroup->version == 2) {
        write_text(file(cgroup, "memory.swap.max"), "0");
    } else if (!write_text(file(cgroup, "memory.memsw.limit_in_bytes"), memory)) {
        write_text(file(cgroup, "memory.swappiness"), "0");
    }
}

/* One that was left behind is made anew, since it holds old counts. */
static bool make_fresh(const char *path) {
    return mkdir(path, 0755) == 0 || (errno == EEXIST && rmdir(path) == 0 && mkdir(path, 0755) == 0);
}

bool cgroup_create(const struct cgroup *cgroup, int64_t memory) {
    if (cgroup->version == 0) {
        return true;
    }
    if (!make_fresh(cgroup->path)) {
        return false;
    }
    if (memory > 0) {
        char limit[24];
        snprintf(limit, sizeof limit, "%" PRId64, memory);
        if (!write_text(file(cgroup, FILES[cgroup->version].limit), limit)) {
            return false;
        }
        limit_swap(cgroup, limit);
    }
    return true;
}

bool cgroup_join(const struct cgroup *cgroup) {
    return cgroup->version == 0 || write_text(file(cgroup, FILES[cgroup->version].join), "0");
}

FILE *cgroup_members(const struct cgroup *cgroup) {
    return cgroup->version == 0 ? NULL : fopen(file(cgroup, "cgroup.procs"), "re");
}

void cgroup_kill(const struct cgroup *cgroup) {
    if (cgroup->version == 2) {
        write_text(file(cgroup, "cgroup.kill"), "1");
    }
}

int64_t cgroup_resident_memory(const struct cgroup *cgroup) {
    if (cgroup->version == 0) {
        return 0;
    }
    const char *counts = file(cgroup, "memory.stat");
    return read_number(counts, FILES[cgroup->version].anonymous) + read_number(counts, FILES[cgroup->version].mapped);
}

int64_t cgroup_peak_memory(const struct cgroup *cgroup) {
    return cgroup->version == 0 ? 0 : read_number(file(cgroup, FILES[cgroup->version].peak), "");
}

int64_t cgroup_oom_kills(const struct cgroup *cgroup) {
    return cgroup->version == 0 ? 0 : read_number(file(cgroup, FILES[cgroup->version].events), "\noom_kill ");
}

void cgroup_remove(const struct cgroup *cgroup) {
    if (cgroup->version != 0) {
        rmdir(cgroup->path);
    }
}
