/* Topologies in tables: edge lists and square matrices. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "graph/file.h"

#define FROM_NAMES "from|source|src|u|node1|node_1|sender|tail"
#define TO_NAMES "to|target|dst|dest|destination|v|node2|node_2|receiver|head"

/* The whole number of 0 or more in a cell, also as "3.0" or "3e+00"; otherwise -1. */
static double whole_number(const gg_table *table, int row, int column) {
    double value;
    return gg_table_is_number(table, row, column, &value) && value >= 0 && value < 0x1p53 && value == floor(value)
               ? value
               : -1;
}

static bool names_ends(const gg_table *table) {
    return gg_table_column(table, FROM_NAMES) >= 0 && gg_table_column(table, TO_NAMES) >= 0;
}

typedef struct {
    const gg_table *table;
    int first_row;
    int ends[2];  /* columns */
    double count; /* of nodes, from a first line; otherwise -1 */
} edge_list;

/* Sorts `numbers` and removes repeats; with a count, they become 0, ..., count - 1 or 1, ..., count. */
static bool settle_numbers(gg_survey *survey, const edge_list *list, GArray *numbers) {
    g_array_sort(numbers, gg_compare_doubles);
    double *number = (double *)(void *)numbers->data;
    guint distinct = 0;
    for (guint k = 0; k < numbers->len; k++)
        if (k == 0 || number[k] != number[distinct - 1])
            number[distinct++] = number[k];
    g_array_set_size(numbers, distinct);
    if (list->count < 0)
        return true;
    double highest = distinct ? number[distinct - 1] : 0, first = distinct && number[0] > 0 && highest == list->count;
    if (highest >= first + list->count || list->count > GG_MAX_AGENTS)
        return gg_survey_fail(survey, list->table->row->line,
                              "this line gives %.0f nodes, but the edges go up to node %.0f and the limit is %d",
                              list->count, highest, GG_MAX_AGENTS);
    g_array_set_size(numbers, (guint)list->count);
    for (guint k = 0; k < numbers->len; k++)
        g_array_index(numbers, double, k) = first + k;
    return true;
}

/* Where all nodes are numbers, declares them in ascending order and fills `numbers`. Otherwise leaves it empty. */
static bool declare_numbered(gg_survey *survey, const edge_list *list, GArray *numbers) {
    const gg_table *table = list->table;
    int word_row = -1, word_column = 0, words = 0;
    for (int i = list->first_row; i < table->rows; i++)
        for (int end = 0; end < 2; end++) {
            const char *cell = gg_table_cell(table, i, list->ends[end]);
            double number = whole_number(table, i, list->ends[end]), other;
            if (!*cell)
                return gg_table_fail(table, i, -1, survey->error, "an edge needs two nodes, as in \"0 1\"");
            if (number >= 0) {
                g_array_append_val(numbers, number);
            } else if (gg_table_is_number(table, i, list->ends[end], &other)) {
                return gg_table_fail(table, i, list->ends[end], survey->error,
                                     "found %.80s; a node is a name, or a whole number of 0 or more", cell);
            } else if (words++ == 0) {
                word_row = i;
                word_column = list->ends[end];
            }
        }
    if (words > 0 && (guint)words < numbers->len)
        return gg_table_fail(table, word_row, word_column, survey->error,
                             "found \"%.80s\", but the other nodes are numbers; start a comment with #",
                             gg_table_cell(table, word_row, word_column));
    if (words > 0)
        g_array_set_size(numbers, 0);
    else if (!settle_numbers(survey, list, numbers))
        return false;
    for (guint k = 0; k < numbers->len; k++) {
        char name[24];
        g_snprintf(name, sizeof name, "%" G_GINT64_FORMAT, (gint64)g_array_index(numbers, double, k));
        if (gg_survey_declare(survey, name, 0) < 0)
            return false;
    }
    if (numbers->len > 0 && g_array_index(numbers, double, numbers->len - 1) != numbers->len - 1) {
        g_autofree char *file_name = g_filename_display_basename(survey->path);
        gg_setup_note(survey->draft->setup, "%s: its %u nodes, numbered %.0f to %.0f, become agents 0 to %u", file_name,
                      numbers->len, g_array_index(numbers, double, 0), g_array_index(numbers, double, numbers->len - 1),
                      numbers->len - 1);
    }
    return true;
}

static int site_in(gg_survey *survey, const gg_table *table, int row, int column, const GArray *numbers) {
    if (numbers->len > 0) {
        double number = whole_number(table, row, column);
        const double *first = (const double *)(void *)numbers->data;
        return (int)((const double *)bsearch(&number, first, numbers->len, sizeof number, gg_compare_doubles) - first);
    }
    const char *name = gg_table_cell(table, row, column);
    /* An accented letter can be one character or two. */
    g_autofree char *composed = g_utf8_validate(name, -1, NULL) ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC) : NULL;
    name = composed ? composed : name;
    int place = GPOINTER_TO_INT(g_hash_table_lookup(survey->index, name)) - 1;
    return place >= 0 ? place : gg_survey_declare(survey, name, table->row[row].line);
}

static bool read_cell(gg_survey *survey, const gg_table *table, int row, int column, gg_attribute attribute,
                      gg_wire *wire) {
    const char *cell = gg_table_cell(table, row, column);
    g_autofree char *pointed = table->decimal_comma ? g_strdelimit(g_strdup(cell), ",", '.') : NULL;
    return gg_survey_edge_value(survey, attribute, pointed ? pointed : cell, wire, table->row[row].line);
}

static bool read_wire(gg_survey *survey, const gg_table *table, int row, const gg_attribute *attributes,
                      gg_wire *wire) {
    const char *third = gg_table_cell(table, row, 2);
    int width = table->row[row].width;
    if (!table->has_header && *third == '{') { /* NetworkX's dictionary of attributes */
        return strcmp(third, "{}") == 0 ||
               gg_table_fail(table, row, 2, survey->error,
                             "attributes in braces are not read; use NetworkX's write_graphml or "
                             "write_weighted_edgelist");
    }
    if (width > (table->has_header ? table->columns : 3))
        return gg_table_fail(table, row, -1, survey->error,
                             "this row has %d values; expected a square matrix, or an edge list of two or three "
                             "columns or with a header such as from,to,latency_ms,loss",
                             width);
    for (int j = 0; j < width; j++)
        if (attributes[j].meaning != GG_IGNORED && !read_cell(survey, table, row, j, attributes[j], wire))
            return false;
    return true;
}

static bool read_edge_list(gg_survey *survey, const gg_table *table) {
    edge_list list = {table, 0, {0, 1}, -1};
    if (names_ends(table)) {
        list.ends[0] = gg_table_column(table, FROM_NAMES);
        list.ends[1] = gg_table_column(table, TO_NAMES);
    }
    if (!table->has_header && table->row->width == 1)
        list.count = whole_number(table, 0, 0);
    list.first_row = list.count >= 0;
    gg_attribute *attributes = GG_ARENA_NEW(survey->arena, gg_attribute, MAX(table->columns, 3));
    if (!table->has_header)
        attributes[2] = gg_attribute_named("weight");
    for (int j = 0; table->has_header && j < table->columns; j++) {
        if (j == list.ends[0] || j == list.ends[1])
            continue;
        attributes[j] = gg_attribute_named(gg_table_cell(table, -1, j));
        if (attributes[j].meaning == GG_IGNORED && *attributes[j].name) {
            g_autofree char *name = g_utf8_make_valid(attributes[j].name, -1);
            gg_setup_note(survey->draft->setup, "the edge list's column \"%s\" is not used", name);
        }
    }
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    if (!declare_numbered(survey, &list, numbers))
        return false;
    for (int i = list.first_row; i < table->rows; i++) {
        int from = site_in(survey, table, i, list.ends[0], numbers);
        int to = site_in(survey, table, i, list.ends[1], numbers);
        gg_wire wire = GG_BARE_WIRE;
        if (from < 0 || to < 0 || !read_wire(survey, table, i, attributes, &wire) ||
            !gg_survey_connect_sites(survey, (gg_pair){from, to}, wire, table->row[i].line))
            return false;
    }
    return true;
}

/* A zero is no edge. Without direction, a pair takes the mean of those of its two entries that are not zero. */
static bool read_square(gg_survey *survey, const gg_table *table) {
    gg_matrix matrix;
    if (!gg_table_matrix(survey->arena, table, &matrix, survey->error))
        return false;
    int n = matrix.rows, labelled = gg_table_label_columns(table);
    if (matrix.columns != n)
        return gg_survey_fail(survey, 0, "has %d rows and %d columns of numbers; expected a square matrix", n,
                              matrix.columns);
    for (int i = 0; i < n; i++) {
        int place = gg_survey_declare(survey, gg_arena_printf(survey->arena, "%d", i), table->row[i].line);
        if (labelled || table->has_header)
            g_array_index(survey->sites, gg_site, place).label =
                gg_table_cell(table, labelled ? i : -1, labelled ? 0 : i);
        for (int j = 0; j < n; j++)
            if (matrix.values[(size_t)i * n + j] < 0)
                return gg_table_fail(table, i, j + labelled, survey->error,
                                     "found %s; expected 0 for no edge, or a positive number",
                                     gg_table_cell(table, i, j + labelled));
    }
    double scale = survey->unit_s / (survey->draft->settings.round_trip ? 2 : 1);
    for (int i = 0; i < n; i++)
        for (int j = survey->directed ? 0 : i + 1; j < n; j++) {
            double there = matrix.values[(size_t)i * n + j];
            double back = survey->directed ? 0 : matrix.values[(size_t)j * n + i];
            double value = there > 0 && back > 0 ? there / 2 + back / 2 : there + back;
            if (i == j || value == 0)
                continue;
            survey->unused_values |= value != 1;
            gg_wire wire = {scale > 0 ? value * scale : NAN, NAN, NAN};
            if (!gg_survey_connect_sites(survey, (gg_pair){i, j}, wire, table->row[i].line))
                return false;
        }
    survey->used_unit = true;
    return true;
}

/* Two or three edges can fill a square too. Symmetry or fractions then show a matrix, and a diagonal that is not zero
 * shows edges. */
static gg_file_format guess_format(const gg_table *table) {
    int n = table->rows, labelled = gg_table_label_columns(table);
    if (names_ends(table) || table->columns - labelled != n || table->row->width != table->columns || n == 1)
        return GG_FORMAT_EDGES;
    bool symmetric = true, whole = true, hollow = true;
    for (int i = 0; n <= 3 && i < n; i++)
        for (int j = 0; j < n; j++) {
            double value;
            if (!gg_table_is_number(table, i, j + labelled, &value))
                return GG_FORMAT_EDGES;
            hollow &= i != j || value == 0;
            whole &= j >= 2 || value == floor(value);
            symmetric &= strcmp(gg_table_cell(table, i, j + labelled), gg_table_cell(table, j, i + labelled)) == 0;
        }
    if (!whole || labelled || (symmetric && hollow))
        return GG_FORMAT_MATRIX;
    return hollow || (symmetric && n == 3) ? GG_FORMAT_AUTO : GG_FORMAT_EDGES;
}

bool gg_survey_table(gg_survey *survey, gg_table *table, gg_file_format format) {
    /* Over columns of names, only its words show a header. */
    for (int row = 0; !table->has_header && row < MIN(table->rows - 1, 5); row++) {
        gg_table headed = *table;
        headed.row += row;
        headed.rows -= row;
        gg_table_take_header(&headed);
        if (names_ends(&headed))
            *table = headed;
    }
    format = format == GG_FORMAT_AUTO ? guess_format(table) : format;
    if (format == GG_FORMAT_AUTO)
        return gg_survey_fail(survey, 0, "could be an edge list or a matrix; set topology.format to edges or matrix");
    return format == GG_FORMAT_MATRIX ? read_square(survey, table) : read_edge_list(survey, table);
}
