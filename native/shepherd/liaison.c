#include "liaison.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "system.h"

/* In the attempt's folder, where AttemptFolder.java looks for it. */
#define CONTROL_SOCKET "control"

bool liaison_open(struct liaison *liaison) {
    liaison->control = listen_here(CONTROL_SOCKET);
    return liaison->control >= 0;
}

static bool tell(const struct liaison *liaison, const struct record *record) {
    return send(liaison->agent, record, sizeof *record, MSG_NOSIGNAL) == sizeof *record;
}

static void hang_up(struct liaison *liaison) {
    close(liaison->agent);
    liaison->agent = -1;
}

static void steer(struct attempt *attempt, struct message *message) {
    bool suspended = message_number(message);
    const char *stop_note = message_text(message);
    int warning = (int)message_number(message);
    enum target warned = (enum target)message_number(message);
    bool evicted = message_number(message);
    int64_t grace_ms = message_number(message);
    if (evicted) {
        attempt_evict(attempt, stop_note, warning, warned, grace_ms);
    } else if (*stop_note) {
        attempt_stop(attempt, stop_note);
    }
    attempt_suspend(attempt, suspended);
    if (warning != 0) {
        attempt_warn(attempt, warning, warned);
    }
}

static struct record measure_all(const struct attempt *attempt) {
    struct record record = {0};
    if (attempt->open) {
        record.script = getpid();
        meter_read_all(&attempt->meter, &record);
    }
    record_seal(&record);
    return record;
}

static void obey(const struct liaison *liaison, struct attempt *attempt, struct message *message) {
    if (message->kind == MESSAGE_STEER) {
        steer(attempt, message);
    } else if (message->kind == MESSAGE_SIGNAL) {
        int signal = (int)message_number(message);
        attempt_signal(attempt, signal, (enum target)message_number(message));
    } else if (message->kind == MESSAGE_KILL) {
        attempt_kill(attempt);
    } else if (message->kind == MESSAGE_GO) {
        attempt->go = true;
    } else if (message->kind == MESSAGE_MEASURE) {
        struct record measured = message_number(message) ? measure_all(attempt) : attempt_measure(attempt);
        measured.news = NEWS_MEASURED;
        tell(liaison, &measured);
    }
}

void liaison_hear(struct liaison *liaison, struct attempt *attempt) {
    struct message message;
    if (!message_receive(liaison->agent, &message)) {
        hang_up(liaison);
        return;
    }
    if (message.understood) {
        obey(liaison, attempt, &message);
    }
    free(message.content);
}

static void take_next_agent(struct liaison *liaison) {
    hang_up(liaison);
    liaison->agent = accept4(liaison->control, NULL, NULL, SOCK_CLOEXEC);
}

void liaison_accept(struct liaison *liaison) {
    take_next_agent(liaison);
    if (liaison->news.version != 0) {
        tell(liaison, &liaison->news);
    }
}

void liaison_announce(struct liaison *liaison, enum news news, const struct record *record) {
    liaison->news = *record;
    liaison->news.news = news;
    tell(liaison, &liaison->news);
}

void liaison_report(struct liaison *liaison, const struct record *record, bool saved) {
    while (!tell(liaison, record) && !saved && liaison->control >= 0) {
        take_next_agent(liaison);
    }
    hang_up(liaison);
}
