/*
 * The portal's terminal: a shell on a pseudo-terminal that outlives its viewers. It runs as the user, as a job's script.
 *
 * A viewer (terminal.js) connects to the socket and sends frames: a letter, the size of the rest in two bytes, and the rest.
 *   i  what was typed
 *   s  the rows and the columns, two bytes each
 *   a  how many more bytes of output it has drawn, in four
 * Numbers are big-endian. Its first frame makes it the one viewer. It is then sent the size of the recent output in four
 * bytes, that output, and all that follows.
 */
#pragma once

/* Returns when the shell has ended, with the exit status. */
int console_run(const char *socket_path);
