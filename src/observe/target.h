/* The observer that ends a run at its target, or when it diverges, and that reports how it ended. */
#ifndef GG_OBSERVE_TARGET_H
#define GG_OBSERVE_TARGET_H

#include "observe/sampler.h"

typedef struct gg_target gg_target;

/* Adds itself to the context's observers. */
gg_target *gg_target_new(gg_context *context);

/* An estimate of the share of the run that is done, as of the latest reading. */
double gg_target_progress(const gg_target *target);

#endif
