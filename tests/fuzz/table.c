/* Any bytes as a table, and as a matrix. */
#include <math.h>

#include "base/table.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_error error = {0};
    gg_table table;
    gg_matrix matrix = {0};
    require_verdict(gg_table_parse(arena, "table", (const char *)data, size, &table, &error) &&
                        gg_table_column(&table, "time|date") < table.columns &&
                        gg_table_matrix(arena, &table, &matrix, &error),
                    &error);
    for (int k = 0; error.code == GG_OK && k < matrix.rows * matrix.columns; k++)
        g_assert(isfinite(matrix.values[k]));
    return 0;
}
