// A locale that writes 0,05 and is not UTF-8 changes neither files, paths nor messages.

#include "check.h"

#include <locale.h>

int main(void) {
    const char *path = "modèle 模型 🙂.dpl", *legend = "čísla \"0,5\" %s 数字";
    dataset data = small_data();
    dpl_options *options = dpl_options_new();
    OK(dpl_options_set_legend(options, legend));
    dpl_model *before = trained(&data, options), *loaded;
    blob expected = model_blob(before);

    CHECK(setlocale(LC_ALL, "de_DE.ISO-8859-1"));
    CHECK(!strcmp(localeconv()->decimal_point, ","));
    dpl_model *after = trained(&data, options);
    OK(dpl_save(after, path));
    CHECK(access(path, R_OK) == 0);
    OK(dpl_load(path, &loaded));
    CHECK(same_blobs(expected, model_blob(loaded)));

    const char *kept;
    double tau;
    OK(dpl_model_legend(loaded, &kept));
    OK(dpl_model_value(loaded, DPL_KEY_TAU, &tau));
    CHECK(!strcmp(kept, legend) && tau == 0.05);
    FAILS(dpl_options_set_tau(options, -0.5), SETTING, "-0.5");

    dpl_free(before);
    dpl_free(after);
    dpl_free(loaded);
    dpl_options_free(options);
    free_data(data);
}
