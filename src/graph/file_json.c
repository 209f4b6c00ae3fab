/* Node-link JSON, as NetworkX and D3 write it. */
#include <jansson.h>
#include <string.h>

#include "base/units.h"
#include "graph/file_attributes.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A value as text; release it with g_free. A list is written as Python writes a tuple, which it was. */
static char *text_of(const json_t *value) {
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return g_strdup(gg_number_text(json_real_value(value)).text);
    if (!json_is_array(value))
        return g_strdup(json_is_object(value)  ? "{...}"
                        : json_is_true(value)  ? "true"
                        : json_is_false(value) ? "false"
                                               : "");
    GString *text = g_string_new("(");
    for (size_t k = 0; k < json_array_size(value); k++) {
        g_autofree char *item = text_of(json_array_get(value, k));
        g_string_append_printf(text, "%s%s", k ? ", " : "", item);
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

static void read_attributes(gg_graph_file *file, gg_owner owner, int number, json_t *object) {
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        if (owner == GG_OF_NODE ? strcmp(name, "id") == 0 : strcmp(name, "source") == 0 || strcmp(name, "target") == 0)
            continue;
        g_autofree char *text = text_of(value);
        gg_attribute_set(file, gg_attribute_named(file, owner, name), number, text, 0);
    }
}

/* D3's nodes may have no id. Its links then give their position, or their name. */
static bool read_nodes(gg_graph_file *file, const json_t *nodes, const json_t *edges) {
    const bool by_position = json_is_integer(json_object_get(json_array_get(edges, 0), "source"));
    for (size_t k = 0; k < json_array_size(nodes); k++) {
        json_t *node = json_array_get(nodes, k);
        const json_t *id = json_object_get(node, "id");
        id = id || by_position ? id : json_object_get(node, "name");
        if (!json_is_object(node) || (!id && !by_position))
            return gg_graph_file_fail(file, 0, "node %zu of the list has no id; expected the likes of {\"id\": 0}",
                                      k + 1);
        g_autofree char *name = id ? text_of(id) : g_strdup_printf("%zu", k);
        read_attributes(file, GG_OF_NODE, file->declared, node);
        if (gg_graph_file_declare(file, name, 0) < 0)
            return false;
    }
    return true;
}

static bool read_edges(gg_graph_file *file, const json_t *edges) {
    for (size_t k = 0; k < json_array_size(edges); k++) {
        json_t *edge = json_array_get(edges, k);
        const json_t *source = json_object_get(edge, "source"), *target = json_object_get(edge, "target");
        if (!source || !target)
            return gg_graph_file_fail(file, 0, "edge %zu of the list needs a source and a target", k + 1);
        g_autofree char *from = text_of(source), *to = text_of(target);
        read_attributes(file, GG_OF_EDGE, (int)file->pairs->len, edge);
        if (!gg_graph_file_connect(file, from, to, 0))
            return false;
    }
    return true;
}

bool gg_graph_file_read_json(gg_graph_file *file, const char *text, size_t length) {
    json_error_t problem;
    g_autoptr(json_t) root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &problem);
    if (!root)
        return gg_graph_file_fail(file, MAX(problem.line, 0), "is not valid JSON: %s%s", problem.text,
                                  strstr(problem.text, "NaN") ? "; write a missing value as null" : "");
    const json_t *nodes = json_object_get(root, "nodes"), *links = json_object_get(root, "links");
    const json_t *edges = json_object_get(root, "edges"), *directed = json_object_get(root, "directed");
    if (!json_is_array(nodes) || !json_is_array(links ? links : edges) || (links && edges))
        return gg_graph_file_fail(file, 0,
                                  "is JSON, but no node-link graph; expected a list \"nodes\" and a list \"links\" or "
                                  "\"edges\", as NetworkX's node_link_data gives");
    if (directed && !json_is_boolean(directed))
        return gg_graph_file_fail(file, 0, "\"directed\" must be true or false, without quotation marks");
    file->directed = json_is_true(directed);
    edges = links ? links : edges;
    return read_nodes(file, nodes, edges) && read_edges(file, edges);
}
