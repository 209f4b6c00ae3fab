/* `network.kind: links`. Link number a carries arc a and nothing else. */
#include "network/export.h"
#include "network/kind.h"

static const gg_key link_keys[] = {
    {GG_KEY(gg_link_settings, latency, NODE, "10ms",
            "A time, one way; may differ per edge. A topology file's is the default.")},
    {GG_KEY(gg_link_settings, bandwidth, NODE, "10Mbps",
            "A rate in bps or Bps, each way; may differ per edge. A topology file's is the default.")},
    {GG_SERVER_KEY},
    {GG_SERVER_BANDWIDTH_KEY},
    {0}};

static bool read_links(gg_setup *setup, const gg_key *keys, gg_network *network) {
    const gg_topology *topology = network->topology;
    const gg_key latency = gg_latency_key(), bandwidth = gg_bandwidth_key("bandwidth");
    gg_link_settings given = {0};
    if (!gg_setup_bind(setup, keys, &given))
        return false;
    gg_links *links = &network->links;
    network->is_dedicated = true;
    network->longest_route = 1;
    links->count = topology->graph.arcs;
    links->latency_s =
        gg_spread_over_arcs(setup, gg_setup_given(setup, "latency"), &latency, topology, gg_file_latency(topology));
    if (!links->latency_s)
        return false;
    links->bandwidth = gg_spread_over_arcs(setup, gg_setup_given(setup, "bandwidth"), &bandwidth, topology,
                                           gg_file_bandwidth(topology));
    if (topology->uplink || topology->downlink)
        gg_setup_note(
            setup, "the topology file gives its nodes bandwidths of their own, which only network.kind: access uses");
    return links->bandwidth != NULL;
}

/* SimGrid's cross traffic asks for the way back too, which a directed edge lacks. */
static int route(const gg_network *network, int from, int to, int *links) {
    links[0] = gg_graph_arc(&network->topology->graph, from, to);
    return links[0] >= 0;
}

static double transmit_s(const gg_network *network, int arc) {
    return network->message_bytes / network->links.bandwidth[arc];
}

static char *link_name(const gg_network *network, int link) {
    return g_strdup_printf("link-%d-%d", network->topology->graph.in_from[link], network->receiver[link]);
}

const gg_network_kind gg_network_links = {.name = "links",
                                          .summary = "A dedicated link each way on every edge",
                                          .keys = link_keys,
                                          .read = read_links,
                                          .route = route,
                                          .transmit_s = transmit_s,
                                          .link_name = link_name,
                                          .export_platform = gg_export_routes};
