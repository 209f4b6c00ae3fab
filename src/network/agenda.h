/* The run's future events in one fixed order, on top of a single SimGrid timer.
 *
 * Ties are broken by rank and never by the order of scheduling, so a run does not depend on how its messages travel. */
#ifndef GG_NETWORK_AGENDA_H
#define GG_NETWORK_AGENDA_H

#include <glib.h>

#include "network/engine.h"

/* Simultaneous events happen in this order. */
typedef enum gg_turn {
    GG_TURN_ARRIVAL,
    GG_TURN_FAULT,
    GG_TURN_LINK,
    GG_TURN_RESEND,
    GG_TURN_WAIT,
    GG_TURN_ACTOR, /* wakes an actor, so SimGrid's clock must be there first */
    GG_TURN_LAST
} gg_turn;

typedef struct gg_event gg_event;
typedef void gg_fire_function(void *context, gg_event *event);

/* Embedded in what it concerns. Zero means not scheduled. */
struct gg_event {
    gg_fire_function *fire;
    uint64_t rank;
    guint place; /* in the heap, from 1 */
    bool roused; /* its actor is already in line to run */
};

#define GG_OWNER(type, member, event) ((type *)((char *)(event)-offsetof(type, member)))

static inline uint64_t gg_rank(gg_turn turn, uint64_t tiebreak) {
    return (uint64_t)turn << 60 | (tiebreak & (((uint64_t)1 << 60) - 1));
}

typedef struct {
    double time_s;
    gg_event *event;
} gg_appointment;

typedef struct gg_agenda {
    double now_s;    /* counted from the start of the run */
    double origin_s; /* that start on SimGrid's clock */
    /* Whether SimGrid's models take part. If not, events that wake no actor need not wait for its clock. */
    bool lockstep;
    bool halted, actor_running;
    double hold_s; /* see gg_agenda_hold */

    gg_appointment *heap;
    guint count, capacity;
    GPtrArray *flows; /* made by an actor, and yet to be started */
    gg_timer *timer;
    double timer_date;

    void *context; /* given to every callback */
    /* Called from a timer once the agenda is halted or has nothing left. It may be called again if it is not halted. */
    void (*at_rest)(void *context);
    /* May be NULL. Told of the next event, and of the two of which one follows it, while an earlier one is firing. */
    void (*anticipate)(const gg_event *event, bool is_next);

    /* Above 0, no event schedules a wake-up sooner than this, so the wake-ups within it are all known, and share one
     * step of SimGrid's clock: `rouse` puts their actors in line, in order. One whose event has since been cancelled,
     * or whose run has halted, is woken without its event having fired. */
    double batch_s;
    void (*rouse)(gg_event *event);
    gg_appointment *batch;
} gg_agenda;

void gg_agenda_init(gg_agenda *agenda, bool lockstep, void (*at_rest)(void *context), void *context);
void gg_agenda_clear(gg_agenda *agenda);

/* Schedules or moves the event. A time in the past means now. */
void gg_agenda_set(gg_agenda *agenda, gg_event *event, double time_s);
void gg_agenda_cancel(gg_agenda *agenda, gg_event *event);

/* SimGrid's clock, counted from the start of the run. */
double gg_agenda_engine_s(const gg_agenda *agenda);

/* Makes the agenda look at its events again, after a change from outside an event. */
void gg_agenda_nudge(gg_agenda *agenda);

/* Holds all events back until SimGrid's clock reaches `until_s`, or the next nudge. */
void gg_agenda_hold(gg_agenda *agenda, double until_s);

/* An event hands over to an actor, which hands back when its step is done. One actor runs at a time. */
void gg_agenda_wake(gg_agenda *agenda, gg_event *event, gg_actor *actor);
void gg_agenda_hand_back(gg_agenda *agenda);

/* Starts the flow at this instant, from a timer. */
void gg_agenda_start_flow(gg_agenda *agenda, gg_activity *flow);

#endif
