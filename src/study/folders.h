/* The first and the last step of every command that writes a result folder. */
#ifndef GG_STUDY_FOLDERS_H
#define GG_STUDY_FOLDERS_H

#include "store/folder.h"
#include "store/summary.h"
#include "study/study.h"

/* Makes options.folder the folder of the study with this manifest and scenario.yaml, with every run of it that is
 * stored there, and shares it with other commands. The `inputs` are paths that must not move, and may be NULL. */
gg_folder *gg_study_claim_folder(const gg_study *study, const gg_manifest *manifest, const char *scenario,
                                 const GPtrArray *inputs, gg_error *error);

/* Holds the folder, adds the runs that other commands have left there, and writes summary.csv. Then it draws the
 * report, unless the options or a cancellation rule that out, or other shards are still to come. `summary` has the
 * rows that the caller knows, and may be NULL. */
bool gg_study_conclude(const gg_study *study, gg_folder *folder, gg_summary *summary, gg_error *error);

/* Writes the summary.csv and the report of a store into options.folder, which is not the store's own. */
bool gg_study_publish(const gg_study *study, gg_store *store, gg_error *error);

/* Tells the sink how each of the store's runs ended. */
void gg_study_announce(const gg_study *study, const gg_store *store);

#endif
