#pragma once

#include "launch.h"

/* Makes this process's environment the job's. It may run a login shell, so the process must be the user's by now. */
void environment_enter(const struct launch *launch);
