/* `network.on_loss: resend`. A sender keeps each message until it is acknowledged, and sends it again after each silent
 * round trip. The wait does not grow: loss here is by chance and not by congestion, so backing off would only add time.
 */
#include <math.h>

#include "transport/layers.h"

static const double SHORTEST_PATIENCE_S = 1e-3;

/* One message, with all its copies and acknowledgements. */
typedef struct gg_parcel {
    gg_event timer;
    gg_message *original; /* NULL once the sender is done with it */
    double sent_s, bytes;
    bool is_full;
    bool is_delivered; /* so a further copy is a duplicate */
    int references;    /* the sender's, and one for each copy or acknowledgement on its way */
    struct gg_parcel *next_free;
} parcel;

typedef struct {
    int opposite; /* the arc on which acknowledgements return */
    int unacknowledged;
    double patience_s; /* how long the sender waits for one */
} arc_state;

typedef struct {
    gg_transport base;
    gg_transport_context context;
    gg_resend_options options;
    arc_state *arcs;
    parcel *free_list;
} resending;

static void unreference(resending *self, parcel *item) {
    if (--item->references == 0) {
        item->next_free = self->free_list;
        self->free_list = item;
    }
}

/* The sender is done with the message, because it was acknowledged or is no longer wanted. */
static void stop_sending(resending *self, parcel *item) {
    if (!item->original)
        return;
    self->arcs[item->original->arc].unacknowledged--;
    gg_queue_cancel(self->context.queue, &item->timer);
    gg_message_free(self->context.pool, g_steal_pointer(&item->original));
    unreference(self, item);
}

static gg_message *copy_of(const resending *self, const gg_message *message) {
    gg_message *copy = gg_message_share(self->context.pool, message->owner, message->arc, message->label);
    copy->attempt = message->attempt;
    copy->path = message->path;
    copy->is_reply = message->is_reply;
    return copy;
}

static void send_one(resending *self, gg_message *message, parcel *item, double bytes, bool is_full) {
    message->parcel = item;
    item->references++;
    self->context.traffic->bytes += bytes;
    gg_transport_send(self->base.inner, &(gg_dispatch){&message, 1, bytes, is_full});
}

/* The wait starts when the link has sent what is ahead. */
static void start_timer(resending *self, parcel *item) {
    const int arc = item->original->arc;
    gg_queue_set(self->context.queue, &item->timer,
                 gg_transport_estimate_start_s(self->base.inner, arc) + self->arcs[arc].patience_s);
}

static void send_again(void *context, gg_event *event) {
    resending *self = context;
    parcel *item = GG_OWNER(parcel, timer, event);
    gg_message *original = item->original;
    if (!self->options.is_wanted(self->options.context, original, item->sent_s)) {
        stop_sending(self, item);
        return;
    }
    start_timer(self, item);
    if (gg_transport_is_backlogged(self->base.inner, original->arc, GG_BACKLOG_REPEAT))
        return;
    original->attempt++;
    self->context.traffic->messages++;
    self->context.traffic->resent++;
    send_one(self, copy_of(self, original), item, item->bytes, item->is_full);
}

static void send(gg_transport *transport, const gg_dispatch *dispatch) {
    resending *self = (resending *)transport;
    for (int i = 0; i < dispatch->count; i++) {
        gg_message *message = dispatch->messages[i];
        parcel *item = self->free_list ? self->free_list : GG_ARENA_NEW(self->context.arena, parcel, 1);
        self->free_list = item->next_free;
        const uint64_t tiebreak = (uint64_t)message->arc << 34 | ((uint64_t)message->label.sequence & 0x3ffffffff);
        *item = (parcel){.timer = {send_again, self, gg_rank(GG_TURN_RESEND, tiebreak)},
                         .original = copy_of(self, message),
                         .sent_s = self->context.queue->now_s,
                         .bytes = dispatch->bytes,
                         .is_full = dispatch->is_full,
                         .references = 2};
        message->parcel = item;
        self->arcs[message->arc].unacknowledged++;
        start_timer(self, item);
    }
    gg_transport_send(transport->inner, dispatch);
}

static void acknowledge(resending *self, const gg_message *message) {
    const int opposite = self->arcs[message->arc].opposite;
    if (gg_transport_is_backlogged(self->base.inner, opposite, GG_BACKLOG_ANSWER))
        return;
    gg_message *answer = gg_message_share(self->context.pool, NULL, opposite, message->label);
    answer->is_acknowledgement = true;
    answer->attempt = message->attempt;
    self->context.traffic->acknowledgements++;
    send_one(self, answer, message->parcel, self->context.network->channel.ack_bytes, false);
}

/* Only the first copy that arrives goes up. */
static void on_arrival(void *context, gg_message *message) {
    resending *self = context;
    parcel *item = message->parcel;
    const bool is_new = !message->is_acknowledgement && !item->is_delivered;
    if (message->is_acknowledgement) {
        stop_sending(self, item);
    } else {
        item->is_delivered = true;
        self->context.traffic->delivered += !is_new;
        self->context.traffic->late += !is_new;
        acknowledge(self, message);
    }
    unreference(self, item);
    if (is_new)
        gg_transport_deliver(&self->base, message);
    else
        gg_message_free(self->context.pool, message);
}

/* Every lost copy goes up, to be counted. */
static void on_loss(void *context, gg_message *message) {
    resending *self = context;
    unreference(self, message->parcel);
    gg_transport_lose(&self->base, message);
}

/* A sender that is never answered must not keep messages without end, so their number is limited to a few times what
 * it can send in a round trip. */
static bool is_backlogged(const gg_transport *transport, int number, gg_backlog allowed) {
    const resending *self = (const resending *)transport;
    const arc_state *arc = &self->arcs[number];
    const double spacing_s = fmax(self->options.shortest_compute_s, self->context.network->transmit_s[number]);
    return gg_transport_is_backlogged(transport->inner, number, allowed) ||
           (allowed == GG_BACKLOG_ROUND && arc->unacknowledged > 16 + 4 * arc->patience_s / spacing_s);
}

/* A quarter more than the slowest round trip, in which the acknowledgement queues behind a message. */
static double patience_s(const gg_network *network, int there, int back) {
    const gg_channel *channel = &network->channel;
    if (!isnan(channel->resend_after_s))
        return channel->resend_after_s;
    const double trip_s = network->latency_s[there] + network->transmit_s[there] + network->latency_s[back] +
                          network->transmit_s[back] * (1 + channel->ack_bytes / network->message_bytes) +
                          2 * gg_distribution_high(&channel->delay);
    return fmax(SHORTEST_PATIENCE_S, 1.25 * trip_s);
}

gg_transport *gg_resend_wrap(const gg_transport_context *context, gg_transport *inner, gg_resend_options options) {
    static const gg_transport_ops ops = {.send = send, .is_backlogged = is_backlogged};
    const gg_network *network = context->network;
    const gg_graph *graph = &network->topology->graph;
    resending *self = GG_ARENA_NEW(context->arena, resending, 1);
    *self = (resending){{&ops, inner}, *context, options, GG_ARENA_NEW(context->arena, arc_state, graph->arcs)};
    inner->sink = (gg_message_sink){on_arrival, on_loss, self};
    for (int arc = 0; arc < graph->arcs; arc++) {
        const int opposite = gg_graph_arc(graph, network->receiver[arc], graph->in_from[arc]);
        self->arcs[arc] = (arc_state){.opposite = opposite, .patience_s = patience_s(network, arc, opposite)};
    }
    return &self->base;
}
