/*
 * One operation on a user's files, done as that user, for the portal (FileAccess.java).
 *
 * The request comes on stdin, where no other user can read it, as fields that each end in a NUL: the user's id, group and
 * further groups (with commas), the operation, a path, and two arguments. The answer on stdout is made of such fields too.
 * It begins with a status, which is errno's number and its words, and ends there unless that is 0.
 */
#pragma once

/* Gives the exit status. */
int proxy_run(void);
