/* Weighted max-min sharing of links among flows, as time goes by.
 *
 * All flows speed up together, each in proportion to its weight, and a flow stops speeding up when one of its links is
 * full. Its rate is then its weight times the `level` at which that link filled. This is how SimGrid's flow models
 * share links, but here a change costs only as much as the levels that it moves.
 *
 * A flow's own limit is a link that no other flow crosses. The units of amounts are the caller's: bytes on a network,
 * and flops where a "link" is a host's processor. */
#ifndef GG_SHARING_SHARING_H
#define GG_SHARING_SHARING_H

#include "base/arena.h"

typedef struct gg_sharing gg_sharing;
typedef struct gg_shared_link gg_shared_link;
typedef struct gg_shared_flow gg_shared_flow;

typedef enum gg_fill_rule {
    GG_FILL_BY_SUM,    /* full when the rates of its flows add up to its capacity */
    GG_FILL_BY_FASTEST /* a fat pipe: full when any one of its flows reaches its capacity */
} gg_fill_rule;

/* Returns a solver whose time is 0. It lives in the arena, and so do its links and flows. */
gg_sharing *gg_sharing_new(gg_arena *arena);

/* Adds a link. Its capacity, in amount per second, must be positive and finite. */
gg_shared_link *gg_sharing_add_link(gg_sharing *sharing, double capacity, gg_fill_rule rule);

/* Adds an idle flow over `hops` > 0 links, which may be started any number of times. A link that the route names twice
 * carries the flow twice. `context` is what gg_sharing_advance reports. */
gg_shared_flow *gg_sharing_add_flow(gg_sharing *sharing, gg_shared_link *const *route, int hops, double weight,
                                    void *context);

/* The next three act at the solver's present time. Rates are worked out later, once for all that happens at a time. */

/* Makes each of the idle flows carry `amount` >= 0. Flows of equal weight whose routes begin with the same link are
 * cheapest when they are started in one call. */
void gg_sharing_start(gg_sharing *sharing, gg_shared_flow *const *flows, int count, double amount);
/* Makes a running flow idle, without reporting its end. */
void gg_sharing_stop(gg_sharing *sharing, gg_shared_flow *flow);
void gg_sharing_set_capacity(gg_sharing *sharing, gg_shared_link *link, double capacity);

/* Returns when the next flow ends if nothing changes before; infinity if none is running. */
double gg_sharing_next_end_s(gg_sharing *sharing);

/* Moves the present time forward to `time_s`, which must not be past gg_sharing_next_end_s. Returns how many flows end
 * then, and points `ended` at their contexts, which stay there until the next call. Those flows are idle again. */
int gg_sharing_advance(gg_sharing *sharing, double time_s, void *const **ended);

/* Returns the present rate of a flow, in amount per second; 0 if it is idle. */
double gg_sharing_rate(gg_sharing *sharing, const gg_shared_flow *flow);

#endif
