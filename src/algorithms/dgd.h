/* DGD's update, which distributed stochastic approximation shares. The settings begin with a gg_mixer. */
#ifndef GG_ALGORITHMS_DGD_H
#define GG_ALGORITHMS_DGD_H

#include "gossipgrid/toolkit.h"

bool gg_dgd_setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout);
void gg_dgd_compute(gg_agent *agent);
void gg_dgd_finish(gg_agent *agent);

#endif
