/* The event queue, against a plain array that is searched from end to end. */
#include "clock/queue.h"
#include "support/support.h"

enum { EVENTS = 200 };

typedef struct {
    gg_event event;
    double time_s; /* infinite while it is not scheduled */
} item;

static item *earliest_of(item *items) {
    item *best = NULL;
    for (item *it = items; it < items + EVENTS; it++)
        if (isfinite(it->time_s) &&
            (!best || it->time_s < best->time_s || (it->time_s == best->time_s && it->event.rank < best->event.rank)))
            best = it;
    return best;
}

static item *new_items(gg_random *dice) {
    item *items = NEW(item, EVENTS);
    for (int i = 0; i < EVENTS; i++)
        items[i] = (item){{.rank = gg_rank((gg_turn)gg_random_below(dice, GG_TURN_LAST + 1), (uint64_t)i)}, INFINITY};
    return items;
}

TEST(events_come_out_by_time_and_then_by_rank) {
    gg_random dice = gg_random_at(1, GG_RANDOM_PROBLEM, 0, 0, 0);
    gg_queue queue = {0};
    item *items = new_items(&dice);
    int popped = 0;
    for (int turn = 0; turn < 50000; turn++) {
        item *it = &items[gg_random_below(&dice, EVENTS)];
        const int action = gg_random_below(&dice, 6);
        if (action < 3) { /* whole seconds make ties, and some lie in the past */
            const double time_s = queue.now_s + gg_random_below(&dice, 12) - 2;
            gg_queue_set(&queue, &it->event, time_s);
            it->time_s = fmax(time_s, queue.now_s);
        } else if (action == 3) {
            gg_queue_cancel(&queue, &it->event);
            it->time_s = INFINITY;
        } else if ((it = earliest_of(items))) {
            REQUIRE(gg_queue_first(&queue)->event == &it->event && gg_queue_pop(&queue) == &it->event);
            REQUIRE(queue.now_s == it->time_s);
            it->time_s = INFINITY;
            popped++;
        }
        REQUIRE(it ? gg_event_is_scheduled(&it->event) == (bool)isfinite(it->time_s) : !gg_queue_first(&queue));
    }
    CHECK(popped > 10000 && queue.now_s > 100);
    gg_queue_clear(&queue);
}

TEST(the_turn_outranks_any_tiebreak) {
    CHECK(gg_rank(GG_TURN_ARRIVAL, UINT64_MAX) < gg_rank(GG_TURN_FAULT, 0));
    CHECK(gg_rank_turn(gg_rank(GG_TURN_WAIT, UINT64_MAX)) == GG_TURN_WAIT);
    CHECK(gg_rank_tiebreak(gg_rank(GG_TURN_COMPUTE, 77)) == 77);
}

TEST(listing_finds_one_turns_early_events_in_order) {
    gg_random dice = gg_random_at(2, GG_RANDOM_PROBLEM, 0, 0, 0);
    gg_queue queue = {0};
    item *items = new_items(&dice);
    for (item *it = items; it < items + EVENTS; it++)
        gg_queue_set(&queue, &it->event, it->time_s = gg_random_below(&dice, 10));
    gg_queue_entry *found = NEW(gg_queue_entry, EVENTS);
    const unsigned count = gg_queue_list(&queue, GG_TURN_COMPUTE, 6, found);
    unsigned expected = 0;
    for (item *it; (it = earliest_of(items)) && it->time_s < 6; it->time_s = INFINITY)
        if (gg_rank_turn(it->event.rank) == GG_TURN_COMPUTE)
            CHECK(found[expected++].event == &it->event);
    CHECK(count == expected && count > 5 && queue.count == EVENTS);
    gg_queue_clear(&queue);
}

TEST(time_never_falls) {
    gg_queue queue = {0};
    gg_event event = {0};
    gg_queue_skip_to(&queue, 5);
    gg_queue_skip_to(&queue, 3);
    gg_queue_set(&queue, &event, 1);
    CHECK(gg_queue_pop(&queue) == &event && queue.now_s == 5);
    gg_queue_clear(&queue);
}
