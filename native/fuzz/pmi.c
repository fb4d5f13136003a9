/* What two tasks say to their step's shepherd in PMI-1 and PMI-2. A '|' in the input passes the word to the other. */
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "step/pmi.h"
#include "target.h"

#define SECOND_VERSION "cmd=init pmi_version=2 pmi_subversion=0\n"

const struct sample SAMPLES[] = {
    SAMPLE("cmd=init pmi_version=1 pmi_subversion=1\ncmd=get_maxes\ncmd=get_my_kvsname\ncmd=get_universe_size\n"
           "cmd=put kvsname=1.0 key=a value=b c\ncmd=barrier_in\n|cmd=barrier_in\n|cmd=get key=a\ncmd=finalize\n"),
    SAMPLE("mcmd=spawn\ntotspawns=1\nspawnssofar=1\nendcmd\ncmd=lookup_name\ncmd=abort exitcode=3\n"),
    SAMPLE(SECOND_VERSION "21    cmd=fullinit;thrid=7;14    cmd=job-getid;29    cmd=kvs-put;key=a;value=b;;c;"
           "14    cmd=kvs-fence;|" SECOND_VERSION "14    cmd=kvs-fence;|18    cmd=kvs-get;key=a;13    cmd=finalize;"),
    SAMPLE(SECOND_VERSION "37    cmd=info-getnodeattr;key=k;wait=TRUE;|" SECOND_VERSION
           "35    cmd=info-putnodeattr;key=k;value=v;37    cmd=info-getjobattr;key=universeSize;10    cmd=abort;"),
    {0},
};

static void say(struct pmi *pmi, size_t task, const uint8_t *bytes, size_t size) {
    char answers[4096];
    send(pmi_task_end(pmi, task), bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    do {
        pmi_hear(pmi, task);
    } while (recv(pmi_task_end(pmi, task), answers, sizeof answers, MSG_DONTWAIT) > 0);
    if (world_pass(pmi->world, pmi->world->fences - 1)) {
        /* Another node's tasks chose what it contributes. A message's field always ends in a NUL. */
        char *contributions = memcpy(calloc(size + 1, 1), bytes, size);
        pmi_pass(pmi, (struct bytes){contributions, size});
        free(contributions);
    }
}

static void discard(struct pmi *pmi) {
    for (struct pmi_client *client = pmi->clients; client < pmi->clients + pmi->count; client++) {
        close(client->end);
        channel_reset(&client->channel, -1);
        free(client->channel.in.start);
        free(client->channel.out.start);
        free(client->awaited);
    }
    tdestroy(pmi->shared.root, free);
    tdestroy(pmi->node.root, free);
    free(pmi->clients);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    struct task_plan tasks[] = {{.rank = 0}, {.rank = 1}};
    struct part part = {
        .name = "1.0", .task_count = 2, .tasks = tasks, .world = {.mpi = MPI_PMI, .size = 2, .mapping = "(vector,(0,1,2))"}};
    struct link link = {.agent.fd = -1};
    struct world world;
    struct pmi pmi;
    world_open(&world, &part, &link);
    if (!pmi_open(&pmi, &world)) {
        abort();
    }
    for (size_t at = 0, task = 0; at < size; task = 1 - task) {
        const uint8_t *bar = memchr(input + at, '|', size - at);
        size_t length = bar ? (size_t)(bar - input) - at : size - at;
        say(&pmi, task, input + at, length);
        at += length + 1;
    }
    discard(&pmi);
    return 0;
}
