/* What an agent sends a job's shepherd and a step's: read as a launch, a sweep and a part, and not carried out. */
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "step/channel.h"
#include "step/part.h"
#include "step/wire.h"
#include "target.h"

/* Zeros read as empty fields. The ones are a launch's has_script, and the count of a part's tasks and its command. */
static const char WITH_SCRIPT[512] = {[190] = 1};
static const char WITH_TASK[512] = {[131] = 1, [147] = 1, [155] = 'x'};

const struct sample SAMPLES[] = {
    {WITH_SCRIPT, sizeof WITH_SCRIPT},
    {WITH_TASK, sizeof WITH_TASK},
    SAMPLE("\20\0\0\0\0\0\0\0" "\1\0\0\0\0\0\0\0" "\6\0\0\0\0\0\0\0" "\20\0\0\0\0\0\0\0" "\1\0\0\0"),
    {0},
};

static void read_as(int64_t kind, bool of_step, const uint8_t *input, size_t size) {
    char *content = memcpy(malloc(size), input, size);
    struct message message = {.kind = kind, .understood = true, .unread = {content, size}};
    if (of_step) {
        part_read(&message, &(struct part){0});
    } else {
        launch_read(&message, &(struct launch){0});
    }
    free(content);
}

static void read_as_stream(const uint8_t *input, size_t size) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        abort();
    }
    send(ends[1], input, size, MSG_DONTWAIT);
    close(ends[1]);
    struct channel channel = {.fd = ends[0]};
    for (struct message message; channel_receive(&channel, &message);) {
        free(message_list(&message));
    }
    channel_reset(&channel, -1);
    free(channel.in.start);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    read_as(MESSAGE_LAUNCH, false, input, size);
    read_as(MESSAGE_SWEEP, false, input, size);
    read_as(ORDER_PART, true, input, size);
    read_as_stream(input, size);
    return 0;
}
