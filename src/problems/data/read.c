/* A user's data set, from a table or a LIBSVM file. */
#include <math.h>
#include <string.h>

#include "base/compressed.h"
#include "base/table.h"
#include "base/units.h"
#include "problems/data/dataset.h"
#include "problems/data/libsvm.h"

/* A label is a number, or else a word. */
typedef struct label {
    double number;
    const char *word;
} label;

static bool same_label(label a, label b) {
    return a.word && b.word ? g_ascii_strcasecmp(a.word, b.word) == 0 : !a.word && !b.word && a.number == b.number;
}

static const char *label_text(gg_arena *arena, label of) {
    return gg_arena_printf(arena, "%.60s", of.word ? of.word : gg_number_text(of.number).text);
}

/* Of two classes the larger number, or the later word, is the positive one. `words` has NULL for a number. */
static bool choose_positive(gg_setup *setup, gg_arena *arena, const gg_dataset *data, const char *const *words,
                            label *positive) {
    label first = {data->labels[0], words[0]}, second = first;
    for (int r = 0; r < data->rows; r++) {
        label own = {data->labels[r], words[r]};
        if (same_label(first, second))
            second = own;
        else if (!same_label(own, first) && !same_label(own, second))
            return gg_setup_reject(setup, "path",
                                   "the labels have more than two classes (%s, %s, %s); name the one to tell from the "
                                   "rest with problem.positive, or another column with problem.label",
                                   label_text(arena, first), label_text(arena, second), label_text(arena, own));
    }
    bool worded = first.word || second.word;
    *positive = (worded ? g_ascii_strcasecmp(label_text(arena, first), label_text(arena, second)) > 0
                        : first.number > second.number)
                    ? first
                    : second;
    if (worded)
        gg_setup_note(setup, "the positive class is \"%s\"; problem.positive chooses another",
                      label_text(arena, *positive));
    return true;
}

static bool sign_labels(gg_setup *setup, gg_arena *arena, const char *chosen, const char *const *words,
                        gg_dataset *data) {
    label positive = {0, NULL};
    if (!chosen && !choose_positive(setup, arena, data, words, &positive))
        return false;
    if (chosen && !gg_number_parse(chosen, &positive.number))
        positive.word = chosen;
    int count = 0;
    for (int r = 0; r < data->rows; r++) {
        data->labels[r] = same_label((label){data->labels[r], words[r]}, positive) ? 1 : -1;
        count += data->labels[r] > 0;
    }
    return (count > 0 && count < data->rows) ||
           gg_setup_reject(setup, chosen ? "positive" : "path",
                           "%s row has the label %s; classification needs two classes", count ? "every" : "no",
                           label_text(arena, positive));
}

typedef enum role { FEATURE, LABEL, IGNORED } role;

/* The column that the user names, or numbers from 1; -1 after refusing it. */
static int find_column(gg_setup *setup, const gg_table *table, const char *key, const gg_node *node) {
    const char *text = node->kind == GG_NODE_SCALAR ? node->text : "";
    int column = *text ? gg_table_column(table, text) : -1;
    double number;
    if (column >= 0)
        return column;
    if (gg_number_parse(text, &number) && number >= 1 && number <= table->columns && number == floor(number))
        return (int)number - 1;
    gg_setup_reject_at(setup, node, "%s has \"%.80s\"; expected %sa column number from 1 to %d", key, text,
                       table->has_header ? "a name in the file's header, or " : "", table->columns);
    return -1;
}

/* Returns the number of features, or -1. */
static int assign_roles(gg_setup *setup, const gg_data_settings *settings, const gg_table *table, role *roles) {
    const gg_node *ignore = settings->ignore;
    bool list = ignore && ignore->kind == GG_NODE_LIST;
    for (int i = 0; i < (list ? ignore->count : ignore != NULL); i++) {
        int column = find_column(setup, table, "ignore", list ? ignore->items[i] : ignore);
        if (column < 0)
            return -1;
        roles[column] = IGNORED;
    }
    int column = settings->label ? find_column(setup, table, "label", gg_setup_given(setup, "label"))
                                 : gg_table_column(table, "label|target|class|y");
    if (column < 0 && settings->label)
        return -1;
    if (!settings->label && (column < 0 || roles[column] == IGNORED)) {
        for (column = table->columns - 1; column > 0 && roles[column] == IGNORED;)
            column--;
        gg_setup_note(setup, "the label is column %d of %s; problem.label chooses another", column + 1, table->path);
    }
    roles[column] = LABEL;
    if (roles[0] == FEATURE && gg_table_label_columns(table)) {
        gg_setup_note(setup, "the first column of %s names the rows, and is not a feature", table->path);
        roles[0] = IGNORED;
    }
    int features = 0;
    for (int j = 0; j < table->columns; j++)
        features += roles[j] == FEATURE;
    return features;
}

static bool is_missing(const char *cell) {
    static const char *const marks[] = {"", "?", "-", "na", "n/a", "#n/a", "nan", "null"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (g_ascii_strcasecmp(cell, marks[i]) == 0)
            return true;
    return false;
}

/* `words` is NULL unless the labels are classes. */
static bool read_row(const gg_table *table, int row, const role *roles, const char **words, gg_dataset *data,
                     gg_error *error) {
    int width = table->row[row].width;
    while (width < table->columns && roles[width] == IGNORED) /* a last column of remarks is often empty */
        width++;
    if (width != table->columns)
        return gg_table_fail(table, row, -1, error, "this row ends after column %d, but the table has %d",
                             table->row[row].width, table->columns);
    double *value = data->by_row + (size_t)row * (size_t)data->features;
    for (int j = 0; j < table->columns; j++) {
        double *number = roles[j] == FEATURE ? value++ : &data->labels[row];
        if (roles[j] == IGNORED || gg_table_is_number(table, row, j, number))
            continue;
        const char *cell = gg_table_cell(table, row, j);
        if (roles[j] == LABEL && words && !is_missing(cell))
            words[row] = cell;
        else if (roles[j] == FEATURE && g_ascii_isalpha(*cell) && !is_missing(cell))
            return gg_table_fail(
                table, row, j, error,
                "found \"%.80s\"; expected a finite number, unless problem.label or problem.ignore names this column",
                cell);
        else
            return gg_table_number(table, row, j, number, error);
    }
    return true;
}

static void name_features(gg_setup *setup, const gg_table *table, const role *roles, gg_dataset *data) {
    const char **name = data->names = GG_NEW(setup, const char *, data->features);
    for (int j = 0; j < table->columns; j++)
        if (roles[j] == FEATURE)
            *name++ = gg_arena_keep(setup->binding->arena, g_utf8_make_valid(gg_table_cell(table, -1, j), -1), g_free);
}

static bool read_table(gg_setup *setup, gg_arena *arena, const gg_data_settings *settings, const gg_table *table,
                       const char **words, gg_dataset *data) {
    role *roles = GG_ARENA_NEW(arena, role, table->columns);
    *data = (gg_dataset){.rows = table->rows, .features = assign_roles(setup, settings, table, roles)};
    if (data->features < 0)
        return false;
    if (data->features < 1 || data->features > GG_MAX_FEATURES ||
        (double)data->rows * data->features > GG_MAX_DATA_VALUES)
        return gg_setup_reject(setup, "path",
                               "the file has %d rows with %d features beside the label; expected 1 to %d features, and "
                               "at most %.0f values",
                               data->rows, data->features, GG_MAX_FEATURES, GG_MAX_DATA_VALUES);
    data->by_row = GG_NEW(setup, double, (size_t)data->rows *(size_t)data->features);
    data->labels = GG_NEW(setup, double, data->rows);
    if (table->has_header)
        name_features(setup, table, roles, data);
    for (int row = 0; row < table->rows; row++)
        if (!read_row(table, row, roles, words, data, setup->binding->error))
            return false;
    return true;
}

bool gg_dataset_read(gg_setup *setup, const gg_data_settings *settings, bool classes, gg_dataset *data) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_error *error = setup->binding->error;
    size_t length;
    g_autofree char *bytes = gg_file_read_unpacked(settings->path, GG_MAX_FILE_BYTES, &length, error);
    const char *text = bytes, **words = NULL;
    if (!bytes || !gg_text_begin(settings->path, &text, &length, error))
        return false;
    if (settings->format == GG_FORMAT_AUTO ? gg_libsvm_recognise(text, length) : settings->format == GG_FORMAT_LIBSVM) {
        gg_setup_unused(setup, "label");
        gg_setup_unused(setup, "ignore");
        gg_matrix features;
        if (!gg_libsvm_parse(setup->binding->arena, settings->path, text, length, &features, &data->labels, error))
            return false;
        *data = (gg_dataset){0, features.rows, features.columns, features.values, data->labels, NULL};
        words = classes ? GG_ARENA_NEW(arena, const char *, data->rows) : NULL;
    } else {
        gg_table table;
        if (!gg_table_parse(arena, settings->path, text, length, &table, error))
            return false;
        words = classes ? GG_ARENA_NEW(arena, const char *, table.rows) : NULL;
        if (!read_table(setup, arena, settings, &table, words, data))
            return false;
    }
    return !words || sign_labels(setup, arena, settings->positive, words, data);
}
