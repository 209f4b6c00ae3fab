/* Users' tables: matrices, edge lists, data sets and weather, as CSV, TSV, Markdown or columns of spaces.
 *
 * A table is a file's records, with its titles and its header told from its data. table.c makes that decision, and
 * table_cells.c reads the cells. */
#ifndef GG_BASE_TABLE_H
#define GG_BASE_TABLE_H

#include "base/records.h"
#include "gossipgrid/settings.h"

/* What the user says of the first row. The values are the positions among GG_HEADER_CHOICES. */
typedef enum gg_header { GG_HEADER_AUTO, GG_HEADER_PRESENT, GG_HEADER_ABSENT } gg_header;
#define GG_HEADER_CHOICES "auto|true|false"

typedef enum gg_header_origin {
    GG_NO_HEADER,
    GG_HEADER_OF_WORDS,
    GG_HEADER_OF_NUMBERS, /* pandas' 0, 1, 2, or the numbers that name the rows */
    GG_HEADER_IN_COMMENT  /* NumPy's "# a,b,c" */
} gg_header_origin;

typedef struct gg_table {
    const char *path;
    gg_arena *arena;
    gg_records records;
    char separator;
    bool decimal_comma;

    int first;   /* the record that is row 0 */
    int rows;    /* of data; at least 1 */
    int columns; /* Rows may have more or fewer: see gg_table_is_rectangular. */

    gg_header_origin origin;
    const char **header; /* a name per column, or NULL */
    int header_line;
    bool has_row_names; /* The header shows that the first column names the rows. */
    /* The record that may or may not be a header, or -1. The table is laid out as if it were none. */
    int doubtful;
} gg_table;

/* Moves `text` past a byte-order mark, and refuses bytes that are no text, such as UTF-16 or a workbook. */
bool gg_text_begin(const char *path, const char **text, size_t *length, gg_error *error);

/* Reads a table from text that gg_text_begin has passed. It lives as long as the arena, and `path` names it in
 * messages. A table without data is bad input. */
bool gg_table_parse(gg_arena *arena, const char *path, const char *text, size_t length, gg_dialect dialect,
                    gg_header header, gg_table *table, gg_error *error);
/* The same from a file, which may be compressed, in the dialect that its text shows. */
bool gg_table_read(gg_arena *arena, const char *path, gg_header header, gg_table *table, gg_error *error);

/* For a caller that knows better: makes `record` the header, which must not be the last record. */
void gg_table_take_header(gg_table *table, int record);
/* Likewise: the table has no header, and its data begin at `record`. */
void gg_table_start_at(gg_table *table, int record);

/* Whether a record's cell in `column` occurs again further down that column. */
bool gg_table_recurs_below(const gg_table *table, int record, int column);

/* Refuses a table whose header is in doubt, and otherwise notes each row that is not taken as data, unless it is a
 * plain header. `key` is what settles the matter, such as "problem.header"; NULL if there is nothing. */
bool gg_table_report_layout(const gg_table *table, gg_setup *setup, const char *key);

static inline const gg_record *gg_table_row(const gg_table *table, int row) {
    return &table->records.record[table->first + row];
}

/* A cell of the data, or "" beyond the row's end. */
static inline const char *gg_table_cell(const gg_table *table, int row, int column) {
    return gg_records_cell(&table->records, table->first + row, column);
}

/* A column's name, or "". */
static inline const char *gg_table_name(const gg_table *table, int column) {
    return table->header && column < table->columns ? table->header[column] : "";
}

/* The column whose name is one of `names` ("from|source"), in any letter case; -1 if there is none. */
int gg_table_column(const gg_table *table, const char *names);

/* Whether the cell is empty, or is one of the usual marks of a missing value, such as NA, ? or a dash. */
bool gg_cell_is_missing(const char *cell);
/* Whether the cell begins as a number, a quantity or a date does. */
bool gg_cell_is_numeric(const char *cell);

/* Whether the cell is a finite number, with a decimal point or the table's decimal comma. */
bool gg_table_is_number(const gg_table *table, int row, int column, double *value);
/* The same, but any other cell is bad input. */
bool gg_table_number(const gg_table *table, int row, int column, double *value, gg_error *error);

/* Whether every cell of the column is a word, and so neither numeric nor empty. */
bool gg_table_holds_words(const gg_table *table, int column);
/* Whether no two cells of the column are equal. */
bool gg_table_is_distinct(const gg_table *table, int column);

/* Bad input, as "path:line: column 3 (name): message". Row -1 is the header, and a column of -1 is left out. Returns
 * false. */
bool gg_table_fail(const gg_table *table, int row, int column, gg_error *error, const char *format, ...) GG_PRINTF(5);

/* Refuses the first row that has more or fewer cells than `columns`. */
bool gg_table_is_rectangular(const gg_table *table, gg_error *error);

#endif
