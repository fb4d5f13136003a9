/*
 * Finds the cluster's socket. The stub is DIR/libexec/muster and the socket DIR/run/muster.sock, so a command
 * reaches the cluster that it came from whatever its environment says.
 */
#pragma once

/* A connection to a server that root or this user runs, or -1 with errno set. */
int dial(void);
