/* Convoys: equal flows that start together on one link, and are carried as one while no other link holds any back.
 *
 * Each member's rate can then be no more than an equal share of the first link. That much is set aside on its other
 * links. When one of those may be full, the convoy is dissolved into ordinary flows. */
#include "sharing/state.h"

static void release_links(gg_shared_flow *member, int hops, double rate) {
    for (gg_hop *hop = member->hops + 1; hop < member->hops + hops; hop++) {
        gg_hop_unlink(hop);
        hop->link->convoy_rate = hop->link->convoy_hops ? hop->link->convoy_rate - rate : 0;
    }
    member->convoy = NULL;
}

/* Sets `rate` aside on the member's links beyond the first. Returns false, and changes nothing, if one lacks room. */
static bool reserve_links(gg_shared_flow *member, double rate) {
    for (int k = 1; k < member->hop_count; k++) {
        gg_shared_link *link = member->hops[k].link;
        if (link->guest_rate + link->convoy_rate + rate > link->alarm_rate || link == member->hops[0].link) {
            release_links(member, k, rate);
            return false;
        }
        link->convoy_rate += rate;
        gg_hop_link(&member->hops[k], &link->convoy_hops);
    }
    return true;
}

static gg_convoy *take_convoy(gg_sharing *sharing, int members) {
    gg_convoy *convoy = sharing->free_convoys;
    if (convoy) {
        sharing->free_convoys = convoy->next_free;
    } else {
        static gg_bundle *no_bundles[1];
        convoy = GG_ARENA_NEW(sharing->arena, gg_convoy, 1);
        convoy->whole = gg_arena_alloc(sharing->arena, 1, sizeof(gg_shared_flow) + sizeof(gg_hop));
        *convoy->whole = (gg_shared_flow){.item = {GG_NOWHERE}, .hop_count = 1, .convoy = convoy};
        convoy->whole->hops[0] = (gg_hop){.flow = convoy->whole, .bundles = no_bundles};
    }
    while (convoy->capacity < members)
        convoy->members = gg_array_grow(sharing->arena, convoy->members, &convoy->capacity, sizeof *convoy->members);
    return convoy;
}

static void return_convoy(gg_sharing *sharing, gg_convoy *convoy) {
    convoy->next_free = sharing->free_convoys;
    sharing->free_convoys = convoy;
}

bool gg_convoy_start(gg_sharing *sharing, gg_shared_flow *const *flows, int count, double amount) {
    gg_shared_link *first = flows[0]->hops[0].link;
    const double weight = flows[0]->weight, rate = first->capacity / count;
    if (first->is_fat_pipe)
        return false;
    gg_convoy *convoy = take_convoy(sharing, count);
    for (int k = 0; k < count; k++) {
        gg_shared_flow *flow = flows[k];
        g_assert(gg_flow_is_idle(flow));
        if (flow->hops[0].link != first || flow->weight != weight || !reserve_links(flow, rate)) {
            while (k-- > 0)
                release_links(flows[k], flows[k]->hop_count, rate);
            return_convoy(sharing, convoy);
            return false;
        }
        flow->convoy = convoy;
        convoy->members[k] = flow;
    }
    convoy->count = count;
    convoy->member_rate = rate;
    convoy->whole->weight = weight * count;
    convoy->whole->hops[0].link = first;
    gg_flow_attach(sharing, convoy->whole->hops, amount / weight, 0);
    return true;
}

void gg_convoy_end(gg_sharing *sharing, gg_convoy *convoy) {
    for (int k = 0; k < convoy->count; k++) {
        gg_shared_flow *member = convoy->members[k];
        release_links(member, member->hop_count, convoy->member_rate);
        gg_pointers_add(&sharing->ended, sharing->arena, member->context);
    }
    return_convoy(sharing, convoy);
}

void gg_convoy_dissolve(gg_sharing *sharing, gg_convoy *convoy) {
    gg_shared_link *first = convoy->whole->hops[0].link;
    gg_link_wind_clock(sharing, first);
    const double remaining = first->flows.entries[convoy->whole->item.place].key - first->clock;
    for (int k = 0; k < convoy->count; k++) {
        gg_shared_flow *member = convoy->members[k];
        release_links(member, member->hop_count, convoy->member_rate);
        gg_flow_attach(sharing, member->hops, remaining, first->level < INFINITY ? first->level : 0);
    }
    gg_flow_detach(sharing, convoy->whole);
    return_convoy(sharing, convoy);
}

void gg_convoys_dissolve_own(gg_sharing *sharing, const gg_shared_link *link) {
    sharing->visits.count = 0;
    for (int place = 0; place < link->flows.count; place++)
        if (gg_own_flow(link, place)->convoy)
            gg_pointers_add(&sharing->visits, sharing->arena, gg_own_flow(link, place)->convoy);
    for (int k = 0; k < sharing->visits.count; k++)
        gg_convoy_dissolve(sharing, sharing->visits.items[k]);
}
