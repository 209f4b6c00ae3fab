/* Figures that describe a topology. */
#include <math.h>

#include "graph/chain.h"

#define DIAMETER_WORK 2e8 /* nodes and arcs visited */

/* The normalised Laplacian has the eigenvalues of I - P, with P the simple random walk. */
double gg_topology_connectivity(gg_topology *topology) {
    if (topology->connectivity > 0)
        return topology->connectivity;
    g_autoptr(gg_arena) scratch = gg_arena_new();
    gg_topology undirected = *topology;
    if (topology->graph.directed) {
        g_autoptr(GArray) pairs = gg_pairs_new();
        for (int e = 0; e < topology->edges; e++)
            gg_pairs_add(pairs, topology->from[e], topology->to[e]);
        gg_topology_assemble(scratch, topology->graph.nodes, false, pairs, &undirected, NULL);
    }
    const gg_graph *graph = &undirected.graph;
    double *arcs = GG_ARENA_NEW(scratch, double, graph->arcs);
    for (int i = 0; i < graph->nodes; i++)
        for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++)
            arcs[arc] = 1.0 / gg_graph_in_degree(graph, i);
    gg_mixing walk = {GG_ARENA_NEW(scratch, double, graph->nodes), arcs, .nonnegative = true};
    gg_spectrum spectrum = gg_chain_spectrum((gg_chain){1, graph, &walk}, GG_SECOND_ONLY, &topology->estimated);
    topology->connectivity = fmax(1 - spectrum.second, 1e-16);
    return topology->connectivity;
}

/* A search from v bounds each node w's eccentricity by hops(w, v) + ecc(v) above. Searches alternate between the
 * node that could be the farthest out and the one that could be the most central, until none can beat the longest. */
static int find_diameter(const gg_graph *graph, bool *exact) {
    int n = graph->nodes, longest = 0, node = 0;
    g_autofree int *hops = g_new(int, 4 * (size_t)n);
    int *order = hops + n, *upper = order + n, *lower = upper + n;
    for (int i = 0; i < n; i++) {
        upper[i] = n;
        lower[i] = 0;
    }
    bool alike = gg_graph_is_circulant(graph, NULL);
    int searches = (int)fmax(4, DIAMETER_WORK / (graph->arcs + 10.0 * n));
    for (int search = 0; node >= 0 && search < searches; search++) {
        gg_graph_search(graph, node, GG_FORWARD, hops, order);
        int eccentricity = hops[order[n - 1]];
        longest = MAX(longest, eccentricity);
        if (graph->directed)
            gg_graph_search(graph, node, GG_BACKWARD, hops, order);
        node = -1;
        bool open = false;
        for (int i = 0; !alike && i < n; i++) {
            upper[i] = MIN(upper[i], hops[i] + eccentricity);
            lower[i] = MAX(lower[i], MAX(hops[i], eccentricity - hops[i]));
            open |= upper[i] > longest;
            bool candidate = search % 2 ? upper[i] > lower[i] || upper[i] > longest : upper[i] > longest;
            if (candidate && (node < 0 || (search % 2 ? lower[i] < lower[node] : upper[i] > upper[node])))
                node = i;
        }
        node = open ? node : -1;
    }
    *exact = node < 0;
    return longest;
}

void gg_topology_describe(gg_topology *topology, gg_output *output) {
    const gg_graph *graph = &topology->graph;
    int least = graph->nodes, most = 0;
    for (int i = 0; i < graph->nodes; i++) {
        least = MIN(least, gg_graph_in_degree(graph, i));
        most = MAX(most, gg_graph_in_degree(graph, i));
    }
    gg_output_count(output, "degree_min", least);
    gg_output_number(output, "degree_mean", (double)graph->arcs / graph->nodes);
    gg_output_count(output, "degree_max", most);
    bool exact;
    gg_output_count(output, "diameter", find_diameter(graph, &exact));
    if (!exact)
        gg_output_flag(output, "diameter_is_lower_bound", true);
    gg_output_number(output, "spectral_gap", gg_topology_connectivity(topology));
    if (topology->estimated)
        gg_output_flag(output, "spectral_gap_is_upper_bound", true);
}
