#include "meter.h"

#include <signal.h>

enum { DISK_BLOCK = 512 };

static int64_t larger(int64_t one, int64_t other) {
    return one > other ? one : other;
}

static int64_t to_milliseconds(struct timeval time) {
    return (int64_t)time.tv_sec * 1000 + time.tv_usec / 1000;
}

void meter_add(struct meter *meter, const struct rusage *reaped) {
    meter->reaped.user_cpu_ms += to_milliseconds(reaped->ru_utime);
    meter->reaped.system_cpu_ms += to_milliseconds(reaped->ru_stime);
    meter->reaped.disk_read += (int64_t)reaped->ru_inblock * DISK_BLOCK;
    meter->reaped.disk_written += (int64_t)reaped->ru_oublock * DISK_BLOCK;
    meter->peak_memory = larger(meter->peak_memory, (int64_t)reaped->ru_maxrss * 1024);
}

/* Like the kernel at a cgroup's limit, this kills the largest process and lets the rest go on. */
static void police_memory(struct meter *meter, int64_t limit) {
    struct selection job = steps_selection(meter->steps, true);
    if (limit > 0 && processes_memory_selected(job, false).total > limit) {
        struct memory_use use = processes_memory_selected(job, true);
        if (use.total > limit && kill(use.largest, SIGKILL) == 0) {
            meter->oom_kills++;
        }
    }
}

static int64_t resident_memory(const struct meter *meter) {
    return meter->cgroup->version == 0 ? processes_memory_selected(steps_selection(meter->steps, false), false).total
                                       : cgroup_resident_memory(meter->cgroup);
}

bool meter_poll(struct meter *meter) {
    const struct launch *launch = meter->steps->launch;
    if (cgroup_peak_memory(meter->cgroup) > 0 || (!launch->has_script && launch->cgroup.version != 0)) {
        return false;
    }
    int64_t resident = resident_memory(meter);
    meter->peak_memory = larger(meter->peak_memory, resident);
    if (launch->cgroup.version == 0 && (meter->steps->count > 0 || resident > launch->cgroup.bounds.memory)) {
        police_memory(meter, launch->cgroup.bounds.memory);
    }
    return true;
}

int64_t meter_read(const struct meter *meter, bool with_living, struct record *record) {
    struct consumption living = {0};
    if (with_living) {
        living = processes_consumption(steps_selection(meter->steps, false));
        record->resident_memory = resident_memory(meter);
    }
    record->user_cpu_ms = meter->reaped.user_cpu_ms + living.user_cpu_ms;
    record->system_cpu_ms = meter->reaped.system_cpu_ms + living.system_cpu_ms;
    record->disk_read = meter->reaped.disk_read + living.disk_read;
    record->disk_written = meter->reaped.disk_written + living.disk_written;
    /* A cgroup is not charged for the libraries that others loaded first, which a resident set counts. */
    record->peak_memory =
        larger(cgroup_peak_memory(meter->cgroup), larger(meter->peak_memory, record->resident_memory));
    return meter->oom_kills + cgroup_oom_kills(meter->cgroup);
}

void meter_read_all(const struct meter *meter, struct record *record) {
    const struct cgroup *job = &meter->steps->launch->cgroup;
    struct consumption living = processes_consumption((struct selection){0});
    struct rusage reaped = {0};
    getrusage(RUSAGE_CHILDREN, &reaped);
    record->user_cpu_ms = living.user_cpu_ms + to_milliseconds(reaped.ru_utime);
    record->system_cpu_ms = living.system_cpu_ms + to_milliseconds(reaped.ru_stime);
    record->resident_memory = job->version == 0
                                  ? processes_memory_selected(steps_selection(meter->steps, true), false).total
                                  : cgroup_resident_memory(job);
}
