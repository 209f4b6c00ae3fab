/* The `network` section as plain data: the host of each node, the links, and the route of each arc. Once a model is
 * built all of it can be read, without a SimGrid engine. */
#ifndef GG_NETWORK_NETWORK_H
#define GG_NETWORK_NETWORK_H

#include <math.h>

#include "base/output.h"
#include "network/channel.h"
#include "network/sites.h"

#define GG_REFERENCE_SPEED 1e9 /* flop/s of the host for which compute.time is given */

#define GG_UNKNOWN_ABSENCE_S 1e6 /* how long a host may be off where no profile tells */

typedef struct gg_network_kind gg_network_kind;

/* The host on which a node runs. */
typedef struct gg_node_host {
    const char *name;
    double speed; /* in flop/s per core */
    int cores;
    int agents;      /* that run on it */
    double slowness; /* the longest that it takes for work of 1 s on the reference host, shared and throttled */
    double gone_s;   /* from when its state profile leaves it off for good; infinite for never */
} gg_node_host;

/* Every array has one entry per link. A split-duplex link is two. */
typedef struct gg_links {
    int count;
    const double *bandwidth; /* in bytes per second */
    const double *latency_s;
    const bool *is_fat_pipe;  /* each flow gets the whole bandwidth; NULL where no link is one */
    const char *const *names; /* of a platform's links; use gg_network_link_name */
} gg_links;

/* Arc a uses links[start[a]], ..., links[start[a + 1] - 1]. */
typedef struct gg_routes {
    const int *start, *links;
} gg_routes;

/* How SimGrid's network model departs from latency + size / bandwidth. */
typedef struct gg_flow_model {
    double latency_factor, bandwidth_factor;
    double tcp_window_bytes; /* 0 for none */
    bool has_cross_traffic;  /* each flow also loads its route back by 5% */
} gg_flow_model;

typedef struct gg_placement {
    const char *host; /* NULL where the deployment is silent */
    int line;
} gg_placement;

/* A SimGrid platform and deployment, with what their files say that SimGrid does not tell. */
typedef struct gg_platform {
    const char *path;     /* NULL for the platform of the caller's engine */
    const char *checksum; /* of the file and its profiles */
    GHashTable *settings; /* its <config>: name -> value */
    GPtrArray *profiles;  /* the files that it names, as written */

    bool has_failures; /* some host or link has a state profile */
    bool has_wattages; /* of some host or link */
    bool has_speed_profiles, has_bandwidth_profiles;
    bool restarts_blank;         /* how an agent comes back after such a failure */
    double longest_absence_s;    /* a host that is off for longer will not come back */
    double least_availability;   /* of any host's speed */
    GHashTable *least_bandwidth; /* link's name -> double *, from its profile */
    GHashTable *gone_s;          /* host's name -> double *, from its state profile */

    const char *deployment_path;
    gg_placement *placements; /* per node; NULL without a deployment */
} gg_platform;

typedef struct gg_network {
    const gg_network_kind *kind;
    const gg_topology *topology;
    const gg_topology *agents_topology; /* as the scenario gave it; with a server, `topology` is a star in its place */
    const int *receiver;                /* per arc */
    bool has_server;
    bool is_attached;   /* it lives in the caller's own engine */
    bool is_dedicated;  /* every arc has a link of its own, which sends one message at a time */
    bool uses_flows;    /* SimGrid's flows and executions time the run; final only after the survey */
    bool meters_energy; /* SimGrid counts the joules, by the platform's wattages */
    gg_channel channel;
    const gg_node *simgrid_options; /* NULL without any */
    gg_map *map;                    /* NULL for the other kinds */
    gg_platform *platform;          /* NULL where we generate the hosts and links */

    /* Set by placing and routing. */
    const gg_node_host *hosts; /* per node */
    gg_links links;
    gg_routes routes;
    gg_routes routes_back; /* only with cross traffic on a platform */
    gg_flow_model flow_model;
    const double *route_latency_s; /* per arc: that of its route */
    const double *latency_s;       /* per arc: that of a message, which the flow model may lengthen */
    const int *link_load;          /* per link that arcs can share: the number of arcs that use it */
    const double *route_loss;      /* per arc, where physical links lose messages; otherwise NULL */
    int longest_route;             /* of a network that we generate: no route has more links */

    /* Set by gg_network_size_messages. */
    double given_bytes;  /* NaN unless the scenario sets the size */
    double vector_bytes; /* of one uncompressed vector; known from the start */
    double message_bytes;
    double *transmit_s; /* per arc: for one message, while every arc that shares a link with it sends too */
} gg_network;

void gg_network_catalog(GArray *entries);

/* The kind of a section, which may be NULL, that names none. */
const char *gg_network_implied_kind(const gg_node *section);

/* Reads what must be known before the topology: the section's seed, and its map, which stays NULL for other kinds. */
bool gg_network_begin(gg_setup *setup, bool is_attached, gg_map **map);

typedef struct gg_network_request {
    const gg_topology *topology, *agents_topology;
    gg_map *map; /* from gg_network_begin, with its agents placed */
    bool has_server, is_attached;
    bool is_for_delays; /* only the routes are wanted, so the channel is not read */
    int parameters;     /* the numbers in one vector */
} gg_network_request;

/* Reads the section. A network that we generate is then placed and routed too. */
bool gg_network_read(gg_setup *setup, gg_network_request request, gg_network *network);

/* Whether SimGrid must be asked for the routes or for its model, before the network is complete. */
static inline bool gg_network_needs_simgrid(const gg_network *network) {
    return network->platform || network->simgrid_options;
}

/* Whether every arrival time follows from latency + size / bandwidth, and the arc's own earlier messages. */
static inline bool gg_network_is_predictable(const gg_network *network) {
    return network->is_dedicated && !network->simgrid_options;
}

/* The size of a message of one uncompressed vector, by which nodes are placed before the algorithm is set up. */
static inline double gg_network_plain_bytes(const gg_network *network) {
    return isnan(network->given_bytes) ? network->vector_bytes : network->given_bytes;
}

/* Sets the size of a message, unless the scenario has, and the times that follow from it. */
void gg_network_size_messages(gg_network *network, double bytes);

/* Of a network that we generate: writes the links from one node to another, joined by an arc or not, and returns their
 * number. `links` needs room for `longest_route`. */
int gg_network_route(const gg_network *network, int from, int to, int *links);

/* Free it with g_free. */
char *gg_network_link_name(const gg_network *network, int link);

/* Of a map: writes the topology's edges that have a route over the map's edge, and returns their number. */
int gg_network_edges_over(const gg_network *network, int map_edge, int *edges);

/* Of a map: adds map_sites.csv, map_placement.csv and map_links.csv. */
void gg_network_write_map(const gg_network *network, gg_output *output);

/* Appends the topology as GraphML, with the latency of each edge. */
void gg_network_write_graphml(const gg_network *network, GString *text);

/* Adds platform.xml, deployment.xml, topology.graphml and the platform's profiles. */
bool gg_network_export(const gg_network *network, gg_output *output, gg_error *error);

#endif
