/* The verdicts of a whole study: who wins under which conditions, and where the winner changes. */
#ifndef GG_REPORT_CONDITIONS_H
#define GG_REPORT_CONDITIONS_H

#include "report/ranking.h"

/* Whether a key is something that a designer picks, and not a circumstance such as the network or the problem. */
bool gg_is_design_choice(const gg_archive *results, int axis);

/* The axis whose values compete, while the other axes set the conditions; -1 if no axis has two values. */
int gg_competing_axis(const gg_archive *results);

/* Sentences, with the main finding first. */
GPtrArray *gg_verdicts_of(const gg_ranking *ranking);

#endif
