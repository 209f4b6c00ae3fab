/* The `topology` section: choosing a kind, and what every kind is checked for. */
#include "graph/topology.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/node.h"
#include "graph/kind.h"
#include "graph/library.h"

static const gg_key shared_keys[] = {
    {GG_KEY(gg_graph_settings, kind, TEXT, "ring", "The shape of the graph; edges or path implies its own.")},
    {GG_KEY(
         gg_graph_settings, agents, INT, NULL,
         "The number of agents, numbered from 0. Left out, it comes from the edges, the file, the problem or a map, or "
         "else is 25."),
     .min = 1, .max = GG_MAX_AGENTS},
    {GG_KEY(gg_graph_settings, seed, INT, NULL, "Pins a random graph, so that every repeat has the same one."),
     .max = 0x1p53},
    {0},
};

static const gg_graph_kind *const groups[] = {gg_fixed_kinds, gg_random_kinds, gg_listed_kinds, gg_overlay_kinds,
                                              gg_changing_kinds};
enum { MOST_KINDS = 32 };

void gg_topology_catalog(GArray *entries) {
    gg_catalog_add(entries, "topology", NULL, "Who talks to whom", shared_keys);
    for (size_t g = 0; g < G_N_ELEMENTS(groups); g++)
        for (const gg_graph_kind *kind = groups[g]; kind->name; kind++)
            gg_catalog_add(entries, "topology", kind->name, kind->summary, kind->keys);
}

bool gg_topology_refuse_unknown(gg_setup *setup) {
    const gg_key *tables[MOST_KINDS + 2] = {shared_keys}, **next = tables + 1;
    for (size_t g = 0; g < G_N_ELEMENTS(groups); g++)
        for (const gg_graph_kind *kind = groups[g]; kind->name; kind++)
            if (kind->keys)
                *next++ = kind->keys;
    return gg_setup_refuse_unknown(setup, tables, tables);
}

bool gg_draft_build(gg_draft *draft, const char *key, const char *fallback, bool fixed_only) {
    const gg_node *given = gg_setup_given(draft->setup, key);
    const char *names[MOST_KINDS + 1] = {0};
    int count = 0;
    for (size_t g = 0; g < G_N_ELEMENTS(groups) - fixed_only; g++)
        for (const gg_graph_kind *kind = groups[g]; kind->name; kind++) {
            names[count++] = kind->name;
            if (given ? !gg_node_is(given, kind->name) : strcmp(fallback, kind->name) != 0)
                continue;
            if (!kind->random && !fixed_only)
                gg_setup_unused(draft->setup, "seed");
            bool built = gg_setup_bind(draft->setup, kind->keys, &draft->settings) && kind->build(draft);
            draft->topology->kind = kind->name;
            return built;
        }
    return gg_setup_reject_word(draft->setup, given, fixed_only ? "fixed kind" : "kind", "topology", names);
}

const char *gg_topology_implied_kind(const gg_node *section) {
    return gg_node_get(section, "edges") ? "edges" : gg_node_get(section, "path") ? "file" : "ring";
}

bool gg_topology_build(gg_setup *setup, int default_agents, const gg_underlay *underlay, gg_topology *topology) {
    *topology = (gg_topology){.longest_gap = 1};
    gg_draft draft = {.setup = setup, .topology = topology, .underlay = underlay};
    if (!gg_setup_bind(setup, shared_keys, &draft.settings))
        return false;
    if (gg_setup_given(setup, "seed"))
        setup->seed = (uint64_t)draft.settings.seed;
    draft.nodes = draft.settings.agents ? (int)draft.settings.agents : default_agents;
    const char *kind = gg_topology_implied_kind(setup->node);
    if (!gg_draft_build(&draft, "kind", kind, false))
        return false;
    gg_setup_resolve(setup, "kind", "%s", kind);
    gg_setup_resolve(setup, "agents", "%d", topology->graph.nodes);
    return true;
}

static const double *with_server(gg_arena *arena, const double *of_agents, int agents) {
    if (!of_agents)
        return NULL;
    double *of_nodes = memcpy(GG_ARENA_NEW(arena, double, agents + 1), of_agents, (size_t)agents * sizeof(double));
    of_nodes[agents] = NAN;
    return of_nodes;
}

void gg_topology_star(gg_arena *arena, int agents, gg_topology *topology) {
    g_autoptr(GArray) pairs = gg_pairs_new();
    for (int i = 0; i < agents; i++)
        gg_pairs_add(pairs, i, agents);
    *topology = (gg_topology){.kind = "star",
                              .uplink = with_server(arena, topology->uplink, agents),
                              .downlink = with_server(arena, topology->downlink, agents),
                              .faults = {.uplink = topology->faults.uplink, .downlink = topology->faults.downlink},
                              .longest_gap = 1};
    gg_topology_assemble(arena, agents + 1, false, pairs, topology, NULL);
}

void gg_topology_complete(gg_arena *arena, int nodes, gg_topology *topology) {
    g_autoptr(GArray) pairs = gg_pairs_new();
    for (int i = 0; i < nodes; i++)
        for (int j = i + 1; j < nodes; j++)
            gg_pairs_add(pairs, i, j);
    *topology = (gg_topology){.kind = "complete", .longest_gap = 1};
    gg_topology_assemble(arena, nodes, false, pairs, topology, NULL);
}

bool gg_draft_fits(gg_draft *draft, double edges) {
    /* Only asking: the run is charged once its graph stands. */
    if (edges <= GG_MAX_EDGES && !(gg_setup_affords(draft->setup, GG_BYTES_PER_EDGE * edges) &&
                                   gg_setup_affords(draft->setup, -GG_BYTES_PER_EDGE * edges)))
        return false;
    return edges <= GG_MAX_EDGES ||
           gg_setup_reject(draft->setup, "agents",
                           "this graph of %d agents would have about %.0f edges, and the limit is %d; use fewer "
                           "agents or a sparser graph",
                           draft->nodes, edges, GG_MAX_EDGES);
}

bool gg_draft_assemble(gg_draft *draft, bool directed, const GArray *pairs) {
    gg_topology_assemble(draft->setup->binding->arena, draft->nodes, directed, pairs, draft->topology, NULL);
    return true;
}

static int descending(const void *a, const void *b) {
    return *(const int *)b - *(const int *)a;
}

bool gg_draft_require_connected(gg_draft *draft, const char *key, const char *advice) {
    enum { SIZES_SHOWN = 12 };
    const gg_topology *topology = draft->topology;
    int nodes = topology->graph.nodes;
    gg_pair gap;
    if (gg_graph_is_connected(&topology->graph, &gap))
        return true;
    g_autofree int *component = g_new0(int, (size_t)nodes), *sizes = g_new0(int, (size_t)nodes);
    int count = gg_library_components(topology, component, draft->setup->binding->error);
    for (int i = 0; i < nodes; i++)
        sizes[component[i]]++;
    qsort(sizes, (size_t)count, sizeof *sizes, descending);
    g_autoptr(GString) list = g_string_new(NULL);
    for (int c = 0; c < MIN(count, SIZES_SHOWN); c++)
        g_string_append_printf(list, "%s%d", c ? ", " : "", sizes[c]);
    return gg_setup_reject(draft->setup, key,
                           "the graph is not %sconnected: its %d components have sizes %s%s, and no path leads from "
                           "agent %d to agent %d; %s",
                           topology->graph.directed ? "strongly " : "", count, list->str,
                           count > SIZES_SHOWN ? ", ..." : "", gap.from, gap.to, advice);
}
