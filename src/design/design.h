/* Finding the overlay on which a scenario reaches its target soonest. */
#ifndef GG_DESIGN_DESIGN_H
#define GG_DESIGN_DESIGN_H

#include "study/study.h"

/* Does what gg_design in gossipgrid.h says. It forks. */
json_t *gg_study_design(const gg_study *study, gg_design_options wishes, gg_error *error);

#endif
