/* The carrier in which each message is one of SimGrid's flows. It serves any network, and is the others' reference. */
#ifndef GG_TRANSPORT_FLOWS_H
#define GG_TRANSPORT_FLOWS_H

#include "simgrid/bridge.h"
#include "transport/transport.h"

/* The bridge must be in lockstep with SimGrid. Messages come back from inside SimGrid's models, where no algorithm may
 * run, so this carrier needs the holding layer. */
gg_transport *gg_flows_new(const gg_transport_context *context, const gg_world *world, gg_bridge *bridge);

#endif
