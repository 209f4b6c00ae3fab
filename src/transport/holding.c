/* Holding messages until they arrive, for a receiver that acts on each at that moment. */
#include "transport/layers.h"

typedef struct {
    gg_transport base;
    gg_queue *queue;
    int arcs;
    gg_message **held; /* per arc: a list, in no order */
} holding;

static void release(holding *self, gg_message *message) {
    gg_queue_cancel(self->queue, &message->event);
    *(message->previous ? &message->previous->next : &self->held[message->arc]) = message->next;
    if (message->next)
        message->next->previous = message->previous;
}

static void arrive(void *context, gg_event *event) {
    holding *self = context;
    gg_message *message = GG_OWNER(gg_message, event, event);
    release(self, message);
    message->arrival_s = self->queue->now_s;
    gg_transport_deliver(&self->base, message);
}

static void hold(void *context, gg_message *message) {
    holding *self = context;
    message->previous = NULL;
    message->next = self->held[message->arc];
    if (message->next)
        message->next->previous = message;
    self->held[message->arc] = message;
    message->event = (gg_event){arrive, self, gg_rank(GG_TURN_ARRIVAL, gg_message_tiebreak(message))};
    gg_queue_set(self->queue, &message->event, message->arrival_s);
}

static void pass_loss(void *context, gg_message *message) {
    gg_transport_lose(context, message);
}

static void cancel(gg_transport *transport, int arc, bool abort) {
    holding *self = (holding *)transport;
    gg_transport_cancel(transport->inner, arc, abort);
    for (gg_message *message; (message = self->held[arc]);) {
        release(self, message);
        gg_transport_lose(transport, message);
    }
}

static uint64_t close_layer(gg_transport *transport) {
    const holding *self = (holding *)transport;
    uint64_t in_flight = gg_transport_close(transport->inner);
    for (int arc = 0; arc < self->arcs; arc++)
        for (const gg_message *message = self->held[arc]; message; message = message->next)
            in_flight += gg_message_is_counted(message);
    return in_flight;
}

gg_transport *gg_holding_wrap(const gg_transport_context *context, gg_transport *inner) {
    static const gg_transport_ops ops = {.cancel = cancel, .close = close_layer};
    const int arcs = context->network->topology->graph.arcs;
    holding *self = GG_ARENA_NEW(context->arena, holding, 1);
    *self = (holding){{&ops, inner}, context->queue, arcs, GG_ARENA_NEW(context->arena, gg_message *, arcs)};
    inner->sink = (gg_message_sink){hold, pass_loss, self};
    return &self->base;
}
