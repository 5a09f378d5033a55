// Usage: bench_probe JOB SAMPLES [NAME=VALUE ...]. Prints a name and a number on each line.
// SAMPLES holds N, p, the dtype and N labels, all as int64, and then the samples in rows.
#include "probe.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static const struct {
    const char *name;
    void (*run)(const job *);
} JOBS[] = {{"train", train}, {"single", single}, {"stream", stream}};

void fail(const char *what, const char *why) {
    fprintf(stderr, "bench_probe: %s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

void check(dpl_status status) {
    if (status != DPL_OK) fail("libdpl", dpl_last_error());
}

static size_t row_bytes(const dpl_matrix *x) {
    return x->n_features * (x->dtype == DPL_U8 ? 1 : sizeof(double));
}

// Up to `count` samples, from `first` on.
dpl_matrix rows(const dpl_matrix *x, size_t first, size_t count) {
    dpl_matrix part = *x;
    part.data = (const char *)x->data + first * row_bytes(x);
    part.n_samples = count < x->n_samples - first ? count : x->n_samples - first;
    return part;
}

static void map_samples(job *job, const char *path) {
    struct stat file;
    int fd = open(path, O_RDONLY);
    if (fd < 0 || fstat(fd, &file) != 0) fail(path, "cannot open");
    // Populated now, so that page faults do not count against the time.
    const int64_t *head = mmap(NULL, file.st_size, PROT_READ, MAP_SHARED | MAP_POPULATE, fd, 0);
    if (head == MAP_FAILED) fail(path, "cannot map");
    size_t n = head[0], p = head[1];
    job->labels = head + 3;
    job->x = (dpl_matrix){job->labels + n, n, p, (ptrdiff_t)p, 1, (int32_t)head[2]};
    if ((size_t)file.st_size != sizeof *head * (3 + n) + n * row_bytes(&job->x))
        fail(path, "not a file of samples");
}

static void set(job *job, char *name) {
    char *value = strchr(name, '=');
    if (!value) fail(name, "expected NAME=VALUE");
    *value++ = '\0';
    if (!strcmp(name, "atoms")) check(dpl_options_set_atoms(job->options, atol(value)));
    else if (!strcmp(name, "tau")) check(dpl_options_set_tau(job->options, atof(value)));
    else if (!strcmp(name, "lam")) check(dpl_options_set_lambda(job->options, atof(value)));
    else if (!strcmp(name, "gamma")) check(dpl_options_set_gamma(job->options, atof(value)));
    else if (!strcmp(name, "threads")) check(dpl_options_set_threads(job->options, atol(value)));
    else if (!strcmp(name, "model")) job->model = value;
    else if (atol(value) < 1) fail(name, "expected a count of at least 1");
    else if (!strcmp(name, "calls")) job->calls = atol(value);
    else if (!strcmp(name, "batch")) job->batch = atol(value);
    else if (!strcmp(name, "passes")) job->passes = atol(value);
    else fail(name, "no such argument");
}

int main(int argc, char **argv) {
    if (argc < 3) fail("usage", "JOB SAMPLES [NAME=VALUE ...]");
    job job = {.options = dpl_options_new(), .batch = 1000};
    job.calls = job.passes = 1;
    map_samples(&job, argv[2]);
    for (int i = 3; i < argc; i++) set(&job, argv[i]);
    for (size_t i = 0; i < sizeof JOBS / sizeof *JOBS; i++) {
        if (strcmp(argv[1], JOBS[i].name) == 0) {
            JOBS[i].run(&job);
            return EXIT_SUCCESS;
        }
    }
    fail(argv[1], "no such job");
}
