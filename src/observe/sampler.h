/* Deciding when the agents are measured: after as many updates as there are agents up, which is once a round. Each
 * reading goes to all observers.
 *
 * Where measuring is dear, readings are estimates. One that seems to meet the target is taken again exactly. */
#ifndef GG_OBSERVE_SAMPLER_H
#define GG_OBSERVE_SAMPLER_H

#include "observe/meter.h"
#include "observe/scores.h"

struct gg_reading {
    gg_sample sample;
    gg_scores scores;        /* the problem's own measures, at their cadence */
    bool is_error_estimated; /* so are the cost gap and the algorithm's measure; an estimate meets no target */
    int64_t index;           /* 0 at the start */
    bool is_measured;        /* see gg_meter_measure */
    bool is_row;             /* it belongs in the trace, and has the distance */
    bool is_last;            /* the run is over */
};

static inline bool gg_reading_is_estimated(const gg_reading *reading) {
    return reading->is_error_estimated || reading->scores.estimated;
}

typedef struct gg_sampler gg_sampler;

/* Adds itself to the context's observers. */
gg_sampler *gg_sampler_new(gg_context *context, gg_meter *meter);

/* Take the first and the last reading. */
void gg_sampler_start(gg_sampler *sampler);
void gg_sampler_finish(gg_sampler *sampler);

int64_t gg_sampler_rounds(const gg_sampler *sampler, int agent);

#endif
