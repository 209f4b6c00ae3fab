#include "network/pairwise.h"

#include <math.h>

#include "base/node.h"
#include "network/kind.h"

static bool names_edges(const gg_node *latency) {
    for (int i = 0; latency && latency->kind == GG_NODE_MAP && i < latency->count; i++)
        if (g_regex_match_simple("^\\d+ *- *\\d+$", latency->keys[i]->text, 0, 0))
            return true;
    return false;
}

/* Replaces the sites' graph by one that joins every pair, as a matrix does. */
static bool join_all(gg_setup *setup, gg_map *map) {
    const gg_topology *file = &map->topology;
    if (!gg_setup_affords(setup, 32.0 * map->agents * map->agents))
        return false;
    if (file->edges < (int64_t)map->agents * (map->agents - 1) / (file->graph.directed ? 1 : 2)) {
        if (file->bandwidth || file->loss)
            gg_setup_note(setup, "the latency matrix joins the server to each agent directly, so the topology file's "
                                 "bandwidths and losses are not used");
        const char *const *labels = file->labels;
        gg_topology_complete(setup->binding->arena, map->agents, &map->topology);
        map->topology.labels = labels;
    }
    return true;
}

/* The agent at the server's own site gets the best bandwidth of the others. */
static const double *bandwidths_to_server(gg_setup *setup, const gg_map *map) {
    double *bandwidth = GG_NEW(setup, double, map->agents), best = 0;
    for (int agent = 0; agent < map->agents; agent++) {
        bandwidth[agent] = gg_map_route_totals(map, agent, map->agents).bandwidth;
        best = isinf(bandwidth[agent]) ? best : fmax(best, bandwidth[agent]);
    }
    bandwidth[map->site[map->agents]] = best;
    return bandwidth;
}

static const double *latencies_of_arcs(gg_setup *setup, const gg_network *network, const gg_map *map) {
    const gg_graph *graph = &network->topology->graph;
    double *latency_s = GG_NEW(setup, double, graph->arcs);
    for (int arc = 0; arc < graph->arcs; arc++)
        latency_s[arc] = gg_map_route_totals(map, graph->in_from[arc], network->receiver[arc]).latency_s;
    return latency_s;
}

static bool read_around_server(gg_setup *setup, const gg_network *network, bool takes_bandwidth, gg_pairwise *pairs) {
    const gg_node *latency = gg_setup_given(setup, "latency");
    gg_map map = {*network->agents_topology, .is_pairwise = true, .agents = network->agents_topology->graph.nodes};
    const bool is_matrix = gg_node_get(latency, "matrix");
    if (is_matrix && !join_all(setup, &map))
        return false;
    const bool has_latency = is_matrix || gg_spread_takes_file(latency, gg_file_latency(&map.topology));
    takes_bandwidth &= gg_spread_takes_file(gg_setup_given(setup, "bandwidth"), gg_file_bandwidth(&map.topology));
    const bool takes_loss = gg_spread_takes_file(gg_setup_given(setup, "loss"), gg_file_loss(&map.topology));
    if (map.agents == 1 || !(has_latency || takes_bandwidth || takes_loss))
        return true;

    const gg_key latency_key = gg_latency_key();
    map.latency_s =
        has_latency ? gg_spread_over_arcs(setup, latency, &latency_key, &map.topology, gg_file_latency(&map.topology))
                    : GG_NEW(setup, double, map.topology.graph.arcs);
    if (!map.latency_s || (takes_bandwidth && !gg_map_read_bandwidth(setup, &map)) || !gg_map_read_loss(setup, &map))
        return false;
    gg_map_prepare(setup->binding->arena, &map);
    map.site = GG_NEW(setup, int, map.agents + 1);
    for (int agent = 0; agent < map.agents; agent++)
        map.site[agent] = agent;
    if (!gg_map_place_server(setup, &map, gg_network_plain_bytes(network)))
        return false;
    *pairs = (gg_pairwise){has_latency ? latencies_of_arcs(setup, network, &map) : NULL,
                           gg_map_route_losses(setup, &map, &network->topology->graph),
                           takes_bandwidth ? bandwidths_to_server(setup, &map) : NULL};
    return true;
}

bool gg_pairwise_read(gg_setup *setup, const gg_network *network, bool takes_bandwidth, gg_pairwise *pairs) {
    const gg_topology *topology = network->agents_topology;
    const gg_node *latency = gg_setup_given(setup, "latency");
    *pairs = (gg_pairwise){0};
    if (!takes_bandwidth && (topology->bandwidth || topology->faults.bandwidth))
        gg_setup_note(setup, "access has a bandwidth per agent, so those of the topology file's edges are not used; "
                             "network.kind: links or map uses them");
    if (network->has_server)
        return read_around_server(setup, network, takes_bandwidth, pairs);
    if (!gg_node_get(latency, "matrix") && !names_edges(latency) &&
        !gg_spread_takes_file(latency, gg_file_latency(topology)))
        return true;
    const gg_key key = gg_latency_key();
    pairs->latency_s = gg_spread_over_arcs(setup, latency, &key, topology, gg_file_latency(topology));
    return pairs->latency_s != NULL;
}
