/* Loss and delay. A lost message uses the network like any other. */
#include <math.h>

#include "transport/layers.h"

typedef struct {
    gg_transport base;
    gg_transport_context context;
    bool *in_burst; /* per arc: the state of its Gilbert-Elliott chain; NULL for independent loss */
} lossy;

/* The numbers depend on the message alone, so they are the same on every transport. */
static gg_random random_for(const lossy *self, gg_purpose purpose, const gg_message *message) {
    const gg_network *network = self->context.network;
    const uint64_t from = (uint64_t)network->topology->graph.in_from[message->arc];
    return gg_random_at(self->context.seed, purpose, from << 32 | (uint64_t)network->receiver[message->arc],
                        (uint64_t)message->label.sequence,
                        2 * (uint64_t)message->attempt + message->is_acknowledgement);
}

static bool is_lost_by_chance(const lossy *self, const gg_message *message) {
    const gg_channel *channel = &self->context.network->channel;
    const double loss = channel->loss[message->arc];
    gg_random random = random_for(self, GG_RANDOM_LOSS, message);
    const double draw = gg_random_uniform(&random);
    if (!self->in_burst || loss == 0)
        return draw < loss;
    bool *in_burst = &self->in_burst[message->arc];
    const gg_burst_chain chain = gg_channel_chain(channel, loss);
    const bool lost = draw < (*in_burst ? channel->burst_loss : channel->calm_loss);
    *in_burst ^= gg_random_uniform(&random) < (*in_burst ? chain.leave : chain.enter);
    return lost;
}

static void send(gg_transport *transport, const gg_dispatch *dispatch) {
    const lossy *self = (lossy *)transport;
    const bool has_loss = self->context.network->channel.has_loss;
    for (int i = 0; i < dispatch->count; i++) {
        gg_message *message = dispatch->messages[i];
        message->is_lost =
            (has_loss && is_lost_by_chance(self, message)) || self->context.arc_state[message->arc] != GG_ARC_UP;
    }
    gg_transport_send(transport->inner, dispatch);
}

static void add_delay(void *context, gg_message *message) {
    const lossy *self = context;
    const gg_distribution *delay = &self->context.network->channel.delay;
    if (delay->kind == GG_CONSTANT) {
        message->arrival_s += delay->a;
    } else {
        gg_random random = random_for(self, GG_RANDOM_DELAY, message);
        message->arrival_s += gg_distribution_draw(delay, &random);
    }
    gg_transport_deliver(&self->base, message);
}

static void pass_loss(void *context, gg_message *message) {
    gg_transport_lose(context, message);
}

/* Each chain starts in its stationary distribution. */
static void start_bursts(lossy *self) {
    const gg_network *network = self->context.network;
    const int arcs = network->topology->graph.arcs;
    self->in_burst = GG_ARENA_NEW(self->context.arena, bool, arcs);
    for (int arc = 0; arc < arcs; arc++) {
        gg_random random = random_for(self, GG_RANDOM_BURSTS, &(gg_message){.arc = arc});
        const gg_burst_chain chain = gg_channel_chain(&network->channel, network->channel.loss[arc]);
        self->in_burst[arc] = gg_random_uniform(&random) < chain.burst_share;
    }
}

gg_transport *gg_loss_wrap(const gg_transport_context *context, gg_transport *inner) {
    static const gg_transport_ops ops = {.send = send};
    lossy *self = GG_ARENA_NEW(context->arena, lossy, 1);
    *self = (lossy){{&ops, inner}, *context};
    inner->sink = (gg_message_sink){add_delay, pass_loss, self};
    if (isfinite(context->network->channel.burst_length))
        start_bursts(self);
    return &self->base;
}
