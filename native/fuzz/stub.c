/* What a server sends the stub: cut into messages and fields. No order is carried out, since they write and run files. */
#include <setjmp.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../stub/dial.h"
#include "../stub/failure.h"
#include "../stub/wire.h"
#include "target.h"

#define NUMBER(last) "\0\0\0\0\0\0\0" last

const struct sample SAMPLES[] = {
    SAMPLE(NUMBER("\42") NUMBER("\1") NUMBER("\2") "hi" NUMBER("\0") NUMBER("\0") NUMBER("\0")
           NUMBER("\22") NUMBER("\3") NUMBER("\2") "/a"),
    {0},
};

/* In place of the stub's own, which exit. */
static jmp_buf refused;

void fail(const char *format, ...) {
    (void)format;
    longjmp(refused, 1);
}

void fail_garbled(void) {
    longjmp(refused, 1);
}

const char *server_name(void) {
    return "fuzzer";
}

static void listen_to(struct link *link) {
    static struct buffer copy;
    for (struct slice orders; receive_message(link, &orders);) {
        while (orders.size > 0) {
            int64_t order = take_number(&orders);
            copy.size = 0;
            if (order == EXIT) {
                take_number(&orders);
            } else {
                put_bytes(&copy, order == READ_FILE ? text(take_path(&orders)) : take_bytes(&orders));
            }
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    static struct link link;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        abort();
    }
    send(ends[1], input, size, MSG_DONTWAIT);
    close(ends[1]);
    link = (struct link){.socket = ends[0]};
    if (setjmp(refused) == 0) {
        listen_to(&link);
    }
    close(link.socket);
    free(link.received.data);
    return 0;
}
