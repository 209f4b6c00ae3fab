/* Who leads one ranking by one measure, and whether the paired seeds bear that out. */
#ifndef GG_REPORT_VERDICT_H
#define GG_REPORT_VERDICT_H

#include "report/ranking.h"

/* With fewer pairs, even winning them all is not significant. */
enum { GG_FEWEST_TELLING_SEEDS = 6 };

typedef enum gg_finding {
    GG_NO_CONTEST, /* fewer than two contenders have a score */
    GG_NO_WINNER,  /* none gets there */
    GG_UNDECIDED,  /* a cut-off leaves it open */
    GG_EXACT_TIE,
    GG_LEADS,        /* by its median */
    GG_LEADS_CLEARLY /* on the paired seeds too */
} gg_finding;

typedef struct gg_verdict {
    gg_finding finding;
    const gg_contender *leader;
    const char *text; /* what follows the title and its colon; NULL for GG_NO_CONTEST */
} gg_verdict;

gg_verdict gg_verdict_of(const gg_ranking *ranking, gg_measure measure);

/* "Soonest", "Fewest rounds" and so on. */
const char *gg_verdict_title(const gg_ranking *ranking, gg_measure measure);

/* Whether the paired seeds put `a` significantly ahead of `b`, however the runs that were cut off would have ended. */
bool gg_is_clearly_ahead(const gg_archive *results, const gg_contender *a, const gg_contender *b, gg_measure measure);

#endif
