#include "observe/incidents.h"

#include <math.h>

/* The report replays the first repeat of a cell, so that one keeps far more of its events. */
enum { MOST_ROWS = 10000, MOST_ROWS_OF_FIRST_REPEAT = 200000 };

typedef struct {
    const gg_context *context;
    GString *csv;
    int64_t count;
} incident_log;

static void on_incident(void *context, gg_incident incident, int node, int peer) {
    static const char *const names[] = {
        [GG_CRASH] = "crash",     [GG_RESTART] = "restart", [GG_LINK_DOWN] = "link_down",
        [GG_LINK_UP] = "link_up", [GG_SUSPECT] = "suspect", [GG_REJOIN] = "rejoin"};
    incident_log *self = context;
    if (self->count++ >= (self->context->model->options.repeat == 0 ? MOST_ROWS_OF_FIRST_REPEAT : MOST_ROWS))
        return;
    gg_csv_number(self->csv, gg_context_now_s(self->context), ',');
    gg_csv_text(self->csv, names[incident], ',');
    gg_csv_number(self->csv, node, ',');
    gg_csv_number(self->csv, peer < 0 ? NAN : peer, '\n');
}

static void report(void *context, gg_output *output) {
    const incident_log *self = context;
    gg_output_count(output, "events", self->count);
    g_string_append(gg_output_open(output, "events.csv"), self->csv->str);
}

static void free_text(void *text) {
    g_string_free(text, TRUE);
}

void gg_incidents_observe(gg_context *context) {
    incident_log *self = GG_ARENA_NEW(context->arena, incident_log, 1);
    *self =
        (incident_log){context, gg_arena_keep(context->arena, g_string_new("time_s,event,agent,peer\n"), free_text)};
    gg_observers_add(&context->observers, (gg_observer){.incident = on_incident, .report = report}, self);
}
