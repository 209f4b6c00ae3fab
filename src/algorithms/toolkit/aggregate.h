/* Rules that replace a weighted average, so that a few bad vectors cannot drag it far. */
#ifndef GG_ALGORITHMS_TOOLKIT_AGGREGATE_H
#define GG_ALGORITHMS_TOOLKIT_AGGREGATE_H

#include "gossipgrid/algorithm.h"

enum { GG_AGGREGATE_MEAN, GG_AGGREGATE_TRIMMED_MEAN, GG_AGGREGATE_MEDIAN, GG_AGGREGATE_CLIPPED };

typedef struct gg_aggregation {
    int rule;
    int64_t trim;
    double radius; /* NaN for auto */
    bool is_taken; /* by the algorithm's set-up */

    /* The vectors that have been gathered, and room to work in. */
    int count;
    const double **vectors;
    double *weights, *distances, *columns;
} gg_aggregation;

extern const gg_key gg_aggregation_keys[];

/* Completes an aggregation whose keys are bound, for agents on `graph` of which `attackers` are bad. */
void gg_aggregation_prepare(gg_setup *setup, gg_aggregation *self, const gg_graph *graph, int attackers);

/* Gathers one vector, which must stay as it is until gg_aggregation_finish. A node may add one more than it has
 * senders. */
static inline void gg_aggregation_add(gg_aggregation *self, const double *vector, double weight) {
    self->vectors[self->count] = vector;
    self->weights[self->count++] = weight;
}

/* Combines the gathered vectors, of which there must be one, and forgets them. The weights sum to 1, and the trimmed
 * mean and the median ignore them. Clipping is around `centre`. `result` may be `centre` or the first vector. */
void gg_aggregation_finish(gg_aggregation *self, int size, const double *centre, double *result);

#endif
