/* Collecting a file's nodes and edges. */
#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "graph/file.h"

bool gg_graph_file_fail(gg_graph_file *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gg_fail_in_v(file->error, file->path, line, 0, format, arguments);
    va_end(arguments);
    return false;
}

static gg_file_node *node_at(const gg_graph_file *file, int place) {
    return &g_array_index(file->nodes, gg_file_node, place);
}

char *gg_node_name_composed(const char *name) {
    return !g_str_is_ascii(name) && g_utf8_validate(name, -1, NULL) ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC)
                                                                    : NULL;
}

static int find_or_add(gg_graph_file *file, const char *name, int line) {
    g_autofree char *composed = gg_node_name_composed(name);
    name = composed ? composed : name;
    const int place = GPOINTER_TO_INT(g_hash_table_lookup(file->index, name)) - 1;
    if (place >= 0)
        return place;
    if (file->nodes->len >= GG_MAX_AGENTS) {
        gg_graph_file_fail(file, line, "has more nodes than the limit of %d", GG_MAX_AGENTS);
        return -1;
    }
    const gg_file_node node = {g_strdup(name), line, -1};
    g_array_append_val(file->nodes, node);
    g_hash_table_insert(file->index, (void *)node.name, GINT_TO_POINTER(file->nodes->len));
    return (int)file->nodes->len - 1;
}

int gg_graph_file_declare(gg_graph_file *file, const char *name, int line) {
    const int place = find_or_add(file, name, line);
    if (place < 0)
        return -1;
    gg_file_node *node = node_at(file, place);
    if (node->number >= 0) {
        const char *earlier = node->line ? gg_arena_printf(file->arena, " from line %d", node->line) : "";
        gg_graph_file_fail(file, line, "the node \"%.80s\" is repeated%s; give each its own id", name, earlier);
        return -1;
    }
    node->line = line;
    node->number = file->declared++;
    return place;
}

int gg_graph_file_mention(gg_graph_file *file, const char *name, int line) {
    const int place = find_or_add(file, name, line);
    if (place >= 0 && node_at(file, place)->number < 0)
        node_at(file, place)->number = file->declared++;
    return place;
}

/* Of two whole numbers without leading zeros, the shorter is the smaller. */
static int by_value(const void *one, const void *other) {
    const char *a = (*(gg_file_node *const *)one)->name, *b = (*(gg_file_node *const *)other)->name;
    return strlen(a) != strlen(b) ? (strlen(a) > strlen(b)) - (strlen(a) < strlen(b)) : strcmp(a, b);
}

void gg_graph_file_sort_numbered(gg_graph_file *file) {
    const int count = (int)file->nodes->len;
    gg_file_node **sorted = GG_ARENA_NEW(file->arena, gg_file_node *, count);
    for (int i = 0; i < count; i++) {
        sorted[i] = node_at(file, i);
        if (sorted[i]->name[strspn(sorted[i]->name, "0123456789")])
            return;
    }
    qsort(sorted, (size_t)count, sizeof *sorted, by_value);
    for (int i = 0; i < count; i++)
        sorted[i]->number = i;
    if (count > 0 && g_ascii_strtod(sorted[count - 1]->name, NULL) != count - 1)
        gg_setup_note(file->setup, "%s: its %d nodes, numbered %.20s to %.20s, become agents 0 to %d", file->name,
                      count, sorted[0]->name, sorted[count - 1]->name, count - 1);
}

bool gg_graph_file_connect_places(gg_graph_file *file, gg_pair pair, int line) {
    if (pair.from < 0 || pair.to < 0)
        return false;
    if (file->pairs->len >= GG_MAX_EDGES)
        return gg_graph_file_fail(file, line, "has more edges than the limit of %d", GG_MAX_EDGES);
    g_array_append_val(file->pairs, pair);
    return true;
}

bool gg_graph_file_connect(gg_graph_file *file, const char *from, const char *to, int line) {
    const int sender = find_or_add(file, from, line), recipient = find_or_add(file, to, line);
    return gg_graph_file_connect_places(file, (gg_pair){sender, recipient}, line);
}
