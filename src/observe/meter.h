/* Measuring how far the agents are from the optimum and from each other: docs/mathematics.md defines the measures. */
#ifndef GG_OBSERVE_METER_H
#define GG_OBSERVE_METER_H

#include "engine/context.h"

typedef struct gg_meter gg_meter;

gg_meter *gg_meter_new(const gg_context *context);

/* An agent has gone for good, so the optimum must be found again. */
void gg_meter_note_change(gg_meter *meter);

typedef enum gg_gap_method { GG_GAP_EXACT, GG_GAP_ESTIMATED, GG_GAP_AT_START } gg_gap_method;

/* Fills in the sample's measures, or leaves them NaN; the distance only on request, since it costs more. Returns false
 * when no agent is up, or those that are left have no optimum. */
bool gg_meter_measure(gg_meter *meter, bool with_distance, gg_gap_method method, gg_sample *sample);

/* The agent's share of the error as of the latest measurement; NaN while it is down. */
double gg_meter_agent_error(const gg_meter *meter, int agent);

/* The one against which the latest measurement was taken. */
const gg_optimum *gg_meter_optimum(const gg_meter *meter);

#endif
