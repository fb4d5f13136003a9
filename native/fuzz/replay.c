/* Gives a target its samples and seeded corruptions of them. With a folder, it writes the samples there instead. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "target.h"

enum { MUTANTS = 1000, MOST_CHANGES = 4 };

static int write_samples(const char *folder) {
    for (const struct sample *sample = SAMPLES; sample->bytes; sample++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/sample%td", folder, sample - SAMPLES);
        FILE *file = fopen(path, "w");
        if (!file || fwrite(sample->bytes, 1, sample->size, file) != sample->size || fclose(file) != 0) {
            perror(path);
            return 1;
        }
    }
    return 0;
}

/* The copy has no room to spare, so that the sanitizer sees any read beyond it. */
static void replay(const struct sample *sample, int changes) {
    static const uint8_t TELLING[] = {0, 1, 2, 8, 0x7f, 0x80, 0xff, '\n', ' ', ';', '=', '-', '9'};
    size_t size = changes > 0 && rand() % 8 == 0 ? 1 + rand() % sample->size : sample->size;
    uint8_t *input = memcpy(malloc(size), sample->bytes, size);
    for (; changes > 0; changes--) {
        input[rand() % size] = TELLING[rand() % sizeof TELLING];
    }
    LLVMFuzzerTestOneInput(input, size);
    free(input);
}

int main(int count, char **arguments) {
    if (count == 2) {
        return write_samples(arguments[1]);
    }
    for (const struct sample *sample = SAMPLES; sample->bytes; sample++) {
        for (int mutant = 0; mutant <= MUTANTS; mutant++) {
            replay(sample, mutant == 0 ? 0 : 1 + rand() % MOST_CHANGES);
        }
    }
    return 0;
}
