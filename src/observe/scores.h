/* Taking a problem's own measures, such as the accuracy on its test set: their means over the agents that are up. */
#ifndef GG_OBSERVE_SCORES_H
#define GG_OBSERVE_SCORES_H

#include "engine/context.h"

typedef struct gg_scores {
    bool is_taken;
    unsigned estimated; /* bit m is set where measure m comes from a sample of the data */
    double values[GG_MAX_MEASURES];
} gg_scores;

/* Takes them with the problem's usual work, which may give estimates. They are NaN when no agent is up. */
gg_scores gg_scores_estimate(const gg_context *context);

/* Takes them as results, after `rounds` rounds. The headline and the target's measure are exact, and so are the others
 * unless that would be a large part of the run's work. */
gg_scores gg_scores_settle(const gg_context *context, double rounds);

/* Whether a measure has become NaN, or has worsened beyond all reason, since the start. */
bool gg_scores_have_diverged(const gg_problem *problem, const gg_scores *start, const gg_scores *now);

/* By how much the target's measure falls short of its value, so that 0 or less meets it. NaN where there is no such
 * target, or the measures were not taken. */
double gg_scores_shortfall(const gg_model *model, const gg_scores *scores);

/* Adds the final values and what a report must know about them. */
void gg_scores_report(const gg_model *model, const gg_scores *scores, gg_output *output);

#endif
