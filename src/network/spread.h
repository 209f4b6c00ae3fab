/* Settings that may differ between agents or between edges, and distributions. */
#ifndef GG_NETWORK_SPREAD_H
#define GG_NETWORK_SPREAD_H

#include "gossipgrid/random.h"
#include "graph/topology.h"

typedef enum { GG_CONSTANT, GG_UNIFORM, GG_EXPONENTIAL, GG_NORMAL, GG_LOGNORMAL, GG_PARETO } gg_distribution_kind;

typedef struct gg_distribution {
    gg_distribution_kind kind;
    double a, b;
} gg_distribution;

/* A single value, or {uniform: [low, high]}, {exponential: mean}, {normal: [mean, deviation]},
 * {lognormal: [median, sigma]} or {pareto: [minimum, shape]}. `key` gives the name, type and bounds of one value. */
bool gg_distribution_read(gg_setup *setup, const gg_node *node, const gg_key *key, gg_distribution *distribution);
/* Always positive, but for a constant 0: the normal distribution is cut off below. */
double gg_distribution_draw(const gg_distribution *distribution, gg_random *random);
/* The largest value or, where there is none, the 99th percentile. */
double gg_distribution_high(const gg_distribution *distribution);
/* The median or, for the normal distribution, a value near it. */
double gg_distribution_typical(const gg_distribution *distribution);
/* The distribution of `factor` times a draw. */
gg_distribution gg_distribution_scaled(gg_distribution distribution, double factor);

/* One value per agent, from a distribution, a list, or a map such as {3: 10, default: 1}. `key->fallback` is the
 * value where none is given, and `node` may be NULL. Returns NULL on bad input. */
double *gg_spread_over_agents(gg_setup *setup, const gg_node *node, const gg_key *key, int agents);

/* What a topology file gives for one quantity: its values, which may be NULL, or why they cannot be used. */
typedef struct gg_file_values {
    const double *values;
    const char *fault;
} gg_file_values;

static inline gg_file_values gg_file_latency(const gg_topology *topology) {
    return (gg_file_values){topology->latency_s, topology->faults.latency};
}

static inline gg_file_values gg_file_bandwidth(const gg_topology *topology) {
    return (gg_file_values){topology->bandwidth, topology->faults.bandwidth};
}

static inline gg_file_values gg_file_loss(const gg_topology *topology) {
    return (gg_file_values){topology->loss, topology->faults.loss};
}

/* Whether a key takes its values from the topology file: it says `file`, or it is absent and the file has them. */
bool gg_spread_takes_file(const gg_node *node, gg_file_values file);

/* As gg_spread_over_agents, but where the key takes the file's values per node, it gets those. */
double *gg_spread_over_nodes(gg_setup *setup, const gg_node *node, const gg_key *key, int agents, gg_file_values file);

/* One value per arc, likewise; a map names an edge as 0-1. Also {matrix: FILE or rows, unit: ms}, and `file`, the
 * default where the topology file has values per edge. */
double *gg_spread_over_arcs(gg_setup *setup, const gg_node *node, const gg_key *key, const gg_topology *topology,
                            gg_file_values file);

#endif
