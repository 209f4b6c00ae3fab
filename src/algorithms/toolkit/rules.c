/* Automatic steps that several algorithms share, as multiples of 1 / L. */
#include <math.h>

#include "gossipgrid/toolkit.h"

static const double ASSUMED_CONDITION = 40; /* where a problem does not know its smallest curvature */

double gg_team_condition(const gg_team *team, int block) {
    double largest = 0, smallest = 0;
    for (int i = 0; i < team->problem->agents; i++) {
        largest += team->at_optimum[i].largest[block];
        smallest += team->at_optimum[i].smallest[block];
    }
    return smallest > 0 ? fmax(1, largest / smallest) : ASSUMED_CONDITION;
}

double gg_team_lag(const gg_team *team) {
    return fmax(1, team->lag_rounds);
}

double gg_team_loss_caution(const gg_team *team) {
    const double missed_rounds = team->loss * team->burst_rounds;
    return 1 + missed_rounds / (missed_rounds + 0.1);
}

/* Half of the limit 2 / L. */
double gg_rule_descent(const gg_team *team, double condition) {
    (void)team, (void)condition;
    return 1;
}

/* Half of the limit 1 + lambda_min, where every round applies the same symmetric matrix. The more its values are out of
 * date, the nearer the step comes to half of 2 min W_ii, which holds for any delays. */
double gg_rule_dgd(const gg_team *team, double condition) {
    (void)condition;
    double own = 0.5;
    for (int i = 0; i < team->graph->nodes; i++)
        own = fmin(own, team->mixing->self[i]);
    const bool eigenvalues_decide = team->mixing->symmetric && !team->changing;
    if (team->graph->nodes == 1 || (own > 0 && !eigenvalues_decide))
        return own;
    const gg_spectrum spectrum = gg_team_spectrum(team);
    const double margin = eigenvalues_decide ? 1 + spectrum.smallest : 1 - spectrum.rate;
    if (margin <= 1e-9)
        return 0;
    const double delayed = own > 0 ? own : (1 - spectrum.rate) / 2;
    const double punctuality = (2 - gg_team_loss_caution(team)) / gg_team_lag(team);
    return delayed + punctuality * (margin / 2 - delayed);
}

/* With a = step x curvature, an eigenvalue w of W near 1 gives a mode that decays by (1 - w)^2 / a a round, against
 * a / condition for the mean, and the best step balances the two; the power is fitted to tuned runs. For complex w the
 * limit is about (1 - |w|)^2 / |1 - w|. Averaging with old values slows the mean and the disagreement alike, so the
 * step need not shrink in proportion to the delay. `most` is what the smallest eigenvalue allows. */
static double tracking_step(const gg_team *team, double condition, double most) {
    const gg_spectrum spectrum = gg_team_spectrum(team);
    const double safety = (2 - 1 / gg_team_lag(team)) * gg_team_loss_caution(team);
    if (team->graph->directed || team->changing)
        return fmin(team->changing ? 0.25 : 0.5, pow(1 - spectrum.rate, 1.5) / 2) / safety;
    return 1 + spectrum.smallest > 1e-9 ? fmin(most, (1 - spectrum.second) * pow(condition, 0.65) / 2) / safety : 0;
}

/* The slowest disagreement decays by about (1 - lambda_2) / a a round, against a / condition for the mean. */
double gg_rule_correction(const gg_team *team, double condition) {
    return team->graph->nodes == 1 ? 1 : sqrt((1 - gg_team_spectrum(team).second) * condition);
}

/* The modes are (z - w)^2 = a (1 - z), which are stable below a = (1 + w)^2 / 2. */
double gg_rule_tracking(const gg_team *team, double condition) {
    if (team->graph->nodes == 1)
        return 0.5;
    const double margin = fmin(1, 1 + gg_team_spectrum(team).smallest);
    return tracking_step(team, condition, 0.4 * margin * margin);
}

/* The modes are (z - w)^2 = a w (1 - z), which are stable below a = 2 and, for a negative w, (1 - w^2) / |w|. */
double gg_rule_mixed_tracking(const gg_team *team, double condition) {
    if (team->graph->nodes == 1)
        return 1;
    const double w = gg_team_spectrum(team).smallest;
    return tracking_step(team, condition, w < 0 ? fmin(1, (1 - w * w) / (-2 * w)) : 1);
}
