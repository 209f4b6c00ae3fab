/* What can happen to a message whatever carries it: loss, delay and resending. */
#ifndef GG_NETWORK_CHANNEL_H
#define GG_NETWORK_CHANNEL_H

#include "network/spread.h"

typedef struct gg_channel {
    const double *loss; /* per arc: the share of its messages that is lost in the long run */
    bool has_loss;

    /* Bursty loss is a Gilbert-Elliott chain. A message is lost with the chance of the state, which may then change. */
    double burst_length; /* the mean number of messages in a burst; infinite for independent loss */
    double burst_loss, calm_loss;

    gg_distribution delay;

    bool resends;
    double resend_after_s; /* NaN for auto */
    double ack_bytes;
} gg_channel;

extern const gg_key gg_channel_keys[];

/* Binds gg_channel_keys in the network's section. `route_loss` is per arc, from the physical links of a file, or NULL.
 */
bool gg_channel_read(gg_setup *setup, const gg_topology *topology, const double *route_loss, gg_channel *channel);

/* Describes one value of `loss`. */
static inline gg_key gg_loss_key(void) {
    return (gg_key){.name = "loss", .type = GG_KEY_REAL, .fallback = "0", .max = 1};
}

/* The share of messages that are sent within bursts, and the chances per message of entering and leaving a burst. */
typedef struct gg_burst_chain {
    double burst_share, enter, leave;
} gg_burst_chain;

/* The chain that loses the share `loss` in the long run. */
gg_burst_chain gg_channel_chain(const gg_channel *channel, double loss);

/* The number p for which m messages in a row are lost on the arc with a chance of about p^m. With independent loss it
 * is the loss itself. */
double gg_channel_loss_persistence(const gg_channel *channel, int arc);

#endif
