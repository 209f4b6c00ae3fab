/* The crashes and outages in a run's events.csv. */
#ifndef GG_REPORT_FAULTS_H
#define GG_REPORT_FAULTS_H

#include "report/archive.h"

typedef enum gg_fault_event_kind {
    GG_EVENT_CRASH,
    GG_EVENT_RESTART,
    GG_EVENT_LINK_DOWN,
    GG_EVENT_LINK_UP
} gg_fault_event_kind;

typedef struct gg_fault_event {
    double time_s;
    gg_fault_event_kind kind;
    int agent, peer; /* the peer of a crash or a restart is -1 */
} gg_fault_event;

typedef struct gg_fault_log {
    int count;
    gg_fault_event *events;  /* in the order of time */
    double complete_until_s; /* INFINITY unless the run had more events than its file holds */
} gg_fault_log;

/* Leaves out events of nodes from `nodes` on. */
gg_fault_log gg_fault_log_read(gg_arena *arena, const gg_archive *results, int run, int nodes);

/* As events.csv spells it. */
const char *gg_fault_event_name(gg_fault_event_kind kind);

#endif
