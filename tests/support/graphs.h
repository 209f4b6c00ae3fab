/* Topologies and mixing weights, built without the rest of a model. */
#ifndef GG_TESTS_GRAPHS_H
#define GG_TESTS_GRAPHS_H

#include "graph/mixing.h"
#include "support/support.h"

typedef struct test_graph {
    gg_topology *topology;
    gg_weights *weights;
    const char *notes;
    const char *refusal; /* "(accepted)", or the message */
} test_graph;

/* `keys` is the inside of the topology section, as "kind: ring, agents: 5". `mixing` may be NULL. */
test_graph try_graph(const char *keys, const char *mixing, uint64_t seed);
/* The same with seed 1, abandoning the test if it is refused. */
test_graph graph_of(const char *keys, const char *mixing);

/* "0-1 0-2", or with > for -, in ascending order. */
const char *edges_of(const gg_topology *topology);
/* The facts of `check`. */
json_t *facts_of(gg_topology *topology);

#endif
