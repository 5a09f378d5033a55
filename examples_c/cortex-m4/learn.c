// Learns nine spoken words from five recordings of each, on a Cortex-M4 with no operating system.
// The file words.f32 stands in for a microphone: each row of floats is a recording's features, and
// then its word. The first 45 rows are learnt, and the rest are tests.

#include "board.h"

#include <dpl.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { RECORDINGS = 45, FEATURES = 133 };

// Once the model is trained, the samples are no longer needed. So its file is put together there.
static union {
    float samples[RECORDINGS][FEATURES];
    uint8_t file[30000];
} memory;

static void must(dpl_status status) {
    if (status == DPL_OK) return;
    printf("libdpl_lite: %s\n", dpl_last_error());
    exit(EXIT_FAILURE);
}

// Returns the word that was spoken, or -1 if there are no more.
static int record(int microphone, float features[FEATURES]) {
    float word;
    if (read(microphone, features, FEATURES * sizeof word) != FEATURES * sizeof word) return -1;
    return read(microphone, &word, sizeof word) == sizeof word ? (int)word : -1;
}

int main(void) {
    const int microphone = open("words.f32", O_RDONLY);
    int64_t words[RECORDINGS];
    for (int i = 0; i < RECORDINGS; i++) {
        words[i] = record(microphone, memory.samples[i]);
        if (words[i] < 0) return puts("words.f32 is missing, or is too short"), EXIT_FAILURE;
    }
    dpl_model *model;
    dpl_matrix x = {memory.samples, RECORDINGS, FEATURES, FEATURES, 1, DPL_F32};
    must(dpl_train(&x, words, RECORDINGS, NULL, &model));

    int tests = 0, right = 0;
    x.n_samples = 1;
    for (int word; (word = record(microphone, memory.samples[0])) >= 0; tests++) {
        int64_t label;
        must(dpl_predict(model, &x, NULL, &label, 1));
        right += label == word;
    }

    // A real board would write this to flash, and open it there with dpl_borrow_buffer.
    size_t size;
    must(dpl_save_buffer(model, memory.file, sizeof memory.file, &size));
    dpl_free(model);
    const int flash = open("words.dpl", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    if (write(flash, memory.file, size) != (ssize_t)size || close(flash)) return EXIT_FAILURE;

    printf("%d of %d right, from a model of %u bytes\n", right, tests, (unsigned)size);
    printf("RAM used: %u bytes\n", ram_used());
}
