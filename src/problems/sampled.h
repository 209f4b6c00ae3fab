/* The curvature that a step may assume when it is estimated from the same samples as the gradient.
 *
 * A step of gradient / curvature, with both from one set of samples, has the wrong mean: samples with a large gradient
 * also show a large curvature, and so count for less. The agents then settle away from the optimum however small their
 * steps become. A step therefore uses an average of the earlier estimates. */
#ifndef GG_PROBLEMS_SAMPLED_H
#define GG_PROBLEMS_SAMPLED_H

#include <stdint.h>

/* Returns the curvature for the step that follows an agent's gradient number `draw`, counted from 0, whose own samples
 * showed `latest`. `average` holds the earlier estimates, and is brought up to date. Draw 0 starts it afresh. */
double gg_sampled_curvature(double *average, uint64_t draw, double latest);

#endif
