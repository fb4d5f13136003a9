#include "message.h"

#include <stdlib.h>
#include <string.h>

#include "system.h"

enum { VERSION = 1 };

/* The next bytes of the message, or NULL if it has fewer. */
static char *take(struct message *message, size_t size) {
    if (!message->understood || size > message->unread.size) {
        message->understood = false;
        return NULL;
    }
    char *taken = message->unread.start;
    message->unread.start += size;
    message->unread.size -= size;
    return taken;
}

bool message_receive(int fd, struct message *message) {
    uint64_t size;
    if (!read_all(fd, &size, sizeof size)) {
        return false;
    }
    char *content = resize(NULL, size, 1);
    if (!read_all(fd, content, size)) {
        free(content);
        return false;
    }
    *message = (struct message){.understood = true, .content = content, .unread = {content, size}};
    message->understood = message_number(message) == VERSION;
    message->kind = message_number(message);
    return true;
}

int64_t message_number(struct message *message) {
    int64_t number = 0;
    const char *field = take(message, sizeof number);
    if (field) {
        memcpy(&number, field, sizeof number);
    }
    return number;
}

struct bytes message_bytes(struct message *message) {
    static char empty[1];
    size_t size = (size_t)message_number(message);
    char *start = take(message, size);
    char *end = take(message, 1);
    if (!end) {
        return (struct bytes){empty, 0};
    }
    *end = '\0';
    return (struct bytes){start, size};
}

char *message_text(struct message *message) {
    return message_bytes(message).start;
}

char **message_list(struct message *message) {
    struct bytes all = message_bytes(message);
    size_t count = 0;
    for (size_t at = 0; at < all.size; at += strlen(all.start + at) + 1) {
        count++;
    }
    char **entries = resize(NULL, count + 1, sizeof *entries);
    for (size_t index = 0, at = 0; index < count; index++, at += strlen(all.start + at) + 1) {
        entries[index] = all.start + at;
    }
    entries[count] = NULL;
    return entries;
}

size_t message_count(struct message *message) {
    size_t count = (size_t)message_number(message);
    if (count > message->unread.size / sizeof(int64_t)) {
        message->understood = false;
        return 0;
    }
    return count;
}
