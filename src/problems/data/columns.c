#include "problems/data/columns.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/setup.h"
#include "base/units.h"

/* The column that the user names, or numbers from 1; -1 after refusing it. */
static int find_column(gg_setup *setup, const gg_table *table, const char *key, const gg_node *node) {
    int exact = 0, loose = 0, column = -1;
    for (int j = 0; table->header && *node->text && j < table->columns; j++) {
        const bool same = strcmp(table->header[j], node->text) == 0, similar = gg_node_is(node, table->header[j]);
        column = same || (similar && !exact) ? j : column;
        exact += same;
        loose += similar;
    }
    if ((exact ? exact : loose) > 1) {
        gg_setup_reject_at(setup, node,
                           "%s has \"%.80s\", which is the name of several columns; give the number of one, from 1",
                           key, node->text);
        return -1;
    }
    double number;
    const bool is_number =
        gg_number_parse(node->text, &number) && number >= 1 && number <= table->columns && number == floor(number);
    if (column >= 0 && is_number && column != number - 1)
        gg_setup_note(setup, "problem.%s: %s is taken as the name of column %d, and not as a column's number", key,
                      node->text, column + 1);
    if (column >= 0 || is_number)
        return column >= 0 ? column : (int)number - 1;
    gg_setup_reject_at(setup, node, "%s has \"%.80s\"; expected %sa column number from 1 to %d", key, node->text,
                       table->header ? "a name in the file's header, or " : "", table->columns);
    return -1;
}

/* Gives `role` to the column, or the list of columns, that `key` names. */
static bool assign_listed(gg_setup *setup, const gg_table *table, const char *key, gg_column_role role,
                          gg_data_column *columns) {
    const gg_node *given = gg_setup_given(setup, key);
    const bool list = given && given->kind == GG_NODE_LIST;
    for (int i = 0; i < (list ? given->count : given != NULL); i++) {
        const int column = find_column(setup, table, key, list ? given->items[i] : given);
        if (column < 0)
            return false;
        columns[column].role = role;
        columns[column].marks_are_categories = role == GG_COLUMN_IS_CATEGORY;
    }
    return true;
}

static bool assign_label(gg_setup *setup, const gg_data_file *file, const gg_table *table, gg_data_column *columns) {
    if (file->label)
        return assign_listed(setup, table, "label", GG_COLUMN_IS_LABEL, columns);
    int column = gg_table_column(table, "label|target|class|y");
    if (column < 0 || columns[column].role > GG_COLUMN_IS_CATEGORY) {
        for (column = table->columns - 1; column > 0 && columns[column].role > GG_COLUMN_IS_CATEGORY;)
            column--;
        gg_setup_note(setup, "the label is column %d of %s; problem.label chooses another", column + 1, table->path);
    }
    columns[column].role = GG_COLUMN_IS_LABEL;
    return true;
}

/* Whether the column has words and no numbers. It may have missing values. */
static bool holds_categories(const gg_table *table, int column) {
    bool has_word = false;
    for (int i = 0; i < table->rows; i++) {
        const char *cell = gg_table_cell(table, i, column);
        if (gg_cell_is_numeric(cell))
            return false;
        has_word = has_word || !gg_cell_is_missing(cell);
    }
    return has_word;
}

gg_data_column *gg_data_columns_assign(gg_setup *setup, const gg_data_file *file, const gg_table *table) {
    gg_data_column *columns = GG_NEW(setup, gg_data_column, table->columns);
    if (!assign_listed(setup, table, "categorical", GG_COLUMN_IS_CATEGORY, columns) ||
        !assign_listed(setup, table, "ignore", GG_COLUMN_IS_IGNORED, columns) ||
        (file->client && !assign_listed(setup, table, "client", GG_COLUMN_IS_CLIENT, columns)) ||
        !assign_label(setup, file, table, columns))
        return NULL;
    if (columns[0].role == GG_COLUMN_IS_NUMBER &&
        (table->has_row_names || (gg_table_holds_words(table, 0) && gg_table_is_distinct(table, 0)))) {
        gg_setup_note(setup, "the first column of %s names the rows, and is not a feature", table->path);
        columns[0].role = GG_COLUMN_IS_IGNORED;
    }
    for (int j = 0; j < table->columns; j++) {
        if (columns[j].role == GG_COLUMN_IS_NUMBER && holds_categories(table, j))
            columns[j].role = GG_COLUMN_IS_CATEGORY;
        if (table->header)
            columns[j].name = gg_arena_keep(setup->binding->arena, g_utf8_make_valid(table->header[j], -1), g_free);
    }
    return columns;
}

gg_data_column *gg_data_columns_match(gg_setup *setup, const gg_table *table, const gg_examples *like) {
    gg_error *error = setup->binding->error;
    gg_data_column *columns = GG_NEW(setup, gg_data_column, table->columns);
    const bool by_name = table->header && like->columns > 0 && like->column->name;
    if (!by_name && table->columns != like->columns) {
        gg_fail_in(error, table->path, 0, 0, "has %d columns, but the training file has %d%s", table->columns,
                   like->columns, like->columns ? "" : ", as it is no table");
        return NULL;
    }
    g_autofree bool *taken = g_new0(bool, like->columns);
    for (int j = 0; j < table->columns; j++) {
        int partner = by_name ? 0 : j;
        while (by_name && partner < like->columns &&
               (taken[partner] || strcmp(like->column[partner].name, table->header[j]) != 0))
            partner++;
        if (partner == like->columns) {
            gg_table_fail(table, -1, j, error, "the training file has no column of this name");
            return NULL;
        }
        taken[partner] = true;
        columns[j] = like->column[partner];
        columns[j].role = columns[j].role == GG_COLUMN_IS_CLIENT ? GG_COLUMN_IS_IGNORED : columns[j].role;
    }
    for (int k = 0; k < like->columns; k++)
        if (!taken[k] && like->column[k].role <= GG_COLUMN_IS_LABEL) {
            gg_table_fail(table, -1, -1, error, "the training file's column \"%.80s\" is missing here",
                          like->column[k].name);
            return NULL;
        }
    return columns;
}
