/* `network.kind: links`. Link number a carries arc a and nothing else. */
#include "network/export.h"
#include "network/kind.h"

static const gg_key link_keys[] = {
    {GG_KEY(gg_link_settings, latency, NODE, "10ms",
            "A time, one way; may differ per edge. A topology file's is the default.")},
    {GG_KEY(gg_link_settings, bandwidth, NODE, "10Mbps",
            "A rate in bps or Bps, each way; may differ per edge. A topology file's is the default.")},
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
    links->count = topology->graph.arcs;
    links->latency_s = gg_spread_over_arcs(setup, gg_setup_given(setup, "latency"), &latency, topology,
                                           (gg_file_values){topology->latency_s, topology->faults.latency});
    if (!links->latency_s)
        return false;
    links->bandwidth = gg_spread_over_arcs(setup, gg_setup_given(setup, "bandwidth"), &bandwidth, topology,
                                           (gg_file_values){topology->bandwidth, topology->faults.bandwidth});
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

/* Full routing takes memory for every pair of hosts. Dijkstra's needs only a route per arc, and finds the direct one.
 */
static bool export_platform(const gg_network *network, GString *text, gg_output *output, gg_error *error) {
    (void)output, (void)error;
    const gg_graph *graph = &network->topology->graph;
    gg_export_open_zone(network, graph->nodes > 2000 ? "DijkstraCache" : "Full", text);
    for (int arc = 0; arc < graph->arcs; arc++) {
        g_autofree char *link = link_name(network, arc);
        GG_XML_APPEND(text, "    <route src=\"%s\" dst=\"%s\" symmetrical=\"NO\"><link_ctn id=\"%s\"/></route>\n",
                      network->hosts[graph->in_from[arc]].name, network->hosts[network->receiver[arc]].name, link);
    }
    gg_export_close_zone(text);
    return true;
}

const gg_network_kind gg_network_links = {.name = "links",
                                          .summary = "A dedicated link each way on every edge",
                                          .keys = link_keys,
                                          .read = read_links,
                                          .route = route,
                                          .transmit_s = transmit_s,
                                          .link_name = link_name,
                                          .export_platform = export_platform};
