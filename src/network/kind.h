/* What each kind of network provides. Only src/network/ includes this. */
#ifndef GG_NETWORK_KIND_H
#define GG_NETWORK_KIND_H

#include "network/network.h"

struct gg_network_kind {
    const char *name, *summary;
    const gg_key *keys;

    /* Binds `keys`, or those of the kind that the scenario names, and fills in the links or the platform. */
    bool (*read)(gg_setup *setup, const gg_key *keys, gg_network *network);
    /* See gg_network_route. NULL where SimGrid routes. */
    int (*route)(const gg_network *network, int from, int to, int *links);
    /* The arc's `transmit_s` under the plain flow model. */
    double (*transmit_s)(const gg_network *network, int arc);
    char *(*link_name)(const gg_network *network, int link);
    /* Appends the whole of platform.xml to `text`, and adds any files that it names to `output`. */
    bool (*export_platform)(const gg_network *network, GString *text, gg_output *output, gg_error *error);
};

extern const gg_network_kind gg_network_links, gg_network_access, gg_network_platform, gg_network_map;

/* The keys of `links` and `access`. They share the struct since links around a server are built as access. */
typedef struct gg_link_settings {
    const gg_node *latency, *bandwidth, *uplink, *downlink, *server;
    double server_bandwidth;
} gg_link_settings;

#define GG_SERVER_KEY                           \
    GG_KEY(                                     \
        gg_link_settings, server, NODE, "auto", \
        "The site of a server, where a map, a file or a matrix gives sites; auto is the one with the fastest round.")

#define GG_SERVER_BANDWIDTH_KEY                                                                            \
    GG_KEY(gg_link_settings, server_bandwidth, BANDWIDTH, "auto",                                          \
           "A server's uplink and its downlink, which all its messages share; auto is the agents' best."), \
        .flags = GG_ABOVE_MIN | GG_OR_AUTO

/* Where nodes have access links, those are the network's first links. */
static inline int gg_uplink_of(int node) {
    return 2 * node;
}

static inline int gg_downlink_of(int node) {
    return 2 * node + 1;
}

char *gg_access_link_name(int link);

/* The `transmit_s` of a kind whose arcs share the links of their routes. */
double gg_shared_transmit_s(const gg_network *network, int arc);

/* Notes the latencies and bandwidths of a topology file that a network with its own links has no use for. */
void gg_network_note_unused_file(gg_setup *setup, const gg_network *network);

/* These describe one value of a key that may differ between edges or agents. */
static inline gg_key gg_latency_key(void) {
    return (gg_key){.name = "latency", .type = GG_KEY_TIME, .fallback = "10ms"};
}

static inline gg_key gg_bandwidth_key(const char *name) {
    return (gg_key){.name = name, .type = GG_KEY_BANDWIDTH, .fallback = "10Mbps", .flags = GG_ABOVE_MIN};
}

#endif
