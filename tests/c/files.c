// A save that fails leaves the old file whole, and loading a bad file names what is wrong with it.

#include "check.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>

static dpl_model *old, *new, *out;

// Stand-ins for a file system that refuses to flush or to change a mode.
static int flush_error, mode_error;

int fsync(int file) { return flush_error ? (errno = flush_error, -1) : fdatasync(file); }

int fchmod(int file, mode_t mode) {
    return mode_error ? (errno = mode_error, -1) : (int)syscall(SYS_fchmod, file, mode);
}

static int files_in(const char *path) {
    DIR *folder = opendir(path);
    CHECK(folder);
    int count = 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count - 2;
}

// Saves the new model over the old one, in a child whose files cannot grow beyond `size`.
static int save_with_room_for(size_t size, void on_overflow(int)) {
    pid_t child = start_child();
    if (child == 0) {
        struct rlimit limit = {size, size};
        signal(SIGXFSZ, on_overflow);
        CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
        FAILS(dpl_save(new, "saves/model"), IO, "saves/model");
        _exit(0);
    }
    return outcome(child);
}

static void a_save_cut_short_leaves_the_old_file(void) {
    size_t size;
    OK(dpl_save_buffer(new, NULL, 0, &size));
    CHECK(mkdir("saves", 0700) == 0);
    OK(dpl_save(old, "saves/model"));

    const size_t cuts[] = {0, size / 2, size - 1};
    for (size_t i = 0; i < COUNT(cuts); i++) {
        CHECK(save_with_room_for(cuts[i], SIG_IGN) == 0);
        CHECK(file_holds("saves/model", old) && files_in("saves") == 1);
    }
    // Now the kernel kills the process in the middle of its write.
    for (size_t i = 0; i < COUNT(cuts); i++) {
        CHECK(save_with_room_for(cuts[i], SIG_DFL) == -SIGXFSZ);
        CHECK(file_holds("saves/model", old));
    }
    OK(dpl_save(new, "saves/model"));
    CHECK(file_holds("saves/model", new));
}

static void a_kill_at_any_moment_leaves_a_whole_file(void) {
    OK(dpl_save(old, "killed"));
    for (unsigned delay = 0; delay < 20; delay++) {
        pid_t child = start_child();
        for (int i = 0; child == 0; i++) OK(dpl_save(i % 2 ? old : new, "killed"));
        usleep(500 * delay);
        CHECK(kill(child, SIGKILL) == 0 && outcome(child) == -SIGKILL);
        CHECK(file_holds("killed", old) || file_holds("killed", new));
    }
}

static void a_share_may_refuse_to_flush_but_not_fail_to(void) {
    const int refusals[] = {ENOTSUP, ENOTTY, EINVAL};
    mode_error = EPERM;
    for (size_t i = 0; i < COUNT(refusals); i++) {
        flush_error = refusals[i];
        OK(dpl_save(i % 2 ? new : old, "shared"));
        CHECK(file_holds("shared", i % 2 ? new : old));
    }
    flush_error = EIO;
    FAILS(dpl_save(new, "shared"), IO, "shared");
    CHECK(file_holds("shared", old));
    flush_error = mode_error = 0;
}

static void a_read_only_file_is_refused_and_a_private_one_stays_private(void) {
    struct stat saved;
    CHECK(chmod("shared", 0400) == 0);
    FAILS(dpl_save(new, "shared"), IO, "shared|read-only");
    CHECK(file_holds("shared", old) && chmod("shared", 0600) == 0);
    OK(dpl_save(new, "shared"));
    CHECK(stat("shared", &saved) == 0 && (saved.st_mode & 0777) == 0600);
}

static void bad_paths_are_named(void) {
    FAILS(dpl_load("100%s {} missing", &out), IO, "100%s {} missing");
    FAILS(dpl_save(old, "no/such/folder"), IO, "no/such/folder");
    FAILS(dpl_load("saves", &out), IO, "saves");
    FAILS(dpl_save(old, "saves"), IO, "saves");
    FAILS(dpl_save(old, "caf\xe9"), ARGUMENT, "path|UTF-8");
}

static void bad_files_say_how(const dataset *data) {
    static const char text[] = "label,first,second\n1,0.5,0.25\n";
    FAILS(dpl_load_buffer((const uint8_t *)text, sizeof text, &out), FORMAT, "foreign");

    blob file = model_blob(old);
    FAILS(dpl_load_buffer(file.bytes, file.size - 1, &out), FORMAT, "truncated");
    FAILS(dpl_load_buffer(file.bytes, 20, &out), FORMAT, "truncated");
    file.bytes[file.size - 20] ^= 1;
    FAILS(dpl_load_buffer(file.bytes, file.size, &out), FORMAT, "damaged");
    free(file.bytes);

    dpl_stats *stats = summarised(data, NULL), *none;
    OK(dpl_stats_save(stats, "stats"));
    FAILS(dpl_load("stats", &out), FORMAT, "statistics");
    FAILS(dpl_stats_load("killed", &none), FORMAT, "model");
    CHECK(!out && !none);
    dpl_stats_free(stats);
}

int main(void) {
    dataset data = small_data();
    dpl_options *options = options_with(2, 0);
    old = trained(&data, options);
    new = trained(&data, NULL);
    CHECK(!same_models(old, new));

    a_save_cut_short_leaves_the_old_file();
    a_kill_at_any_moment_leaves_a_whole_file();
    a_share_may_refuse_to_flush_but_not_fail_to();
    a_read_only_file_is_refused_and_a_private_one_stays_private();
    bad_paths_are_named();
    bad_files_say_how(&data);

    dpl_free(old);
    dpl_free(new);
    dpl_options_free(options);
    free_data(data);
}
