#pragma once

#include "launch.h"

/* Turns a child of the shepherd into the job's script. If it cannot, it writes a record to the pipe and exits. */
_Noreturn void script_become(const struct launch *launch, int failure_pipe);
