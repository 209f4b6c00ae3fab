/* A physical network as a graph of sites, and the site at which each node of a run stands. */
#ifndef GG_NETWORK_SITES_H
#define GG_NETWORK_SITES_H

#include "graph/paths.h"

typedef struct gg_map {
    gg_topology topology;                       /* its nodes are the sites */
    const double *latency_s, *bandwidth, *loss; /* per arc; the last two may be NULL */
    /* Its edges are measurements between pairs, and not cables: two sites that one joins use it even where a detour is
     * faster, and messages do not share it. */
    bool is_pairwise;

    int agents;
    int *site; /* per agent, and then for a server */

    /* Set by gg_map_prepare. */
    const char *const *names; /* per site, no two alike */
    gg_paths *paths;
    int *scratch; /* room for any path */
} gg_map;

/* Call it once the topology and the latencies stand. */
void gg_map_prepare(gg_arena *arena, gg_map *map);

/* These fill in the map's values from the section's key or else the file. Links for which a file gives no bandwidth get
 * the median of the others. The loss is only ever the file's, since `network.loss` is that of whole routes. */
bool gg_map_read_bandwidth(gg_setup *setup, gg_map *map);
bool gg_map_read_loss(gg_setup *setup, gg_map *map);

/* The site that a scenario's value names, by its name or its number; -1 after refusing it. */
int gg_map_find_site(gg_setup *setup, const gg_map *map, const gg_node *name);

/* Writes the map's arcs from one node of the run to another, and returns their number. */
int gg_map_route(const gg_map *map, int from, int to, int *arcs);

typedef struct gg_route_totals {
    double latency_s;
    double bandwidth; /* the least; infinite within one site, or where the map has none */
    double loss;
} gg_route_totals;

gg_route_totals gg_map_route_totals(const gg_map *map, int from, int to);

/* Per arc of a graph of the run's nodes: the chance that some link of its route loses a message. NULL where the map
 * has no loss. */
const double *gg_map_route_losses(gg_setup *setup, const gg_map *map, const gg_graph *graph);

/* Puts the server at the site that `network.server` names. By default that is the site from which `bytes` go to all
 * agents and come back soonest. */
bool gg_map_place_server(gg_setup *setup, gg_map *map, double bytes);

#endif
