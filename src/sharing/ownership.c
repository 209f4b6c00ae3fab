/* Giving a flow to its bottleneck and taking it away, with the running sums that this changes. */
#include "sharing/state.h"

/* Takes a flow's weight out of a sum that has others. If little is left, that is mostly rounding, and is redone. */
static inline void subtract_weight(gg_sharing *sharing, double *sum, double weight) {
    *sum -= weight;
    if (G_UNLIKELY(*sum < 1e-6 * weight))
        sharing->settlings_left = 0;
}

void gg_flow_attach(gg_sharing *sharing, gg_hop *bottleneck, double remaining, double level) {
    gg_shared_flow *flow = bottleneck->flow;
    gg_shared_link *owner = bottleneck->link;
    const double weight = flow->weight;
    if (G_UNLIKELY(!bottleneck->bundles))
        bottleneck->bundles = gg_bundles_find(sharing, bottleneck);
    if (owner->flows.count > 0) {
        gg_link_wind_clock(sharing, owner);
    } else {
        owner->clock = 0;
        owner->clock_s = sharing->now_s;
    }
    flow->bottleneck = bottleneck;
    gg_heap_set(&owner->flows, sharing->arena, &flow->item, owner->clock + remaining);

    for (int k = 0; k < flow->hop_count; k++) {
        gg_bundle *bundle = bottleneck->bundles[k];
        if (!bundle) {
            owner->own_weight += weight;
            continue;
        }
        gg_hop *hop = &flow->hops[k];
        if (!bundle->hops)
            gg_bundle_open(sharing, bundle, level);
        gg_hop_link(hop, &bundle->hops);
        bundle->weight += weight;
        if (bundle->booked > 0)
            gg_link_add_guest_rate(sharing, hop->link, weight * bundle->booked);
    }
    if (owner->unsettled_item.place == GG_NOWHERE)
        gg_link_unsettle(sharing, owner);
}

double gg_flow_detach(gg_sharing *sharing, gg_shared_flow *flow) {
    gg_shared_link *owner = flow->bottleneck->link;
    gg_bundle *const *bundles = flow->bottleneck->bundles;
    const double weight = flow->weight;
    gg_link_wind_clock(sharing, owner);
    const double remaining = owner->flows.entries[flow->item.place].key - owner->clock;
    gg_heap_remove(&owner->flows, &flow->item);
    flow->bottleneck = NULL;

    for (int k = 0; k < flow->hop_count; k++) {
        gg_bundle *bundle = bundles[k];
        if (!bundle) {
            if (owner->flows.count > 0)
                subtract_weight(sharing, &owner->own_weight, weight);
            continue;
        }
        gg_hop *hop = &flow->hops[k];
        gg_hop_unlink(hop);
        gg_link_add_guest_rate(sharing, hop->link, -weight * bundle->booked);
        if (bundle->hops)
            subtract_weight(sharing, &bundle->weight, weight);
        else
            gg_bundle_close(bundle);
    }

    if (owner->flows.count == 0) {
        owner->own_weight = 0;
        if (owner->due_item.place != GG_NOWHERE)
            gg_heap_remove(&sharing->due, &owner->due_item);
    }
    /* A shared link that has lost its last flow is not full, and has nobody to tell. */
    if (owner->flows.count == 0 && !owner->is_fat_pipe)
        gg_link_set_level(sharing, owner, INFINITY);
    else if (owner->unsettled_item.place == GG_NOWHERE)
        gg_link_unsettle(sharing, owner);
    return remaining;
}

/* Restarts the link's virtual clock at 0, and adds up the weights of its flows and bundles. */
static void refresh_weights(const gg_sharing *sharing, gg_shared_link *link) {
    gg_link_wind_clock(sharing, link);
    link->own_weight = 0;
    for (int place = 0; place < link->out.count; place++)
        gg_bundle_out(link, place)->weight = gg_bundle_out(link, place)->crossed->guest_rate = 0;
    for (int place = 0; place < link->flows.count; place++) {
        const gg_shared_flow *flow = gg_own_flow(link, place);
        link->flows.entries[place].key -= link->clock;
        for (int k = 0; k < flow->hop_count; k++) {
            gg_bundle *bundle = flow->bottleneck->bundles[k];
            *(bundle ? &bundle->weight : &link->own_weight) += flow->weight;
        }
    }
    link->clock = 0;
}

static void refresh_guest_rates(const gg_sharing *sharing, gg_shared_link *link) {
    (void)sharing;
    for (int place = 0; place < link->out.count; place++) {
        const gg_bundle *bundle = gg_bundle_out(link, place);
        bundle->crossed->guest_rate += bundle->weight * bundle->booked;
    }
}

/* A link with flows of its own is either due or, if it has only just got them, unsettled. */
static void visit_owners(const gg_sharing *sharing, void (*visit)(const gg_sharing *sharing, gg_shared_link *link)) {
    for (int place = 0; place < sharing->due.count; place++)
        visit(sharing, GG_HEAP_AT(&sharing->due, place, gg_shared_link, due_item));
    for (int place = 0; place < sharing->unsettled.count; place++) {
        gg_shared_link *link = GG_HEAP_AT(&sharing->unsettled, place, gg_shared_link, unsettled_item);
        if (link->due_item.place == GG_NOWHERE && link->flows.count > 0)
            visit(sharing, link);
    }
}

void gg_sharing_refresh_sums(gg_sharing *sharing) {
    visit_owners(sharing, refresh_weights);
    visit_owners(sharing, refresh_guest_rates);
    /* The wait grows with the flows, so that the cost per event does not. */
    sharing->settlings_left = 1024 + 16 * (int64_t)sharing->running;
}
