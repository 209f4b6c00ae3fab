/* The observer that turns the nodes' times and the bytes sent into joules, by the scenario's `energy` section. */
#ifndef GG_OBSERVE_ENERGY_H
#define GG_OBSERVE_ENERGY_H

#include "observe/activity.h"

/* Does nothing unless the section gives some power or cost. */
void gg_energy_observe(gg_context *context, const gg_activity_log *log);

#endif
