/* Reading one scenario value as the type that its key declares. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/inputs.h"
#include "base/node.h"
#include "base/setup.h"
#include "base/table.h"
#include "base/units.h"

static const char *words_allowed(const gg_key *key) {
    static const char *const words[] = {"", ", or auto", ", or none", ", or auto or none"};
    return words[!!(key->flags & GG_OR_AUTO) + 2 * !!(key->flags & GG_OR_NONE)];
}

static bool reject_number(gg_setup *setup, const gg_node *node, const gg_key *key) {
    const char *text = node->text;
    g_autofree char *dotted = g_strdelimit(g_strdup(text), ",", '.');
    bool quantity = key->type != GG_KEY_INT && key->type != GG_KEY_REAL;
    double value;
    if (strchr(text, ',') && (gg_number_parse(dotted, &value) || gg_quantity_parse(dotted, key->type, &value)))
        return gg_setup_reject_at(setup, node,
                                  "%s is \"%.80s\"; write decimals with a point, and thousands without a separator",
                                  key->name, text);
    if (quantity && gg_number_parse(text, &value))
        return gg_setup_reject_at(setup, node, "%s is %.80s, which needs a unit, as in %s", key->name, text,
                                  gg_quantity_examples(key->type));
    if (quantity)
        return gg_setup_reject_at(setup, node, "%s is \"%.80s\"; expected a quantity such as %s%s", key->name, text,
                                  gg_quantity_examples(key->type), words_allowed(key));
    return gg_setup_reject_at(setup, node, "%s is \"%.80s\"; expected a %s number%s%s", key->name, text,
                              key->type == GG_KEY_INT ? "whole" : "finite", words_allowed(key),
                              strchr(text, '%') ? " (write 5% as 0.05)" : "");
}

static bool is_quantity(const gg_key *key) {
    return key->type == GG_KEY_TIME || key->type == GG_KEY_BANDWIDTH || key->type == GG_KEY_SIZE;
}

static bool too_low(const gg_key *key, double value) {
    if (key->flags & GG_ABOVE_MIN)
        return value <= key->min;
    return (key->min != 0 || key->max != 0 || is_quantity(key)) && value < key->min;
}

static bool within_bounds(const gg_key *key, double value) {
    bool capped = (key->min != 0 || key->max != 0) && key->max >= key->min;
    return !too_low(key, value) && !(capped && (key->flags & GG_BELOW_MAX ? value >= key->max : value > key->max));
}

static bool check_bounds(gg_setup *setup, const gg_node *node, const gg_key *key, double value) {
    if (within_bounds(key, value))
        return true;
    bool low = too_low(key, value);
    const char *relation =
        low ? (key->flags & GG_ABOVE_MIN ? "above" : "at least") : (key->flags & GG_BELOW_MAX ? "below" : "at most");
    double bound = low ? key->min : key->max;
    gg_text text = is_quantity(key) ? gg_quantity_text(bound, key->type) : gg_number_text(bound);
    return gg_setup_reject_at(setup, node, "%s is %.200s; it must be %s %s", key->name, node->text, relation,
                              text.text);
}

static bool read_number(gg_setup *setup, const gg_node *node, const gg_key *key, void *field) {
    bool whole = key->type == GG_KEY_INT;
    double value = NAN;
    if (key->flags & GG_OR_NONE && gg_node_is(node, "none")) {
        value = INFINITY;
    } else if (!(key->flags & GG_OR_AUTO && gg_node_is(node, "auto"))) {
        bool read = whole || key->type == GG_KEY_REAL ? gg_number_parse(node->text, &value)
                                                      : gg_quantity_parse(node->text, key->type, &value);
        if (!read || (whole && value != floor(value)))
            return reject_number(setup, node, key);
        if (!check_bounds(setup, node, key, value))
            return false;
        if (whole && fabs(value) >= 0x1p53)
            return gg_setup_reject_at(setup, node, "%s is %.80s; it must be below 2^53", key->name, node->text);
    }
    if (whole)
        *(int64_t *)field = isnan(value) ? GG_INT_AUTO : isinf(value) ? GG_INT_NONE : (int64_t)value;
    else
        *(double *)field = value;
    return true;
}

static bool read_bool(gg_setup *setup, const gg_node *node, const gg_key *key, bool *field) {
    *field = gg_node_is(node, "true") || gg_node_is(node, "yes") || gg_node_is(node, "on");
    return *field || gg_node_is(node, "false") || gg_node_is(node, "no") || gg_node_is(node, "off") ||
           gg_setup_reject_at(setup, node, "%s is \"%.80s\"; expected true or false", key->name, node->text);
}

static bool read_choice(gg_setup *setup, const gg_node *node, const gg_key *key, int *field) {
    g_auto(GStrv) choices = g_strsplit(key->choices, "|", -1);
    for (*field = 0; choices[*field]; ++*field)
        if (gg_node_is(node, choices[*field]))
            return true;
    return gg_setup_reject_word(setup, node, key->name, setup->section, (const char *const *)choices);
}

static bool read_path(gg_setup *setup, const gg_node *node, const gg_key *key, const char **field) {
    char *path = gg_arena_keep(setup->binding->arena, g_canonicalize_filename(node->text, node->folder), g_free);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return gg_setup_reject_at(setup, node, "%s names \"%.200s\", but there is no file %s", key->name, node->text,
                                  path);
    g_hash_table_insert(setup->binding->files, (void *)node, path);
    *field = path;
    return true;
}

static bool check_entries(gg_setup *setup, const gg_node *file, const gg_key *key, const gg_matrix *matrix) {
    for (int i = 0; i < matrix->rows * matrix->columns; i++)
        if (!within_bounds(key, matrix->values[i])) {
            const char *text = gg_arena_printf(setup->binding->arena, "%s in row %d, column %d of %s",
                                               gg_number_text(matrix->values[i]).text, i / matrix->columns + 1,
                                               i % matrix->columns + 1, file->text);
            return check_bounds(setup, gg_node_scalar(setup->binding->arena, file, text), key, matrix->values[i]);
        }
    return true;
}

static const void *parse_matrix_file(gg_setup *setup, const char *path, const void *context G_GNUC_UNUSED) {
    gg_matrix *matrix = GG_NEW(setup, gg_matrix, 1);
    return gg_table_read_matrix(setup->binding->arena, path, matrix, setup->binding->error) ? matrix : NULL;
}

/* A component may change its matrix, so each run gets a copy. */
static bool read_matrix_file(gg_setup *setup, const char *path, gg_matrix *matrix) {
    const gg_matrix *shared = gg_input_read(setup, path, NULL, parse_matrix_file, NULL);
    if (!shared)
        return false;
    const size_t count = (size_t)shared->rows * (size_t)shared->columns;
    *matrix = (gg_matrix){shared->rows, shared->columns, GG_NEW(setup, double, count)};
    memcpy(matrix->values, shared->values, count * sizeof(double));
    return true;
}

static bool read_matrix(gg_setup *setup, const gg_node *node, const gg_key *key, gg_matrix *matrix) {
    gg_key entry = *key;
    entry.type = GG_KEY_REAL;
    double number;
    const char *path = NULL;
    if (node->kind == GG_NODE_SCALAR && !gg_number_parse(node->text, &number))
        return read_path(setup, node, key, &path) && read_matrix_file(setup, path, matrix) &&
               check_entries(setup, node, &entry, matrix);
    if (node->kind == GG_NODE_SCALAR) {
        *matrix = (gg_matrix){1, 1, GG_NEW(setup, double, 1)};
        return gg_setup_read(setup, node, &entry, matrix->values);
    }
    bool nested = node->kind == GG_NODE_LIST && node->count > 0 && node->items[0]->kind == GG_NODE_LIST;
    int rows = nested ? node->count : 1, columns = nested ? node->items[0]->count : node->count;
    if (node->kind != GG_NODE_LIST || columns == 0)
        return gg_setup_reject_at(setup, node, "%s must be a list of rows, such as [[1, 0], [0, 1]], or a file",
                                  key->name);
    for (int i = 0; nested && i < rows; i++)
        if (node->items[i]->kind != GG_NODE_LIST || node->items[i]->count != columns)
            return gg_setup_reject_at(setup, node->items[i], "row %d of %s has %d entries, but the first has %d", i + 1,
                                      key->name, node->items[i]->kind == GG_NODE_LIST ? node->items[i]->count : 1,
                                      columns);
    *matrix = (gg_matrix){rows, columns, GG_NEW(setup, double, (size_t)rows *(size_t)columns)};
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            if (!gg_setup_read(setup, (nested ? node->items[i] : node)->items[j], &entry,
                               &matrix->values[i * columns + j]))
                return false;
    return true;
}

bool gg_setup_read(gg_setup *setup, const gg_node *node, const gg_key *key, void *field) {
    if (gg_node_is_empty(node))
        return gg_setup_reject_at(setup, node, "%s has no value; give one, or remove the key", key->name);
    if (key->type == GG_KEY_NODE) {
        *(const gg_node **)field = node;
        return true;
    }
    if (key->type == GG_KEY_MATRIX)
        return read_matrix(setup, node, key, field);
    if (node->kind != GG_NODE_SCALAR)
        return gg_setup_reject_at(setup, node, "%s takes a single value, not a %s", key->name,
                                  node->kind == GG_NODE_LIST ? "list (to try several, put them under sweep)" : "map");
    switch (key->type) {
    case GG_KEY_BOOL:
        return read_bool(setup, node, key, field);
    case GG_KEY_CHOICE:
        return read_choice(setup, node, key, field);
    case GG_KEY_TEXT:
        *(const char **)field = node->text;
        return true;
    case GG_KEY_PATH:
        return read_path(setup, node, key, field);
    default:
        return read_number(setup, node, key, field);
    }
}
