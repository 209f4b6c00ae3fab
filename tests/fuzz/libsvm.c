/* Any bytes as a data set, in LIBSVM's format or as a table, and then as its own test set. */
#include <math.h>

#include "fuzz.h"
#include "problems/data/examples.h"

static bool read_examples(gg_arena *arena, const uint8_t *data, size_t size, const gg_examples *like,
                          gg_examples *examples) {
    const gg_data_file file = {"data", .format = size % 11 ? GG_FORMAT_AUTO : GG_FORMAT_LIBSVM,
                               .header = (int)(size / 3 % 3), .missing = (int)(size % 3)};
    gg_setup setup = fuzz_setup(arena, "problem");
    const bool accepted = gg_examples_parse(&setup, &file, (const char *)data, size, size & 1, like, examples);
    require_verdict(accepted, setup.binding->error);
    for (int k = 0; accepted && k < examples->rows * examples->features; k++)
        g_assert(isfinite(examples->by_row[k]));
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_examples training, test;
    if (read_examples(arena, data, size, NULL, &training) && read_examples(arena, data, size, &training, &test))
        g_assert(test.features == training.features && test.rows == training.rows);
    return 0;
}
