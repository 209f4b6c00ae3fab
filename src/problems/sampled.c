#include "problems/sampled.h"

#include <math.h>

/* The weight of the latest estimate in the average. It follows a thousandfold fall within 25 draws. */
static const double LATEST_WEIGHT = 0.25;

/* An agent that has moved next to an unstable policy cannot wait for the average. So an estimate that is more than this
 * many times the average does shorten its own step. The factor rises by 1 every so many draws, as steps shrink, and the
 * exception and its bias die out. */
static const double FIRST_TOLERANCE = 2, DRAWS_PER_TOLERANCE = 25;

double gg_sampled_curvature(double *average, uint64_t draw, double latest) {
    const double earlier = draw == 0 ? latest : *average;
    *average = earlier + LATEST_WEIGHT * (latest - earlier);
    return fmax(earlier, latest / (FIRST_TOLERANCE + (double)draw / DRAWS_PER_TOLERANCE));
}
