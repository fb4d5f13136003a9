#pragma once

#include "launch.h"

/* Turns a child of the shepherd into the job's script. If it cannot, it writes a record to the pipe and exits. */
_Noreturn void script_become(const struct launch *launch, const struct cgroup *cgroup, int failure_pipe);

/* Runs the task epilog in a child of the shepherd, with the script's surroundings. */
_Noreturn void script_become_epilog(const struct launch *launch, const struct cgroup *cgroup, bool succeeded);
