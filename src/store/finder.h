/* Finding a study's runs by what they are, whatever their numbers: by their cell's key and their seed. */
#ifndef GG_STORE_FINDER_H
#define GG_STORE_FINDER_H

#include "store/manifest.h"

typedef struct gg_run_finder gg_run_finder;

/* With `tell_replays_apart`, the run that has its cell's own seed equals no other, since it alone records a replay.
 * The manifest must outlive the finder. */
gg_run_finder *gg_run_finder_new(const gg_manifest *study, bool tell_replays_apart);
void gg_run_finder_free(gg_run_finder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_run_finder, gg_run_finder_free)

/* Returns the study's first run that equals this run of the `other` study, or -1. Builds are not compared. */
int gg_run_finder_first(const gg_run_finder *finder, const gg_manifest *other, int run);

/* Returns the study's next run that equals its own run `run`, or -1. Cells with equal settings have such runs. */
int gg_run_finder_next(const gg_run_finder *finder, int run);

#endif
