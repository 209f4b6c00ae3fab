/* The observer that ends a run at its target, or when it diverges, and that reports how it ended. */
#ifndef GG_OBSERVE_TARGET_H
#define GG_OBSERVE_TARGET_H

#include "observe/sampler.h"

typedef struct gg_target gg_target;

/* Adds itself to the context's observers. */
gg_target *gg_target_new(gg_context *context);

/* The logarithm of the factor by which the latest reading misses its target, on the error or on the squared distance,
 * whichever is nearer. Without either target it is the logarithm of the error. */
double gg_target_log_shortfall(const gg_target *self);

/* An estimate of the share of the run that is done, as of the latest reading. */
double gg_target_progress(const gg_target *self);

#endif
