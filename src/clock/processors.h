/* What times computations on hosts that are shared or whose speed varies. */
#ifndef GG_CLOCK_PROCESSORS_H
#define GG_CLOCK_PROCESSORS_H

#include "clock/queue.h"

typedef struct gg_processors gg_processors;

/* The first member of an implementation's own, private struct. A node has at most one computation under way. */
struct gg_processors {
    /* Starts work that takes `reference_s` on the reference host. When it is done, `done` is scheduled. */
    void (*start)(gg_processors *processors, int node, double reference_s, gg_event *done);
    /* Abandons the node's computation, if it has one. */
    void (*cancel)(gg_processors *processors, int node);
};

#endif
