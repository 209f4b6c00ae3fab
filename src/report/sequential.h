/* Whether a winner is clear, by a test that stays valid however often it is repeated as seeds are added. */
#ifndef GG_REPORT_SEQUENTIAL_H
#define GG_REPORT_SEQUENTIAL_H

#include "store/store.h"

/* The chance that a study ever names a winner that is not ahead of each rival on more than half of all seeds. */
#define GG_SEQUENTIAL_ERROR_RATE 0.05

/* The evidence that one cell beats another on most seeds, after so many wins and losses: the likelihood ratio of the
 * sign test, averaged over all chances of winning from 1/2 to 1. If the chance is at most 1/2, the ratio is a
 * supermartingale, so by Ville's inequality it ever reaches T with a probability of at most 1 / T. */
double gg_sign_evidence(int wins, int losses);

/* The cells of a study as the test sees them. */
typedef struct gg_contest {
    int cells, seeds;
    const int *group; /* per cell; each group of consecutive cells has a winner of its own */
    const int *entry; /* per cell; the tuned settings of one entry are not each other's rivals */
    /* Returns -1 if cell `a` is ahead of cell `b` on this seed, 1 if it is behind, and otherwise 0. */
    int (*compare)(const void *context, int a, int b, int seed);
    const void *context;
} gg_contest;

/* Returns the cell of this group that clearly beats all its rivals, or -1. The error rate is shared among all cells. */
int gg_contest_winner(const gg_contest *contest, int group);

/* Judges a stored study by the measure that its report ranks by. With several variants, each combination of the sweep
 * needs a winner among them; otherwise the whole study needs one. Returns the verdict as a sentence, to be released
 * with g_free, or NULL if a run is damaged. */
char *gg_report_sequential_verdict(const gg_store *store, bool *clear, gg_error *error);

#endif
