#include "support/graphs.h"

#include "base/output.h"
#include "scenario/yaml.h"

test_graph try_graph(const char *keys, const char *mixing, uint64_t seed) {
    const char *text = TEXT("topology: {%s}\nalgorithm: {mixing: %s}", keys, mixing ? mixing : "auto");
    gg_error *error = NEW(gg_error, 1);
    gg_binding *binding = gg_binding_new(test_arena, error);
    const gg_node *root = gg_yaml_parse(test_arena, text, strlen(text), "test.yaml", scratch_folder(), error);
    test_graph graph = {NEW(gg_topology, 1), NEW(gg_weights, 1)};
    gg_setup setup;
    bool built = root && gg_setup_open(&setup, binding, root, "topology", seed) &&
                 gg_topology_build(&setup, 25, NULL, graph.topology) &&
                 (!mixing || (gg_setup_open(&setup, binding, root, "algorithm", seed) &&
                              gg_weights_build(&setup, graph.topology, graph.weights)));
    CHECK_THAT(error->code == (built ? GG_OK : GG_BAD_INPUT), "%s: %s", keys, error->message);
    graph.refusal = built ? "(accepted)" : error->message;
    g_ptr_array_add(binding->notes, NULL);
    graph.notes = gg_arena_keep(test_arena, g_strjoinv("\n", (char **)binding->notes->pdata), g_free);
    return graph;
}

test_graph graph_of(const char *keys, const char *mixing) {
    test_graph graph = try_graph(keys, mixing, 1);
    if (strcmp(graph.refusal, "(accepted)") != 0)
        abandon_test(__FILE__, __LINE__, graph.refusal);
    return graph;
}

const char *edges_of(const gg_topology *topology) {
    const gg_graph *graph = &topology->graph;
    GString *text = g_string_new(NULL);
    for (int i = 0; i < graph->nodes; i++)
        for (int k = graph->out_start[i]; k < graph->out_start[i + 1]; k++)
            if (graph->directed || i < graph->out_to[k])
                g_string_append_printf(text, "%s%d%c%d", text->len ? " " : "", i, graph->directed ? '>' : '-',
                                       graph->out_to[k]);
    return gg_arena_keep(test_arena, g_string_free(text, FALSE), g_free);
}

json_t *facts_of(gg_topology *topology) {
    gg_output *output = gg_arena_keep(test_arena, gg_output_new(), (GDestroyNotify)gg_output_free);
    gg_topology_describe(topology, output);
    return output->facts;
}
