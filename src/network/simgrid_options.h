/* SimGrid's own settings, as far as they change a run's times. */
#ifndef GG_NETWORK_SIMGRID_OPTIONS_H
#define GG_NETWORK_SIMGRID_OPTIONS_H

#include "network/network.h"

/* Whether a setting, such as "network/model", can change results. Only those belong in a scenario. */
bool gg_simgrid_changes_results(const char *setting);

/* Why SimGrid would abort, hang or write files with this setting, as advice to the user; NULL if it would not. */
const char *gg_simgrid_setting_fault(const char *name, const char *value);

/* Whether `network.simgrid`, which may be NULL, only names what a run has anyway. */
bool gg_simgrid_options_are_defaults(const gg_node *options);

/* The shortest time that SimGrid tells from none. */
double gg_simgrid_resolution_s(const gg_network *network);

/* Checks `network.simgrid`, which may be NULL. A scenario may choose among SimGrid's models, but not make it load
 * plug-ins or write files. */
bool gg_simgrid_options_check(gg_setup *setup, const gg_node *options);

/* Whether the scenario or its platform has a setting that only SimGrid's own solver follows. Those that choose the flow
 * model do not count here, since the survey finds out what they come to. */
bool gg_simgrid_options_need_flows(const gg_network *network);

/* Calls `visit` for each setting that the run has in addition to its platform's. SimGrid's default is a TCP model,
 * which multiplies latency by 13. Ours is latency + size / bandwidth, unless the user names another model. */
typedef void gg_setting_function(void *context, const char *name, const char *value);
void gg_simgrid_options_visit(const gg_network *network, gg_setting_function *visit, void *context);

#endif
