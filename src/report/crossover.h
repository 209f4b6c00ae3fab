/* Where along a swept number the winner changes, as far as the swept values show it. */
#ifndef GG_REPORT_CROSSOVER_H
#define GG_REPORT_CROSSOVER_H

#include "report/verdict.h"

/* The alternatives under one condition, and the verdict on them. */
typedef struct gg_condition {
    const gg_ranking *ranking;
    gg_verdict verdict;
} gg_condition;

/* The winner's name, or "no cell", "undecided" or "an exact tie". */
const char *gg_condition_winner(const gg_condition *condition);

typedef struct gg_crossovers {
    GPtrArray *sentences; /* on each line of conditions along which the winner changes */
    bool cover_all;       /* the first sentence tells the winner of every condition */
} gg_crossovers;

/* `competing` is the axis of the alternatives. */
gg_crossovers gg_crossovers_of(const gg_condition *conditions, int count, int competing, gg_measure measure);

/* For contenders that differ only in the number on `axis`: a sentence on where they stop or start reaching the target.
 * NULL if they do neither. */
const char *gg_reach_of(const gg_ranking *ranking, int axis);

#endif
