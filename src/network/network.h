/* The `network` section: what carries the messages of a topology's arcs, and how well. */
#ifndef GG_NETWORK_NETWORK_H
#define GG_NETWORK_NETWORK_H

#include "base/output.h"
#include "network/engine.h"
#include "network/spread.h"

#define GG_REFERENCE_SPEED 1e9 /* flop/s of the host for which compute.time is given */

#define GG_UNKNOWN_ABSENCE_S 1e6 /* how long a host may be off where no profile tells */

typedef enum { GG_LINKS, GG_ACCESS, GG_PLATFORM } gg_network_kind;

/* A Gilbert-Elliott channel: each transmission is lost with the probability of the state, which then changes. */
typedef struct gg_bursts {
    double length; /* mean transmissions in the bad state; infinite for independent loss */
    double bad_loss, good_loss;
} gg_bursts;

/* What a platform file says that SimGrid does not tell. */
typedef struct gg_platform_facts {
    bool has_failures;           /* some host or link has a state profile */
    GHashTable *settings;        /* the names in its <config> */
    double longest_absence_s;    /* a host that is off for longer will not come back */
    double least_availability;   /* of any host's speed */
    GHashTable *least_bandwidth; /* link's name -> double *, from its profile */
    GPtrArray *profiles;         /* the files that it names, as written */
} gg_platform_facts;

typedef struct gg_placement {
    const char *host; /* NULL where the deployment is silent */
    int line;
} gg_placement;

typedef struct gg_network {
    gg_setup setup;
    const gg_topology *topology;
    gg_network_kind kind; /* links around a server are built as access */
    bool attached, has_server;
    bool flows;         /* SimGrid's flows carry the messages, and not the shortcut */
    bool predictable;   /* they should arrive when the shortcut says */
    double given_bytes; /* NaN unless the scenario sets the size */
    double message_bytes, ack_bytes;

    const double *loss; /* per arc */
    bool has_loss;
    gg_bursts bursts;
    gg_distribution delay;
    bool resend;
    double resend_after_s; /* NaN for auto */
    const gg_node *simgrid_options;

    /* Links: per arc. Access: per node, and a route's latency is the sum of its ends'. */
    double *link_latency_s, *bandwidth, *uplink, *downlink;

    const char *platform_path, *deployment_path;
    gg_platform_facts platform;
    gg_placement *placements; /* per node; NULL without a deployment */
    bool restart_blank;       /* after a failure that a profile causes */

    /* On a platform, the rest is known only after gg_network_open. */
    double *latency_s;  /* per arc */
    double *transmit_s; /* per arc: one message, while every arc that shares a link with it sends too */
    double *slowness;   /* per node: the worst time for work that takes 1 s on the reference host */
    gg_host **hosts;    /* per node */
    gg_link **links;
    int *route_start; /* on a platform: arc a needs links[route_start[a]], ..., links[route_start[a + 1] - 1] */
} gg_network;

void gg_network_catalog(GArray *entries);

typedef struct gg_network_request {
    const gg_topology *topology;
    bool has_server, attached;
} gg_network_request;

bool gg_network_build(const gg_setup *setup, gg_network_request request, gg_network *network);

/* Sets the size of a message, unless the scenario has, and the times that depend on it. */
void gg_network_set_size(gg_network *network, double bytes);

/* Calls `visit` for each SimGrid setting that the run has in addition to its platform's. SimGrid's default is a TCP
 * model, which multiplies latency by 13; ours is latency + size / bandwidth, unless the user has chosen. */
void gg_network_visit_settings(const gg_network *network,
                               void (*visit)(void *context, const char *name, const char *value), void *context);

/* Whether only SimGrid can tell that this network is valid. */
bool gg_network_needs_engine(const gg_network *network);

/* Creates the engine and the platform, and places the nodes. `arguments` may be NULL. */
bool gg_network_open(gg_network *network, const char *const *arguments, gg_error *error);
/* Places the nodes on the caller's engine: round-robin on `hosts`, or as on a platform when there are none. */
bool gg_network_attach(gg_network *network, const char *const *hosts, int host_count, gg_error *error);

/* The name of the node's host on a network that is not a platform; free it with g_free. */
char *gg_network_host_name(const gg_network *network, int node);

/* The Gilbert-Elliott chain that loses a share `loss` in the long run. */
typedef struct gg_burst_chain {
    double bad_share, enter, leave;
} gg_burst_chain;
gg_burst_chain gg_bursts_chain(const gg_bursts *bursts, double loss);
/* The factor by which the chance of a run of losses on the arc falls with each further one. */
double gg_network_loss_persistence(const gg_network *network, int arc);

/* Adds platform.xml, deployment.xml, topology.graphml and the platform's profiles. A platform must be open. */
bool gg_network_export(const gg_network *network, gg_output *output, gg_error *error);

#endif
