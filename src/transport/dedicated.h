/* The carrier for a link of its own on every arc. */
#ifndef GG_TRANSPORT_DEDICATED_H
#define GG_TRANSPORT_DEDICATED_H

#include "transport/transport.h"

/* A link that sends its messages one after another, in the order in which it got them. */
typedef struct gg_fifo_link {
    double latency_s, transmit_s;
    double free_s; /* when it will have sent all that it was given */
} gg_fifo_link;

static inline double gg_fifo_start_s(const gg_fifo_link *link, double now_s) {
    return link->free_s > now_s ? link->free_s : now_s;
}

/* Queues a message that occupies the link for `duration_s`, and returns when it comes out at the far end. */
static inline double gg_fifo_push(gg_fifo_link *link, double now_s, double duration_s) {
    link->free_s = gg_fifo_start_s(link, now_s) + duration_s;
    return link->free_s + link->latency_s;
}

static inline bool gg_fifo_is_backlogged(const gg_fifo_link *link, double now_s, gg_backlog allowed) {
    return link->free_s - now_s > (int)allowed * link->transmit_s;
}

/* Nothing is shared, so every arrival time is known at sending, and the message comes back at once. */
gg_transport *gg_dedicated_new(const gg_transport_context *context);

#endif
