#include "launch.h"

#include <string.h>

#include "system.h"

static const struct {
    const char *name;
    int resource;
} RESOURCES[] = {
    {"AS", RLIMIT_AS},       {"CORE", RLIMIT_CORE},       {"CPU", RLIMIT_CPU},       {"DATA", RLIMIT_DATA},
    {"FSIZE", RLIMIT_FSIZE}, {"MEMLOCK", RLIMIT_MEMLOCK}, {"NOFILE", RLIMIT_NOFILE}, {"NPROC", RLIMIT_NPROC},
    {"RSS", RLIMIT_RSS},     {"STACK", RLIMIT_STACK},
};

static int read_resource(struct message *message) {
    const char *name = message_text(message);
    for (size_t index = 0; index < COUNT_OF(RESOURCES); index++) {
        if (strcmp(name, RESOURCES[index].name) == 0) {
            return RESOURCES[index].resource;
        }
    }
    message->understood = false;
    return -1;
}

void limits_read(struct message *message, struct limits *limits) {
    limits->count = message_count(message);
    limits->all = resize(NULL, limits->count, sizeof *limits->all);
    for (size_t index = 0; index < limits->count; index++) {
        limits->all[index].resource = read_resource(message);
        int64_t soft = message_number(message);
        limits->all[index].soft = soft < 0 ? RLIM_INFINITY : (rlim_t)soft;
    }
}

void limits_take(const struct limits *limits) {
    for (const struct limit *wanted = limits->all; wanted < limits->all + limits->count; wanted++) {
        struct rlimit limit;
        getrlimit(wanted->resource, &limit);
        limit.rlim_cur = wanted->soft < limit.rlim_max ? wanted->soft : limit.rlim_max;
        setrlimit(wanted->resource, &limit);
    }
}

static void read_cgroup(struct message *message, struct cgroup *cgroup) {
    cgroup->version = (int)message_number(message);
    cgroup->path = message_text(message);
    cgroup->cpuset = message_text(message);
    cgroup->devices = message_text(message);
    bounds_read(message, &cgroup->bounds);
}

static void read_user(struct message *message, struct user *user) {
    user->id = (uid_t)message_number(message);
    user->group = (gid_t)message_number(message);
    user->group_count = message_count(message);
    user->groups = resize(NULL, user->group_count, sizeof *user->groups);
    for (size_t index = 0; index < user->group_count; index++) {
        user->groups[index] = (gid_t)message_number(message);
    }
}

static void read_files(struct message *message, struct files *files) {
    files->umask = (mode_t)message_number(message);
    files->work_folder = message_text(message);
    files->input = message_text(message);
    files->output = message_text(message);
    files->error = message_text(message);
    files->append = message_number(message);
    files->preface = message_text(message);
    files->before = message_text(message);
    files->after = message_text(message);
}

static void read_environment(struct message *message, struct environment *environment) {
    environment->exported = message_list(message);
    environment->described = message_list(message);
    environment->defaults = message_list(message);
    environment->login.program = message_text(message);
    environment->login.arguments = message_list(message);
    environment->login.environment = message_list(message);
    environment->login.seconds = (unsigned)message_number(message);
}

static void read_script(struct message *message, struct launch *launch) {
    hook_read(message, &launch->task_prolog);
    hook_read(message, &launch->task_epilog);
    limits_read(message, &launch->limits);
    read_files(message, &launch->files);
    read_environment(message, &launch->environment);
    launch->arguments = message_list(message);
    launch->script = message_bytes(message);
}

bool launch_read(struct message *message, struct launch *launch) {
    *launch = (struct launch){.folder = message_text(message)};
    launch->scratch = message_text(message);
    hook_read(message, &launch->epilog);
    launch->hook_environment = message_list(message);
    if (message->kind == MESSAGE_SWEEP) {
        return message->understood;
    }
    launch->tenancy = message_bytes(message);
    launch->note_prefix = message_text(message);
    launch->kill_wait_ms = message_number(message);
    hook_read(message, &launch->prolog);
    read_cgroup(message, &launch->cgroup);
    read_user(message, &launch->user);
    launch->commands = message_text(message);
    launch->nodes = message_text(message);
    launch->await_go = message_number(message);
    launch->has_script = message_number(message);
    if (launch->has_script) {
        read_script(message, launch);
    }
    return message->understood && message->kind == MESSAGE_LAUNCH;
}
