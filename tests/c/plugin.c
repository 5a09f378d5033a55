// What unload.c loads: a plugin that links to libdpl and trains with it.

#include "check.h"

void work(void) {
    dataset data = job_data();
    dpl_options *options = options_with(4, 2);
    train_and_recall(&data, options);
    FAILS(dpl_options_set_atoms(options, 0), SETTING, "atoms");
    dpl_options_free(options);
    free_data(data);
}
