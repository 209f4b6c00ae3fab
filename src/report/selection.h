/* Choosing among a variant's tuned settings without flattering it. */
#ifndef GG_REPORT_SELECTION_H
#define GG_REPORT_SELECTION_H

#include "report/contender.h"

/* The contender for `settings`, the gg_cell pointers that differ only in their tuned keys. Each seed counts at the
 * setting that other seeds found best by `measure`. Only a study of one seed chooses and judges on the same run. */
gg_contender gg_select_setting(const gg_archive *results, const GPtrArray *settings, gg_measure measure);

#endif
