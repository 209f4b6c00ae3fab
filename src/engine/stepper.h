/* Taking every node through its steps and rounds. */
#ifndef GG_ENGINE_STEPPER_H
#define GG_ENGINE_STEPPER_H

#include "clock/processors.h"
#include "engine/outbox.h"

typedef struct gg_stepper gg_stepper;

/* With `processors` NULL, a computation takes just its own time. The first steps begin at time 0. */
gg_stepper *gg_stepper_new(gg_context *context, gg_member *members, gg_inboxes *inboxes, gg_outbox *outbox,
                           gg_processors *processors);

/* A crash loses the computation under way. */
void gg_stepper_crash(gg_stepper *self, int id);
void gg_stepper_restart(gg_stepper *self, int id, bool is_blank);

/* Whether the node has been up ever since `time_s`. */
bool gg_stepper_is_up_since(const gg_stepper *self, int node, double time_s);

/* Stops the run if all agents that are up have done `stop.rounds`. */
void gg_stepper_check_limit(gg_stepper *self);

/* Call this from events that could go on for ever while no agent gets anywhere. After very many, the run stops. */
void gg_stepper_count_idle_event(gg_stepper *self);

/* At the end of the run: abandons all computations, and ends each node's last phase. */
void gg_stepper_close(gg_stepper *self);

/* Starts loading what the event will touch into the cache. If it is not the next, only the first of that. */
void gg_stepper_prefetch(const gg_stepper *self, const gg_event *event, bool is_next);

/* Counts as an update, after which the run is not stuck. */
void gg_stepper_note_progress(gg_stepper *self);

#endif
