/* Users' tables: matrices, edge lists, data sets and weather, as CSV, TSV or columns of spaces.
 *
 * The separator is found from the text. A byte-order mark, blank lines, comments (#, %, //) and title rows are
 * skipped. A row of names above columns of numbers or dates is the header. */
#ifndef GG_BASE_TABLE_H
#define GG_BASE_TABLE_H

#include "base/arena.h"
#include "gossipgrid/settings.h"

typedef struct gg_table_row {
    uint32_t first; /* of its cells, among the table's `starts` */
    int width;      /* without the empty cells at its end */
    int line;       /* in the file, from 1 */
} gg_table_row;

typedef struct gg_table {
    const char *path;
    int rows;    /* of data; at least 1 */
    int columns; /* of the header, or else of most rows. Rows may differ: see gg_table_is_rectangular */
    const gg_table_row *row;
    bool has_header; /* it is row -1 */
    bool decimal_comma;
    const char *text;
    const uint32_t *starts;
} gg_table;

/* The table lives as long as the arena. One without data is bad input. */
bool gg_table_read(gg_arena *arena, const char *path, gg_table *table, gg_error *error);
/* The same from memory; `path` names the text in messages. */
bool gg_table_parse(gg_arena *arena, const char *path, const char *text, size_t length, gg_table *table,
                    gg_error *error);

/* Without quotes or outer spaces; "" beyond the row's end. The bytes are the file's, and may not be UTF-8. */
static inline const char *gg_table_cell(const gg_table *table, int row, int column) {
    const gg_table_row *cells = &table->row[row];
    return column < cells->width ? table->text + table->starts[cells->first + (uint32_t)column] : "";
}

/* The column whose header is one of `names` ("from|source"), in any letter case; -1 if there is none. */
int gg_table_column(const gg_table *table, const char *names);

/* Makes the first row the header, for a table of words in which only the caller can tell. Needs two rows. */
void gg_table_take_header(gg_table *table);

/* Whether the cell is a finite number, with a decimal point or the table's decimal comma. */
bool gg_table_is_number(const gg_table *table, int row, int column, double *value);
/* The same, but any other cell is bad input. */
bool gg_table_number(const gg_table *table, int row, int column, double *value, gg_error *error);

/* Bad input, as "path:line: column 3 (name): message". A column of -1 is left out. Returns false. */
bool gg_table_fail(const gg_table *table, int row, int column, gg_error *error, const char *format, ...) GG_PRINTF(5);

/* Refuses the first row that has more or fewer cells than `columns`. */
bool gg_table_is_rectangular(const gg_table *table, gg_error *error);

/* 1 if the first column names the rows (it holds only words, or its header is empty), and otherwise 0. */
int gg_table_label_columns(const gg_table *table);

/* A rectangular table of finite numbers, without its header and row labels. */
bool gg_table_matrix(gg_arena *arena, const gg_table *table, gg_matrix *matrix, gg_error *error);
bool gg_table_read_matrix(gg_arena *arena, const char *path, gg_matrix *matrix, gg_error *error);

/* Moves `text` past a byte-order mark, and refuses bytes that are no text, such as UTF-16 or a workbook. */
bool gg_text_begin(const char *path, const char **text, size_t *length, gg_error *error);

#endif
