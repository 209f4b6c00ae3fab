/* `network.kind: access`. Node i sends on link 2i and receives on link 2i + 1, and the network between is unlimited.
 * Where latencies go by pair, each arc also crosses a link of its own, which has only that latency. */
#include <math.h>

#include "network/export.h"
#include "network/kind.h"
#include "network/pairwise.h"

static const gg_key access_keys[] = {
    {GG_KEY(gg_link_settings, latency, NODE, "10ms",
            "A time, one way from agent to agent. Given per agent, two agents get their mean. Also a matrix; a "
            "topology file's is the default.")},
    {GG_KEY(gg_link_settings, bandwidth, NODE, "10Mbps",
            "A rate in bps or Bps, of each uplink and downlink; may differ per agent.")},
    {GG_KEY(gg_link_settings, uplink, NODE, NULL,
            "In place of bandwidth, for sending. A topology file's is the default.")},
    {GG_KEY(gg_link_settings, downlink, NODE, NULL,
            "In place of bandwidth, for receiving. A topology file's is the default.")},
    {GG_SERVER_KEY},
    {GG_SERVER_BANDWIDTH_KEY},
    {0}};

/* One direction's bandwidth for each agent and then for a server. `own` is that direction's key, if it is given. */
static const double *read_direction(gg_setup *setup, const char *name, const gg_node *own,
                                    const gg_link_settings *given, int agents, gg_file_values file) {
    const gg_node *node = own ? own : gg_setup_given(setup, "bandwidth");
    const gg_key key = gg_bandwidth_key(own || (!node && gg_spread_takes_file(node, file)) ? name : "bandwidth");
    double *rates = gg_spread_over_nodes(setup, node, &key, agents, file);
    for (int i = 0; rates && i < agents; i++)
        rates[agents] = isnan(given->server_bandwidth) ? fmax(rates[agents], rates[i]) : given->server_bandwidth;
    return rates;
}

static bool read_bandwidths(gg_setup *setup, const gg_link_settings *given, const gg_network *network,
                            const double *of_paths, double *bandwidth) {
    const gg_topology *topology = network->topology;
    const int nodes = topology->graph.nodes, agents = nodes - network->has_server;
    const gg_file_values paths = {of_paths};
    const gg_file_values file_up = of_paths ? paths : (gg_file_values){topology->uplink, topology->faults.uplink};
    const gg_file_values file_down = of_paths ? paths : (gg_file_values){topology->downlink, topology->faults.downlink};
    const bool by_file = !gg_setup_given(setup, "bandwidth") && !of_paths;
    if ((given->uplink || (by_file && file_up.values)) && (given->downlink || (by_file && file_down.values)))
        gg_setup_unused(setup, "bandwidth");
    const double *up = read_direction(setup, of_paths ? "bandwidth" : "uplink", given->uplink, given, agents, file_up);
    const double *down =
        up ? read_direction(setup, of_paths ? "bandwidth" : "downlink", given->downlink, given, agents, file_down)
           : NULL;
    for (int i = 0; down && i < nodes; i++) {
        bandwidth[gg_uplink_of(i)] = up[i];
        bandwidth[gg_downlink_of(i)] = down[i];
    }
    return down != NULL;
}

/* A route has two links. Between agents each has half the latency, and a server's has none. */
static bool read_agents_latencies(gg_setup *setup, const gg_node *given, const gg_network *network, double *latency_s) {
    const int nodes = network->topology->graph.nodes;
    const gg_key key = gg_latency_key();
    const double *own_s = gg_spread_over_agents(setup, given, &key, nodes - network->has_server);
    for (int i = 0; own_s && i < nodes; i++)
        latency_s[gg_uplink_of(i)] = latency_s[gg_downlink_of(i)] = own_s[i] / (network->has_server ? 1 : 2);
    return own_s != NULL;
}

static bool read_access(gg_setup *setup, const gg_key *keys, gg_network *network) {
    const gg_graph *graph = &network->topology->graph;
    gg_link_settings given = {0};
    gg_pairwise pairs;
    if (!gg_setup_bind(setup, keys, &given) || !gg_pairwise_read(setup, network, keys != access_keys, &pairs))
        return false;
    if (!pairs.latency_s && !pairs.bandwidth && !pairs.loss)
        gg_setup_unused(setup, "server");
    const int first = 2 * graph->nodes, count = first + (pairs.latency_s ? graph->arcs : 0);
    double *bandwidth = GG_NEW(setup, double, count), *latency_s = GG_NEW(setup, double, count);
    if ((!pairs.latency_s && !read_agents_latencies(setup, given.latency, network, latency_s)) ||
        !read_bandwidths(setup, &given, network, pairs.bandwidth, bandwidth))
        return false;
    for (int arc = 0; pairs.latency_s && arc < graph->arcs; arc++) {
        latency_s[first + arc] = pairs.latency_s[arc];
        bandwidth[first + arc] = 2 * bandwidth[gg_uplink_of(graph->in_from[arc])]; /* so that it never fills */
    }
    network->links = (gg_links){count, bandwidth, latency_s};
    network->longest_route = 3;
    network->route_loss = pairs.loss;
    return true;
}

static bool has_pair_links(const gg_network *network) {
    return network->links.count > 2 * network->topology->graph.nodes;
}

static int route(const gg_network *network, int from, int to, int *links) {
    const gg_graph *graph = &network->topology->graph;
    const int arc = has_pair_links(network) ? gg_graph_arc(graph, from, to) : -1;
    int count = 0;
    links[count++] = gg_uplink_of(from);
    if (arc >= 0)
        links[count++] = 2 * graph->nodes + arc;
    links[count++] = gg_downlink_of(to);
    return count;
}

char *gg_access_link_name(int link) {
    return g_strdup_printf("%s-%d", link == gg_uplink_of(link / 2) ? "up" : "down", link / 2);
}

static char *link_name(const gg_network *network, int link) {
    const int arc = link - 2 * network->topology->graph.nodes;
    return arc < 0 ? gg_access_link_name(link) : gg_network_links.link_name(network, arc);
}

/* A cluster zone needs one entry per host, where full routing would need one per pair. */
static bool export_platform(const gg_network *network, GString *text, gg_output *output, gg_error *error) {
    if (has_pair_links(network))
        return gg_export_routes(network, text, output, error);
    gg_export_open_zone(network, "Cluster", text);
    for (int i = 0; i < network->topology->graph.nodes; i++) {
        g_autofree char *up = link_name(network, gg_uplink_of(i)), *down = link_name(network, gg_downlink_of(i));
        GG_XML_APPEND(text, "    <host_link id=\"%s\" up=\"%s\" down=\"%s\"/>\n", network->hosts[i].name, up, down);
    }
    gg_export_close_zone(text);
    return true;
}

const gg_network_kind gg_network_access = {.name = "access",
                                           .summary = "One uplink and one downlink per agent, which its messages share",
                                           .keys = access_keys,
                                           .read = read_access,
                                           .route = route,
                                           .transmit_s = gg_shared_transmit_s,
                                           .link_name = link_name,
                                           .export_platform = export_platform};
