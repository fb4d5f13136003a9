// The file `state` beside a fake library steers it. Its lines are "KEY VALUE", and the last for a key counts.
// Keys about one GPU begin with its place on the bus, as in "2.lost 1". For any function F:
//   N.F CODE     it returns CODE          N.F hang     it never returns
//   N.F crash    the process dies         N.F babble   it prints half a line, and succeeds
#pragma once
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NO_GPU = -1 };

static FILE *open_beside(const char *name, const char *mode) {
    Dl_info self;
    char path[4096];
    dladdr((void *)open_beside, &self);
    snprintf(path, sizeof path, "%.*s/%s", (int)(strrchr(self.dli_fname, '/') - self.dli_fname), self.dli_fname, name);
    return fopen(path, mode);
}

// Empty if it is not set. Valid until the thread's next call.
static const char *setting(int gpu, const char *key) {
    static __thread char value[256];
    char line[256], prefix[128];
    int length = gpu == NO_GPU ? sprintf(prefix, "%s ", key) : sprintf(prefix, "%d.%s ", gpu, key);
    FILE *state = open_beside("state", "r");
    value[0] = 0;
    while (state && fgets(line, sizeof line, state)) {
        if (strncmp(line, prefix, length) == 0) {
            strcpy(value, line + length);
            value[strcspn(value, "\n")] = 0;
        }
    }
    if (state) fclose(state);
    return value;
}

static long long number(int gpu, const char *key, long long otherwise) {
    const char *value = setting(gpu, key);
    return *value ? strtoll(value, NULL, 0) : otherwise;
}

// Leaves a line in the file `calls`, for a test to wait for or count.
static void note(const char *what, int gpu) {
    FILE *calls = open_beside("calls", "a");
    if (calls) {
        fprintf(calls, "%s %d\n", what, gpu);
        fclose(calls);
    }
}

static int misbehave(int gpu, const char *function) {
    const char *how = setting(gpu, function);
    if (strcmp(how, "hang") == 0) {
        note("hang", gpu);
        for (;;) pause();
    }
    if (strcmp(how, "crash") == 0) raise(SIGKILL);
    if (strcmp(how, "babble") == 0) dprintf(1, "muster{\tid=\xff\n\x01 WARNING: infoROM is");
    return atoi(how);
}

// Stand-ins for several machines are each built with a number of their own, so that their GPUs differ.
#ifndef MACHINE
#define MACHINE "0000"
#endif
#define UUID_FORMAT "GPU-00000000-0000-0000-" MACHINE "-%012d"
