/* The observer that counts how each node spends its time, and reports that with the traffic and agents.csv. */
#ifndef GG_OBSERVE_ACTIVITY_H
#define GG_OBSERVE_ACTIVITY_H

#include "observe/sampler.h"

typedef struct gg_activity_log gg_activity_log;

/* Adds itself to the context's observers. */
gg_activity_log *gg_activity_log_new(gg_context *context, const gg_meter *meter, const gg_sampler *sampler);

/* The time that the node has spent in the phase, up to now. */
double gg_activity_log_spent_s(const gg_activity_log *log, int node, gg_phase phase);

#endif
