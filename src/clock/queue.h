/* The future events of a run, in order of time.
 *
 * Ties are broken by rank, and never by the order of scheduling. A run therefore does not depend on how early its
 * events became known, which differs between transports. */
#ifndef GG_CLOCK_QUEUE_H
#define GG_CLOCK_QUEUE_H

#include "gossipgrid/types.h"

/* Simultaneous events happen in this order. */
typedef enum gg_turn {
    GG_TURN_ARRIVAL, /* a message arrives */
    GG_TURN_FAULT,   /* an agent or a link goes down or comes up */
    GG_TURN_LINK,    /* a transfer starts, or its share of a link changes */
    GG_TURN_RESEND,  /* an acknowledgement is overdue */
    GG_TURN_WAIT,    /* a wait ends */
    GG_TURN_COMPUTE, /* a computation ends; the tie-break is the number of its node */
    GG_TURN_LAST
} gg_turn;

enum { GG_TIEBREAK_BITS = 60 };

static inline uint64_t gg_rank_tiebreak(uint64_t rank) {
    return rank & (((uint64_t)1 << GG_TIEBREAK_BITS) - 1);
}

static inline gg_turn gg_rank_turn(uint64_t rank) {
    return (gg_turn)(rank >> GG_TIEBREAK_BITS);
}

/* Orders simultaneous events first by their turn, and then by the low bits of `tiebreak`. */
static inline uint64_t gg_rank(gg_turn turn, uint64_t tiebreak) {
    return (uint64_t)turn << GG_TIEBREAK_BITS | gg_rank_tiebreak(tiebreak);
}

typedef struct gg_event gg_event;
typedef void gg_fire_function(void *context, gg_event *event);

/* An event is a member of the thing that it concerns, so scheduling allocates nothing. Its rank must not change while
 * it is scheduled. */
struct gg_event {
    gg_fire_function *fire;
    void *context;
    uint64_t rank;
    unsigned place; /* in the heap, from 1; 0 while it is not scheduled */
};

/* The struct of `type` whose `member` is at this address. */
#define GG_OWNER(type, member, address) ((type *)((char *)(address)-offsetof(type, member)))

typedef struct gg_queue_entry {
    double time_s;
    gg_event *event;
} gg_queue_entry;

/* A zeroed queue is empty, at time 0. Outside queue.c its fields are only read. */
typedef struct gg_queue {
    double now_s;         /* the time of the latest event that was taken; it never falls */
    gg_queue_entry *heap; /* binary, from index 1 */
    unsigned count, capacity;
} gg_queue;

/* Frees the heap and forgets all events. The time stays. */
void gg_queue_clear(gg_queue *queue);

/* Schedules the event, or moves it if it is scheduled. A time in the past means now. */
void gg_queue_set(gg_queue *queue, gg_event *event, double time_s);

/* Does nothing to an event that is not scheduled. */
void gg_queue_cancel(gg_queue *queue, gg_event *event);

/* Removes the earliest event, moves the time to it, and returns it. The queue must not be empty. */
gg_event *gg_queue_pop(gg_queue *queue);

/* Moves the time forward without an event, at the end of a run that was stopped from outside. */
void gg_queue_skip_to(gg_queue *queue, double time_s);

/* Copies the events of one turn that come before `before_s` into `found`, in order, and returns their number. `found`
 * must have room for all events of that turn. */
unsigned gg_queue_list(const gg_queue *queue, gg_turn turn, double before_s, gg_queue_entry *found);

/* The earliest entry, or NULL. */
static inline const gg_queue_entry *gg_queue_first(const gg_queue *queue) {
    return queue->count ? &queue->heap[1] : NULL;
}

static inline bool gg_event_is_scheduled(const gg_event *event) {
    return event->place != 0;
}

static inline void gg_event_fire(gg_event *event) {
    event->fire(event->context, event);
}

#endif
