/* Any bytes as an IDX or .npy file. */
#include <math.h>

#include "fuzz.h"
#include "problems/classify/array_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_error error = {0};
    gg_array array = {0};
    const bool accepted = gg_array_parse(arena, "array", (const char *)data, size, &array, &error);
    require_verdict(accepted, &error);
    for (int row = 0; accepted && row < array.rows; row++)
        for (int column = 0; column < array.columns; column++)
            g_assert(isfinite(gg_array_at(&array, row, column)));
    return 0;
}
