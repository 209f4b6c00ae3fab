/* ASY-SONATA: Push-Pull whose messages carry the running sum of all that was pushed along their edge, so any one of
 * them makes up for those that were lost.
 *   h = z + (what the sums have gained) + grad f(x) - grad f(x_old),   z <- C_ii h,   sum_ji <- sum_ji + C_ji h,
 *   x <- W (x - step z).
 * While a neighbour counts as dead, all that ever crossed its edge is undone, so z tracks the living agents' gradients.
 */
#include <glib.h>

#include "gossipgrid/toolkit.h"

typedef struct asy_sonata {
    gg_step step;
    gg_inbox inbox;
    double pace;
} asy_sonata;

enum { STEPPED, Z, GRADIENT, VECTORS };

static const gg_key keys[] = {{GG_STEP_KEY(asy_sonata)}, {GG_MISSING_KEY(asy_sonata)}, {0}};

/* An agent steps along only the part of the tracker that it keeps, so the one that keeps most sets the limit. */
static double rule(const gg_team *team, double condition) {
    const gg_graph *graph = team->graph;
    g_autofree double *mass = g_new(double, (size_t)graph->nodes);
    gg_push_masses(team, mass);
    double most_kept = 0;
    for (int i = 0; i < graph->nodes; i++) {
        const double out = team->changing ? 0 : graph->out_start[i + 1] - graph->out_start[i];
        most_kept = MAX(most_kept, mass[i] * (1 - gg_push_pace(team) * out / (out + 1)));
    }
    return gg_rule_mixed_tracking(team, condition) / most_kept;
}

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    asy_sonata *s = settings;
    if (team->crashes && team->graph->directed)
        gg_setup_note(setup, "on a directed graph an agent cannot tell that a recipient is dead, so asy-sonata stays "
                             "exact only if every agent and link that goes down comes back");
    s->pace = gg_push_pace(team);
    layout->state = VECTORS * team->problem->size;
    layout->state_per_out = team->problem->size;
    layout->message = 2 * team->problem->size;
    gg_inbox_setup(setup, &s->inbox, team, layout->message, layout);
    s->step.tracks = true;
    return gg_step_setup(setup, &s->step, team, rule, layout);
}

static double *running_sum(const gg_agent *agent, int slot) {
    return agent->out_state + (size_t)slot * (size_t)agent->size;
}

static void compute(gg_agent *agent) {
    const asy_sonata *s = agent->settings;
    double *z = gg_agent_vector(agent, Z), *stepped = gg_agent_vector(agent, STEPPED);
    gg_agent_track(agent, agent->x, gg_agent_vector(agent, GRADIENT), z);
    gg_shares shares = gg_push_shares(agent, s->pace);
    for (int slot = 0; slot < agent->out_degree; slot++)
        if (gg_push_reaches(agent, slot))
            gg_vector_add(agent->size, shares.each, z, running_sum(agent, slot));
    gg_vector_scale(agent->size, shares.kept, z, z);
    gg_vector_copy(agent->size, agent->x, stepped);
    gg_step_take(&s->step, agent, z, stepped);
}

static void write_message(gg_agent *agent, int slot, double *message) {
    gg_vector_copy(agent->size, gg_agent_vector(agent, STEPPED), message);
    gg_vector_copy(agent->size, running_sum(agent, slot), message + agent->size);
}

static void receive(gg_agent *agent, int slot, const double *message) {
    const asy_sonata *s = agent->settings;
    const double *sum = message + agent->size, *counted = gg_inbox_last(&s->inbox, agent, slot) + agent->size;
    double *z = gg_agent_vector(agent, Z);
    for (int i = 0; agent->alive[slot] && i < agent->size; i++)
        z[i] += sum[i] - counted[i];
    gg_inbox_store(&s->inbox, agent, slot, message);
}

/* A death takes back what was pushed to the neighbour and gives up what came from it. A return reverses that. */
static void neighbour_changed(gg_agent *agent, int slot) {
    const asy_sonata *s = agent->settings;
    const double sign = agent->alive[slot] ? 1 : -1;
    const int back = gg_push_slot_back(agent, slot);
    double *z = gg_agent_vector(agent, Z);
    gg_vector_add(agent->size, sign, gg_inbox_last(&s->inbox, agent, slot) + agent->size, z);
    if (back >= 0)
        gg_vector_add(agent->size, -sign, running_sum(agent, back), z);
}

static void finish(gg_agent *agent) {
    const asy_sonata *s = agent->settings;
    gg_inbox_mix(&s->inbox, agent, gg_agent_vector(agent, STEPPED), agent->size, agent->x);
}

const gg_algorithm gg_algorithm_asy_sonata = {
    .name = "asy-sonata",
    .summary = "ASY-SONATA: push-sum tracking with running sums, exact under loss, delays and crashes",
    .needs = GG_NEEDS_MIXING,
    .traits = GG_COVERS_LOSS | GG_COVERS_ASYNCHRONY,
    .keys = keys,
    .settings_size = sizeof(asy_sonata),
    .setup = setup,
    .compute = compute,
    .write = write_message,
    .receive = receive,
    .finish = finish,
    .neighbour_changed = neighbour_changed,
    .describe = gg_step_describe,
    .divergence_advice = "lower algorithm.step: the longer the delays and the runs of losses, the smaller it must be",
};
