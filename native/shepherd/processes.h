/* The job's processes. The shepherd is a subreaper, so they are its descendants, however they detach themselves. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "cgroup.h"

struct memory_use {
    /* The sum of resident sets, in bytes. */
    int64_t total;
    /* The process with the biggest one. */
    pid_t largest;
};

/*
 * Signals each process once: those of the cgroup, or with NULL those found in /proc, which is slower.
 * The script's process group comes first, unless script is 0, so that it does not see a child die and carry on.
 */
void processes_signal(const struct cgroup *cgroup, pid_t script, int signal);

/* Forked workers share most of their pages. Counting those once is right, but makes the kernel walk through them. */
struct memory_use processes_memory(bool shared_once);
