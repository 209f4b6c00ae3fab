/* Distributed stochastic approximation: x <- W x + step_k (h(x) + noise). It is DGD's update for any row-stochastic W,
 * whose stationary vector pi weighs the agents in the limit. */
#include <math.h>

#include "algorithms/dgd.h"
#include "algorithms/dsa_theory.h"

typedef struct dsa {
    gg_mixer mixer;
    gg_dsa_theory theory;
    int64_t summed_rounds;
    double step_sum;
} dsa;

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    dsa *s = settings;
    s->mixer.step.always_decays = true;
    s->mixer.inbox.renormalizes_dead = true;
    if (!gg_dgd_setup(setup, &s->mixer, team, layout))
        return false;
    gg_dsa_theory_check(setup, &s->mixer.step, team, &s->theory);
    return true;
}

static void limit_weights(void *settings, const gg_team *team, const bool *up, double *weights) {
    const dsa *s = settings;
    if (up)
        gg_team_stationary(team, up, weights);
    else
        gg_vector_copy(team->problem->agents, s->theory.stationary, weights);
}

/* |x - limit| / sqrt(step_k log t), over all agents, where t is the sum of the steps so far. */
static double lil(void *settings, const gg_team *team, const gg_snapshot *snapshot) {
    dsa *s = settings;
    const gg_step *step = &s->mixer.step;
    int64_t round = llround(fmax(1, snapshot->sample->round));
    while (s->summed_rounds < round)
        s->step_sum += gg_step_size(step, ++s->summed_rounds, 0);
    while (s->summed_rounds > round) /* the mean round falls when an agent restarts */
        s->step_sum -= gg_step_size(step, s->summed_rounds--, 0);
    double squares = 0;
    for (int i = 0; i < team->problem->agents; i++)
        if (snapshot->up[i])
            squares += gg_vector_distance_squared(team->problem->size, snapshot->points[i], snapshot->optimum);
    return sqrt(squares / (gg_step_size(step, round, 0) * log(fmax(s->step_sum, M_E))));
}

static void describe(const void *settings, const gg_team *team, gg_output *output) {
    const dsa *s = settings;
    gg_step_describe(&s->mixer.step, team, output);
    gg_dsa_theory_describe(&s->theory, team, output);
}

const gg_algorithm gg_algorithm_dsa = {
    .name = "dsa",
    .summary = "Distributed stochastic approximation, with any row-stochastic matrix",
    .needs = GG_NEEDS_MIXING,
    .traits = GG_SAME_MESSAGE,
    .keys = gg_mixer_keys,
    .settings_size = sizeof(dsa),
    .setup = setup,
    .compute = gg_dgd_compute,
    .receive = gg_mixer_receive,
    .finish = gg_dgd_finish,
    .limit_weights = limit_weights,
    .measure_name = "lil",
    .measure = lil,
    .describe = describe,
    .divergence_advice = "lower the scale of algorithm.step or raise its offset, and see whether `check` names an "
                         "assumption that fails",
};
