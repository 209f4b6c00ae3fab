/* Saying how two studies differ. */
#ifndef GG_STUDY_DIFFERENCE_H
#define GG_STUDY_DIFFERENCE_H

#include "gossipgrid/settings.h"
#include "store/store.h"

/* Returns the tree of a stored scenario.yaml, or NULL if it is missing or is no YAML. */
const gg_node *gg_stored_scenario(gg_arena *arena, const gg_store *store, gg_error *error);

/* Returns a clause such as "the settings changed (network.loss from 0 to 0.1) and the input file net.txt changed".
 * It is "" if the resolved scenarios, the inputs, the plug-ins and the builds agree. The scenarios may be NULL. */
const char *gg_study_difference(gg_arena *arena, const gg_manifest *before, const gg_node *scenario_before,
                                const gg_manifest *after, const gg_node *scenario_after);

#endif
