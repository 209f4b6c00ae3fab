/* The carrier for links that messages share. It gives the times of SimGrid's plain flow model, from a solver of our own
 * that is much faster. */
#ifndef GG_TRANSPORT_SHARED_H
#define GG_TRANSPORT_SHARED_H

#include "transport/transport.h"

/* Messages come back when they leave their links, from an event of the queue. The sink must not send from there. */
gg_transport *gg_shared_new(const gg_transport_context *context);

/* From now on the network's link of that number has this bandwidth. The platform must have a bandwidth profile. */
void gg_shared_set_bandwidth(gg_transport *transport, int link, double bandwidth);

#endif
