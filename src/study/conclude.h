/* The last step of every command that writes a result folder. */
#ifndef GG_STUDY_CONCLUDE_H
#define GG_STUDY_CONCLUDE_H

#include "store/folder.h"
#include "store/summary.h"
#include "study/study.h"

/* Holds the folder, adds the runs that other commands have left there, and writes summary.csv. Then it draws the
 * report, unless the options or a cancellation rule that out, or other shards are still to come. */
bool gg_study_conclude(const gg_study *study, gg_folder *folder, gg_summary *summary, gg_error *error);

#endif
