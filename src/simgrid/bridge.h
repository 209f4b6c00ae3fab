/* Firing a queue's events from SimGrid's clock.
 *
 * The bridge keeps one SimGrid timer, set for the next event. An event that ends a computation is fired by its node's
 * actor, on the node's host. Only one actor runs at a time, so the queue's order always holds. */
#ifndef GG_SIMGRID_BRIDGE_H
#define GG_SIMGRID_BRIDGE_H

#include "clock/queue.h"
#include "simgrid/world.h"

typedef struct gg_bridge gg_bridge;

typedef struct gg_bridge_options {
    const gg_network *network;
    const gg_world *world;
    gg_queue *queue;
    const bool *is_stopped; /* no event is fired once this is true */

    /* Whether SimGrid's models or profiles take part in the run. Every event then waits for SimGrid's clock. */
    bool is_lockstep;
    /* Otherwise, the actors whose computations end within this time of each other are woken in one step of SimGrid's
     * clock, which saves most of its cost. It pays when no computation is shorter. 0 wakes each on its own. */
    double batch_s;
    /* Whether every event is fired from the timer, on the main stack. The actors then only stand for their nodes. */
    bool uses_main_stack;

    /* Called from a timer when the run has stopped, or no event is left. In the second case it may be called again. */
    void (*on_rest)(void *context);
    /* May be NULL. Told of the next event and of the two that may follow it, while an earlier one is being fired. */
    void (*prefetch)(void *context, const gg_event *event, bool is_next);
    void *context;
} gg_bridge_options;

/* The queue's time 0 is now on SimGrid's clock. */
gg_bridge *gg_bridge_new(gg_arena *arena, gg_bridge_options options);

/* Starts an actor for each node whose host is on, and the timer. */
void gg_bridge_start(gg_bridge *bridge);

/* Ends all actors and the timer. */
void gg_bridge_stop(gg_bridge *bridge);

/* SimGrid's clock, in the queue's time. */
double gg_bridge_simgrid_s(const gg_bridge *bridge);

/* Makes the bridge look at the queue again. Call it after a change that was not made by an event. */
void gg_bridge_notify(gg_bridge *bridge);

/* Holds all events back until SimGrid's clock reaches `until_s`, or until the next gg_bridge_notify. */
void gg_bridge_hold(gg_bridge *bridge, double until_s);

/* The bridge counts flows and executions, since a run with any under way is not stuck. Returns `activity`. */
gg_activity *gg_bridge_track(gg_bridge *bridge, gg_activity *activity);
void gg_bridge_release(gg_bridge *bridge, gg_activity *activity);
bool gg_bridge_has_activities(const gg_bridge *bridge);

/* Starts the flow at this instant, from the timer. */
void gg_bridge_start_flow(gg_bridge *bridge, gg_activity *flow);

/* SimGrid kills an actor when its host goes off. Until it is started again, the node's computations never end. */
void gg_bridge_note_killed(gg_bridge *bridge, int node);
bool gg_bridge_is_killed(const gg_bridge *bridge, int node);
void gg_bridge_start_actor(gg_bridge *bridge, int number);

#endif
