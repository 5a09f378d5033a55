// Distributed training on any number of ranks. Each puts its own samples into a stream, the streams
// merge up a binary tree, and rank 0 trains. A stream holds only each class's scatter matrix, so the
// traffic does not grow with the data.

#include "digits.h"
#include "single_call.h"

#include <mpi.h>

// MPI counts are ints, and a gallery can be larger.
enum { PIECE = 1 << 30 };

static int piece(size_t left) { return left < PIECE ? (int)left : PIECE; }

static uint8_t *allocate(size_t size) {
    uint8_t *bytes = malloc(size);
    if (!bytes) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    return bytes;
}

static void send_to(int rank, const dpl_stats *stats) {
    size_t size;
    must(dpl_stats_save_buffer(stats, NULL, 0, &size));
    uint8_t *bytes = allocate(size);
    must(dpl_stats_save_buffer(stats, bytes, size, &size));

    uint64_t total = size;
    MPI_Send(&total, 1, MPI_UINT64_T, rank, 0, MPI_COMM_WORLD);
    for (size_t at = 0; at < size; at += PIECE) {
        MPI_Send(bytes + at, piece(size - at), MPI_BYTE, rank, 0, MPI_COMM_WORLD);
    }
    free(bytes);
}

static void merge_from(int rank, dpl_stats *stats) {
    uint64_t size;
    MPI_Recv(&size, 1, MPI_UINT64_T, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    uint8_t *bytes = allocate(size);
    for (size_t at = 0; at < size; at += PIECE) {
        MPI_Recv(bytes + at, piece(size - at), MPI_BYTE, rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    }

    dpl_stats *other;
    must(dpl_stats_load_buffer(bytes, size, &other));
    free(bytes);
    must(dpl_stats_merge(stats, other, NULL));
    dpl_stats_free(other);
}

// Afterwards rank 0 holds everyone's samples.
static void reduce(dpl_stats *stats, int rank, int ranks) {
    for (int step = 1; step < ranks; step *= 2) {
        if (rank & step) {
            send_to(rank - step, stats);
            return;
        }
        if (rank + step < ranks) merge_from(rank + step, stats);
    }
}

int main(int argc, char **argv) {
    // The library's worker threads never call MPI.
    int rank, ranks, threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    // With data that needs a cluster, a rank would read only its own samples, a batch at a time.
    static digits train, test;
    read_digits(&train, &test);
    size_t first = train.count * rank / ranks, count = train.count * (rank + 1) / ranks - first;
    dpl_matrix own = {train.pixels[first], count, PIXELS, PIXELS, 1, DPL_U8};

    // Every rank must scale alike, so each measures the same few reference samples.
    dpl_matrix reference = {train.pixels[0], 200, PIXELS, PIXELS, 1, DPL_U8};
    dpl_options *options = dpl_options_new();
    must(dpl_options_set_standardize(options, 1));
    must(dpl_options_set_landmark_samples(options, &reference));

    // Each rank would otherwise choose settings from its own samples. Setting tau asks for the paper's.
    must(dpl_options_set_tau(options, 0.05));
    must(dpl_options_set_keep_bytes(options, 0));

    dpl_stats *stats;
    must(dpl_stats_new(options, &stats));
    must(dpl_stats_add(stats, &own, train.labels + first, count, NULL, 0, NULL));
    reduce(stats, rank, ranks);

    int same = 1;
    if (rank == 0) {
        dpl_model *model;
        must(dpl_stats_train(stats, options, &model));
        printf("Trained on %zu images from %d ranks\n", train.count, ranks);
        same = matches_single_call(model, &train, &test, options);
        dpl_free(model);
    }
    dpl_stats_free(stats);
    dpl_options_free(options);
    MPI_Finalize();
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
