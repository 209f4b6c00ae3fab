#include "transport/dedicated.h"

typedef struct {
    gg_transport base;
    const gg_network *network;
    const gg_queue *queue;
    gg_fifo_link *links; /* per arc */
} dedicated;

static void send(gg_transport *transport, const gg_dispatch *dispatch) {
    const dedicated *self = (dedicated *)transport;
    const double now_s = self->queue->now_s;
    for (int i = 0; i < dispatch->count; i++) {
        gg_message *message = dispatch->messages[i];
        gg_fifo_link *link = &self->links[message->arc];
        message->arrival_s = gg_fifo_push(link, now_s, gg_dispatch_time_s(dispatch, self->network, link->transmit_s));
        if (message->is_lost)
            gg_transport_lose(transport, message);
        else
            gg_transport_deliver(transport, message);
    }
}

/* Every message has already come back, so there is nothing to lose or to count. */
static void cancel(gg_transport *transport, int arc, bool abort) {
    (void)transport, (void)arc, (void)abort;
}

static uint64_t close_links(gg_transport *transport) {
    (void)transport;
    return 0;
}

static bool is_backlogged(const gg_transport *transport, int arc, gg_backlog allowed) {
    const dedicated *self = (const dedicated *)transport;
    return gg_fifo_is_backlogged(&self->links[arc], self->queue->now_s, allowed);
}

static double estimate_start_s(const gg_transport *transport, int arc) {
    const dedicated *self = (const dedicated *)transport;
    return gg_fifo_start_s(&self->links[arc], self->queue->now_s);
}

gg_transport *gg_dedicated_new(const gg_transport_context *context) {
    static const gg_transport_ops ops = {send, cancel, is_backlogged, estimate_start_s, close_links};
    const gg_network *network = context->network;
    const int arcs = network->topology->graph.arcs;
    dedicated *self = GG_ARENA_NEW(context->arena, dedicated, 1);
    *self = (dedicated){{&ops}, network, context->queue, GG_ARENA_NEW(context->arena, gg_fifo_link, arcs)};
    for (int arc = 0; arc < arcs; arc++)
        self->links[arc] = (gg_fifo_link){network->latency_s[arc], network->transmit_s[arc]};
    return &self->base;
}
