/* The observer that gives each agent, link and timeout its share of the run's critical path. */
#ifndef GG_OBSERVE_BOTTLENECKS_H
#define GG_OBSERVE_BOTTLENECKS_H

#include "observe/sampler.h"

void gg_bottlenecks_observe(gg_context *context, const gg_sampler *sampler);

#endif
