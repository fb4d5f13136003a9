/* What a job's script consumes, without its steps. Where no cgroup limits the job's memory, this does. */
#pragma once

#include <sys/resource.h>

#include "record.h"
#include "steps.h"

struct meter {
    const struct steps *steps;
    /* The script's. */
    const struct cgroup *cgroup;
    /* Of the processes that the shepherd has reaped. */
    struct consumption reaped;
    /* What is known of the peak where the kernel does not keep it. */
    int64_t peak_memory;
    int64_t oom_kills;
};

void meter_add(struct meter *meter, const struct rusage *reaped);

/* False if the kernel does all that this does, so that it need not be called again. */
bool meter_poll(struct meter *meter);

/* Fills in the record's usage; looking at living processes is slow, so it is a choice. Gives the kills for memory. */
int64_t meter_read(const struct meter *meter, bool with_living, struct record *record);

/* Fills in the CPU time so far and the memory now, of the script and all steps together. */
void meter_read_all(const struct meter *meter, struct record *record);
