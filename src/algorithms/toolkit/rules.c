/* Automatic steps that several algorithms share, as multiples of 1 / L. */
#include <math.h>

#include "gossipgrid/toolkit.h"

double gg_team_lag(const gg_team *team) {
    return team->asynchronous ? fmax(1, team->delay_rounds) : 1;
}

/* Half of the limit 2 / L. */
double gg_rule_descent(const gg_team *team, double condition) {
    (void)team, (void)condition;
    return 1;
}

/* Whether every round applies the same symmetric matrix, so that its eigenvalues decide stability. */
static bool has_fixed_symmetric_mixing(const gg_team *team) {
    return team->mixing->symmetric && !team->changing && !team->asynchronous && !team->lossy;
}

/* Half of the limit 1 + lambda_min. Where eigenvalues do not decide, half of 2 min W_ii, which holds for any delays. */
double gg_rule_dgd(const gg_team *team, double condition) {
    (void)condition;
    double own = 0.5;
    for (int i = 0; i < team->graph->nodes; i++)
        own = fmin(own, team->mixing->self[i]);
    if (team->graph->nodes == 1 || (own > 0 && !has_fixed_symmetric_mixing(team)))
        return own;
    gg_spectrum spectrum = gg_team_spectrum(team);
    double margin = has_fixed_symmetric_mixing(team) ? 1 + spectrum.smallest : 1 - spectrum.rate;
    return margin > 1e-9 ? margin / 2 : 0;
}

/* An eigenvalue w of W gives the modes (z - w)^2 = a (1 - z), with a = step x curvature. For real w they are stable
 * below a = (1 + w)^2 / 2, and the slowest decays by (1 - w)^2 / a a round, against a / condition for the mean. For
 * complex w the limit is about (1 - |w|)^2 / |1 - w|. Averaging with old values slows the mean and the
 * disagreement alike, so the step need not shrink with the delay. */
double gg_rule_tracking(const gg_team *team, double condition) {
    if (team->graph->nodes == 1)
        return 0.5;
    gg_spectrum spectrum = gg_team_spectrum(team);
    double gap = 1 - spectrum.rate, margin = fmin(1, 1 + spectrum.smallest);
    double safety = (team->asynchronous ? 2 : 1) * (team->lossy ? 2 : 1);
    if (team->graph->directed || team->changing)
        return fmin(0.125, pow(gap, 1.5) / 2) / safety;
    return margin > 1e-9 ? fmin(margin * margin / 4, (1 - spectrum.second) * sqrt(condition)) / safety : 0;
}
