/* Bundles: how a link's level reaches the other links that its flows cross, and how hubs avoid visiting them all. */
#include <float.h>

#include "sharing/state.h"

enum {
    HUB_BUNDLES = 32, /* up to this many bundles, visiting them all is cheaper than keeping a heap */
    HUB_VISITS = 3    /* a link whose level changes less often than this gains nothing from reservations */
};

static guint hash_links(const void *key) {
    const gg_bundle *bundle = key;
    return (guint)(((uintptr_t)bundle->owner * 0x9e3779b97f4a7c15u + (uintptr_t)bundle->crossed) *
                       0xbf58476d1ce4e5b9u >>
                   32);
}

static gboolean have_same_links(const void *one, const void *other) {
    const gg_bundle *a = one, *b = other;
    return a->owner == b->owner && a->crossed == b->crossed;
}

GHashTable *gg_bundles_new_table(void) {
    return g_hash_table_new(hash_links, have_same_links);
}

gg_bundle **gg_bundles_find(gg_sharing *sharing, const gg_hop *bottleneck) {
    const gg_shared_flow *flow = bottleneck->flow;
    gg_bundle **bundles = GG_ARENA_NEW(sharing->arena, gg_bundle *, flow->hop_count);
    for (int k = 0; k < flow->hop_count; k++) {
        const gg_bundle wanted = {.owner = bottleneck->link, .crossed = flow->hops[k].link};
        if (wanted.crossed == wanted.owner || (bundles[k] = g_hash_table_lookup(sharing->bundles, &wanted)))
            continue;
        bundles[k] = GG_ARENA_NEW(sharing->arena, gg_bundle, 1);
        *bundles[k] = wanted;
        g_hash_table_add(sharing->bundles, bundles[k]);
    }
    return bundles;
}

static bool is_hub(const gg_shared_link *link) {
    return link->wide_visits >= HUB_VISITS;
}

void gg_bundle_open(gg_sharing *sharing, gg_bundle *bundle, double level) {
    gg_shared_link *owner = bundle->owner, *crossed = bundle->crossed;
    bundle->booked = level;
    gg_heap_append(&owner->out, sharing->arena, &bundle->out_item, 0);
    if (is_hub(owner))
        gg_heap_sift_up(&owner->out, bundle->out_item.place, owner->out.entries[bundle->out_item.place]);
    gg_heap_append(&crossed->in, sharing->arena, &bundle->in_item, -level);
    if (crossed->in_is_heap)
        gg_heap_sift_up(&crossed->in, bundle->in_item.place, crossed->in.entries[bundle->in_item.place]);
    crossed->highest_guest = MAX(crossed->highest_guest, level);
}

void gg_bundle_close(gg_bundle *bundle) {
    gg_shared_link *owner = bundle->owner, *crossed = bundle->crossed;
    if (is_hub(owner)) {
        gg_heap_remove(&owner->out, &bundle->out_item);
        crossed->reservations -= bundle->reserved;
        bundle->reserved = false;
    } else {
        gg_heap_drop(&owner->out, &bundle->out_item);
    }
    if (crossed->in_is_heap)
        gg_heap_remove(&crossed->in, &bundle->in_item);
    else
        gg_heap_drop(&crossed->in, &bundle->in_item);
    bundle->weight = 0;
    if (owner->out.count == 0)
        owner->wide_visits = 0;
    if (crossed->in.count == 0) {
        crossed->guest_rate = crossed->highest_guest = 0;
        crossed->in_is_heap = false;
    }
}

static gg_bundle *highest_in_heap(gg_shared_link *link) {
    for (;;) {
        gg_bundle *top = gg_bundle_in(link, 0);
        if (link->in.entries[0].key == -top->booked)
            return top;
        gg_heap_sift_down(&link->in, 0, (gg_heap_entry){-top->booked, &top->in_item});
    }
}

static gg_bundle *highest_in_array(const gg_shared_link *link) {
    int highest = 0;
    double booked = 0;
    for (int place = 0; place < link->in.count; place++) {
        const double candidate = gg_bundle_in(link, place)->booked;
        highest = candidate > booked ? place : highest;
        booked = MAX(candidate, booked);
    }
    return gg_bundle_in(link, highest);
}

gg_bundle *gg_bundles_highest_guest(gg_shared_link *link) {
    if (link->in.count == 0)
        return NULL;
    if (!link->in_is_heap && link->in.count > HUB_BUNDLES) {
        for (int place = 0; place < link->in.count; place++)
            link->in.entries[place].key = -gg_bundle_in(link, place)->booked;
        gg_heap_order(&link->in);
        link->in_is_heap = true;
    }
    gg_bundle *highest = link->in_is_heap ? highest_in_heap(link) : highest_in_array(link);
    link->highest_guest = highest->booked;
    return highest;
}

static inline void book(gg_sharing *sharing, gg_bundle *bundle, double level) {
    gg_shared_link *crossed = bundle->crossed;
    const double rise = level - bundle->booked;
    bundle->booked = level;
    crossed->highest_guest = MAX(crossed->highest_guest, level);
    if (G_UNLIKELY(crossed->in_is_heap) && -level < crossed->in.entries[bundle->in_item.place].key)
        gg_heap_sift_up(&crossed->in, bundle->in_item.place, (gg_heap_entry){-level, &bundle->in_item});
    gg_link_add_guest_rate(sharing, crossed, rise * bundle->weight);
}

/* Books a hub's bundle at `level`, which is either reserved or the hub's own. */
static void book_for_hub(gg_sharing *sharing, gg_bundle *bundle, double level, bool reserved) {
    if (reserved || bundle->reserved)
        gg_heap_set(&bundle->owner->out, sharing->arena, &bundle->out_item, reserved ? level : 0);
    bundle->crossed->reservations += reserved - bundle->reserved;
    bundle->reserved = reserved;
    if (level != bundle->booked)
        book(sharing, bundle, level);
}

void gg_bundles_end_reservations(gg_sharing *sharing, gg_shared_link *link) {
    sharing->visits.count = 0;
    for (int place = 0; sharing->visits.count < link->reservations; place++)
        if (gg_bundle_in(link, place)->reserved)
            gg_pointers_add(&sharing->visits, sharing->arena, gg_bundle_in(link, place));
    for (int k = 0; k < sharing->visits.count; k++) {
        gg_bundle *bundle = sharing->visits.items[k];
        book_for_hub(sharing, bundle, bundle->owner->level, false);
    }
}

/* The level that a hub may reserve for the bundle without filling the crossed link: an equal share of what is spare. */
static double spare_level(const gg_bundle *bundle) {
    const gg_shared_link *crossed = bundle->crossed;
    if (crossed->level < INFINITY)
        return 0;
    if (crossed->is_fat_pipe)
        return crossed->capacity / crossed->heaviest * (1 - 1e-6);
    const double level = bundle->owner->level;
    const double spare_rate =
        crossed->capacity - crossed->guest_rate - crossed->convoy_rate - (level - bundle->booked) * bundle->weight;
    return level + spare_rate / (crossed->in.count * bundle->weight);
}

/* Lists in sharing->visits the hub's bundles from `place` of its heap down, except those reserved at `level` or above.
 */
static void list_unreserved(gg_sharing *sharing, const gg_shared_link *hub, int place, double level) {
    for (; place < hub->out.count && hub->out.entries[place].key < level; place = 2 * place + 2) {
        gg_pointers_add(&sharing->visits, sharing->arena, gg_bundle_out(hub, place));
        list_unreserved(sharing, hub, 2 * place + 1, level);
    }
}

void gg_bundles_list_held_below(gg_sharing *sharing, const gg_shared_link *link, double level) {
    gg_pointers *visits = &sharing->visits;
    visits->count = 0;
    if (!is_hub(link)) {
        for (int place = 0, count = link->out.count; place < count; place++)
            if (G_UNLIKELY(gg_bundle_out(link, place)->crossed->level < level))
                gg_pointers_add(visits, sharing->arena, gg_bundle_out(link, place));
        return;
    }
    /* A reservation is only ever on a link that is not full. */
    list_unreserved(sharing, link, 0, DBL_TRUE_MIN);
    int kept = 0;
    for (int k = 0; k < visits->count; k++)
        if (((const gg_bundle *)visits->items[k])->crossed->level < level)
            visits->items[kept++] = visits->items[k];
    visits->count = kept;
}

void gg_bundles_announce(gg_sharing *sharing, gg_shared_link *link) {
    const double level = link->level;
    if (!is_hub(link)) {
        link->wide_visits += link->out.count > HUB_BUNDLES;
        for (int place = 0, count = link->out.count; place < count; place++)
            if (gg_bundle_out(link, place)->booked != level)
                book(sharing, gg_bundle_out(link, place), level);
        return;
    }
    sharing->visits.count = 0;
    list_unreserved(sharing, link, 0, level);
    for (int k = 0; k < sharing->visits.count; k++) {
        gg_bundle *bundle = sharing->visits.items[k];
        const double spare = spare_level(bundle);
        const bool reserves = spare > level * (1 + sharing->tolerance);
        book_for_hub(sharing, bundle, reserves ? spare : level, reserves);
    }
}
