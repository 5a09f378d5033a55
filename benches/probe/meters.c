// Clocks, memory gauges, and counters of what the library asks of the C runtime.
#include "probe.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

// From /proc, since getrusage would count the parent's peak as well.
static double status_bytes(const char *key) {
    char line[256];
    double bytes = -1;
    FILE *file = fopen("/proc/self/status", "r");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0) bytes = 1024 * atof(line + strlen(key));
    if (bytes < 0) fail(key, "not in /proc/self/status");
    fclose(file);
    return bytes;
}

double resident_memory(void) { return status_bytes("VmRSS:"); }

double peak_memory(void) { return status_bytes("VmHWM:"); }

// Filled with ones, since untouched pages and pages of zeros need not take memory.
void *resident_buffer(size_t bytes) {
    void *buffer = malloc(bytes);
    if (!buffer) fail("malloc", "out of memory");
    return memset(buffer, 1, bytes);
}

void report(const char *name, double value) { printf("%s %.17g\n", name, value); }

_Atomic size_t largest_allocation, threads_started;

static void note(size_t bytes) {
    if (bytes > largest_allocation) largest_allocation = bytes;
}

// The linker's --wrap sends the static library's calls here.
#define WRAP(type, name, parameters, arguments, count)                                             \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        count;                                                                                     \
        return __real_##name arguments;                                                            \
    }

WRAP(void *, malloc, (size_t n), (n), note(n))
WRAP(void *, calloc, (size_t n, size_t each), (n, each), note(n * each))
WRAP(void *, realloc, (void *old, size_t n), (old, n), note(n))
WRAP(int, posix_memalign, (void **out, size_t align, size_t n), (out, align, n), note(n))
WRAP(int, pthread_create,
     (pthread_t *id, const pthread_attr_t *how, void *(*run)(void *), void *arg),
     (id, how, run, arg), threads_started++)
