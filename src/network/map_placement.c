/* Where the agents stand on a map, and which of them are neighbours there. */
#include <math.h>

#include "base/limits.h"
#include "base/matrix_key.h"
#include "base/node.h"
#include "network/map.h"

static bool is_random(const gg_node *placement) {
    return gg_node_is(placement, "random") || (placement->count == 1 && gg_node_get(placement, "random"));
}

bool gg_map_count_agents(gg_setup *setup, const gg_node *placement, int *agents) {
    static const gg_key key = {.name = "placement", .type = GG_KEY_INT, .min = 1, .max = GG_MAX_AGENTS};
    const gg_node *number = is_random(placement) ? gg_node_get(placement, "random") : placement;
    int64_t count = 0;
    if (placement->kind == GG_NODE_LIST && placement->count > 0)
        count = placement->count;
    else if (number && !gg_node_is(number, "in-order") && !gg_node_is(number, "all")) {
        if (number->kind != GG_NODE_SCALAR || !strchr("+-0123456789", *number->text))
            return gg_setup_reject_at(setup, number,
                                      "placement is in-order, a list of sites such as [Paris, Rome], a number of "
                                      "agents, random or {random: NUMBER}");
        if (!gg_setup_read(setup, number, &key, &count))
            return false;
    }
    *agents = (int)count;
    return true;
}

/* A topology file whose nodes are all sites of the map says itself where they stand. */
static bool place_by_name(gg_map *map, const gg_topology *topology) {
    g_autoptr(GHashTable) sites = g_hash_table_new(g_str_hash, g_str_equal); /* name -> 1 + its number */
    for (int site = 0; site < map->topology.graph.nodes; site++)
        g_hash_table_insert(sites, (void *)map->names[site], GINT_TO_POINTER(site + 1));
    for (int agent = 0; agent < map->agents; agent++) {
        map->site[agent] = GPOINTER_TO_INT(g_hash_table_lookup(sites, topology->labels[agent])) - 1;
        if (map->site[agent] < 0)
            return false;
    }
    return true;
}

/* No site gets a second agent before all have one. */
static void place_in_turn(gg_setup *setup, gg_map *map, bool is_shuffled) {
    const int sites = map->topology.graph.nodes;
    gg_random random = gg_random_at(gg_setup_seed(setup), GG_RANDOM_LINKS, g_str_hash("placement"), 0, 0);
    g_autofree int *order = g_new0(int, (size_t)sites);
    for (int site = 0; site < sites; site++) {
        const int place = is_shuffled ? gg_random_below(&random, site + 1) : site;
        order[site] = order[place];
        order[place] = site;
    }
    for (int agent = 0; agent < map->agents; agent++)
        map->site[agent] = order[agent % sites];
    if (!is_shuffled && map->agents != sites)
        gg_setup_note(setup, "the %d agents take the map's %d sites in order; network.placement chooses others",
                      map->agents, sites);
}

/* Matrices with named rows can follow the sites' names, as long as no two agents have the same. */
static bool name_agents(gg_setup *setup, const gg_map *map) {
    const char **names = GG_NEW(setup, const char *, map->agents);
    g_autofree bool *is_taken = g_new0(bool, (size_t)map->topology.graph.nodes);
    for (int agent = 0; agent < map->agents; agent++) {
        if (is_taken[map->site[agent]])
            return true;
        is_taken[map->site[agent]] = true;
        names[agent] = map->names[map->site[agent]];
    }
    return gg_setup_name_agents(setup, map->agents, names);
}

bool gg_map_place_agents(gg_setup *setup, gg_map *map, const gg_topology *topology) {
    const gg_node *placement = gg_setup_given(setup, "placement");
    const int sites = map->topology.graph.nodes, agents = topology->graph.nodes;
    if (map->agents && map->agents != agents)
        return gg_setup_reject(setup, "placement", "placement has %d agents, but the topology has %d", map->agents,
                               agents);
    if (!gg_setup_affords(setup, (double)sizeof(int) * sites * MIN(agents, sites)))
        return false;
    const bool is_in_order = !map->agents && !(placement && is_random(placement));
    map->agents = agents;
    map->site = GG_NEW(setup, int, agents + 1);
    if (placement && placement->kind == GG_NODE_LIST) {
        for (int agent = 0; agent < agents; agent++) {
            map->site[agent] = gg_map_find_site(setup, map, placement->items[agent]);
            if (map->site[agent] < 0)
                return false;
        }
    } else if (!is_in_order || !topology->labels || !place_by_name(map, topology)) {
        place_in_turn(setup, map, placement && is_random(placement));
    }
    return topology->labels || !map->topology.labels || name_agents(setup, map);
}

void gg_map_label_nodes(gg_arena *arena, const gg_map *map, gg_topology *topology) {
    const gg_topology *sites = &map->topology;
    const int nodes = topology->graph.nodes;
    if (topology->labels || !sites->labels)
        return;
    const char **labels = GG_ARENA_NEW(arena, const char *, nodes);
    double *latitude = sites->latitude ? GG_ARENA_NEW(arena, double, 2 * nodes) : NULL;
    for (int node = 0; node < nodes; node++) {
        labels[node] = node < map->agents ? map->names[map->site[node]] : "server";
        if (latitude) {
            latitude[node] = sites->latitude[map->site[node]];
            latitude[nodes + node] = sites->longitude[map->site[node]];
        }
    }
    topology->labels = labels;
    topology->latitude = latitude;
    topology->longitude = latitude ? latitude + nodes : NULL;
}

static int nearest_agent(const gg_map *map, int site) {
    int nearest = 0;
    double least_s = INFINITY;
    for (int agent = 0; agent < map->agents; agent++) {
        double latency_s = 0;
        for (int k = gg_paths_find(map->paths, map->site[agent], site, GG_FORWARD, map->scratch) - 1; k >= 0; k--)
            latency_s += map->latency_s[map->scratch[k]];
        if (latency_s < least_s) {
            least_s = latency_s;
            nearest = agent;
        }
    }
    return nearest;
}

void gg_map_add_neighbours(const gg_map *map, GArray *pairs) {
    const gg_topology *sites = &map->topology;
    g_autofree int *owner = g_new(int, (size_t)sites->graph.nodes);
    for (int site = 0; site < sites->graph.nodes; site++)
        owner[site] = -1;
    for (int agent = 0; agent < map->agents; agent++)
        if (owner[map->site[agent]] < 0)
            owner[map->site[agent]] = agent;
    for (int site = 0; site < sites->graph.nodes; site++)
        if (owner[site] < 0)
            owner[site] = nearest_agent(map, site);
    for (int edge = 0; edge < sites->edges; edge++)
        gg_pairs_add(pairs, owner[sites->from[edge]], owner[sites->to[edge]]);
    /* Further agents of a site are joined to its first. */
    for (int agent = 0; agent < map->agents; agent++)
        gg_pairs_add(pairs, owner[map->site[agent]], agent);
}
