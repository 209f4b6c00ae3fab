/* Finding levels. Settling a link finds the level at which its flows fill it, each held to what its other links allow.
 *
 * That unsettles the links that its flows cross, if they are full or become so. The lowest level is right as soon as
 * its link is settled, then the next, and so on; so taking the lowest first seldom settles a link twice. */
#include "sharing/state.h"

/* The level at which the link's own flows take what its guests leave. Without any it is 0 if the guests need more. */
static inline double filling_level(const gg_sharing *sharing, const gg_shared_link *link) {
    if (link->flows.count == 0)
        return link->guest_rate + link->convoy_rate > link->capacity * (1 + sharing->tolerance) ? 0 : INFINITY;
    return (link->capacity - link->guest_rate) / link->own_weight;
}

void gg_link_unsettle(gg_sharing *sharing, gg_shared_link *link) {
    if (link->unsettled_item.place != GG_NOWHERE)
        return;
    /* The key is a guess at the new level. It puts an overfull link before those that overfilled it. */
    double guess = link->level;
    if (guess == INFINITY && link->guest_rate > link->capacity)
        guess = link->highest_guest * link->capacity / link->guest_rate;
    else if (guess == INFINITY)
        guess = 0;
    gg_heap_set(&sharing->unsettled, sharing->arena, &link->unsettled_item, guess);
}

/* Takes over the bundle of guests that is booked highest, if that is above `level`. Returns whether it did. */
static inline bool take_guests_above(gg_sharing *sharing, gg_shared_link *link, double level) {
    const double limit = MAX(level, 0) * (1 + sharing->tolerance);
    if (link->highest_guest <= limit)
        return false;
    const gg_bundle *bundle = gg_bundles_highest_guest(link);
    if (!bundle || bundle->booked <= limit)
        return false;
    for (gg_hop *hop; (hop = bundle->hops);)
        gg_flow_attach(sharing, hop, gg_flow_detach(sharing, hop->flow), 0);
    return true;
}

/* Returns the hop of the lowest level among those that are not at `except`, or NULL if there are none. */
static gg_hop *lowest_hop(gg_shared_flow *flow, const gg_shared_link *except) {
    gg_hop *lowest = NULL;
    for (gg_hop *hop = flow->hops; hop < flow->hops + flow->hop_count; hop++)
        if (hop->link != except && (!lowest || hop->link->level < lowest->link->level))
            lowest = hop;
    return lowest;
}

/* Gives away the link's own flows that another link holds below `level`. Returns whether there were any. */
static inline bool give_flows_below(gg_sharing *sharing, gg_shared_link *link, double level) {
    gg_bundles_list_held_below(sharing, link, level * (1 - sharing->tolerance));
    for (int k = 0; k < sharing->visits.count; k++)
        for (const gg_bundle *bundle = sharing->visits.items[k]; bundle->hops;) {
            gg_hop *hop = lowest_hop(bundle->hops->flow, link);
            gg_flow_attach(sharing, hop, gg_flow_detach(sharing, hop->flow), hop->link->level);
        }
    return sharing->visits.count > 0;
}

/* Each flow that is taken or given raises the level, so no guest has to be taken after a flow was given. */
static double share_link(gg_sharing *sharing, gg_shared_link *link) {
    double level = filling_level(sharing, link);
    if ((link->reservations > 0 || link->convoy_hops) && level < INFINITY) {
        while (link->convoy_hops)
            gg_convoy_dissolve(sharing, link->convoy_hops->flow->convoy);
        gg_bundles_end_reservations(sharing, link);
        level = filling_level(sharing, link);
    }
    while (take_guests_above(sharing, link, level))
        level = filling_level(sharing, link);
    while (link->out.count > 0 && give_flows_below(sharing, link, level))
        level = link->flows.count > 0 ? filling_level(sharing, link) : INFINITY;
    return level;
}

/* The largest weight among the fat pipe's flows that their other links allow to reach its capacity; 0 if none. */
static double heaviest_at_capacity(gg_sharing *sharing, gg_shared_link *pipe) {
    const double rate = pipe->capacity * (1 - sharing->tolerance);
    double heaviest = 0;
    for (int place = 0; place < pipe->flows.count && heaviest < pipe->heaviest; place++) {
        gg_shared_flow *flow = gg_own_flow(pipe, place);
        const gg_hop *other = flow->weight > heaviest ? lowest_hop(flow, pipe) : NULL;
        if (flow->weight > heaviest && (!other || flow->weight * other->link->level >= rate))
            heaviest = flow->weight;
    }
    if (heaviest == 0 && pipe->highest_guest * pipe->heaviest < rate)
        return 0;
    gg_bundles_end_reservations(sharing, pipe);
    if (heaviest == pipe->heaviest || !gg_bundles_highest_guest(pipe) || pipe->highest_guest * pipe->heaviest < rate)
        return heaviest;
    for (int place = 0; place < pipe->in.count && heaviest < pipe->heaviest; place++) {
        const gg_bundle *bundle = gg_bundle_in(pipe, place);
        for (const gg_hop *hop = bundle->hops; hop && bundle->booked * pipe->heaviest >= rate; hop = hop->next)
            if (hop->flow->weight > heaviest && hop->flow->weight * bundle->booked >= rate)
                heaviest = hop->flow->weight;
    }
    return heaviest;
}

static double share_fat_pipe(gg_sharing *sharing, gg_shared_link *pipe) {
    const double heaviest = heaviest_at_capacity(sharing, pipe);
    const double level = heaviest > 0 ? pipe->capacity / heaviest : INFINITY;
    while (take_guests_above(sharing, pipe, level))
        continue;
    give_flows_below(sharing, pipe, level);
    return level;
}

static void settle_link(gg_sharing *sharing, gg_shared_link *link) {
    if (link->flows.count > 0)
        gg_link_wind_clock(sharing, link);
    double level = link->is_fat_pipe ? share_fat_pipe(sharing, link) : share_link(sharing, link);
    /* A change that is only rounding stops here, or links of equal levels would pass it back and forth. */
    if (fabs(level - link->level) < sharing->tolerance * MIN(level, link->level))
        level = link->level;
    gg_link_set_level(sharing, link, level);
    gg_heap_remove(&sharing->unsettled, &link->unsettled_item);
    if (link->flows.count == 0)
        return;
    gg_bundles_announce(sharing, link);
    const double remaining = link->flows.entries[0].key - link->clock;
    gg_heap_set(&sharing->due, sharing->arena, &link->due_item, sharing->now_s + MAX(remaining, 0) / level);
}

void gg_sharing_settle(gg_sharing *sharing) {
    /* In exact arithmetic this ends. Should rounding ever keep it going, a wider tolerance ends it. */
    const int64_t patience = 1024 + 256 * (int64_t)sharing->running;
    for (int64_t left = patience; sharing->unsettled.count > 0; left--) {
        if (G_UNLIKELY(left == 0)) {
            sharing->tolerance *= 10;
            left = patience;
            g_assert(sharing->tolerance < 1e-6);
        }
        if (G_UNLIKELY(--sharing->settlings_left < 0))
            gg_sharing_refresh_sums(sharing);
        settle_link(sharing, GG_HEAP_AT(&sharing->unsettled, 0, gg_shared_link, unsettled_item));
    }
    sharing->tolerance = GG_LEVEL_TOLERANCE;
}
