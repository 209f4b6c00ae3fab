/* Reading the `attack` section: which agents are bad, and what they send. */
#include <math.h>

#include "model/stages.h"

typedef struct {
    int kind;
    const gg_node *agent;
    int64_t count;
    double scale;
} settings;

const gg_key gg_attack_keys[] = {
    {GG_KEY(settings, kind, CHOICE, "none",
            "Each vector of a bad agent is negated, gets Gaussian noise, or is the honest agents' mean less some of "
            "their deviations (\"a little is enough\")."),
     .choices = "none|flip|noise|collude"},
    {GG_KEY(settings, agent, NODE, NULL, "The bad agent: a number or a list.")},
    {GG_KEY(settings, count, INT, "1", "In place of agent: this many are bad, drawn by the run's seed."), .max = 1e9},
    {GG_KEY(settings, scale, REAL, "auto",
            "The factor of flip, the deviation of noise, or the deviations by which colluders shift. Auto is 1, and "
            "for colluders the most that a majority still seems to support."),
     .max = 1e100, .flags = GG_OR_AUTO},
    {0}};

/* The z that a standard normal number passes with the chance `tail`, by bisection; 0 from one half on. */
static double normal_quantile(double tail) {
    double low = 0, high = 40;
    for (int halvings = 0; halvings < 64; halvings++) {
        const double middle = (low + high) / 2;
        *(erfc(middle / M_SQRT2) / 2 > tail ? &low : &high) = middle;
    }
    return low;
}

/* The colluders hide behind as many honest agents as they lack for a majority. */
static double hidden_shift(int agents, int bad) {
    const int supporters = MAX(agents / 2 + 1 - bad, 1);
    return normal_quantile((double)supporters / (agents - bad));
}

static bool choose_agents(const gg_model *model, gg_setup *setup, const settings *given, bool *is_honest) {
    gg_fault named = {0};
    if (given->agent && gg_setup_given(setup, "count"))
        return gg_setup_reject(setup, "count", "give either agent or count, not both");
    if (given->agent) {
        gg_setup_unused(setup, "count");
        if (!gg_fault_read_nodes(model, setup, given->agent, &named))
            return false;
    }
    for (int i = 0; i < named.node_count; i++) {
        if (named.nodes[i] >= model->agents)
            return gg_setup_reject(setup, "agent", "the server cannot be bad; name agents from 0 to %d",
                                   model->agents - 1);
        is_honest[named.nodes[i]] = false;
    }
    /* A larger count keeps the agents of a smaller one. */
    gg_random random = gg_random_at(model->seed, GG_RANDOM_ATTACK, UINT64_MAX, 0, 0);
    for (int64_t left = given->agent ? 0 : MIN(given->count, model->agents); left > 0;) {
        bool *drawn = &is_honest[gg_random_below(&random, model->agents)];
        left -= *drawn;
        *drawn = false;
    }
    return true;
}

bool gg_attack_read(gg_model *model, gg_setup *setup) {
    const int nodes = model->topology.graph.nodes;
    bool *is_honest = memset(GG_NEW(setup, bool, nodes), true, (size_t)nodes);
    gg_attack *attack = &model->attack;
    settings given = {0};
    attack->is_honest = is_honest;
    if (!setup->node)
        return true;
    if (!gg_setup_bind(setup, gg_attack_keys, &given))
        return false;
    if (!gg_setup_given(setup, "kind"))
        return gg_setup_reject(setup, NULL, "an attack needs a kind: flip, noise, collude or none");
    if (given.kind == GG_ATTACK_NONE) {
        for (const gg_key *key = gg_attack_keys + 1; key->name; key++)
            gg_setup_unused(setup, key->name);
        return true;
    }
    if (!choose_agents(model, setup, &given, is_honest))
        return false;
    for (int i = 0; i < model->agents; i++)
        attack->count += !is_honest[i];
    if (attack->count == model->agents)
        return gg_setup_reject(setup, given.agent ? "agent" : "count",
                               "all %d agents would be bad, and measures need an honest one", model->agents);
    attack->kind = (gg_attack_kind)given.kind;
    attack->scale = !isnan(given.scale)               ? given.scale
                    : given.kind == GG_ATTACK_COLLUDE ? hidden_shift(model->agents, attack->count)
                                                      : 1;
    if (isnan(given.scale) && attack->scale < 1e-9 && attack->count > 0)
        gg_setup_note(setup, "so few colluders cannot hide a shift, so they send the honest mean; set attack.scale");
    return true;
}

void gg_attack_describe(const gg_model *model, gg_output *output) {
    if (model->attack.count == 0)
        return;
    g_autofree double *bad = g_new(double, (size_t)model->attack.count);
    for (int i = 0, found = 0; i < model->agents; i++)
        if (!model->attack.is_honest[i])
            bad[found++] = i;
    gg_output_vector(output, "bad_agents", bad, model->attack.count);
    gg_output_number(output, "attack_scale", model->attack.scale);
}
