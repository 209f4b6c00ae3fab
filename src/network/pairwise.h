/* What a topology file or a matrix says about pairs of agents, on networks that otherwise go by agent: `access`, and
 * links around a server. */
#ifndef GG_NETWORK_PAIRWISE_H
#define GG_NETWORK_PAIRWISE_H

#include "network/network.h"

/* Each is NULL where nothing gives it. */
typedef struct gg_pairwise {
    const double *latency_s, *loss; /* per arc */
    const double *bandwidth;        /* per agent: of its path to the server */
} gg_pairwise;

/* A server stands at an agent's site, which this chooses. With `takes_bandwidth`, the file's bandwidths count too. */
bool gg_pairwise_read(gg_setup *setup, const gg_network *network, bool takes_bandwidth, gg_pairwise *pairs);

#endif
