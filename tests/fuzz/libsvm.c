/* Any bytes as a LIBSVM file. */
#include <math.h>

#include "fuzz.h"
#include "problems/data/libsvm.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_error error = {0};
    gg_matrix features = {0};
    double *labels = NULL;
    const char *text = (const char *)data;
    gg_libsvm_recognise(text, size);
    bool accepted = gg_libsvm_parse(arena, "libsvm", text, size, &features, &labels, &error);
    require_verdict(accepted, &error);
    for (int k = 0; accepted && k < features.rows * features.columns; k++)
        g_assert(isfinite(features.values[k]) && isfinite(labels[k / features.columns]));
    return 0;
}
