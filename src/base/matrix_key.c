#include "base/matrix_key.h"

#include "base/inputs.h"
#include "base/units.h"

typedef struct {
    const char *path;
    int header, match;
    const char *header_key, *match_key; /* how a message names them */
    bool square, measurements;
} matrix_file;

static bool names_file(const gg_node *node) {
    double number;
    return node->kind == GG_NODE_MAP || (node->kind == GG_NODE_SCALAR && !gg_number_parse(node->text, &number));
}

static const void *parse_file(gg_setup *setup, const char *path, const void *context) {
    const matrix_file *file = context;
    g_autoptr(gg_arena) scratch = gg_arena_new();
    gg_named_matrix *named = GG_NEW(setup, gg_named_matrix, 1);
    gg_table table;
    if (!gg_table_read(scratch, path, (gg_header)file->header, &table, setup->binding->error))
        return NULL;
    if (file->square)
        gg_table_expect_square(&table);
    const bool read =
        gg_table_report_layout(&table, setup, file->header_key) &&
        gg_matrix_from_table(setup->binding->arena, &table, file->measurements, named, setup->binding->error);
    return read ? named : NULL;
}

/* Completes `file` from the node, and returns the file's matrix or NULL. */
static const gg_named_matrix *read_file(gg_setup *setup, const gg_node *node, const char *name, matrix_file *file) {
    static const gg_key keys[] = {{GG_KEY(matrix_file, path, PATH, NULL, "")},
                                  {GG_KEY(matrix_file, header, CHOICE, "auto", ""), .choices = GG_HEADER_CHOICES},
                                  {GG_KEY(matrix_file, match, CHOICE, "name", ""), .choices = GG_MATCH_CHOICES},
                                  {0}};
    gg_arena *arena = setup->binding->arena;
    if (node->kind == GG_NODE_MAP ? !gg_setup_read_map(setup, node, name, keys, file)
                                  : !gg_setup_read(setup, node, &(gg_key){name, GG_KEY_PATH}, &file->path))
        return NULL;
    if (!file->path) {
        gg_setup_reject_at(setup, node, "%s needs the file's name, as in {path: table.csv, header: true}", name);
        return NULL;
    }
    file->header_key = gg_arena_printf(arena, "header, as in %s: {path: FILE, header: ...},", name);
    file->match_key = gg_arena_printf(arena, "match, as in %s: {path: FILE, match: ...},", name);
    const char *way = gg_arena_printf(arena, "%s %d %d %d", name, file->header, file->square, file->measurements);
    return gg_input_read_as(setup, file->path, way, parse_file, file);
}

static bool read_rows(gg_setup *setup, const gg_node *node, const gg_key *entry, gg_matrix *matrix) {
    if (node->kind == GG_NODE_SCALAR) {
        *matrix = (gg_matrix){1, 1, GG_NEW(setup, double, 1)};
        return gg_setup_read(setup, node, entry, matrix->values);
    }
    bool nested = node->count > 0 && node->items[0]->kind == GG_NODE_LIST;
    int rows = nested ? node->count : 1, columns = nested ? node->items[0]->count : node->count;
    if (columns == 0)
        return gg_setup_reject_at(setup, node, "%s must be a list of rows, such as [[1, 0], [0, 1]], or a file",
                                  entry->name);
    for (int i = 0; nested && i < rows; i++)
        if (node->items[i]->kind != GG_NODE_LIST || node->items[i]->count != columns)
            return gg_setup_reject_at(setup, node->items[i], "row %d of %s has %d entries, but the first has %d", i + 1,
                                      entry->name, node->items[i]->kind == GG_NODE_LIST ? node->items[i]->count : 1,
                                      columns);
    *matrix = (gg_matrix){rows, columns, GG_NEW(setup, double, (size_t)rows *(size_t)columns)};
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            if (!gg_setup_read(setup, (nested ? node->items[i] : node)->items[j], entry,
                               &matrix->values[i * columns + j]))
                return false;
    return true;
}

static bool check_entries(gg_setup *setup, const gg_node *node, const gg_key *entry, const char *path,
                          gg_matrix matrix) {
    for (int i = 0; i < matrix.rows * matrix.columns; i++)
        if (!gg_key_allows(entry, matrix.values[i])) {
            g_autofree char *name = g_filename_display_basename(path);
            g_autofree char *text =
                g_strdup_printf("%s in row %d, column %d of %s", gg_number_text(matrix.values[i]).text,
                                i / matrix.columns + 1, i % matrix.columns + 1, name);
            return gg_setup_reject_bounds(setup, node, entry, matrix.values[i], text);
        }
    return true;
}

static gg_names agents_of(const gg_setup *setup) {
    return (gg_names){setup->binding->named_agents, setup->binding->agent_names, "topology node"};
}

/* A matrix with a row per agent, or a single row with a column per agent. */
typedef struct {
    gg_matrix *matrix;
    gg_named_matrix named;
    matrix_file file;
} per_agent_matrix;

static bool follow_agents(gg_setup *setup, const per_agent_matrix *given) {
    const gg_matrix matrix = given->named.matrix;
    const gg_names agents = agents_of(setup), rows = {matrix.rows, given->named.row_names, "row"};
    const gg_names columns = {matrix.columns, given->named.column_names, "column"};
    /* One row may also be meant for all agents, with columns that are something else. */
    const bool by_column = matrix.rows == 1;
    if (by_column && !gg_names_overlap(agents, columns))
        return true;
    const int *places;
    if (!gg_names_match(setup->binding->arena, agents, by_column ? columns : rows, false, given->file.path,
                        given->file.match_key, &places, setup->binding->error))
        return false;
    if (places)
        *given->matrix = gg_matrix_pick(setup->binding->arena, matrix, matrix.rows, by_column ? NULL : places,
                                        matrix.columns, by_column ? places : NULL);
    return true;
}

bool gg_setup_name_agents(gg_setup *setup, int count, const char *const *names) {
    gg_binding *binding = setup->binding;
    binding->named_agents = count;
    binding->agent_names = names;
    for (guint i = 0; i < binding->per_agent_matrices->len; i++)
        if (!follow_agents(setup, binding->per_agent_matrices->pdata[i]))
            return false;
    return true;
}

bool gg_setup_read_matrix(gg_setup *setup, const gg_node *node, const gg_key *key, gg_matrix *matrix) {
    gg_key entry = *key;
    entry.type = GG_KEY_REAL;
    if (!names_file(node))
        return read_rows(setup, node, &entry, matrix);
    per_agent_matrix *given = GG_NEW(setup, per_agent_matrix, 1);
    const gg_named_matrix *shared = read_file(setup, node, key->name, &given->file);
    if (!shared || !check_entries(setup, node, &entry, given->file.path, shared->matrix))
        return false;
    gg_arena *arena = setup->binding->arena;
    gg_named_matrix named = *shared;
    const int rows = named.matrix.rows, columns = named.matrix.columns;
    const bool by_name = given->file.match == GG_MATCH_NAME, per_agent = key->flags & GG_PER_AGENT;
    if (by_name && !per_agent && rows == columns &&
        gg_names_overlap((gg_names){rows, named.row_names}, (gg_names){columns, named.column_names}) &&
        !gg_matrix_align_columns(arena, &named, given->file.path, given->file.match_key, setup->binding->error))
        return false;
    /* A component may change its matrix, so each run gets a copy. */
    *matrix = gg_matrix_pick(arena, named.matrix, rows, NULL, columns, NULL);
    if (!by_name || !per_agent)
        return true;
    given->matrix = matrix;
    given->named = named;
    g_ptr_array_add(setup->binding->per_agent_matrices, given);
    return follow_agents(setup, given);
}

bool gg_setup_read_pair_matrix(gg_setup *setup, const gg_node *node, gg_pair_matrix_request request,
                               gg_named_matrix *named) {
    *named = (gg_named_matrix){.unit_type = GG_KEY_REAL};
    if (!names_file(node))
        return read_rows(setup, node, &(gg_key){request.name, GG_KEY_REAL}, &named->matrix);
    matrix_file file = {.square = true, .measurements = request.measurements};
    const gg_named_matrix *shared = read_file(setup, node, request.name, &file);
    if (!shared)
        return false;
    *named = *shared;
    if (file.match == GG_MATCH_POSITION)
        return true;
    gg_arena *arena = setup->binding->arena;
    gg_error *error = setup->binding->error;
    const gg_names agents = agents_of(setup);
    /* A published table may lack some rows or columns, which does no harm if no agent needs them. */
    const bool ragged = named->matrix.rows != named->matrix.columns && agents.names;
    const int *rows, *columns;
    if ((!ragged && !gg_matrix_align_columns(arena, named, file.path, file.match_key, error)) ||
        !gg_names_match(arena, agents, (gg_names){named->matrix.rows, named->row_names, "row"}, request.measurements,
                        file.path, file.match_key, &rows, error) ||
        !gg_names_match(arena, agents, (gg_names){named->matrix.columns, named->column_names, "column"},
                        request.measurements, file.path, file.match_key, &columns, error))
        return false;
    if (!rows || !columns)
        return true;
    if (named->matrix.rows > agents.count) {
        g_autofree char *name = g_filename_display_basename(file.path);
        gg_setup_note(setup, "%s: %d of its %d rows name no node of the topology, and are not used", name,
                      named->matrix.rows - agents.count, named->matrix.rows);
    }
    *named = (gg_named_matrix){gg_matrix_pick(arena, named->matrix, agents.count, rows, agents.count, columns),
                               agents.names, agents.names, named->unit_type};
    return true;
}
