/* The step plans that the traits GG_SERVER and GG_REPLIES stand for. The engine knows neither trait. */
#ifndef GG_ALGORITHMS_TOOLKIT_STEPS_H
#define GG_ALGORITHMS_TOOLKIT_STEPS_H

#include "gossipgrid/algorithm.h"

typedef void gg_plan_function(gg_agent *agent, gg_step_plan *plan);

/* What presets the steps of an algorithm with these traits, before its own `plan_step`; NULL for the simple case. */
gg_plan_function *gg_steps_preset(unsigned traits);

#endif
