#include "algorithms/mf_dpgm_weights.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "gossipgrid/toolkit.h"
#include "math/simd.h"

const gg_key gg_dpgm_keys[] = {
    {GG_KEY(gg_dpgm, edge_weight, NODE, "auto", "s_ij: a number, one per block such as [M, N], auto, or theory.")},
    {GG_KEY(gg_dpgm, node_weight, NODE, "auto",
            "c_i, likewise. With auto it follows the agent's curvature, and rises where a step would be unstable.")},
    {GG_KEY(gg_dpgm, edge_factor, REAL, "auto",
            "Automatic edge weights are this times c* / sqrt(λ2 deg_i deg_j); auto tunes it."),
     .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {GG_KEY(gg_dpgm, theory_constant, REAL, "80", "The constant in the paper's theory weights."),
     .flags = GG_ABOVE_MIN},
    {GG_KEY(gg_dpgm, growth_rounds, REAL, "auto",
            "With sampled gradients, automatic node weights grow as 1 + round / this, which averages the noise out; "
            "auto tunes it."),
     .flags = GG_ABOVE_MIN | GG_OR_AUTO | GG_OR_NONE},
    {0}};

const char gg_dpgm_advice[] = "raise algorithm.node_weight and algorithm.edge_weight, or leave both at auto "
                              "(and then raise algorithm.edge_factor)";

typedef enum { FIXED, AUTOMATIC, THEORY } rule;

static bool read_rule(gg_setup *setup, const gg_node *node, const gg_key *key, int blocks, rule *chosen,
                      double *values) {
    *chosen = gg_node_is(node, "auto") ? AUTOMATIC : gg_node_is(node, "theory") ? THEORY : FIXED;
    bool list = node->kind == GG_NODE_LIST;
    if (*chosen == FIXED && (list ? node->count != blocks : strspn(node->text, "+-.0123456789") == 0))
        return gg_setup_reject_at(setup, node, "%s must be auto, theory, a number, or a list of %d, one per block",
                                  key->name, blocks);
    for (int b = 0; *chosen == FIXED && b < blocks; b++)
        if (!gg_setup_read(setup, list ? node->items[b] : node, key, &values[b]))
            return false;
    return true;
}

static int degree_of(const gg_graph *graph, int node) {
    return graph->in_start[node + 1] - graph->in_start[node];
}

/* sqrt(beta_i beta_j / (deg_i deg_j)), with beta the curvature at the start. */
static double theory_edge(const gg_team *team, int i, int j, int block) {
    return sqrt(team->at_start[i].largest[block] * team->at_start[j].largest[block] /
                ((double)degree_of(team->graph, i) * degree_of(team->graph, j)));
}

/* The paper's tau^2 = 80 max(max Z_ii, 1) / (n min(lambda_2, 1)). */
static double theory_scale(const gg_dpgm *dpgm, const gg_team *team, int block) {
    const gg_graph *graph = team->graph;
    double largest = 1;
    for (int i = 0; i < graph->nodes; i++) {
        double z = 0;
        for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++)
            z += theory_edge(team, i, graph->in_from[arc], block);
        largest = fmax(largest, z);
    }
    return dpgm->theory_constant * largest * dpgm->share / fmin(gg_team_connectivity(team), 1);
}

/* factor c* / sqrt(lambda_2), with c* the mean automatic node weight at the optimum. */
static double automatic_scale(const gg_dpgm *dpgm, const gg_team *team, int block) {
    double sum = 0;
    for (int i = 0; i < team->graph->nodes; i++)
        sum += team->at_optimum[i].largest[block];
    return dpgm->edge_factor * sum * dpgm->share * dpgm->share / sqrt(gg_team_connectivity(team));
}

/* The best factor is about 0.5 on a regular graph with equal curvatures, and falls with the condition number. Where
 * degrees differ, an agent's edges add up to less, and the factor makes up for that.
 *
 * An agent whose edges are light beside its node weight follows them sluggishly, and swings about its neighbours'
 * value. A burst of losses freezes an edge at one extreme of that swing, which can feed it. So under loss the factor is
 * at least what ties the most lightly held agent, such as a star's leaf, firmly enough to damp the swing. */
static double guess_edge_factor(const gg_team *team) {
    const gg_graph *graph = team->graph;
    if (graph->arcs == 0)
        return 1;
    double mean_hold = 0, least_hold = INFINITY, condition = 1;
    for (int i = 0; i < graph->nodes; i++) {
        double hold = 0;
        for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++)
            hold += 1 / sqrt((double)degree_of(graph, i) * degree_of(graph, graph->in_from[arc]));
        mean_hold += hold / graph->nodes;
        least_hold = fmin(least_hold, hold);
    }
    for (int b = 0; b < team->problem->blocks; b++)
        condition = fmax(condition, gg_team_condition(team, b));
    const double damping = 0.15 * (gg_team_loss_caution(team) - 1) * sqrt(gg_team_connectivity(team)) / least_hold;
    return fmax(0.45 / (cbrt(condition) * mean_hold), damping);
}

bool gg_dpgm_setup(gg_setup *setup, gg_dpgm *dpgm, const gg_team *team, gg_layout *layout) {
    static const gg_key edge_key = {.name = "edge_weight", .type = GG_KEY_REAL, .flags = GG_ABOVE_MIN};
    static const gg_key node_key = {.name = "node_weight", .type = GG_KEY_REAL, .flags = GG_ABOVE_MIN};
    const gg_graph *graph = team->graph;
    const int blocks = dpgm->blocks = team->problem->blocks;
    double edge[GG_MAX_BLOCKS] = {0}, node[GG_MAX_BLOCKS] = {0};
    rule edge_rule, node_rule;
    if (!read_rule(setup, dpgm->edge_weight, &edge_key, blocks, &edge_rule, edge) ||
        !read_rule(setup, dpgm->node_weight, &node_key, blocks, &node_rule, node))
        return false;
    if (edge_rule != AUTOMATIC)
        gg_setup_unused(setup, "edge_factor");
    else if (isnan(dpgm->edge_factor))
        dpgm->edge_factor = gg_team_tune(team, "edge_factor", guess_edge_factor(team), GG_LARGER_IS_SAFER);
    if (edge_rule != THEORY && node_rule != THEORY)
        gg_setup_unused(setup, "theory_constant");
    if (node_rule != AUTOMATIC || !(team->problem->traits & GG_PROBLEM_SAMPLED)) {
        gg_setup_unused(setup, "growth_rounds");
        dpgm->growth_rounds = INFINITY;
    } else if (isnan(dpgm->growth_rounds)) {
        dpgm->growth_rounds = gg_team_tune(team, "growth_rounds", 25, GG_SMALLER_IS_SAFER);
    }
    layout->diminishing = isfinite(dpgm->growth_rounds);

    dpgm->stride = gg_padded(team->problem->size);
    dpgm->share = 1.0 / graph->nodes;
    dpgm->least_epsilon = INFINITY;
    dpgm->work = GG_NEW(setup, double, 3 * dpgm->stride);
    dpgm->edge = GG_NEW(setup, double, (size_t)graph->arcs *(size_t)blocks);
    dpgm->node = node_rule == AUTOMATIC ? NULL : GG_NEW(setup, double, graph->nodes *blocks);
    for (int b = 0; b < blocks; b++) {
        double tau = edge_rule == THEORY || node_rule == THEORY ? theory_scale(dpgm, team, b) : 0;
        double scale = edge_rule == AUTOMATIC ? automatic_scale(dpgm, team, b) : 0;
        for (int i = 0; i < graph->nodes; i++) {
            if (dpgm->node)
                dpgm->node[i * blocks + b] = node_rule == THEORY ? tau * team->at_start[i].largest[b] : node[b];
            for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++) {
                int j = graph->in_from[arc];
                dpgm->edge[(size_t)arc * (size_t)blocks + (size_t)b] =
                    edge_rule == FIXED    ? edge[b]
                    : edge_rule == THEORY ? tau * theory_edge(team, i, j, b)
                                          : scale / sqrt((double)degree_of(graph, i) * degree_of(graph, j));
            }
        }
    }
    return true;
}

/* The next two functions keep a span of numbers in registers while they go through the neighbours. Blocks begin and end
 * anywhere, so spans start at the aligned place before a block and run past its end; only its own part is used. */
enum { SPAN = 4 * GG_PADDING };

GG_INLINE int first_span(const gg_problem *problem, int block) {
    return problem->block_start[block] & -GG_PADDING;
}

GG_INLINE void sum_span(const gg_agent *agent, int part, int block, int at, int length, double *sum, double *degree) {
    const int blocks = agent->problem->blocks, first = agent->problem->block_start[block];
    const gg_dpgm *dpgm = agent->settings;
    const double *weights = dpgm->edge + (size_t)agent->first_arc * (size_t)blocks + block, *v = agent->in_state + at;
    double span[SPAN] = {0}, total = 0;
    for (int slot = 0; slot < agent->in_degree; slot++, v += part) {
        if (!agent->alive[slot])
            continue;
        const double s = weights[slot * blocks];
        total += s;
        for (int l = 0; l < length; l++)
            span[l] += s * v[l];
    }
    for (int l = 0; l < length; l++)
        sum[at + l] = at + l >= first ? span[l] : sum[at + l];
    degree[block] = total;
}

GG_VECTORISED static void weighted_sum(const gg_agent *agent, int part, double *restrict sum, double *degree) {
    for (int b = 0; b < agent->problem->blocks; b++) {
        const int end = agent->problem->block_start[b + 1];
        int at = first_span(agent->problem, b);
        for (; at + SPAN - GG_PADDING < end; at += SPAN)
            sum_span(agent, part, b, at, SPAN, sum, degree);
        for (; at < end; at += GG_PADDING)
            sum_span(agent, part, b, at, GG_PADDING, sum, degree);
    }
}

void gg_dpgm_sum(const gg_agent *agent, int part, double *sum, double *degree) {
    weighted_sum(agent, part, sum, degree);
}

GG_INLINE double disagreement_in_span(const gg_dpgm *dpgm, const gg_team *team, const gg_snapshot *now, int block,
                                      int at, int length) {
    const gg_graph *graph = team->graph;
    double span[SPAN] = {0}, total = 0;
    for (int i = 0; i < graph->nodes; i++) {
        const double *own = now->points[i] + at;
        for (int arc = graph->in_start[i], j;
             now->up[i] && arc < graph->in_start[i + 1] && (j = graph->in_from[arc]) < i; arc++) {
            if (!now->up[j])
                continue;
            const double s = dpgm->edge[(size_t)arc * (size_t)dpgm->blocks + (size_t)block],
                         *other = now->points[j] + at;
            for (int l = 0; l < length; l++)
                span[l] += s * (own[l] - other[l]) * (own[l] - other[l]);
        }
    }
    double stored[SPAN];
    memcpy(stored, span, sizeof span);
    for (int k = MAX(at, team->problem->block_start[block]);
         k < MIN(at + length, team->problem->block_start[block + 1]); k++)
        total += stored[k - at];
    return total;
}

GG_VECTORISED static double disagreement(const gg_dpgm *dpgm, const gg_team *team, const gg_snapshot *now) {
    double total = 0;
    for (int b = 0; b < dpgm->blocks; b++) {
        const int end = team->problem->block_start[b + 1];
        int at = first_span(team->problem, b);
        for (; at + SPAN - GG_PADDING < end; at += SPAN)
            total += disagreement_in_span(dpgm, team, now, b, at, SPAN);
        for (; at < end; at += GG_PADDING)
            total += disagreement_in_span(dpgm, team, now, b, at, GG_PADDING);
    }
    return total;
}

double gg_dpgm_epsilon(void *settings, const gg_team *team, const gg_snapshot *snapshot) {
    gg_dpgm *dpgm = settings;
    dpgm->least_epsilon = fmin(dpgm->least_epsilon, snapshot->sample->cost_gap + disagreement(dpgm, team, snapshot));
    return dpgm->least_epsilon;
}

void gg_dpgm_describe(const void *settings, const gg_team *team, gg_output *output) {
    (void)team;
    const gg_dpgm *dpgm = settings;
    if (gg_node_is(dpgm->edge_weight, "auto"))
        gg_output_number(output, "edge_factor", dpgm->edge_factor);
    if (isfinite(dpgm->growth_rounds))
        gg_output_number(output, "growth_rounds", dpgm->growth_rounds);
}

GG_VECTORISED static void move(const gg_problem *problem, const double *from, const double *direction,
                               const double *length, double *restrict to) {
    for (int b = 0; b < problem->blocks; b++)
        for (int i = problem->block_start[b]; i < problem->block_start[b + 1]; i++)
            to[i] = from[i] + length[b] * direction[i];
}

void gg_dpgm_step(gg_agent *agent, const double *direction, const double *degree, double *c) {
    enum { MOST_HALVINGS = 40 };
    const gg_dpgm *dpgm = agent->settings;
    const double growth = 1 + (double)(agent->round - 1) / dpgm->growth_rounds;
    double *from = dpgm->work + 2 * dpgm->stride, length[GG_MAX_BLOCKS] = {0};
    memcpy(from, agent->x, (size_t)agent->size * sizeof *from);
    for (int b = 0; b < dpgm->blocks; b++)
        c[b] = dpgm->node ? dpgm->node[agent->id * dpgm->blocks + b] : agent->curvature[b] * dpgm->share * growth;
    for (int halvings = 0;; halvings++) {
        for (int b = 0; b < dpgm->blocks; b++)
            length[b] = c[b] + 2 * degree[b] > 0 ? 1 / (c[b] + 2 * degree[b]) : 0;
        move(agent->problem, from, direction, length, agent->x);
        if (dpgm->node || halvings == MOST_HALVINGS || gg_agent_feasible(agent, agent->x))
            return;
        for (int b = 0; b < dpgm->blocks; b++)
            c[b] = 2 * (c[b] + degree[b]);
    }
}
