/* The solver's interface: links and flows come and go, and time passes. */
#include "sharing/state.h"

/* Flows whose ends differ by less than this share of the time differ by rounding, and end together. */
static const double TIME_TOLERANCE = 1e-14;

gg_sharing *gg_sharing_new(gg_arena *arena) {
    gg_sharing *sharing = GG_ARENA_NEW(arena, gg_sharing, 1);
    sharing->arena = arena;
    sharing->tolerance = GG_LEVEL_TOLERANCE;
    sharing->bundles = gg_arena_keep(arena, gg_bundles_new_table(), (GDestroyNotify)g_hash_table_unref);
    return sharing;
}

gg_shared_link *gg_sharing_add_link(gg_sharing *sharing, double capacity, gg_fill_rule rule) {
    g_assert(capacity > 0 && capacity < INFINITY);
    gg_shared_link *link = GG_ARENA_NEW(sharing->arena, gg_shared_link, 1);
    link->capacity = capacity;
    link->is_fat_pipe = rule == GG_FILL_BY_FASTEST;
    link->unsettled_item.place = link->due_item.place = GG_NOWHERE;
    gg_link_set_level(sharing, link, INFINITY);
    return link;
}

gg_shared_flow *gg_sharing_add_flow(gg_sharing *sharing, gg_shared_link *const *route, int hops, double weight,
                                    void *context) {
    g_assert(hops > 0 && weight > 0 && weight < INFINITY);
    gg_shared_flow *flow = gg_arena_alloc(sharing->arena, 1, sizeof *flow + (size_t)hops * sizeof(gg_hop));
    *flow = (gg_shared_flow){.item = {GG_NOWHERE}, .hop_count = hops, .weight = weight, .context = context};
    for (int k = 0; k < hops; k++) {
        flow->hops[k] = (gg_hop){.link = route[k], .flow = flow};
        route[k]->heaviest = MAX(route[k]->heaviest, weight);
    }
    return flow;
}

static void start_alone(gg_sharing *sharing, gg_shared_flow *flow, double amount) {
    g_assert(gg_flow_is_idle(flow));
    /* Any link will do as the first owner, since settling moves the flow. The lowest is the likeliest to keep it. */
    gg_hop *lowest = flow->hops;
    for (gg_hop *hop = flow->hops + 1; hop < flow->hops + flow->hop_count; hop++)
        lowest = hop->link->level < lowest->link->level ? hop : lowest;
    gg_flow_attach(sharing, lowest, amount / flow->weight, 0);
}

void gg_sharing_start(gg_sharing *sharing, gg_shared_flow *const *flows, int count, double amount) {
    sharing->running += count;
    if (count > 1 && gg_convoy_start(sharing, flows, count, amount))
        return;
    for (int k = 0; k < count; k++)
        start_alone(sharing, flows[k], amount);
}

void gg_sharing_stop(gg_sharing *sharing, gg_shared_flow *flow) {
    g_assert(!gg_flow_is_idle(flow));
    sharing->running--;
    if (flow->convoy)
        gg_convoy_dissolve(sharing, flow->convoy);
    gg_flow_detach(sharing, flow);
}

void gg_sharing_set_capacity(gg_sharing *sharing, gg_shared_link *link, double capacity) {
    g_assert(capacity > 0 && capacity < INFINITY);
    gg_convoys_dissolve_own(sharing, link);
    link->capacity = capacity;
    gg_link_unsettle(sharing, link);
}

double gg_sharing_next_end_s(gg_sharing *sharing) {
    if (sharing->unsettled.count > 0)
        gg_sharing_settle(sharing);
    return sharing->due.count > 0 ? sharing->due.entries[0].key : INFINITY;
}

/* Ends the link's first flow, which is due, and those that end with it. */
static void end_flows(gg_sharing *sharing, gg_shared_link *link) {
    const double last =
        link->flows.entries[0].key * (1 + GG_LEVEL_TOLERANCE) + link->level * sharing->now_s * TIME_TOLERANCE;
    gg_heap_remove(&sharing->due, &link->due_item);
    do {
        gg_shared_flow *flow = gg_own_flow(link, 0);
        gg_flow_detach(sharing, flow);
        if (flow->convoy)
            gg_convoy_end(sharing, flow->convoy);
        else
            gg_pointers_add(&sharing->ended, sharing->arena, flow->context);
    } while (link->flows.count > 0 && link->flows.entries[0].key <= last);
}

int gg_sharing_advance(gg_sharing *sharing, double time_s, void *const **ended) {
    const double next_end_s = gg_sharing_next_end_s(sharing);
    g_assert(sharing->now_s <= time_s && time_s <= next_end_s);
    sharing->now_s = time_s;
    sharing->ended.count = 0;
    while (sharing->due.count > 0 && sharing->due.entries[0].key <= time_s * (1 + TIME_TOLERANCE))
        end_flows(sharing, GG_HEAP_AT(&sharing->due, 0, gg_shared_link, due_item));
    sharing->running -= sharing->ended.count;
    *ended = sharing->ended.items;
    return sharing->ended.count;
}

double gg_sharing_rate(gg_sharing *sharing, const gg_shared_flow *flow) {
    gg_sharing_settle(sharing);
    const gg_hop *bottleneck = (flow->convoy ? flow->convoy->whole : flow)->bottleneck;
    return bottleneck ? flow->weight * bottleneck->link->level : 0;
}
