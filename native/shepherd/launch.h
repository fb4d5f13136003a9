/* All that a shepherd knows of its attempt. The agent decides every value (LaunchDescriber.java). */
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include "cgroup.h"
#include "hook.h"
#include "message.h"

/* The script's copy in the attempt's folder. */
#define SCRIPT_FILE "slurm_script"
/* A PBS job's list of its nodes, in the same folder. */
#define NODES_FILE "nodes"

struct limit {
    int resource;
    rlim_t soft;
};

/* The submitter's soft limits. */
struct limits {
    size_t count;
    struct limit *all;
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
    const char *preface; /* A note to begin the error file with, or empty. */
    /* Shell commands that the user runs around the script, or empty (Staging.java). */
    const char *before;
    const char *after;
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
    char **defaults;
    struct login login;
};

struct launch {
    const char *folder;
    /* The job's private temporary folder. */
    const char *scratch;
    struct hook epilog;
    /* Of the prolog and the epilog. */
    char **hook_environment;

    /* A sweep, which cleans up after a shepherd that died, ends here. */

    /* Kept in the folder for the next agent. */
    struct bytes tenancy;
    /* Begins each line that is written to the job's stderr. */
    const char *note_prefix;
    int64_t kill_wait_ms;
    struct hook prolog;
    struct cgroup cgroup;
    struct user user;
    /* The folder of the cluster's commands on this host. */
    const char *commands;
    /* The text of NODES_FILE; empty if there is none. */
    char *nodes;
    bool await_go;
    bool has_script;

    /* The rest is set only with a script. */

    struct hook task_prolog;
    struct hook task_epilog;
    struct limits limits;
    struct files files;
    struct environment environment;
    char **arguments;
    struct bytes script;
};

/* False if the message is not a launch or a sweep that this program understands. */
bool launch_read(struct message *message, struct launch *launch);

/* A count, and each limit's name and value. */
void limits_read(struct message *message, struct limits *limits);

/* Sets them for the calling process, as far as its hard limits allow. */
void limits_take(const struct limits *limits);
