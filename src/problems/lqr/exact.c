#include <math.h>
#include <string.h>

#include "gossipgrid/vector.h"
#include "math/dense.h"
#include "problems/lqr/lqr.h"

/* Eigenvalues of S below this share of the largest are directions that nothing excites. */
static const double UNEXCITED = 1e-13;

/* One evaluation serves an agent's feasibility test, the recorder and the next gradient, and no later one: a round
 * costs the same whether or not the point has moved. */
typedef struct {
    bool known, feasible;
    double gap, curvature[GG_LQR_BLOCKS];
    _Alignas(64) double vectors[]; /* the point and the gradient, and slack after both */
} evaluation;

static evaluation *memory_of(const gg_lqr *lqr, int agent) {
    return (evaluation *)(lqr->memory + (size_t)agent * lqr->memory_stride);
}

static const evaluation *evaluate(const gg_lqr *lqr, int agent, const double *x) {
    evaluation *at = memory_of(lqr, agent);
    const size_t bytes = (size_t)lqr->size * sizeof *x;
    if (at->known && memcmp(at->vectors, x, bytes) == 0)
        return at;
    memcpy(at->vectors, x, bytes);
    at->known = at->feasible = true;
    at->gap = 0;
    for (int b = 0, half = lqr->size / 2; b < GG_LQR_BLOCKS && at->feasible; b++) {
        const gg_regulator *regulator = &lqr->blocks[b].regulator;
        gg_regulator_value value = {.gradient = at->vectors + lqr->size + b * half, .curvature = 1};
        if (lqr->blocks[b].excited)
            at->feasible = regulator->evaluate(regulator, at->vectors + b * half, lqr->system.scales[2 * agent],
                                               lqr->system.scales[2 * agent + 1], &value);
        else
            memset(value.gradient, 0, bytes / 2);
        at->gap += value.gap;
        at->curvature[b] = value.curvature;
    }
    return at;
}

bool gg_lqr_gradient(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest) {
    (void)draw;
    const gg_lqr *lqr = data;
    const evaluation *at = evaluate(lqr, agent, x);
    memcpy(gradient, at->vectors + lqr->size, (size_t)lqr->size * sizeof *gradient);
    memcpy(largest, at->curvature, sizeof at->curvature);
    memory_of(lqr, agent)->known = false;
    return at->feasible;
}

double gg_lqr_gap(void *data, int agent, const double *x) {
    const evaluation *at = evaluate(data, agent, x);
    return at->feasible ? at->gap : INFINITY;
}

bool gg_lqr_feasible(void *data, int agent, const double *x) {
    return evaluate(data, agent, x)->feasible;
}

static double smallest_positive_eigenvalue(int n, const double *a, double *values) {
    if (gg_dense_eigen_symmetric(n, a, values, NULL))
        for (int i = 0; i < n; i++)
            if (values[i] > UNEXCITED * values[n - 1])
                return values[i];
    return 0;
}

/* H is linear in (q, r), so min(q, r) times the smallest curvature for q = r = 1 is a lower bound for every agent. */
void gg_lqr_curvature(void *data, int agent, const double *x, gg_curvature *curvature) {
    gg_lqr *lqr = data;
    const size_t bytes = (size_t)lqr->size * sizeof *x;
    if (memcmp(lqr->flat_point, x, bytes) != 0) {
        memcpy(lqr->flat_point, x, bytes);
        for (int b = 0; b < GG_LQR_BLOCKS; b++) {
            const gg_lqr_block *block = &lqr->blocks[b];
            lqr->flat_curvature[b] =
                block->excited && gg_regulator_inspect(&block->regulator, x + b * lqr->size / 2, 1, 1, &block->detail)
                    ? 2 * smallest_positive_eigenvalue(lqr->system.inputs, block->detail.H, lqr->scratch) *
                          smallest_positive_eigenvalue(lqr->system.states, block->detail.S, lqr->scratch)
                    : 0;
        }
    }
    const evaluation *at = evaluate(lqr, agent, x);
    const double *scales = lqr->system.scales + 2 * agent;
    for (int b = 0; b < GG_LQR_BLOCKS; b++) {
        curvature->largest[b] = at->curvature[b];
        curvature->smallest[b] = fmin(scales[0], scales[1]) * lqr->flat_curvature[b];
    }
}

static bool find_projector(gg_lqr_block *block, int d) {
    g_autofree double *values = g_new(double, (size_t)d *(size_t)(d + 1));
    double *vectors = values + d;
    if (!gg_dense_eigen_symmetric(d, block->detail.S, values, vectors))
        return false;
    int first = 0;
    while (first < d - 1 && values[first] <= UNEXCITED * values[d - 1])
        first++;
    block->partly_excited = first > 0;
    gg_dense_product(GG_AtB, d, d - first, d, 1, vectors + first * d, vectors + first * d, 0, block->projector);
    return true;
}

/* J is linear in (q, r), so the team's cost is that of the mean scales. */
bool gg_lqr_optimum(void *data, const double *weights, double *x, double *cost) {
    gg_lqr *lqr = data;
    const int d = lqr->system.states;
    double q = 0, r = 0;
    for (int i = 0; i < lqr->system.agents; i++) {
        q += weights[i] * lqr->system.scales[2 * i];
        r += weights[i] * lqr->system.scales[2 * i + 1];
        memory_of(lqr, i)->known = false;
    }
    memcpy(x, lqr->start, (size_t)lqr->size * sizeof *x);
    *cost = 0;
    for (int b = 0; b < GG_LQR_BLOCKS; b++) {
        gg_lqr_block *block = &lqr->blocks[b];
        if (!block->excited)
            continue;
        if (!gg_regulator_optimise(&block->regulator, q, r, x + b * lqr->size / 2, &block->detail) ||
            !find_projector(block, d))
            return false;
        for (int i = 0; i < d * d; i++)
            *cost += block->detail.P[i] * block->regulator.terms.X[i];
    }
    return true;
}

double gg_lqr_optimal_growth(gg_lqr *lqr) {
    const int agents = lqr->system.agents, d = lqr->system.states, m = lqr->system.inputs;
    g_autofree double *weights = g_new0(double, (size_t)agents + (size_t)lqr->size + (size_t)d * (size_t)d);
    double *optimum = weights + agents, *closed_loop = optimum + lqr->size, cost, growth = 0;
    for (int i = 0; i < agents; i++)
        weights[i] = 1.0 / agents;
    if (!gg_lqr_optimum(lqr, weights, optimum, &cost))
        return 0;
    for (int b = 0; b < GG_LQR_BLOCKS; b++) {
        const gg_regulator_terms *terms = &lqr->blocks[b].regulator.terms;
        memcpy(closed_loop, terms->A, (size_t)d * (size_t)d * sizeof *closed_loop);
        gg_dense_product(GG_AB, d, m, d, 1, terms->B, optimum + b * m * d, 1, closed_loop);
        if (lqr->blocks[b].excited)
            growth = fmax(growth, gg_dense_spectral_radius(d, closed_loop));
    }
    return growth;
}

void gg_lqr_project(void *data, double *difference) {
    const gg_lqr *lqr = data;
    const int d = lqr->system.states, half = lqr->size / 2;
    for (int b = 0; b < GG_LQR_BLOCKS; b++, difference += half)
        if (lqr->blocks[b].partly_excited) {
            gg_dense_product(GG_AB, lqr->system.inputs, d, d, 1, difference, lqr->blocks[b].projector, 0, lqr->scratch);
            memcpy(difference, lqr->scratch, (size_t)half * sizeof *difference);
        }
}

/* With V = initial_cov + g / (1 - g) noise_cov:  X_M = (n - 1) / n V  and  X_N = V / n + common_cov + mean mean'. */
static void build_block(gg_setup *setup, const gg_lqr_system *system, bool mean, gg_lqr_block *block) {
    const int d = system->states;
    const double n = system->agents, g = system->discount, *mu = system->initial_mean;
    double *A = GG_NEW(setup, double, 3 * d * d), *Q = A + d * d, *X = Q + d * d;
    for (int i = 0; i < d * d; i++) {
        double V = system->initial_cov[i] + g / (1 - g) * system->noise_cov[i];
        A[i] = system->A[i] + (mean ? system->A_mean[i] : 0);
        Q[i] = system->Q[i] + (mean ? system->Q_mean[i] : 0);
        X[i] =
            mean ? V / n + mu[i / d] * mu[i % d] + (system->common_cov ? system->common_cov[i] : 0) : (n - 1) / n * V;
        block->excited |= X[i] != 0;
    }
    gg_arena *arena = setup->binding->arena;
    gg_regulator_init(arena, (gg_regulator_terms){d, system->inputs, g, A, system->B, Q, system->R, X},
                      &block->regulator);
    block->detail = gg_regulator_detail_new(arena, &block->regulator);
    block->projector = GG_NEW(setup, double, d *d);
}

double gg_lqr_zero_policy_gap(gg_setup *setup, const gg_lqr_system *system) {
    double gap = 0;
    for (int b = 0; b < GG_LQR_BLOCKS; b++) {
        gg_lqr_block block = {0};
        build_block(setup, system, b == GG_LQR_N, &block);
        const int area = system->states * system->states;
        double *policy = GG_NEW(setup, double, system->inputs * system->states);
        if (!gg_regulator_inspect(&block.regulator, policy, 1, 1, &block.detail))
            return INFINITY;
        gap += gg_vector_dot(area, block.detail.P, block.regulator.terms.X);
        if (!gg_regulator_optimise(&block.regulator, 1, 1, policy, &block.detail))
            return INFINITY;
        gap -= gg_vector_dot(area, block.detail.P, block.regulator.terms.X);
    }
    return gap;
}

static const char *const *parameter_names(gg_setup *setup, int inputs, int states) {
    const int half = inputs * states;
    const char **names = GG_NEW(setup, const char *, 2 * half);
    for (int i = 0; i < 2 * half; i++)
        names[i] = gg_arena_printf(setup->binding->arena, "%c_%d_%d", "MN"[i / half], i % half / states, i % states);
    return names;
}

bool gg_lqr_init(gg_setup *setup, const gg_lqr_system *system, gg_lqr *lqr, gg_problem *problem) {
    const int d = system->states, m = system->inputs, half = m * d;
    *lqr = (gg_lqr){.system = *system, .size = 2 * half, .start = GG_NEW(setup, double, 2 * half)};
    lqr->memory_stride = (sizeof(evaluation) / sizeof(double) + 4 * (size_t)half + GG_REGULATOR_SLACK + 7) / 8 * 8;
    if (!gg_setup_affords(setup, (double)lqr->memory_stride * system->agents * sizeof(double)))
        return false;
    lqr->memory = GG_NEW(setup, double, lqr->memory_stride *(size_t)system->agents);
    lqr->scratch = GG_NEW(setup, double, half);
    lqr->flat_point = GG_NEW(setup, double, 2 * half);
    lqr->flat_point[0] = NAN;

    for (int b = 0; b < GG_LQR_BLOCKS; b++) {
        const char *plant = b == GG_LQR_M ? "A" : "A + A_mean";
        gg_lqr_block *block = &lqr->blocks[b];
        build_block(setup, system, b == GG_LQR_N, block);
        bool replaced = false;
        if (block->excited && !gg_regulator_stabilise(&block->regulator, lqr->start + b * half, &replaced))
            return gg_setup_reject(setup, b == GG_LQR_M ? "A" : "A_mean",
                                   "the system cannot be stabilised: %s has a mode that grows faster than the discount "
                                   "shrinks it, and B does not reach that mode",
                                   plant);
        if (replaced)
            gg_setup_note(setup, "the zero policy has infinite cost on %s, so %c starts from a stabilising policy",
                          plant, "MN"[b]);
    }
    problem->data = lqr;
    problem->size = 2 * half;
    problem->blocks = GG_LQR_BLOCKS;
    problem->block_start[1] = half;
    problem->block_start[2] = 2 * half;
    problem->start = lqr->start;
    problem->names = parameter_names(setup, m, d);
    problem->flops = GG_LQR_BLOCKS * 40 * 2 * pow(MAX(d, m), 3); /* about 40 products a block */
    return true;
}
