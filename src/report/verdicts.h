/* Who leads, and whether the paired seeds bear that out. */
#ifndef GG_REPORT_VERDICTS_H
#define GG_REPORT_VERDICTS_H

#include "report/ranking.h"

/* Sentences: one per measure over all cells, and then one per condition where alternatives meet under several. */
GPtrArray *gg_verdicts_of(const gg_ranking *ranking);

#endif
