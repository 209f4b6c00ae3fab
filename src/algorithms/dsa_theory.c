#include "algorithms/dsa_theory.h"

#include <glib.h>
#include <math.h>

enum { MOST_CHECKED_PARAMETERS = 512 }; /* The eigenvalues of a larger drift matrix take too long. */

enum { MIXING, DRIFT, COMMON_DRIFT, STEP, ASSUMPTIONS };

static const struct {
    const char *fact, *statement;
} assumptions[ASSUMPTIONS] = {
    {"assumption_mixing", "W is a fixed, irreducible and aperiodic stochastic matrix"},
    {"assumption_drift", "A is positive definite"},
    {"assumption_common_drift", "all agents' drifts have the same matrix A"},
    {"assumption_step", "the step is of Type gamma, or of Type 1 with a scale that is large enough"},
};
static const char HOLDS[] = "holds", UNKNOWN[] = "not checked";

/* A matrix that is not irreducible has been refused already, and one weight on itself makes such a matrix aperiodic. */
static const char *check_mixing(const gg_team *team) {
    if (team->changing)
        return "fails: W changes from round to round";
    if (!team->mixing->nonnegative)
        return "fails: W has negative entries";
    for (int i = 0; i < team->graph->nodes; i++)
        if (team->mixing->self[i] > 0)
            return HOLDS;
    return gg_team_spectrum(team).rate < 1 - 1e-9 ? HOLDS : "fails: W is periodic; give an agent some weight on itself";
}

static void check_drift(const gg_team *team, gg_dsa_theory *theory) {
    const gg_problem *problem = team->problem;
    int d = problem->size;
    theory->verdicts[DRIFT] = theory->verdicts[COMMON_DRIFT] = UNKNOWN;
    theory->slowest_drift = NAN;
    if (!problem->kind->drift_matrix || d > MOST_CHECKED_PARAMETERS)
        return;
    g_autofree double *mean = g_new0(double, 3 * (size_t)d * (size_t)d);
    double *first = mean + d * d, *own = first + d * d, size = 0, difference = 0;
    problem->kind->drift_matrix(problem->data, 0, first);
    for (int i = 0; i < problem->agents; i++) {
        problem->kind->drift_matrix(problem->data, i, own);
        gg_vector_add(d * d, theory->stationary[i], own, mean);
        for (int k = 0; k < d * d; k++) {
            size = MAX(size, fabs(own[k]));
            difference = MAX(difference, fabs(own[k] - first[k]));
        }
    }
    theory->verdicts[COMMON_DRIFT] =
        difference <= 1e-12 * size ? HOLDS : "fails: they differ, and A stands for their mean under pi";
    theory->slowest_drift = gg_eigenvalue_least_real(d, mean);
    for (int k = 0; k < d * d; k++)
        own[k] = mean[k] + mean[k % d * d + k / d];
    const double least = gg_eigenvalue_least_symmetric(d, own);
    if (!isnan(least))
        theory->verdicts[DRIFT] = least > 1e-14 * size ? HOLDS : "fails: y A y' is not positive for every y";
}

static const char *check_step(gg_setup *setup, const gg_step *step, double slowest_drift) {
    if (step->power == 0 || step->power > 1)
        return "fails: its power must be above 0 and at most 1";
    if (step->power < 1)
        return HOLDS;
    if (step->log_power != 0)
        return "fails: a Type 1 step carries no log_power";
    if (!(slowest_drift > 0))
        return UNKNOWN;
    double least = 1 / (2 * slowest_drift * (double)step->local_steps);
    if (step->scale[0] > least)
        return HOLDS;
    enum { VERDICT_BYTES = 160 };
    char *verdict = GG_NEW(setup, char, VERDICT_BYTES), scale[G_ASCII_DTOSTR_BUF_SIZE], bound[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(verdict, VERDICT_BYTES, "fails: the Type 1 scale is %s, and must exceed 1 / (2 min Re lambda(A)) = %s",
               g_ascii_formatd(scale, sizeof scale, "%.15g", step->scale[0]),
               g_ascii_formatd(bound, sizeof bound, least >= 1e4 && least < 1e9 ? "%.0f" : "%.4g", least));
    return verdict;
}

/* Noise leaves an error of sqrt(step), and disagreement alone one of step. Under a Type 1 step the starting error
 * decays only as k^(-scale min Re lambda). */
static double predict_rate(const gg_step *step, const gg_team *team, double slowest_drift) {
    double rate = step->power * (team->problem->traits & GG_PROBLEM_SAMPLED ? 0.5 : 1);
    if (slowest_drift <= 0 || (step->power == 1 && (step->log_power != 0 || isnan(slowest_drift))))
        return NAN;
    if (step->power == 1)
        return fmin(rate, step->scale[0] * (double)step->local_steps * slowest_drift);
    return step->power < 1 ? rate : 0;
}

void gg_dsa_theory_check(gg_setup *setup, const gg_step *step, const gg_team *team, gg_dsa_theory *theory) {
    theory->stationary = GG_NEW(setup, double, team->graph->nodes);
    gg_team_stationary(team, NULL, theory->stationary);
    theory->verdicts[MIXING] = check_mixing(team);
    check_drift(team, theory);
    theory->verdicts[STEP] = check_step(setup, step, theory->slowest_drift);
    theory->predicted_rate = predict_rate(step, team, theory->slowest_drift);
    for (int a = 0; a < ASSUMPTIONS; a++)
        if (theory->verdicts[a] != HOLDS && theory->verdicts[a] != UNKNOWN) {
            gg_setup_note(setup, "the iterated-logarithm theorem assumes that %s. This %s", assumptions[a].statement,
                          theory->verdicts[a]);
            theory->failed = theory->failed ? theory->failed : assumptions[a].statement;
        }
}

void gg_dsa_theory_describe(const gg_dsa_theory *theory, const gg_team *team, gg_output *output) {
    gg_output_vector(output, "stationary_weights", theory->stationary, team->problem->agents);
    for (int a = 0; a < ASSUMPTIONS; a++)
        gg_output_text(output, assumptions[a].fact, theory->verdicts[a]);
    gg_output_text(output, "failed_assumption", theory->failed ? theory->failed : "none");
    gg_output_number(output, "slowest_drift", theory->slowest_drift);
    gg_output_number(output, "predicted_rate", theory->predicted_rate);
}
