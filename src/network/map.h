/* `network.kind: map`. The map is read before the topology is built, since it can decide the number of agents. */
#ifndef GG_NETWORK_MAP_H
#define GG_NETWORK_MAP_H

#include "base/output.h"
#include "network/sites.h"

/* Reads the sites and their links from the network's section. Its `agents` is 0 unless `placement` gives the number. */
gg_map *gg_map_read(gg_setup *setup);

/* Gives each agent of the topology a site. */
bool gg_map_place_agents(gg_setup *setup, gg_map *map, const gg_topology *topology);

/* Gives the topology's nodes the names and the coordinates of their sites, unless it has names of its own. */
void gg_map_label_nodes(gg_arena *arena, const gg_map *map, gg_topology *topology);

/* Adds the pairs of agents that are neighbours on the map. A site without an agent counts as part of the nearest site
 * that has one. */
void gg_map_add_neighbours(const gg_map *map, GArray *pairs);

/* For src/network/ alone: the keys of the kind, and the number of agents that `placement` gives, or 0. */
typedef struct gg_map_settings {
    const gg_node *graph, *latency, *bandwidth, *access, *placement, *server;
    double server_bandwidth;
} gg_map_settings;
extern const gg_key gg_map_keys[];
bool gg_map_count_agents(gg_setup *setup, const gg_node *placement, int *agents);

#endif
