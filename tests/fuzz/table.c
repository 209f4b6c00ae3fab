/* Any bytes as a table that may be compressed, and then as a matrix. Their number chooses the settings. */
#include <math.h>

#include "base/compressed.h"
#include "base/matrix_file.h"
#include "fuzz.h"

static bool read_matrix(gg_setup *setup, const char *text, size_t length, gg_named_matrix *named) {
    gg_arena *arena = setup->binding->arena;
    gg_error *error = setup->binding->error;
    gg_table table;
    if (!gg_text_begin("table", &text, &length, error) ||
        !gg_table_parse(arena, "table", text, length, gg_dialect_of(text, length), length % 3, &table, error))
        return false;
    if (length & 1)
        gg_table_expect_square(&table);
    return gg_table_report_layout(&table, setup, "header") &&
           gg_matrix_from_table(arena, &table, length & 2, named, error) &&
           gg_matrix_align_columns(arena, named, "table", "match", error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_setup setup = fuzz_setup(arena, "problem");
    gg_records plain;
    gg_records_parse(arena, "table", (const char *)data, size, GG_PLAIN_CSV, &plain, &(gg_error){0});
    g_autofree char *text = gg_bytes_unpack("table", fuzz_text(data, size), 1 << 16, &size, setup.binding->error);
    gg_named_matrix named = {0};
    const bool accepted = text && read_matrix(&setup, text, size, &named);
    require_verdict(accepted, setup.binding->error);
    for (int k = 0; accepted && k < named.matrix.rows * named.matrix.columns; k++)
        g_assert(!isinf(named.matrix.values[k]));
    return 0;
}
