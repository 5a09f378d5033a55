// The probe times the C API and measures its memory, one job in each process. Linux only.
#ifndef PROBE_H
#define PROBE_H

#include <dpl.h>

// What the command line asked for.
typedef struct {
    dpl_matrix x; // memory-mapped, and already resident
    const int64_t *labels;
    dpl_options *options;
    const char *model; // the file to load, or NULL
    size_t calls, batch, passes;
} job;

// jobs.c
void train(const job *job);
void single(const job *job);
void stream(const job *job);

// main.c
void fail(const char *what, const char *why);
void check(dpl_status status);
dpl_matrix rows(const dpl_matrix *x, size_t first, size_t count);

// meters.c
double now(void);
double peak_memory(void);
void report(const char *name, double value);

#endif
