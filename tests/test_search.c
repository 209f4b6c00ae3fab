/* The search for automatic settings, on made-up methods whose best setting is known in closed form. */
#include "support/support.h"
#include "tuning/search.h"

static const double START_EXCESS = 14;

/* The excess in a round, for settings that are these multiples of the formula's. */
typedef double made_up_method(const double *factors, int seed, double round);

static double best_factor;

static gg_pilot_result run_made_up(void *context, const gg_pilot_plan *plan) {
    made_up_method *method = *(made_up_method **)context;
    double factors[GG_MOST_TUNED];
    for (int i = 0; i < GG_MOST_TUNED; i++)
        factors[i] = exp2(plan->point.notches[i] / 8.0);
    gg_progress progress = {.limit = plan->limit, .patience_rounds = 100, .goes_on = plan->as_the_run_goes};
    int round = 0;
    while (gg_progress_add(&progress, round, round, method(factors, plan->seed, round)) && round < plan->most_rounds)
        round++;
    return progress.result;
}

static gg_search_result search_with(made_up_method *method, gg_search_task task) {
    task.run_pilot = run_made_up;
    task.context = (void *)&method;
    return gg_search_run(&task);
}

static const gg_search_task PLAIN = {.settings = 1,
                                     .affordable_rounds = 1e5,
                                     .long_rounds = 2e4,
                                     .limit_rounds = INFINITY,
                                     .limit_s = INFINITY,
                                     .has_target = true,
                                     .repeatable = true};

static double factor_of(gg_search_result found, int setting) {
    return exp2(found.point.notches[setting] / 8.0);
}

/* Gradient descent on curvatures 1 and 1 / 50, whose best step is 2 / (1 + 1 / 50). */
static double descent(const double *factors, int seed, double round) {
    (void)seed;
    const double step = factors[0] / best_factor * 2 / 1.02;
    return START_EXCESS + 2 * round * log(fmax(fabs(1 - step), 1 - step / 50));
}

TEST(it_finds_the_best_step_from_far_on_either_side) {
    for (int k = -12; k <= 12; k++) {
        best_factor = pow(1.5, k);
        const gg_search_result found = search_with(descent, PLAIN);
        const double share = factor_of(found, 0) / best_factor;
        CHECK_THAT(share > 0.83 && share < 1.01, "%g of the best, %g", share, best_factor);
        CHECK(found.basis == GG_SEARCH_SOONEST && found.pilots <= 16);
    }
}

TEST(a_limit_that_the_best_step_meets_changes_nothing) {
    best_factor = 5;
    gg_search_task limited = PLAIN;
    limited.limit_rounds = limited.limit_s = 220;
    const gg_search_result found = search_with(descent, limited), unlimited = search_with(descent, PLAIN);
    CHECK(descent((double[]){factor_of(found, 0)}, 0, 220) < 0);
    CHECK(factor_of(found, 0) == factor_of(unlimited, 0) && found.pilot_rounds == unlimited.pilot_rounds);
}

TEST(a_short_run_pays_for_one_short_pilot) {
    best_factor = 5;
    gg_search_task limited = PLAIN;
    limited.limit_rounds = 10;
    const gg_search_result found = search_with(descent, limited);
    CHECK(found.basis == GG_SEARCH_TOO_SHORT && found.pilot_rounds == 10 && factor_of(found, 0) == 1);
}

/* The error falls at a rate in proportion to the step, to a level in proportion to its square. */
static double inexact(const double *factors, int seed, double round) {
    (void)seed;
    return log(exp(START_EXCESS - 0.2 * factors[0] * round) + pow(factors[0] / best_factor, 2));
}

TEST(an_inexact_method_gets_the_longest_step_that_reaches_the_target) {
    best_factor = 0.03;
    gg_search_result found = search_with(inexact, PLAIN);
    CHECK(found.basis == GG_SEARCH_SOONEST && factor_of(found, 0) < 0.03 && factor_of(found, 0) > 0.024);
    best_factor = 0.002; /* The target would take 35,000 rounds. */
    found = search_with(inexact, PLAIN);
    CHECK(found.basis == GG_SEARCH_LEAST_ERROR && found.horizon_rounds == 2000);
    for (int k = -20; k <= 20; k++)
        CHECK(inexact((double[]){factor_of(found, 0)}, 0, 2000) <
              inexact((double[]){factor_of(found, 0) * pow(1.1, k)}, 0, 2000) + 0.7);
}

/* Above a factor of 1.5 a mode grows, but from so small a start that the target is met first. */
static double hidden_mode(const double *factors, int seed, double round) {
    (void)seed;
    const double growing = factors[0] > 1.5 ? -30 + 0.1 * pow(factors[0], 2) * round / 2 : -INFINITY;
    return fmax(START_EXCESS - 0.05 * factors[0] * round, growing);
}

TEST(a_run_that_goes_on_gets_a_step_that_lasts) {
    CHECK(factor_of(search_with(hidden_mode, PLAIN), 0) > 1.5);
    gg_search_task endless = PLAIN;
    endless.has_target = false;
    const double factor = factor_of(search_with(hidden_mode, endless), 0);
    CHECK(factor <= 1.5 && factor >= 1);
}

static double lucky_first_seed(const double *factors, int seed, double round) {
    return START_EXCESS + (factors[0] > (seed == 0 ? 4.1 : 3) ? 1 : -0.01 * factors[0]) * round;
}

TEST(a_step_that_only_one_seed_survives_is_given_up) {
    gg_search_task random = PLAIN;
    random.repeatable = false;
    const double factor = factor_of(search_with(lucky_first_seed, random), 0);
    CHECK(factor <= 3 && factor > 2);
}

/* The first setting may grow only as the second shrinks, and is best at 8. */
static double ridge(const double *factors, int seed, double round) {
    (void)seed;
    const double off_ridge = fabs(log(factors[0] * factors[1])), from_best = fabs(log(factors[0] / 8));
    return START_EXCESS - 0.1 * exp(-2 * off_ridge - 0.5 * from_best) * round;
}

TEST(two_settings_are_followed_along_a_ridge) {
    gg_search_task two = PLAIN;
    two.settings = 2;
    const gg_search_result found = search_with(ridge, two);
    CHECK(factor_of(found, 0) == 8 && factor_of(found, 1) == 0.125);
}

static double hopeless(const double *factors, int seed, double round) {
    (void)factors, (void)seed;
    return START_EXCESS + round;
}

TEST(where_everything_diverges_the_formula_stands) {
    const gg_search_result found = search_with(hopeless, PLAIN);
    CHECK(found.basis == GG_SEARCH_NOTHING_HELPS && factor_of(found, 0) == 1 && found.pilots < 10);
}
