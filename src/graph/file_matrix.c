/* Topologies as square matrices, such as tables of ping times. */
#include <math.h>
#include <string.h>

#include "base/matrix_file.h"
#include "base/units.h"
#include "graph/file_attributes.h"

static bool names_an_attribute(const gg_table *table) {
    for (int j = 2; j < table->columns; j++)
        if (gg_attribute_meaning(GG_OF_EDGE, gg_table_name(table, j)))
            return true;
    return false;
}

/* Whether the name of one of the first rows is also that of a column. */
static bool names_a_row_above(const gg_table *table) {
    for (int i = 0; table->columns > 3 && i < MIN(table->rows, 3); i++)
        for (int j = 1; !gg_cell_is_numeric(gg_table_cell(table, i, 0)) && j < table->columns; j++)
            if (*gg_table_name(table, j) && strcmp(gg_table_name(table, j), gg_table_cell(table, i, 0)) == 0)
                return true;
    return false;
}

/* Two or three edges can fill a square too. Symmetry or fractions then show a matrix, and a diagonal that is not zero
 * shows edges. Where the square is only what is left below a doubtful header, it takes more to doubt the edges. */
static gg_graph_format format_of_small_square(const gg_table *table, int skipped, bool doubtful) {
    const int n = table->rows;
    bool symmetric = true, whole = true, hollow = true;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            const char *cell = gg_table_cell(table, i, j + skipped);
            double value = 0;
            const bool is_number = gg_table_is_number(table, i, j + skipped, &value);
            if (!is_number && !gg_cell_is_missing(cell) && !gg_quantity_parse(cell, GG_KEY_TIME, &(double){0}) &&
                !gg_quantity_parse(cell, GG_KEY_BANDWIDTH, &(double){0}))
                return GG_GRAPH_EDGES; /* It is a node's name, such as 10.0.0.1. */
            hollow &= i != j || (is_number ? value == 0 : gg_cell_is_missing(cell) || *cell == '0');
            whole &= j >= 2 || (is_number && value == floor(value));
            symmetric &= strcmp(cell, gg_table_cell(table, j, i + skipped)) == 0;
        }
    if (doubtful)
        return symmetric && hollow ? GG_GRAPH_AUTO : GG_GRAPH_EDGES;
    if ((symmetric && hollow) || (!whole && (hollow || *gg_table_cell(table, 0, skipped))))
        return GG_GRAPH_MATRIX;
    return hollow || skipped || (symmetric && n == 3) ? GG_GRAPH_AUTO : GG_GRAPH_EDGES;
}

gg_graph_format gg_table_graph_format(const gg_table *given) {
    gg_table table = *given;
    gg_table_expect_square(&table);
    const int skipped = gg_table_names_rows(&table), n = table.columns - skipped;
    if (gg_table_names_ends(&table) || names_an_attribute(&table) || table.rows == 1)
        return GG_GRAPH_EDGES;
    if (names_a_row_above(&table))
        return GG_GRAPH_MATRIX;
    for (int i = 0; i < MIN(table.rows, 3); i++)
        for (int j = skipped; j < MIN(table.columns, skipped + 2); j++)
            if (!gg_cell_is_numeric(gg_table_cell(&table, i, j)) && !gg_cell_is_missing(gg_table_cell(&table, i, j)))
                return GG_GRAPH_EDGES;
    const bool named = skipped && gg_table_holds_words(&table, 0);
    if (table.rows != n || gg_table_row(&table, 0)->cells < table.columns)
        return named && table.header && n > 2 ? GG_GRAPH_MATRIX : GG_GRAPH_EDGES;
    return named || n > 3 ? GG_GRAPH_MATRIX
                          : format_of_small_square(&table, skipped, table.header && given->doubtful >= 0);
}

static bool read_square(gg_graph_file *file, gg_table *table, gg_named_matrix *named) {
    gg_table_expect_square(table);
    if (!gg_table_report_layout(table, file->setup, "topology.header") ||
        !gg_matrix_from_table(file->arena, table, true, named, file->error))
        return false;
    const gg_matrix matrix = named->matrix;
    for (size_t k = 0; k < (size_t)matrix.rows * (size_t)matrix.columns; k++)
        if (matrix.values[k] < 0) {
            const int row = (int)(k / matrix.columns), column = (int)(k % matrix.columns) + (named->row_names != NULL);
            return gg_table_fail(table, row, column, file->error,
                                 "found %.80s; expected 0 for no edge, or a positive number",
                                 gg_table_cell(table, row, column));
        }
    if (file->settings->match == GG_MATCH_NAME &&
        !gg_matrix_align_columns(file->arena, named, file->path, "topology.match", file->error))
        return false;
    return matrix.rows == matrix.columns ||
           gg_graph_file_fail(file, 0, "has %d rows and %d columns of numbers; expected a square matrix", matrix.rows,
                              matrix.columns);
}

/* A zero is no edge, and nor is a blank, whose NaN fmax makes 0. Without direction, a pair takes the mean of those of
 * its two entries that are not zero. */
bool gg_graph_file_read_matrix(gg_graph_file *file, gg_table *table) {
    gg_named_matrix named;
    if (!read_square(file, table, &named))
        return false;
    const int n = named.matrix.rows;
    const char *const *names = named.row_names ? named.row_names : named.column_names;
    for (int i = 0; i < n; i++) {
        gg_graph_file_declare(file, gg_arena_printf(file->arena, "%d", i), gg_table_row(table, i)->line);
        if (names)
            gg_attribute_set(file, gg_attribute_named(file, GG_OF_NODE, "label"), i, names[i], 0);
    }
    const bool bare = named.unit_type == GG_KEY_REAL, rates = named.unit_type == GG_KEY_BANDWIDTH;
    gg_attribute *attribute = gg_attribute_named(file, GG_OF_EDGE, rates ? "bandwidth" : "weight");
    const double scale = rates ? 1 : (bare ? gg_graph_file_unit_s(file) : 1) / (file->settings->round_trip ? 2 : 1);
    attribute->took_unit = bare;
    for (int i = 0; i < n; i++)
        for (int j = file->directed ? 0 : i + 1; j < n; j++) {
            const double there = fmax(0, named.matrix.values[(size_t)i * n + j]);
            const double back = file->directed ? 0 : fmax(0, named.matrix.values[(size_t)j * n + i]);
            const double value = there > 0 && back > 0 ? there / 2 + back / 2 : there + back;
            if (i == j || value == 0)
                continue;
            if (scale > 0 || value != 1)
                gg_attribute_store(attribute, (int)file->pairs->len, scale > 0 ? value * scale : NAN);
            if (!gg_graph_file_connect_places(file, (gg_pair){i, j}, gg_table_row(table, i)->line))
                return false;
        }
    return true;
}
