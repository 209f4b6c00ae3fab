#include "network/agenda.h"

#include <math.h>
#include <stdlib.h>

void gg_agenda_init(gg_agenda *agenda, bool lockstep, void (*at_rest)(void *context), void *context) {
    *agenda = (gg_agenda){.origin_s = gg_engine_now(),
                          .lockstep = lockstep,
                          .flows = g_ptr_array_new(),
                          .at_rest = at_rest,
                          .context = context};
}

void gg_agenda_clear(gg_agenda *agenda) {
    g_clear_pointer(&agenda->timer, gg_timer_cancel);
    g_clear_pointer(&agenda->flows, g_ptr_array_unref);
    g_clear_pointer(&agenda->heap, g_free);
    g_clear_pointer(&agenda->batch, g_free);
    agenda->count = agenda->capacity = 0;
}

static inline bool precedes(gg_appointment a, gg_appointment b) {
    return G_UNLIKELY(a.time_s == b.time_s) ? a.event->rank < b.event->rank : a.time_s < b.time_s;
}

static inline void put(gg_appointment *heap, guint place, gg_appointment appointment) {
    heap[place] = appointment;
    appointment.event->place = place;
}

static inline void rise(gg_appointment *heap, guint place, gg_appointment appointment) {
    for (; place > 1 && precedes(appointment, heap[place / 2]); place /= 2)
        put(heap, place, heap[place / 2]);
    put(heap, place, appointment);
}

/* The hole sinks to a leaf without a branch that could be mispredicted, and the last appointment rises from there. */
static inline void remove_at(gg_agenda *agenda, guint place) {
    gg_appointment *heap = agenda->heap;
    heap[place].event->place = 0;
    const guint count = --agenda->count;
    if (place > count)
        return;
    for (guint child; (child = 2 * place) <= count; place = child) {
        child += child < count && precedes(heap[child + 1], heap[child]);
        put(heap, place, heap[child]);
    }
    rise(heap, place, heap[count + 1]);
}

void gg_agenda_cancel(gg_agenda *agenda, gg_event *event) {
    event->roused = false;
    if (event->place)
        remove_at(agenda, event->place);
}

void gg_agenda_set(gg_agenda *agenda, gg_event *event, double time_s) {
    gg_appointment appointment = {time_s > agenda->now_s ? time_s : agenda->now_s, event};
    if (event->place && appointment.time_s < agenda->heap[event->place].time_s) {
        rise(agenda->heap, event->place, appointment);
        return;
    }
    gg_agenda_cancel(agenda, event);
    if (agenda->count + 1 >= agenda->capacity) {
        agenda->capacity = 2 * agenda->capacity + 64;
        agenda->heap = g_renew(gg_appointment, agenda->heap, agenda->capacity);
        agenda->batch = g_renew(gg_appointment, agenda->batch, agenda->capacity);
    }
    rise(agenda->heap, ++agenda->count, appointment);
}

double gg_agenda_engine_s(const gg_agenda *agenda) {
    return gg_engine_now() - agenda->origin_s;
}

static void on_timer(void *pointer);

/* Has the timer fire at `date` on SimGrid's clock, or at once if that is past, unless it is set to fire sooner. */
static void arm(gg_agenda *agenda, double date) {
    double now = gg_engine_now();
    date = date > now ? date : now;
    if (agenda->timer && agenda->timer_date <= date)
        return;
    if (agenda->timer)
        gg_timer_cancel(agenda->timer);
    agenda->timer_date = date;
    agenda->timer = gg_timer_set(date, on_timer, agenda);
}

static void start_flows(gg_agenda *agenda) {
    for (guint i = 0; i < agenda->flows->len; i++)
        gg_flow_start(agenda->flows->pdata[i]);
    g_ptr_array_set_size(agenda->flows, 0);
}

static inline bool wakes_actor(const gg_event *event) {
    return event->rank >> 60 == GG_TURN_ACTOR;
}

static guint gather(gg_agenda *agenda, guint place, double before_s, guint count) {
    if (place > agenda->count || agenda->heap[place].time_s >= before_s)
        return count;
    if (wakes_actor(agenda->heap[place].event))
        agenda->batch[count++] = agenda->heap[place];
    return gather(agenda, 2 * place + 1, before_s, gather(agenda, 2 * place, before_s, count));
}

static int compare(const void *a, const void *b) {
    return precedes(*(const gg_appointment *)a, *(const gg_appointment *)b) ? -1 : 1;
}

static void rouse_batch(gg_agenda *agenda) {
    const guint count = gather(agenda, 1, agenda->heap[1].time_s + agenda->batch_s, 0);
    qsort(agenda->batch, count, sizeof *agenda->batch, compare);
    for (guint i = 0; i < count; i++) {
        agenda->batch[i].event->roused = true;
        agenda->rouse(agenda->batch[i].event);
    }
}

/* Fires events until one must wait for SimGrid's clock or for an actor. An actor that calls this wakes no other. */
static void advance(gg_agenda *agenda, bool in_timer) {
    const double engine_date = gg_engine_now();
    while (!agenda->actor_running) {
        if (agenda->flows->len)
            start_flows(agenda);
        if (agenda->halted || agenda->count == 0) {
            if (!in_timer) {
                arm(agenda, engine_date);
                return;
            }
            bool halted = agenda->halted;
            agenda->at_rest(agenda->context);
            if (halted || (!agenda->halted && agenda->count == 0))
                return;
            continue;
        }
        gg_appointment next = agenda->heap[1];
        bool wakes = wakes_actor(next.event) && (in_timer || !next.event->roused);
        double date = agenda->origin_s + (agenda->hold_s > next.time_s ? agenda->hold_s : next.time_s);
        if ((wakes && !in_timer) || ((wakes || agenda->lockstep) && date > engine_date)) {
            arm(agenda, date);
            return;
        }
        if (wakes && agenda->batch_s > 0)
            rouse_batch(agenda);
        remove_at(agenda, 1);
        for (guint place = 1; agenda->anticipate && place <= MIN(agenda->count, 3); place++)
            agenda->anticipate(agenda->heap[place].event, place == 1);
        agenda->now_s = next.time_s;
        next.event->fire(agenda->context, next.event);
    }
}

static void on_timer(void *pointer) {
    gg_agenda *agenda = pointer;
    agenda->timer = NULL;
    advance(agenda, true);
}

void gg_agenda_nudge(gg_agenda *agenda) {
    agenda->hold_s = 0;
    arm(agenda, 0);
}

void gg_agenda_hold(gg_agenda *agenda, double until_s) {
    agenda->hold_s = until_s;
}

void gg_agenda_wake(gg_agenda *agenda, gg_event *event, gg_actor *actor) {
    agenda->actor_running = true;
    if (!event->roused)
        gg_actor_wake(actor);
    event->roused = false;
}

void gg_agenda_hand_back(gg_agenda *agenda) {
    agenda->actor_running = false;
    if (agenda->lockstep)
        arm(agenda, 0);
    else
        advance(agenda, false);
}

void gg_agenda_start_flow(gg_agenda *agenda, gg_activity *flow) {
    g_ptr_array_add(agenda->flows, flow);
}
