/* Choosing an algorithm's automatic settings by pilot runs. docs/algorithms.md describes the method for users. */
#ifndef GG_TUNING_TUNING_H
#define GG_TUNING_TUNING_H

#include "model/model.h"

/* Runs the pilots, unless that has been done, and sets the algorithm up with the best settings. Building a model does
 * not call this, so validation costs no pilots. */
void gg_tuning_choose(gg_model *model);

#endif
