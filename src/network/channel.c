#include "network/channel.h"

#include <math.h>

#include "base/units.h"

enum { SKIP, RESEND };

typedef struct {
    const gg_node *loss, *delay;
    double burst_length, burst_loss, calm_loss, resend_after, ack_size;
    int on_loss;
} settings;

const gg_key gg_channel_keys[] = {
    {GG_KEY(settings, loss, NODE, "0", "The share of messages that are lost, from 0 to 1; may differ per edge.")},
    {GG_KEY(settings, burst_length, REAL, "none",
            "Makes loss bursty (Gilbert-Elliott): the mean number of messages in a burst."),
     .min = 1, .max = 1e6, .flags = GG_OR_NONE},
    {GG_KEY(settings, burst_loss, REAL, "1", "The chance of loss within a burst."), .max = 1, .flags = GG_ABOVE_MIN},
    {GG_KEY(settings, calm_loss, REAL, "0", "The chance of loss between bursts."), .max = 1, .flags = GG_BELOW_MAX},
    {GG_KEY(settings, delay, NODE, "0",
            "Added to each message after its link: a time, or a distribution such as {exponential: 5ms}, which "
            "reorders.")},
    {GG_KEY(settings, on_loss, CHOICE, "skip", "Go on without a lost message, or send it until it is acknowledged."),
     .choices = "skip|resend"},
    {GG_KEY(settings, resend_after, TIME, "auto",
            "How long a sender waits for the acknowledgement; auto is 1.25 times the edge's slowest round trip, and at "
            "least 1ms."),
     .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {GG_KEY(settings, ack_size, SIZE, "40B", "An acknowledgement on the wire."), .max = 1e15, .flags = GG_ABOVE_MIN},
    {0}};

gg_burst_chain gg_channel_chain(const gg_channel *channel, double loss) {
    const double share = fmax(0, (loss - channel->calm_loss) / (channel->burst_loss - channel->calm_loss));
    return (gg_burst_chain){share, share / (1 - share) / channel->burst_length, 1 / channel->burst_length};
}

double gg_channel_loss_persistence(const gg_channel *channel, int arc) {
    if (isinf(channel->burst_length) || channel->loss[arc] == 0)
        return channel->loss[arc];
    /* It is the larger eigenvalue of diag(calm_loss, burst_loss) times the chain's transition matrix. */
    const gg_burst_chain chain = gg_channel_chain(channel, channel->loss[arc]);
    const double calm = channel->calm_loss * (1 - chain.enter), burst = channel->burst_loss * (1 - chain.leave);
    const double coupling = channel->calm_loss * chain.enter * channel->burst_loss * chain.leave;
    return (calm + burst + sqrt((calm - burst) * (calm - burst) + 4 * coupling)) / 2;
}

/* Refuses a loss that no chain with these bursts can have. */
static bool check_bursts(gg_setup *setup, const gg_channel *channel, double loss) {
    if (loss < channel->calm_loss || loss >= channel->burst_loss)
        return gg_setup_reject(setup, "loss", "the overall loss of %s must lie from calm_loss up to below burst_loss",
                               gg_number_text(loss).text);
    const double enter = gg_channel_chain(channel, loss).enter;
    return enter <= 1 || gg_setup_reject(setup, "burst_length", "a loss of %s needs a burst_length of at least %s",
                                         gg_number_text(loss).text,
                                         gg_quantity_text(enter * channel->burst_length, GG_KEY_REAL).text);
}

static bool read_loss(gg_setup *setup, const gg_topology *topology, const double *route_loss, gg_channel *channel) {
    const gg_key key = gg_loss_key();
    if (route_loss)
        gg_setup_resolve(setup, "loss", "file");
    channel->loss =
        route_loss ?: gg_spread_over_arcs(setup, gg_setup_given(setup, "loss"), &key, topology, gg_file_loss(topology));
    if (!channel->loss)
        return false;
    const bool is_bursty = isfinite(channel->burst_length);
    bool loses_all = false;
    for (int arc = 0; arc < topology->graph.arcs; arc++) {
        const double loss = channel->loss[arc];
        channel->has_loss |= loss > 0;
        loses_all |= loss == 1;
        if (is_bursty && loss > 0 && !check_bursts(setup, channel, loss))
            return false;
    }
    if (loses_all)
        gg_setup_note(
            setup,
            "a neighbour behind an edge with loss 1 is lossy and never counts as dead; to cut an edge, use a fault");
    if (!channel->has_loss)
        gg_setup_unused(setup, "burst_length");
    if (!channel->has_loss || !is_bursty) {
        gg_setup_unused(setup, "burst_loss");
        gg_setup_unused(setup, "calm_loss");
    }
    return true;
}

static bool check_resending(gg_setup *setup, const gg_topology *topology, const gg_channel *channel) {
    if (!channel->resends) {
        gg_setup_unused(setup, "resend_after");
        gg_setup_unused(setup, "ack_size");
    }
    return !channel->resends || !topology->graph.directed ||
           gg_setup_reject(setup, "on_loss",
                           "resend needs an undirected graph: an acknowledgement has no way back "
                           "along a directed edge");
}

bool gg_channel_read(gg_setup *setup, const gg_topology *topology, const double *route_loss, gg_channel *channel) {
    static const gg_key delay_key = {.name = "delay", .type = GG_KEY_TIME};
    settings given = {0};
    if (!gg_setup_bind(setup, gg_channel_keys, &given))
        return false;
    *channel = (gg_channel){.burst_length = given.burst_length,
                            .burst_loss = given.burst_loss,
                            .calm_loss = given.calm_loss,
                            .resends = given.on_loss == RESEND,
                            .resend_after_s = given.resend_after,
                            .ack_bytes = ceil(given.ack_size)};
    return read_loss(setup, topology, route_loss, channel) && check_resending(setup, topology, channel) &&
           gg_distribution_read(setup, given.delay, &delay_key, &channel->delay);
}
