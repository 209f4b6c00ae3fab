/* Graphs whose edges the user lists. */
#include "base/limits.h"
#include "graph/kind.h"

static bool read_agent(gg_draft *draft, const gg_node *node, int *agent) {
    static const gg_key key = {.name = "an edge's agent", .type = GG_KEY_INT, .max = GG_MAX_AGENTS - 1};
    int64_t number;
    if (!gg_setup_read(draft->setup, node, &key, &number))
        return false;
    *agent = (int)number;
    if (draft->settings.agents && number >= draft->settings.agents)
        return gg_setup_reject_at(draft->setup, node, "there is no agent %d: the %d agents are numbered from 0 to %d",
                                  *agent, draft->nodes, draft->nodes - 1);
    draft->nodes = MAX(draft->nodes, *agent + 1);
    return true;
}

bool gg_draft_read_pairs(gg_draft *draft, const gg_node *list, GArray *pairs) {
    if (list->kind != GG_NODE_LIST)
        return gg_setup_reject_at(draft->setup, list,
                                  "edges must be a list of pairs, such as [[0, 1], [1, 2]]; for a file, use kind: "
                                  "file with path");
    for (int k = 0; k < list->count; k++) {
        const gg_node *item = list->items[k];
        gg_pair pair = {0};
        if (item->kind != GG_NODE_LIST || item->count != 2)
            return gg_setup_reject_at(draft->setup, item, "an edge must be a pair of agents, such as [0, 1]");
        if (!read_agent(draft, item->items[0], &pair.from) || !read_agent(draft, item->items[1], &pair.to))
            return false;
        g_array_append_val(pairs, pair);
    }
    return true;
}

static bool build_edges(gg_draft *draft) {
    if (!draft->settings.edges)
        return gg_setup_reject(draft->setup, "kind", "kind: edges needs a list, such as edges: [[0, 1], [1, 2]]");
    g_autoptr(GArray) pairs = gg_pairs_new();
    draft->nodes = (int)MAX(draft->settings.agents, 1);
    if (!gg_draft_read_pairs(draft, draft->settings.edges, pairs))
        return false;
    gg_draft_assemble(draft, draft->settings.directed, pairs);
    if (draft->topology->edges < (int)pairs->len)
        gg_setup_note(draft->setup, "topology.edges: %d of the %u pairs are repeats or self-loops, and are left out",
                      (int)pairs->len - draft->topology->edges, pairs->len);
    return gg_draft_require_connected(draft, "edges", "add edges that join them (agents are numbered from 0)");
}

static const gg_key edges_keys[] = {
    {GG_KEY(gg_graph_settings, edges, NODE, NULL, "Pairs of agents, each [from, to] if directed.")},
    {GG_DIRECTED_KEY},
    {0},
};

const gg_graph_kind gg_listed_kinds[] = {
    {"edges", "The edges that the scenario lists", edges_keys, build_edges},
    {"file", "A GraphML, GML, DOT or node-link JSON file, an edge or adjacency list, or a square matrix", gg_file_keys,
     gg_draft_read_file},
    {0},
};
