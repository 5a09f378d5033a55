// The clock and the memory gauge.
#include "probe.h"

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

double peak_memory(void) { return status_bytes("VmHWM:"); }

void report(const char *name, double value) { printf("%s %.17g\n", name, value); }
