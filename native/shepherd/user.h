/* What is done with the user's rights, in a child of the shepherd. The shepherd itself never opens a user's path. */
#pragma once

#include "launch.h"

/* For good. Without root it succeeds only for the user that the process already is. */
bool user_become(const struct user *user);

/* Adds a line to the job's stderr through a child, and waits a moment at most, since the file system may hang. */
void user_note(const struct launch *launch, const char *line);
