/* What a reader must know before quoting a study's numbers. */
#ifndef GG_REPORT_REMARKS_H
#define GG_REPORT_REMARKS_H

#include "report/ranking.h"

/* Appends sentences on cut-offs, faults, tuning, runs that went wrong, and estimates. */
void gg_remarks_add(const gg_ranking *ranking, GPtrArray *remarks);

#endif
