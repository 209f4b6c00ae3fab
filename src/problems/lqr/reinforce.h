/* Mean-field LQR whose gradients are exact or, with `gradient: reinforce`, estimated from rollouts. */
#ifndef GG_PROBLEMS_REINFORCE_H
#define GG_PROBLEMS_REINFORCE_H

#include "problems/lqr/lqr.h"

/* A problem makes these the first member of its settings, and puts GG_GRADIENT_KEYS in its table. */
typedef struct gg_gradient_settings {
    int gradient, rollouts, signal, estimator;
    int64_t paths, horizon;
    double exploration;
} gg_gradient_settings;

enum { GG_GRADIENT_EXACT, GG_GRADIENT_REINFORCE };
enum { GG_ROLLOUTS_PRIVATE, GG_ROLLOUTS_SHARED };
enum { GG_SIGNAL_TEAM, GG_SIGNAL_OWN };
enum { GG_ESTIMATOR_PAIRED, GG_ESTIMATOR_PRINTED };

// clang-format off
#define GG_GRADIENT_KEYS                                                                                               \
    {GG_KEY(gg_gradient_settings, gradient, CHOICE, "exact",                                                           \
            "How agents get their gradients: from the matrices, or from rollouts."), .choices = "exact|reinforce"},    \
    {GG_KEY(gg_gradient_settings, paths, INT, "200", "With reinforce: rollouts per agent and round."),                 \
     .min = 1, .max = 1e8},                                                                                            \
    {GG_KEY(gg_gradient_settings, horizon, INT, "auto", "Steps in a rollout; auto is 6 / (1 - discount)."),            \
     .min = 2, .max = GG_MAX_HORIZON, .flags = GG_OR_AUTO},                                                            \
    {GG_KEY(gg_gradient_settings, estimator, CHOICE, "paired",                                                         \
            "paired is unbiased and has low variance; printed is the paper's Algorithm 1, for comparison."),           \
     .choices = "paired|printed"},                                                                                     \
    {GG_KEY(gg_gradient_settings, exploration, REAL, "0.1",                                                            \
            "The standard deviation of the noise on each input. It cancels out of the paired estimator."),             \
     .min = 1e-9, .max = 1e9},                                                                                         \
    {GG_KEY(gg_gradient_settings, rollouts, CHOICE, "private",                                                         \
            "Each agent simulates its own policy, or all play on one plant, which makes every round a barrier."),      \
     .choices = "private|shared"},                                                                                     \
    {GG_KEY(gg_gradient_settings, signal, CHOICE, "team",                                                              \
            "The cost that an agent sees in shared rollouts; own leads to a selfish equilibrium."),                    \
     .choices = "team|own"}
// clang-format on
#define GG_MAX_HORIZON 1000000

typedef struct gg_reinforce gg_reinforce;

/* A problem that builds on this one makes it the first member of its own data. */
typedef struct gg_learner {
    gg_lqr lqr;
    gg_reinforce *reinforce; /* NULL with exact gradients */
} gg_learner;

/* As gg_lqr_init, and then prepares the rollouts that the settings ask for. */
bool gg_learner_init(gg_setup *setup, const gg_lqr_system *system, const gg_gradient_settings *settings,
                     gg_learner *learner, gg_problem *problem);

/* The functions of a gg_problem_kind that depend on the gradient; lqr.h has the rest. */
bool gg_learner_gradient(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest);
void gg_learner_curvature(void *data, int agent, const double *x, gg_curvature *curvature);
void gg_learner_joint_step(void *data, uint64_t draw, const double *const *points);

#endif
