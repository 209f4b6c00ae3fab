/* Graphs that change from round to round. */
#ifndef GG_GRAPH_CHANGES_H
#define GG_GRAPH_CHANGES_H

#include "graph/topology.h"

/* With one random peer a round: each agent sends to one recipient, or agents form pairs. */
typedef enum gg_exchange { GG_EXCHANGE_PUSH, GG_EXCHANGE_PAIR } gg_exchange;

struct gg_changes {
    int period;             /* 0 for random peers */
    const gg_graph *phases; /* round k uses phases[(k - 1) % period] */
    bool is_drawn; /* the phases stand for random rounds, so their mean matrix describes them, and not their product */
    gg_exchange exchange;
    uint64_t seed;
};

/* With random peers a node and the round's senders get equal weights. This sets their expectation, per arc. */
void gg_peers_mean_weights(const gg_topology *topology, double *arc_weights);

#endif
