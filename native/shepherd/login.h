/* The variables that a user's login shell sets on this node. */
#pragma once

#include "launch.h"

/* Runs the shell as the calling user. Gives NAME=value entries, each ending in a NUL; none if it failed. */
struct bytes login_environment(const struct login *login);
