#include "dial.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "failure.h"

/* Steps belong to nodes: only an agent reaches them, and it does so while the controller is away. */
static const char *const AGENT_COMMANDS[] = {"srun", "salloc", "sstat", "seff"};

static bool served_by_agent(void) {
    for (size_t i = 0; i < sizeof AGENT_COMMANDS / sizeof *AGENT_COMMANDS; i++) {
        if (strcmp(AGENT_COMMANDS[i], program_invocation_short_name) == 0) {
            return true;
        }
    }
    return false;
}

const char *server_name(void) {
    return served_by_agent() ? "agent" : "controller";
}

static const char *socket_path(void) {
    static char path[PATH_MAX + sizeof "/run/muster.sock"];
    if (path[0]) {
        return path;
    }
    if (readlink("/proc/self/exe", path, PATH_MAX) < 0) {
        fail("Cannot find the cluster through /proc/self/exe: %s", strerror(errno));
    }
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(path, '/');
        if (slash) {
            *slash = '\0';
        }
    }
    return strcat(path, served_by_agent() ? "/run/agent.sock" : "/run/muster.sock");
}

static void close_keeping_errno(int descriptor) {
    int cause = errno;
    close(descriptor);
    errno = cause;
}

/* A path too long for a socket address is reached through a descriptor. */
static int connect_to(int connection, const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (length < sizeof address.sun_path) {
        memcpy(address.sun_path, path, length);
        return connect(connection, (struct sockaddr *)&address, sizeof address);
    }
    int handle = open(path, O_PATH | O_CLOEXEC);
    if (handle < 0) {
        return -1;
    }
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", handle);
    int result = connect(connection, (struct sockaddr *)&address, sizeof address);
    close_keeping_errno(handle);
    return result;
}

/* The socket must not stand in for a standard stream that the caller has closed. */
static int new_socket(void) {
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection >= 0 && connection <= STDERR_FILENO) {
        int low = connection;
        connection = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close_keeping_errno(low);
    }
    if (connection < 0) {
        fail("Cannot make a socket: %s", strerror(errno));
    }
    return connection;
}

/* The server has this user's files read and written, so it must be someone who could do that anyway. */
static void check_server(int connection) {
    struct ucred server;
    socklen_t size = sizeof server;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &server, &size) < 0) {
        fail("Cannot tell who runs the cluster: %s", strerror(errno));
    }
    if (server.uid != 0 && server.uid != geteuid()) {
        fail("This is the personal cluster of user %u, and nobody else can use it.", server.uid);
    }
}

/* Where the store is shared the agent serves every command, and a leader on this host stands in while that is away. */
static bool connect_to_spare(int connection) {
    char path[PATH_MAX + sizeof "/run/muster.sock.spare"];
    int cause = errno;
    (void)snprintf(path, sizeof path, "%s.spare", socket_path());
    bool connected = !served_by_agent() && connect_to(connection, path) == 0;
    errno = cause;
    return connected;
}

int dial(void) {
    int connection = new_socket();
    if (connect_to(connection, socket_path()) < 0 && !connect_to_spare(connection)) {
        close_keeping_errno(connection);
        return -1;
    }
    check_server(connection);
    return connection;
}
