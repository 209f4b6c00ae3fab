/* Deciding when the agents are measured: after as many updates as there are agents up, which is once a round. Each
 * reading goes to all observers. */
#ifndef GG_OBSERVE_SAMPLER_H
#define GG_OBSERVE_SAMPLER_H

#include "observe/meter.h"

struct gg_reading {
    gg_sample sample;
    int64_t index;    /* 0 at the start */
    bool is_measured; /* see gg_meter_measure */
    bool is_row;      /* it belongs in the trace, and has the distance */
    bool is_last;     /* the run is over */
};

typedef struct gg_sampler gg_sampler;

/* Adds itself to the context's observers. */
gg_sampler *gg_sampler_new(gg_context *context, gg_meter *meter);

/* Take the first and the last reading. */
void gg_sampler_start(gg_sampler *sampler);
void gg_sampler_finish(gg_sampler *sampler);

int64_t gg_sampler_rounds(const gg_sampler *sampler, int agent);

#endif
