/* What the engine tells those who watch a run. An observer may stop the run, and changes nothing else. */
#ifndef GG_ENGINE_OBSERVER_H
#define GG_ENGINE_OBSERVER_H

#include "base/output.h"

typedef enum gg_phase { GG_COMPUTING, GG_WAITING, GG_DOWN, GG_PHASES } gg_phase;

/* Rare things that happen to an agent, or between it and a peer. */
typedef enum gg_incident { GG_CRASH, GG_RESTART, GG_LINK_DOWN, GG_LINK_UP, GG_SUSPECT, GG_REJOIN } gg_incident;

typedef struct gg_wait_report {
    bool timed_out;
    /* The age, in rounds, of the newest message held from each of the live senders. */
    int senders;
    int64_t staleness_sum, staleness_max;
} gg_wait_report;

typedef struct gg_reading gg_reading; /* see observe/sampler.h */

/* Every entry may be NULL. Each gets the `self` that was added with the table. */
typedef struct gg_observer {
    /* The node has been in `phase` from `since_s` until now, and enters `next`. */
    void (*phase_ended)(void *self, int node, gg_phase phase, double since_s, gg_phase next);
    /* An agent's round has updated its estimate. */
    void (*computed)(void *self, int agent);
    /* `count` messages, of `bytes` each, set out from the node. */
    void (*sent)(void *self, int node, int count, double bytes);
    void (*lost)(void *self, int arc);
    /* The node has taken in what had arrived. */
    void (*wait_ended)(void *self, int node, const gg_wait_report *report);
    /* `peer` is -1 where there is none. */
    void (*incident)(void *self, gg_incident incident, int node, int peer);
    /* A node has gone for good: see `is_present` in the context. */
    void (*team_changed)(void *self);
    /* A scripted fault began or ended. */
    void (*script_advanced)(void *self);
    /* The agents were measured: at the start, about once a round, and at the end. */
    void (*sampled)(void *self, const gg_reading *reading);
    /* The run is over: adds the observer's facts and files. */
    void (*report)(void *self, gg_output *output);
} gg_observer;

enum { GG_MOST_OBSERVERS = 16 };

typedef struct gg_observers {
    int count;
    struct gg_observer_entry {
        gg_observer table;
        void *self;
    } entries[GG_MOST_OBSERVERS];
} gg_observers;

/* Observers are told in the order in which they were added. */
static inline void gg_observers_add(gg_observers *observers, gg_observer table, void *self) {
    g_assert(observers->count < GG_MOST_OBSERVERS);
    observers->entries[observers->count++] = (struct gg_observer_entry){table, self};
}

/* Calls one entry of every observer's table, with the further arguments. */
#define GG_NOTIFY(observers, hook, ...)                                                                          \
    for (const struct gg_observer_entry *entry = (observers)->entries, *last_entry = entry + (observers)->count; \
         entry < last_entry; entry++)                                                                            \
    (entry->table.hook ? entry->table.hook(entry->self, ##__VA_ARGS__) : (void)0)

#endif
