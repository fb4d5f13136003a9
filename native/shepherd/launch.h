/* All that a shepherd knows of its attempt. The agent decides every value (LaunchDescriber.java). */
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include "cgroup.h"
#include "message.h"

/* The script's copy in the attempt's folder. */
#define SCRIPT_FILE "slurm_script"

struct limit {
    int resource;
    rlim_t soft;
};

struct user {
    uid_t id;
    gid_t group;
    size_t group_count;
    gid_t *groups;
};

struct files {
    mode_t umask;
    const char *work_folder;
    const char *input;
    const char *output;
    const char *error;
    bool append;
};

/* A login shell to take variables from; its program is empty if none is wanted. */
struct login {
    const char *program;
    /* All but the command. */
    char **arguments;
    char **environment;
    unsigned seconds;
};

/* From strongest to weakest: described, exported, the login shell's, defaults. */
struct environment {
    char **exported;
    char **described;
    /* Put first on a PATH that the job did not export. */
    const char *commands;
    char **defaults;
    struct login login;
};

struct launch {
    const char *folder;
    /* Begins each line that is written to the job's stderr. */
    const char *note_prefix;
    int64_t kill_wait_ms;
    struct cgroup cgroup;
    /* In bytes; 0 for no limit. */
    int64_t memory;
    size_t limit_count;
    struct limit *limits;
    struct user user;
    struct files files;
    struct environment environment;
    char **arguments;
    struct bytes script;
};

/* False if the message is not a launch that this program understands. */
bool launch_read(struct message *message, struct launch *launch);
