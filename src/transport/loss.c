/* Loss and delay. A lost message uses the network like any other. */
#include <math.h>

#include "math/philox.h"
#include "transport/layers.h"

typedef struct {
    gg_transport base;
    gg_transport_context context;
    gg_message **replaced; /* room for a dispatch in which notices stand for lost messages; NULL without notices */
    bool *in_burst;        /* per arc: the state of its Gilbert-Elliott chain; NULL for independent loss */
} lossy;

/* The numbers depend on the message alone, so they are the same on every transport. */
static inline gg_random random_for(const lossy *self, gg_purpose purpose, const gg_message *message) {
    const gg_network *network = self->context.network;
    const uint64_t from = (uint64_t)network->topology->graph.in_from[message->arc];
    return gg_random_at(self->context.seed, purpose, from << 32 | (uint64_t)network->receiver[message->arc],
                        (uint64_t)message->label.sequence,
                        2 * (uint64_t)message->attempt + message->is_acknowledgement);
}

static inline bool is_lost_by_chance(const lossy *self, const gg_message *message) {
    const gg_channel *channel = &self->context.network->channel;
    const double loss = channel->loss[message->arc];
    const gg_random random = random_for(self, GG_RANDOM_LOSS, message);
    const philox4x64_ctr_t words = gg_philox_block(&random);
    const double draw = gg_philox_uniform(words.v[0]);
    if (!self->in_burst || loss == 0)
        return draw < loss;
    bool *in_burst = &self->in_burst[message->arc];
    const gg_burst_chain chain = gg_channel_chain(channel, loss);
    const bool lost = draw < (*in_burst ? channel->burst_loss : channel->calm_loss);
    *in_burst ^= gg_philox_uniform(words.v[1]) < (*in_burst ? chain.leave : chain.enter);
    return lost;
}

/* The message is lost at once, and a notice of the same size makes its journey. */
static gg_message *replace_by_notice(const lossy *self, gg_message *message) {
    gg_message *notice = gg_message_share(self->context.pool, NULL, message->arc, message->label);
    notice->is_notice = true;
    notice->path = message->path;
    notice->is_reply = message->is_reply;
    gg_transport_lose(&self->base, message);
    return notice;
}

static void send(gg_transport *transport, const gg_dispatch *dispatch) {
    const lossy *self = (lossy *)transport;
    const uint8_t *arc_state = self->context.arc_state;
    const bool has_loss = self->context.network->channel.has_loss;
    for (int i = 0; i < dispatch->count; i++) {
        gg_message *message = dispatch->messages[i];
        message->is_lost = (has_loss && is_lost_by_chance(self, message)) | (arc_state[message->arc] != GG_ARC_UP);
    }
    gg_dispatch onward = *dispatch;
    for (int i = 0; self->replaced && i < dispatch->count; i++) {
        gg_message *message = dispatch->messages[i];
        const bool is_announced = message->is_lost && arc_state[message->arc] == GG_ARC_UP;
        self->replaced[i] = is_announced ? replace_by_notice(self, message) : message;
        onward.messages = self->replaced;
    }
    gg_transport_send(transport->inner, &onward);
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

gg_transport *gg_loss_wrap(const gg_transport_context *context, gg_transport *inner, bool announces) {
    static const gg_transport_ops ops = {.send = send};
    lossy *self = GG_ARENA_NEW(context->arena, lossy, 1);
    *self = (lossy){{&ops, inner}, *context};
    inner->sink = (gg_message_sink){add_delay, pass_loss, self};
    if (announces && context->network->channel.has_loss)
        self->replaced = GG_ARENA_NEW(context->arena, gg_message *, context->network->topology->graph.nodes);
    if (isfinite(context->network->channel.burst_length))
        start_bursts(self);
    return &self->base;
}
