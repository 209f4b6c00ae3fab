/* `network.kind: map`. The nodes' access links come first, and then one link for each arc of the map. */
#include "network/map.h"

#include <math.h>

#include "base/node.h"
#include "graph/kind.h"
#include "network/export.h"
#include "network/kind.h"

/* The kind takes the keys of a topology file too. */
static gg_key all_keys[32];

__attribute__((constructor)) static void join_keys(void) {
    gg_key *next = all_keys;
    for (const gg_key *const *table = (const gg_key *const[]){gg_file_keys, gg_map_keys, NULL}; *table; table++)
        for (const gg_key *key = *table; key->name; key++)
            *next++ = *key;
    g_assert(next < all_keys + G_N_ELEMENTS(all_keys));
}

static int first_physical_link(const gg_network *network) {
    return 2 * network->topology->graph.nodes;
}

/* The site's own rate in the file, or else all that its links can carry, which then never holds a message back. */
static double usual_access(const gg_map *map, int site, bool is_uplink) {
    const gg_graph *graph = &map->topology.graph;
    const double *in_file = is_uplink ? map->topology.uplink : map->topology.downlink;
    if (in_file && !isnan(in_file[site]))
        return in_file[site];
    const int *start = is_uplink ? graph->out_start : graph->in_start;
    double total = 0;
    for (int k = start[site]; k < start[site + 1]; k++)
        total += map->bandwidth[is_uplink ? graph->out_arc[k] : k];
    return total;
}

static bool read_access_links(gg_setup *setup, const gg_network *network, double *bandwidth) {
    const gg_map *map = network->map;
    const gg_key key = gg_bandwidth_key("access");
    const gg_node *access = gg_setup_given(setup, "access");
    const bool is_given = access && !gg_node_is(access, "auto");
    const char *fault = map->topology.faults.uplink ?: map->topology.faults.downlink;
    if (!is_given && fault)
        return gg_setup_reject(setup, "access", "%s; or set network.access in place of the file's", fault);
    const double *given = is_given ? gg_spread_over_agents(setup, access, &key, map->agents) : NULL;
    if (is_given && !given)
        return false;
    double best = 0;
    for (int node = 0; node < network->topology->graph.nodes; node++) {
        const bool is_server = node == map->agents;
        const double rate = !given ? NAN : is_server ? best : given[node];
        best = fmax(best, rate);
        bandwidth[gg_uplink_of(node)] = given ? rate : usual_access(map, map->site[node], true);
        bandwidth[gg_downlink_of(node)] = given ? rate : usual_access(map, map->site[node], false);
    }
    return true;
}

static bool place_server(gg_setup *setup, gg_network *network, double *server_bandwidth) {
    const gg_node *given = gg_setup_given(setup, "server_bandwidth");
    const gg_key key = {GG_SERVER_BANDWIDTH_KEY};
    return gg_map_place_server(setup, network->map, gg_network_plain_bytes(network)) &&
           (!given || gg_setup_read(setup, given, &key, server_bandwidth));
}

static bool read_map(gg_setup *setup, const gg_key *keys, gg_network *network) {
    (void)keys; /* gg_map_read has bound them. */
    const gg_map *map = network->map;
    const int first = first_physical_link(network), arcs = map->topology.graph.arcs;
    if (arcs == 0)
        return gg_setup_reject(setup, "kind",
                               "a map needs at least two sites; for agents at one site, use kind: access");
    double *bandwidth = GG_NEW(setup, double, first + arcs), *latency_s = GG_NEW(setup, double, first + arcs);
    double server_bandwidth = NAN;
    if ((network->has_server && !place_server(setup, network, &server_bandwidth)) ||
        !read_access_links(setup, network, bandwidth))
        return false;
    if (!isnan(server_bandwidth))
        bandwidth[gg_uplink_of(map->agents)] = bandwidth[gg_downlink_of(map->agents)] = server_bandwidth;
    memcpy(bandwidth + first, map->bandwidth, sizeof(double) * (size_t)arcs);
    memcpy(latency_s + first, map->latency_s, sizeof(double) * (size_t)arcs);
    network->links = (gg_links){first + arcs, bandwidth, latency_s};
    network->longest_route = map->topology.graph.nodes + 1;
    network->route_loss = gg_map_route_losses(setup, map, &network->topology->graph);
    gg_network_note_unused_file(setup, network);
    return true;
}

static int route(const gg_network *network, int from, int to, int *links) {
    const int hops = gg_map_route(network->map, from, to, links + 1);
    links[0] = gg_uplink_of(from);
    for (int k = 1; k <= hops; k++)
        links[k] += first_physical_link(network);
    links[hops + 1] = gg_downlink_of(to);
    return hops + 2;
}

static gg_pair ends_of(const gg_topology *sites, int arc) {
    const int edge = sites->arc_edge[arc], from = sites->graph.in_from[arc];
    return (gg_pair){from, sites->from[edge] + sites->to[edge] - from};
}

static char *link_name(const gg_network *network, int link) {
    const gg_map *map = network->map;
    if (link < first_physical_link(network))
        return gg_access_link_name(link);
    const gg_pair ends = ends_of(&map->topology, link - first_physical_link(network));
    return g_strdup_printf("%s to %s", map->names[ends.from], map->names[ends.to]);
}

int gg_network_edges_over(const gg_network *network, int map_edge, int *edges) {
    const gg_topology *topology = network->topology;
    const int first = first_physical_link(network), *arc_edge = network->map->topology.arc_edge;
    g_autofree bool *is_listed = g_new0(bool, (size_t)topology->edges + 1);
    int count = 0;
    for (int arc = 0; arc < topology->graph.arcs; arc++)
        for (int k = network->routes.start[arc]; k < network->routes.start[arc + 1]; k++) {
            const int link = network->routes.links[k], edge = topology->arc_edge[arc];
            if (link >= first && arc_edge[link - first] == map_edge && !is_listed[edge]) {
                is_listed[edge] = true;
                edges[count++] = edge;
            }
        }
    return count;
}

void gg_network_write_map(const gg_network *network, gg_output *output) {
    const gg_map *map = network->map;
    const gg_topology *sites = &map->topology;
    GString *csv = g_string_append(gg_output_open(output, "map_sites.csv"), "site,name,latitude,longitude\n");
    for (int site = 0; site < sites->graph.nodes; site++) {
        gg_csv_number(csv, site, ',');
        gg_csv_text(csv, map->names[site], ',');
        gg_csv_number(csv, sites->latitude ? sites->latitude[site] : NAN, ',');
        gg_csv_number(csv, sites->latitude ? sites->longitude[site] : NAN, '\n');
    }
    csv = g_string_append(gg_output_open(output, "map_placement.csv"), "node,site\n");
    for (int node = 0; node < network->topology->graph.nodes; node++)
        g_string_append_printf(csv, "%d,%d\n", node, map->site[node]);
    csv = g_string_append(gg_output_open(output, "map_links.csv"), "from,to,latency_s,bandwidth_Bps,routes,load_s\n");
    for (int arc = 0; arc < sites->graph.arcs; arc++) {
        const gg_pair ends = ends_of(sites, arc);
        const int routes = network->link_load[first_physical_link(network) + arc];
        g_string_append_printf(csv, "%d,%d,", ends.from, ends.to);
        gg_csv_number(csv, map->latency_s[arc], ',');
        gg_csv_number(csv, map->bandwidth[arc], ',');
        gg_csv_number(csv, routes, ',');
        gg_csv_number(csv, routes * network->message_bytes / map->bandwidth[arc], '\n');
    }
}

const gg_network_kind gg_network_map = {
    .name = "map",
    .summary = "Sites and shared physical links, over which messages take the route of least latency",
    .keys = all_keys,
    .read = read_map,
    .route = route,
    .transmit_s = gg_shared_transmit_s,
    .link_name = link_name,
    .export_platform = gg_export_routes};
