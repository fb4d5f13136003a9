/* What each fuzz target defines. It is linked with libFuzzer by tools/fuzz, or with replay.c by `make replay`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct sample {
    const char *bytes;
    size_t size;
};

#define SAMPLE(literal) {literal, sizeof literal - 1}

/* Good inputs to start from, and every input that once was a finding. The last has no bytes. */
extern const struct sample SAMPLES[];

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);
