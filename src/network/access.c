/* `network.kind: access`. Node i sends on link 2i and receives on link 2i + 1, and the network between is unlimited. */
#include <math.h>

#include "network/export.h"
#include "network/kind.h"

static const gg_key access_keys[] = {
    {GG_KEY(gg_link_settings, latency, NODE, "10ms",
            "A time, one way from agent to agent. Given per agent, two agents get their mean.")},
    {GG_KEY(gg_link_settings, bandwidth, NODE, "10Mbps",
            "A rate in bps or Bps, of each uplink and downlink; may differ per agent.")},
    {GG_KEY(gg_link_settings, uplink, NODE, NULL,
            "In place of bandwidth, for sending. A topology file's is the default.")},
    {GG_KEY(gg_link_settings, downlink, NODE, NULL,
            "In place of bandwidth, for receiving. A topology file's is the default.")},
    {GG_SERVER_BANDWIDTH_KEY},
    {0}};

static int uplink_of(int node) {
    return 2 * node;
}

static int downlink_of(int node) {
    return 2 * node + 1;
}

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

static bool read_access(gg_setup *setup, const gg_key *keys, gg_network *network) {
    const int nodes = network->topology->graph.nodes, agents = nodes - network->has_server;
    const gg_key latency_key = gg_latency_key();
    gg_link_settings given = {0};
    if (!gg_setup_bind(setup, keys, &given))
        return false;
    const gg_topology *topology = network->topology;
    const gg_file_values file_up = {topology->uplink, topology->faults.uplink};
    const gg_file_values file_down = {topology->downlink, topology->faults.downlink};
    const bool by_file = !gg_setup_given(setup, "bandwidth");
    if ((given.uplink || (by_file && file_up.values)) && (given.downlink || (by_file && file_down.values)))
        gg_setup_unused(setup, "bandwidth");
    const double *latency_s = gg_spread_over_agents(setup, given.latency, &latency_key, agents);
    const double *up = latency_s ? read_direction(setup, "uplink", given.uplink, &given, agents, file_up) : NULL;
    const double *down = up ? read_direction(setup, "downlink", given.downlink, &given, agents, file_down) : NULL;
    if (!down)
        return false;

    double *bandwidth = GG_NEW(setup, double, 2 * nodes), *link_latency_s = GG_NEW(setup, double, 2 * nodes);
    for (int i = 0; i < nodes; i++) {
        bandwidth[uplink_of(i)] = up[i];
        bandwidth[downlink_of(i)] = down[i];
        /* A route has two links. Between agents each has half the latency, and a server's has none. */
        link_latency_s[uplink_of(i)] = link_latency_s[downlink_of(i)] = latency_s[i] / (network->has_server ? 1 : 2);
    }
    network->links = (gg_links){2 * nodes, bandwidth, link_latency_s};
    return true;
}

static int route(const gg_network *network, int from, int to, int *links) {
    (void)network;
    links[0] = uplink_of(from);
    links[1] = downlink_of(to);
    return 2;
}

static double transmit_s(const gg_network *network, int arc) {
    const gg_graph *graph = &network->topology->graph;
    const int from = graph->in_from[arc], to = network->receiver[arc];
    const int sent = graph->out_start[from + 1] - graph->out_start[from];
    const int received = graph->in_start[to + 1] - graph->in_start[to];
    const double *bandwidth = network->links.bandwidth;
    return network->message_bytes * fmax(sent / bandwidth[uplink_of(from)], received / bandwidth[downlink_of(to)]);
}

static char *link_name(const gg_network *network, int link) {
    (void)network;
    return g_strdup_printf("%s-%d", link == uplink_of(link / 2) ? "up" : "down", link / 2);
}

/* A cluster zone needs one entry per host, where full routing would need one per pair. */
static bool export_platform(const gg_network *network, GString *text, gg_output *output, gg_error *error) {
    (void)output, (void)error;
    gg_export_open_zone(network, "Cluster", text);
    for (int i = 0; i < network->topology->graph.nodes; i++) {
        g_autofree char *up = link_name(network, uplink_of(i)), *down = link_name(network, downlink_of(i));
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
                                           .transmit_s = transmit_s,
                                           .link_name = link_name,
                                           .export_platform = export_platform};
