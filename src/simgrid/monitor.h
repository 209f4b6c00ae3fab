/* Following a platform whose hosts and links go off and on or change speed, by their profiles or at the caller's hand.
 *
 * SimGrid does not stop its clock for a change to something that it is not using. So each change is noted with its
 * time, and told to the listener when the queue gets there. The bridge must be in lockstep with SimGrid. */
#ifndef GG_SIMGRID_MONITOR_H
#define GG_SIMGRID_MONITOR_H

#include "simgrid/bridge.h"

/* These are called from an event of the queue. */
typedef struct gg_platform_listener {
    /* Some link of the arc's route is off, or all are on again. */
    void (*route_changed)(void *context, int arc, bool is_off);
    void (*host_changed)(void *context, int node, bool is_off);
    /* All that went off or on at this instant has been told. */
    void (*changes_ended)(void *context);
    /* The hosts that are off have been off for longer than any profile keeps one. This is called from a timer. */
    void (*hosts_gone)(void *context);
    /* These two may be NULL together. The speed is per core, and is told for one of the nodes on the host. */
    void (*bandwidth_changed)(void *context, int link, double bandwidth);
    void (*speed_changed)(void *context, int node, double speed);
    void *context;
} gg_platform_listener;

typedef struct gg_monitor gg_monitor;

gg_monitor *gg_monitor_start(gg_arena *arena, const gg_network *network, const gg_world *world, gg_bridge *bridge,
                             gg_queue *queue, gg_platform_listener listener);
void gg_monitor_stop(gg_monitor *monitor);

/* For a run that has nothing left to do: whether a host is off and may yet come back. If it then does not, the listener
 * hears `hosts_gone`. */
bool gg_monitor_await_hosts(gg_monitor *monitor);

#endif
