/* Watching a platform's hosts and links go off and on, by their state profiles or at the caller's hand. */
#ifndef GG_SIMGRID_FAILURES_H
#define GG_SIMGRID_FAILURES_H

#include "simgrid/bridge.h"

/* These are called from an event of the queue. */
typedef struct gg_failure_listener {
    /* Some link of the arc's route is off, or all are on again. */
    void (*route_changed)(void *context, int arc, bool is_off);
    void (*host_changed)(void *context, int node, bool is_off);
    /* All changes of this instant have been told. */
    void (*changes_ended)(void *context);
    /* The hosts that are off have been off for longer than any profile keeps one. This is called from a timer. */
    void (*hosts_gone)(void *context);
    void *context;
} gg_failure_listener;

typedef struct gg_failures gg_failures;

gg_failures *gg_failures_watch(gg_arena *arena, const gg_network *network, const gg_world *world, gg_bridge *bridge,
                               gg_queue *queue, gg_failure_listener listener);
void gg_failures_stop(gg_failures *failures);

/* For a run that has nothing left to do: whether a host is off and may yet come back. If it then does not, the listener
 * hears `hosts_gone`. */
bool gg_failures_await_hosts(gg_failures *failures);

#endif
