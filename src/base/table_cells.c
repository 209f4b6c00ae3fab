/* Reading a table's cells as names and numbers. */
#include <string.h>

#include "base/error.h"
#include "base/table.h"
#include "base/units.h"

int gg_table_column(const gg_table *table, const char *names) {
    g_auto(GStrv) wanted = g_strsplit(names, "|", -1);
    for (char **name = wanted; table->header && *name; name++)
        for (int j = 0; j < table->columns; j++)
            if (g_ascii_strcasecmp(table->header[j], *name) == 0)
                return j;
    return -1;
}

bool gg_cell_is_missing(const char *cell) {
    static const char *const marks[] = {"",   "?",   "-",    "--",   "\u2013", "\u2014",
                                        "na", "n/a", "#n/a", "<na>", "nan",    "null"};
    for (size_t k = 0; k < G_N_ELEMENTS(marks); k++)
        if (g_ascii_strcasecmp(cell, marks[k]) == 0)
            return true;
    return false;
}

bool gg_cell_is_numeric(const char *cell) {
    const char *digits = cell + strspn(cell, "+-.,");
    return (g_ascii_isdigit(*digits) && !strchr(cell, '_')) || g_ascii_strcasecmp(digits, "inf") == 0 ||
           g_ascii_strcasecmp(digits, "infinity") == 0;
}

/* Up to 15 digits and a power of ten are both exact, so their quotient is the correctly rounded number. */
static bool read_short_decimal(const char *text, char mark, double *value) {
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    int64_t whole = 0;
    int digits = 0, before_mark = -1;
    for (const char *c = text + (*text == '-'); *c; c++) {
        if (*c == mark && before_mark < 0)
            before_mark = digits;
        else if (*c >= '0' && *c <= '9' && digits++ < 15)
            whole = 10 * whole + (*c - '0');
        else
            return false;
    }
    *value = (*text == '-' ? -1.0 : 1.0) * (double)whole / powers[before_mark < 0 ? 0 : digits - before_mark];
    return digits > 0;
}

bool gg_table_is_number(const gg_table *table, int row, int column, double *value) {
    const char *cell = gg_table_cell(table, row, column);
    if (read_short_decimal(cell, table->decimal_comma ? ',' : '.', value))
        return true;
    if (!table->decimal_comma)
        return gg_number_parse(cell, value);
    g_autofree char *pointed = g_strdelimit(g_strdup(cell), ",", '.');
    return !strchr(cell, '.') && gg_number_parse(pointed, value);
}

bool gg_table_number(const gg_table *table, int row, int column, double *value, gg_error *error) {
    if (gg_table_is_number(table, row, column, value))
        return true;
    const char *cell = gg_table_cell(table, row, column);
    if (!*cell)
        return gg_table_fail(table, row, column, error, "is empty; expected a number");
    if (cell[strspn(cell, "0123456789+-.,")] == 0 && strchr(cell, table->decimal_comma ? '.' : ','))
        return gg_table_fail(table, row, column, error,
                             "\"%.80s\" is ambiguous%s; write all decimals with a point, and thousands without a "
                             "separator",
                             cell, table->decimal_comma ? ", since other cells have a decimal comma" : "");
    return gg_table_fail(table, row, column, error, "found \"%.80s\"; expected a finite number", cell);
}

bool gg_table_fail(const gg_table *table, int row, int column, gg_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const int line = row < 0 && table->header ? table->header_line : gg_table_row(table, MAX(row, 0))->line;
    if (column < 0)
        return gg_fail_in(error, table->path, line, 0, "%s", message);
    const char *name = gg_table_name(table, column);
    return gg_fail_in(error, table->path, line, 0, "column %d%s%.80s%s: %s", column + 1, *name ? " (" : "", name,
                      *name ? ")" : "", message);
}

bool gg_table_is_rectangular(const gg_table *table, gg_error *error) {
    for (int i = 0; i < table->rows; i++) {
        const gg_record *row = gg_table_row(table, i);
        if (row->width > table->columns || row->cells < table->columns)
            return gg_table_fail(table, i, -1, error, "this row has %d value%s, but %s %d", row->width,
                                 row->width == 1 ? "" : "s", table->header ? "the header has" : "the other rows have",
                                 table->columns);
    }
    return true;
}

bool gg_table_holds_words(const gg_table *table, int column) {
    int marks = 0;
    for (int i = 0; i < table->rows; i++) {
        const char *cell = gg_table_cell(table, i, column);
        if (!*cell || gg_cell_is_numeric(cell))
            return false;
        marks += gg_cell_is_missing(cell);
    }
    return marks < table->rows;
}

bool gg_table_is_distinct(const gg_table *table, int column) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < table->rows; i++)
        if (!g_hash_table_add(seen, (void *)gg_table_cell(table, i, column)))
            return false;
    return true;
}
