/* The layers that wrap any transport. Each makes itself the sink of the one that it wraps. */
#ifndef GG_TRANSPORT_LAYERS_H
#define GG_TRANSPORT_LAYERS_H

#include "transport/transport.h"

/* Loses messages by chance and on arcs that are down, and adds `network.delay` to the rest. If it
 * `announces`, then for each message that is lost by chance a notice arrives when the message would have. */
gg_transport *gg_loss_wrap(const gg_transport_context *context, gg_transport *inner, bool announces);

/* Keeps each message until its arrival time, and then hands it up from an event of its own. */
gg_transport *gg_holding_wrap(const gg_transport_context *context, gg_transport *inner);

typedef struct gg_resend_options {
    double shortest_compute_s; /* limits how fast a sender can add messages */
    /* Asked before each repeat: whether the sender still cares about the message, which it first sent at `sent_s`. */
    bool (*is_wanted)(void *context, const gg_message *message, double sent_s);
    void *context;
} gg_resend_options;

/* Acknowledges each message, and repeats it until then. `inner` must hand messages up at their arrival time. */
gg_transport *gg_resend_wrap(const gg_transport_context *context, gg_transport *inner, gg_resend_options options);

#endif
