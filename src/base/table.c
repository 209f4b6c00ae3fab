#include "base/table.h"

#include "base/error.h"

bool gg_table_read_matrix(gg_arena *arena, const char *path, gg_matrix *matrix, gg_error *error) {
    (void)arena;
    (void)matrix;
    return gg_fail_in(error, path, 0, 0, "tables cannot be read yet; write the matrix as a list of rows");
}
