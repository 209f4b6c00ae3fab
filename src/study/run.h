/* Carrying out a study whose number of repeats is settled. */
#ifndef GG_STUDY_RUN_H
#define GG_STUDY_RUN_H

#include "study/validation.h"

/* The words of the note that counts the reused runs. */
#define GG_ALREADY_HOLDS "already holds"

/* Does the runs of a validated study that options.folder lacks, and concludes it. */
bool gg_study_carry_out(const gg_study *study, const gg_validation *validation, gg_error *error);

#endif
