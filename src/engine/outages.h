/* Nodes and arcs going down and coming back: by the scenario's faults, and by the platform's own states.
 *
 * The scenario's faults leave SimGrid's hosts and links on, since a lost message uses the network like any other, and
 * since they may belong to someone else's simulation. */
#ifndef GG_ENGINE_OUTAGES_H
#define GG_ENGINE_OUTAGES_H

#include "engine/stepper.h"

typedef struct gg_outages gg_outages;

/* Schedules the scenario's faults. */
gg_outages *gg_outages_new(gg_context *context, gg_stepper *stepper, gg_inboxes *inboxes, gg_transport *transport);

/* The platform has switched a node's host, or a link of an arc's route. Call the third after all changes of one
 * instant. */
void gg_outages_switch_host(gg_outages *self, int node, bool is_off);
void gg_outages_switch_route(gg_outages *self, int arc, bool is_off);
void gg_outages_end_changes(gg_outages *self);

#endif
