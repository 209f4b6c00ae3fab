#include "design/families.h"

#include <math.h>

#include "base/error.h"
#include "base/node.h"
#include "design/standing.h"

/* The first few are good on most networks. Their times say when the others can be cut off. */
enum { PACEMAKERS = 4 };
static const double CUT_RATIO = 2;

static const char *const families[][2] = {{"physical", "{kind: physical}"},
                                          {"random-regular 4", "{kind: random-regular, degree: 4}"},
                                          {"exponential", "{kind: exponential}"},
                                          {"nearest 4", "{kind: nearest, degree: 4}"},
                                          {"complete", "{kind: complete}"},
                                          {"mst", "{kind: mst}"},
                                          {"shortest-ring", "{kind: shortest-ring}"},
                                          {"directed shortest-ring", "{kind: shortest-ring, directed: true}"},
                                          {"star", "{kind: star}"},
                                          {"nearest 2", "{kind: nearest, degree: 2}"},
                                          {"nearest 8", "{kind: nearest, degree: 8}"},
                                          {"nearest 16", "{kind: nearest, degree: 16}"},
                                          {"matcha", "{kind: matcha}"},
                                          {"ring", "{kind: ring}"},
                                          {"path", "{kind: path}"},
                                          {"cycle", "{kind: cycle}"},
                                          {"grid", "{kind: grid}"},
                                          {"torus", "{kind: torus}"},
                                          {"hypercube", "{kind: hypercube}"},
                                          {"barbell", "{kind: barbell}"},
                                          {"directed exponential", "{kind: exponential, directed: true}"},
                                          {"random-regular 3", "{kind: random-regular, degree: 3}"},
                                          {"random-regular 6", "{kind: random-regular, degree: 6}"},
                                          {"random-regular 10", "{kind: random-regular, degree: 10}"},
                                          {"erdos-renyi", "{kind: erdos-renyi}"},
                                          {"small-world", "{kind: small-world}"},
                                          {"scale-free", "{kind: scale-free}"},
                                          {"geometric", "{kind: geometric}"},
                                          {"random-directed", "{kind: random-directed}"},
                                          {"random-peer", "{kind: random-peer, exchange: pair}"},
                                          {"one-peer-exponential", "{kind: one-peer-exponential}"}};

int gg_families_count(void) {
    return (int)G_N_ELEMENTS(families) + 2;
}

const char *gg_edges_section(const gg_judge *judge, const GArray *edges) {
    g_autoptr(GString) text = g_string_new("{kind: edges, edges: [");
    for (guint k = 0; k < edges->len; k++) {
        const gg_pair ends = judge->terrain->options[g_array_index(edges, int, k)].ends;
        g_string_append_printf(text, "%s[%d, %d]", k ? ", " : "", ends.from, ends.to);
    }
    return gg_arena_printf(judge->arena, "%s]}", text->str);
}

/* The kind `star` has its hub at agent 0. This one has it where a round is shortest. */
static gg_candidate *best_star(const gg_judge *judge) {
    const gg_terrain *terrain = judge->terrain;
    g_autoptr(GArray) best = NULL;
    double least_s = INFINITY;
    for (int hub = 0; hub < terrain->agents; hub++) {
        g_autoptr(gg_arena) arena = gg_arena_new();
        g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(int));
        gg_loads loads = gg_loads_new(terrain, 1, arena);
        const gg_graph *graph = &terrain->complete->graph;
        for (int arc = graph->in_start[hub]; arc < graph->in_start[hub + 1]; arc++) {
            g_array_append_val(edges, terrain->complete->arc_edge[arc]);
            gg_loads_add(&loads, &terrain->options[terrain->complete->arc_edge[arc]]);
        }
        if (!best || loads.round_s < least_s) {
            least_s = loads.round_s;
            g_clear_pointer(&best, g_array_unref);
            best = g_steal_pointer(&edges);
        }
    }
    return best ? gg_candidate_new(judge->arena, "star at the best hub", gg_edges_section(judge, best)) : NULL;
}

/* Whether the scenario has a topology that is none of the families. */
static bool has_own_graph(const gg_node *root) {
    const gg_node *section = gg_node_get(root, "topology");
    const int counted = gg_node_get(section, "agents") != NULL;
    if (!section || section->count == counted)
        return false;
    const gg_node *kind = gg_node_get(section, "kind");
    for (size_t i = 0; kind && section->count == counted + 1 && i < G_N_ELEMENTS(families); i++)
        if (gg_node_is(kind, families[i][0]))
            return false;
    return true;
}

GPtrArray *gg_families_try(gg_judge *judge, int seed) {
    GPtrArray *all = gg_arena_keep(judge->arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    const gg_seeds one = {seed, 1};
    double cut_s = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        g_ptr_array_add(all, gg_candidate_new(judge->arena, families[i][0], families[i][1]));
        if (all->len != PACEMAKERS)
            continue;
        if (!gg_judge_try(judge, all, seed, 1, INFINITY))
            return NULL;
        gg_candidates_sort(all, one);
        cut_s = CUT_RATIO * exp(gg_candidate_score(all->pdata[0], one)); /* A miss makes it infinite. */
    }
    g_ptr_array_add(all, best_star(judge));
    if (has_own_graph(judge->study->root))
        g_ptr_array_add(all, gg_candidate_new(judge->arena, "the scenario's own", NULL));
    if (!gg_judge_try(judge, all, seed, 1, cut_s))
        return NULL;
    gg_candidates_sort(all, one);
    while (all->len && gg_candidate_trial(all->pdata[all->len - 1], seed)->verdict == GG_VERDICT_REFUSED)
        g_ptr_array_set_size(all, (int)all->len - 1);
    if (all->len && gg_candidate_trial(all->pdata[0], seed)->verdict == GG_VERDICT_REACHED)
        return all;
    const gg_node *root = judge->study->root;
    gg_fail_at(judge->error, gg_node_get(root, "stop") ?: root,
               "no family of topologies reaches the target, so there is nothing to improve on; `gossipgrid run` "
               "shows how a run ends, and an easier target or a later limit may help");
    return NULL;
}
