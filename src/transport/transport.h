/* How messages travel along arcs.
 *
 * A carrier knows when a message leaves its links, and nothing else. Layers wrap any carrier, and each other, behind
 * the same table:
 *
 *     engine  ->  resending  ->  holding  ->  loss and delay  ->  carrier
 *
 * Sending passes a message down. It comes back up exactly once, as arrived or as lost, unless the run ends first. */
#ifndef GG_TRANSPORT_TRANSPORT_H
#define GG_TRANSPORT_TRANSPORT_H

#include "network/network.h"
#include "transport/message.h"

typedef enum gg_arc_state {
    GG_ARC_UP,
    GG_ARC_DOWN,   /* its messages use the network, but are lost */
    GG_ARC_SEVERED /* a link of its route or the receiver's host is off, so nothing travels */
} gg_arc_state;

/* What is counted: docs/networks.md defines each. */
typedef struct gg_traffic {
    uint64_t messages, delivered, dropped, in_flight, late, skipped, resent, acknowledgements;
    double bytes;
} gg_traffic;

/* What every transport of a run works with. */
typedef struct gg_transport_context {
    const gg_network *network;
    uint64_t seed;
    gg_arena *arena;
    gg_queue *queue;
    gg_message_pool *pool;
    gg_traffic *traffic;
    const uint8_t *arc_state; /* of gg_arc_state */
} gg_transport_context;

/* Messages of one size, which one node sends at one instant, each on another arc. */
typedef struct gg_dispatch {
    gg_message *const *messages;
    int count;
    double bytes;
    bool is_full; /* they have the network's `message_bytes`, for which its times hold */
} gg_dispatch;

/* Where messages come back. Either function takes the message over. */
typedef struct gg_message_sink {
    /* The message has its `arrival_s`. A transport that knows that time early may call at once, even from `send`. */
    void (*arrived)(void *context, gg_message *message);
    /* Called as soon as the message's fate is sealed. */
    void (*lost)(void *context, gg_message *message);
    void *context;
} gg_message_sink;

/* How many messages may queue ahead of a new one: of a round's message, of a repeat, and of an answer, which someone
 * is waiting for. */
typedef enum gg_backlog { GG_BACKLOG_ROUND = 1, GG_BACKLOG_REPEAT = 32, GG_BACKLOG_ANSWER = 64 } gg_backlog;

typedef struct gg_transport gg_transport;

/* A carrier has all of these. A layer leaves out those that it would only pass on. */
typedef struct gg_transport_ops {
    void (*send)(gg_transport *transport, const gg_dispatch *dispatch);
    /* Loses the arc's messages that have not come back yet. Their transfers go on using the links, unless `abort`. */
    void (*cancel)(gg_transport *transport, int arc, bool abort);
    /* Whether more than `allowed` messages are queued on the arc. */
    bool (*is_backlogged)(const gg_transport *transport, int arc, gg_backlog allowed);
    /* When a message that is sent on the arc now would start on its way. */
    double (*estimate_start_s)(const gg_transport *transport, int arc);
    /* Ends all transfers, and returns how many counted messages have not come back. */
    uint64_t (*close)(gg_transport *transport);
} gg_transport_ops;

/* The first member of each transport's own, private struct. */
struct gg_transport {
    const gg_transport_ops *ops;
    gg_transport *inner;  /* NULL for a carrier */
    gg_message_sink sink; /* set by whoever stands above it */
};

/* The outermost of `transport` and what it wraps that has the operation. */
#define GG_TRANSPORT_FIND(transport, operation) \
    while (!(transport)->ops->operation)        \
    (transport) = (transport)->inner

static inline void gg_transport_send(gg_transport *transport, const gg_dispatch *dispatch) {
    GG_TRANSPORT_FIND(transport, send);
    transport->ops->send(transport, dispatch);
}

static inline void gg_transport_cancel(gg_transport *transport, int arc, bool abort) {
    GG_TRANSPORT_FIND(transport, cancel);
    transport->ops->cancel(transport, arc, abort);
}

static inline bool gg_transport_is_backlogged(const gg_transport *transport, int arc, gg_backlog allowed) {
    GG_TRANSPORT_FIND(transport, is_backlogged);
    return transport->ops->is_backlogged(transport, arc, allowed);
}

static inline double gg_transport_estimate_start_s(const gg_transport *transport, int arc) {
    GG_TRANSPORT_FIND(transport, estimate_start_s);
    return transport->ops->estimate_start_s(transport, arc);
}

static inline uint64_t gg_transport_close(gg_transport *transport) {
    GG_TRANSPORT_FIND(transport, close);
    return transport->ops->close(transport);
}

/* Hands a message back up. */
static inline void gg_transport_deliver(const gg_transport *transport, gg_message *message) {
    transport->sink.arrived(transport->sink.context, message);
}

static inline void gg_transport_lose(const gg_transport *transport, gg_message *message) {
    transport->sink.lost(transport->sink.context, message);
}

/* The time for which each message of a dispatch occupies an arc that takes `full_s` for a full one. */
static inline double gg_dispatch_time_s(const gg_dispatch *dispatch, const gg_network *network, double full_s) {
    return dispatch->is_full ? full_s : full_s * dispatch->bytes / network->message_bytes;
}

#endif
