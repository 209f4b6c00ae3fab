/* What the files of the solver share, and nothing else sees.
 *
 * Each running flow belongs to its bottleneck: the link of the lowest level on its route. On its other links it is a
 * guest. So a full link's level is (capacity - the guests' rates) / (the weights of its own flows), and a link that is
 * not full has no flows of its own and an infinite level.
 *
 * Four devices keep a change of level from visiting every flow:
 *  - A link's own flows all advance by its level times their weights, so one virtual clock measures their progress.
 *  - The flows that one link owns and another has as guests form a bundle, which is accounted for as a whole.
 *  - A hub, which has many bundles, keeps them in heaps and visits only those that a change concerns.
 *  - Equal flows that start together travel as one convoy, for as long as only their first link limits them. */
#ifndef GG_SHARING_STATE_H
#define GG_SHARING_STATE_H

#include <math.h>

#include "sharing/heap.h"
#include "sharing/sharing.h"

typedef struct gg_hop gg_hop;
typedef struct gg_convoy gg_convoy;

/* The flows of `owner` that cross `crossed`. */
typedef struct gg_bundle {
    gg_shared_link *crossed;
    double weight; /* of its flows */
    /* The level at which `crossed` counts these flows. It is the owner's, but 0 until the owner has settled. A hub may
     * reserve a higher one on a link that is not full, and then need not tell it of changes below that. */
    double booked;
    gg_shared_link *owner;
    gg_hop *hops; /* one of each flow; NULL while the bundle is not in use */
    gg_heap_item out_item, in_item;
    bool reserved;
} gg_bundle;

struct gg_hop {
    gg_shared_link *link;
    gg_shared_flow *flow;
    gg_hop *next, **previous_next; /* in the bundle, or among the link's convoy_hops */
    /* For when this hop is the bottleneck: the bundle at each hop, or NULL where the link is this one. */
    gg_bundle **bundles;
};

struct gg_shared_flow {
    gg_heap_item item; /* among its owner's flows */
    int hop_count;
    double weight;
    gg_hop *bottleneck; /* NULL while idle or a member of a convoy */
    gg_convoy *convoy;  /* of which it is a member or the whole, or NULL */
    void *context;
    gg_hop hops[];
};

struct gg_convoy {
    gg_shared_flow *whole; /* stands for all members on their first link */
    gg_shared_flow **members;
    int count, capacity;
    double member_rate; /* what is set aside for each on its other links */
    gg_convoy *next_free;
};

struct gg_shared_link {
    double guest_rate;    /* the sum of weight x booked over the bundles in `in` */
    double convoy_rate;   /* set aside for convoy_hops; 0 on a full link */
    double alarm_rate;    /* a change that leaves the sum of those two above this unsettles the link */
    double highest_guest; /* no bundle in `in` is booked higher */
    double level;
    double capacity;
    gg_heap_item unsettled_item, due_item;
    gg_hop *convoy_hops;
    /* Bundles of guests. With `in_is_heap`, the key is at most -booked, and is corrected when it comes to the top. */
    gg_heap in;

    /* Bundles of its own flows. The key is the level that is reserved, or 0. */
    gg_heap out;
    gg_heap flows;     /* its own, by the reading of `clock` at which they end */
    double own_weight; /* of those */
    double clock;      /* the integral of the level over time, up to clock_s */
    double clock_s;
    double heaviest;   /* the largest weight of any flow that was added over it */
    int reservations;  /* among the bundles in `in` */
    short wide_visits; /* of very many bundles in `out`, since that was last empty */
    bool in_is_heap, is_fat_pipe;
};

/* A list that is filled and emptied at every event, where a call into GLib would cost more than the work. */
typedef struct gg_pointers {
    void **items;
    int count, capacity;
} gg_pointers;

static inline void gg_pointers_add(gg_pointers *list, gg_arena *arena, void *item) {
    if (G_UNLIKELY(list->count == list->capacity))
        list->items = gg_array_grow(arena, list->items, &list->capacity, sizeof *list->items);
    list->items[list->count++] = item;
}

struct gg_sharing {
    gg_arena *arena;
    double now_s;
    gg_heap unsettled; /* links whose level may be wrong, the lowest first */
    gg_heap due;       /* links with flows of their own, by the time when the first one ends */
    double tolerance;  /* levels that differ by less than this share count as equal */
    int running;
    int64_t settlings_left; /* until the running sums are added up afresh */
    GHashTable *bundles;    /* all that were ever needed, by their two links */
    gg_convoy *free_convoys;
    gg_pointers visits; /* bundles that a change concerns */
    gg_pointers ended;  /* the contexts of the flows that have just ended */
};

#define GG_LEVEL_TOLERANCE 1e-12

static inline gg_bundle *gg_bundle_out(const gg_shared_link *link, int place) {
    return GG_HEAP_AT(&link->out, place, gg_bundle, out_item);
}

static inline gg_bundle *gg_bundle_in(const gg_shared_link *link, int place) {
    return GG_HEAP_AT(&link->in, place, gg_bundle, in_item);
}

static inline gg_shared_flow *gg_own_flow(const gg_shared_link *link, int place) {
    return GG_HEAP_AT(&link->flows, place, gg_shared_flow, item);
}

static inline bool gg_flow_is_idle(const gg_shared_flow *flow) {
    return !flow->bottleneck && !flow->convoy;
}

static inline void gg_hop_link(gg_hop *hop, gg_hop **list) {
    if ((hop->next = *list))
        hop->next->previous_next = &hop->next;
    hop->previous_next = list;
    *list = hop;
}

static inline void gg_hop_unlink(const gg_hop *hop) {
    if ((*hop->previous_next = hop->next))
        hop->next->previous_next = hop->previous_next;
}

/* Brings the virtual clock of a link with flows of its own up to the present. */
static inline void gg_link_wind_clock(const gg_sharing *sharing, gg_shared_link *link) {
    if (link->clock_s == sharing->now_s)
        return;
    link->clock += link->level * (sharing->now_s - link->clock_s);
    link->clock_s = sharing->now_s;
}

/* Sets the level, and with it the changes of its guests that the link must hear of. */
static inline void gg_link_set_level(const gg_sharing *sharing, gg_shared_link *link, double level) {
    link->level = level;
    link->alarm_rate = level < INFINITY || link->is_fat_pipe ? -INFINITY : link->capacity * (1 + sharing->tolerance);
}

/* Puts the link in line to be settled, unless it is there. */
void gg_link_unsettle(gg_sharing *sharing, gg_shared_link *link);

/* Adds to the rate of a link's guests. For a link that is not full, and stays so, this is the whole cost. */
static inline void gg_link_add_guest_rate(gg_sharing *sharing, gg_shared_link *link, double rate) {
    link->guest_rate += rate;
    if (link->guest_rate + link->convoy_rate > link->alarm_rate && link->unsettled_item.place == GG_NOWHERE)
        gg_link_unsettle(sharing, link);
}

/* ownership.c */

/* Gives an idle flow to the link of one of its hops, with `remaining` amount per unit of weight still to carry. A
 * bundle that was not in use is booked at `level`. */
void gg_flow_attach(gg_sharing *sharing, gg_hop *bottleneck, double remaining, double level);
/* Takes a running flow from its owner, and returns the amount per unit of weight that it had still to carry. */
double gg_flow_detach(gg_sharing *sharing, gg_shared_flow *flow);
/* Recomputes every running sum from its terms and restarts the virtual clocks, so that rounding does not build up. */
void gg_sharing_refresh_sums(gg_sharing *sharing);

/* bundles.c */

/* Returns the bundles that the flow is in while `bottleneck` is its bottleneck: see gg_hop. */
gg_bundle **gg_bundles_find(gg_sharing *sharing, const gg_hop *bottleneck);
GHashTable *gg_bundles_new_table(void);
/* Enters a bundle that was not in use on both its links, and takes one that has lost its last flow off them. */
void gg_bundle_open(gg_sharing *sharing, gg_bundle *bundle, double level);
void gg_bundle_close(gg_bundle *bundle);
/* Returns the link's bundle of guests that is booked highest, or NULL if it has none. */
gg_bundle *gg_bundles_highest_guest(gg_shared_link *link);
/* Books every bundle of the link's guests at its owner's true level. */
void gg_bundles_end_reservations(gg_sharing *sharing, gg_shared_link *link);
/* Lists in sharing->visits the bundles of the link's own flows that cross a link whose level is below `level`. */
void gg_bundles_list_held_below(gg_sharing *sharing, const gg_shared_link *link, double level);
/* Tells the links that this one's own flows cross of its level. */
void gg_bundles_announce(gg_sharing *sharing, gg_shared_link *link);

/* convoys.c */

/* Starts the idle flows as a convoy. Returns false, and leaves them idle, if they cannot be one. */
bool gg_convoy_start(gg_sharing *sharing, gg_shared_flow *const *flows, int count, double amount);
/* Makes the members idle and lists them as ended. The whole has already been detached. */
void gg_convoy_end(gg_sharing *sharing, gg_convoy *convoy);
/* Turns the members into ordinary running flows. */
void gg_convoy_dissolve(gg_sharing *sharing, gg_convoy *convoy);
/* Dissolves the convoys whose first link this is. */
void gg_convoys_dissolve_own(gg_sharing *sharing, const gg_shared_link *link);

/* levels.c */

/* Finds the levels of the unsettled links, and of all that they disturb, and when their first flows end. */
void gg_sharing_settle(gg_sharing *sharing);

#endif
