/* An attempt's memory cgroup. Where it has none, each call succeeds, does nothing, and reads zero. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct cgroup {
    /* 1 or 2; 0 for none. */
    int version;
    const char *path;
};

/* The limit is in bytes, or 0 for none. Swap gives no room beyond it. */
bool cgroup_create(const struct cgroup *cgroup, int64_t memory);

/* Moves the calling process in, which must have one thread. */
bool cgroup_join(const struct cgroup *cgroup);

/* Its process ids, one to a line; NULL if they cannot be read. */
FILE *cgroup_members(const struct cgroup *cgroup);

/* Kills its processes in one step, where the kernel can. */
void cgroup_kill(const struct cgroup *cgroup);

/* What its processes have in memory now, in bytes. */
int64_t cgroup_resident_memory(const struct cgroup *cgroup);

/* The most that has counted against its limit, which takes in the cache of files read and written. */
int64_t cgroup_peak_memory(const struct cgroup *cgroup);

int64_t cgroup_oom_kills(const struct cgroup *cgroup);
void cgroup_remove(const struct cgroup *cgroup);
