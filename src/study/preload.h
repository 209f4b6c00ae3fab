/* Reading a study's input files before it forks, so that all of its runs share one copy. */
#ifndef GG_STUDY_PRELOAD_H
#define GG_STUDY_PRELOAD_H

#include "study/plan.h"

/* Reads each file that the plan's runs name, and keeps the result until `arena` is released. Bad input is not reported
 * here: validation meets it again, and names the run. */
void gg_plan_preload(const gg_plan *plan, gg_arena *arena);

#endif
