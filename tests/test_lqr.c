/* Mean-field LQR against plain arithmetic and published solutions. */
#include <stdlib.h>

#include "model/model.h"
#include "problems/lqr/lqr.h"
#include "support/support.h"

static const char CASE[] = SOURCE_DIR "/tests/cases/mf-dpgm.yaml";

static double *times(int rows, int inner, int columns, const double *a, bool transposed, const double *b) {
    double *c = NEW(double, rows *columns);
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < inner; k++)
            for (int j = 0; j < columns; j++)
                c[i * columns + j] += (transposed ? a[k * rows + i] : a[i * inner + k]) * b[k * columns + j];
    return c;
}

/* The cost per agent of the whole nd-dimensional system, in which everyone plays x, by summing its series. */
static double full_cost(const gg_lqr_system *s, const double *x, double q, double r) {
    const int n = s->agents, d = s->states, m = s->inputs, size = n * d;
    const double *M = x, *N = x + m * d, g = s->discount;
    double *K = NEW(double, n *m *size), *F = NEW(double, size *size), *stage = NEW(double, size *size);
    double *R = NEW(double, n *m *n *m), *B = NEW(double, size *n *m), *X = NEW(double, size *size);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            const double own = i == j;
            for (int k = 0; k < m * d; k++) {
                K[(i * m + k / d) * size + j * d + k % d] = own * M[k] + (N[k] - M[k]) / n;
                B[(i * d + k / m) * n * m + j * m + k % m] = own * s->B[k];
            }
            for (int k = 0; k < m * m; k++)
                R[(i * m + k / m) * n * m + j * m + k % m] = own * r * s->R[k];
            for (int k = 0; k < d * d; k++) {
                const int at = (i * d + k / d) * size + j * d + k % d;
                F[at] = own * s->A[k] + s->A_mean[k] / n;
                stage[at] = q * (own * s->Q[k] + s->Q_mean[k] / n);
                X[at] = own * (s->initial_cov[k] + g / (1 - g) * s->noise_cov[k]) +
                        s->initial_mean[k / d] * s->initial_mean[k % d];
            }
        }
    const double *BK = times(size, n * m, size, B, false, K);
    const double *KRK = times(size, n * m, size, K, true, times(n * m, n * m, size, R, false, K));
    for (int i = 0; i < size * size; i++) {
        F[i] = sqrt(g) * (F[i] + BK[i]);
        stage[i] += KRK[i];
    }
    double cost = 0, term = 1;
    for (int t = 0; t < 5 || term > 1e-17 * cost; t++) {
        term = 0;
        for (int i = 0; i < size * size; i++)
            term += stage[i] * X[i];
        cost += term;
        stage = times(size, size, size, F, true, times(size, size, size, stage, false, F));
    }
    return cost / n;
}

static double *near_optimum(const gg_model *model) {
    double *x = NEW(double, model->problem.size);
    for (int k = 0; k < model->problem.size; k++)
        x[k] = model->optimum.point[k] + 0.2 * sin(k + 1) / model->problem.size;
    return x;
}

TEST(cost_equals_that_of_the_full_system) {
    gg_model *model = MODEL_OF(file_text(CASE));
    const gg_lqr_system *system = &((gg_lqr *)model->problem.data)->system;
    double q = 0, r = 0;
    for (int i = 0; i < 7; i++) {
        q += system->scales[2 * i] / 7;
        r += system->scales[2 * i + 1] / 7;
    }
    const double *x = near_optimum(model);
    CHECK_NEAR(model->optimum.cost, full_cost(system, model->optimum.point, q, r), 1e-12);
    CHECK_NEAR(model->optimum.cost + gg_lqr_gap(model->problem.data, 0, x), full_cost(system, x, q, r), 1e-12);
    CHECK(gg_lqr_gap(model->problem.data, 0, x) > 1e-3);
}

TEST(gradients_match_finite_differences_for_every_kernel) {
    static const int shapes[][2] = {{1, 1}, {2, 3}, {4, 1}, {5, 5}, {6, 2}, {7, 8}, {11, 4}, {3, 16}, {18, 5}};
    static const char *const isas[] = {"base", "avx2", "best"};
    for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++)
        for (size_t isa = 0; isa < G_N_ELEMENTS(isas); isa++) {
            g_setenv("GOSSIPGRID_ISA", isas[isa], TRUE);
            gg_model *model =
                MODEL_OF(TEXT("{topology: {agents: 2}, problem: {states: %d, inputs: %d, initial_mean: 0.3}}",
                              shapes[s][0], shapes[s][1]));
            const gg_lqr_system *system = &((gg_lqr *)model->problem.data)->system;
            const int size = model->problem.size;
            double *x = near_optimum(model), *gradient = NEW(double, size), largest[GG_MAX_BLOCKS];
            REQUIRE(gg_lqr_gradient(model->problem.data, 1, 0, x, gradient, largest));
            double *ahead = NEW(double, size), *behind = NEW(double, size), slope = 0;
            const double h = 1e-6;
            for (int k = 0; k < size; k++) {
                const double direction = cos(3.0 * k + (double)isa);
                ahead[k] = x[k] + h * direction;
                behind[k] = x[k] - h * direction;
                slope += gradient[k] * direction;
            }
            const double q = system->scales[2], r = system->scales[3];
            CHECK_NEAR(slope, (full_cost(system, ahead, q, r) - full_cost(system, behind, q, r)) / (2 * h), 1e-6);
        }
    g_unsetenv("GOSSIPGRID_ISA");
}

TEST(riccati_solver_reproduces_darex) {
    const char *path = shared_path("data/published/darex.json");
    if (!path)
        return;
    const json_t *cases = json_object_get(json_file(path), "cases");
    CHECK(json_array_size(cases) >= 10);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *given = json_array_get(cases, i);
        const char *id = json_string_value(json_object_get(given, "id"));
        const gg_matrix B = json_matrix(json_object_get(given, "B")), X = json_matrix(json_object_get(given, "X"));
        gg_regulator regulator;
        gg_regulator_init(test_arena,
                          (gg_regulator_terms){B.rows, B.columns, 1, json_matrix(json_object_get(given, "A")).values,
                                               B.values, json_matrix(json_object_get(given, "Q")).values,
                                               json_matrix(json_object_get(given, "R")).values, X.values},
                          &regulator);
        const gg_regulator_detail detail = gg_regulator_detail_new(test_arena, &regulator);
        double *K = NEW(double, B.rows *B.columns), difference = 0, norm = 0;
        bool replaced;
        if (!CHECK_THAT(gg_regulator_stabilise(&regulator, K, &replaced) &&
                            gg_regulator_optimise(&regulator, 1, 1, K, &detail),
                        "%s has no solution", id))
            continue;
        for (int k = 0; k < B.rows * B.rows; k++) {
            difference = hypot(difference, detail.P[k] - X.values[k]);
            norm = hypot(norm, X.values[k]);
        }
        /* A closed loop near the unit circle magnifies rounding by 1 / (1 - radius). */
        const double tolerance = 1e-12 + 1e-14 / pow(1 - fact(given, "closed_loop_radius"), strstr(id, "2.1") ? 2 : 1);
        CHECK_THAT(difference <= tolerance * norm, "%s is off by %g", id, difference / norm);
    }
}

static const char SCALAR[] = "problem: {A: 2, B: 1, A_mean: 0, Q: 1, Q_mean: 0, R: 1, heterogeneity: 0}";

TEST(scalar_riccati_equation_has_its_closed_form) {
    /* P = 1 + 4 g P - 4 g^2 P^2 / (1 + g P), so g P^2 + (1 - 5 g) P - 1 = 0. */
    const double g = 0.9, P = (5 * g - 1 + sqrt(pow(1 - 5 * g, 2) + 4 * g)) / (2 * g);
    gg_model *model = MODEL_OF(SCALAR);
    CHECK_NEAR(model->optimum.point[0], -2 * g * P / (1 + g * P), 1e-14);
    CHECK_NEAR(model->optimum.cost, P * (1 + g / (1 - g)), 1e-14);
}

TEST(unstable_plant_starts_from_a_stabilising_policy) {
    test_run run = RUN_OF(SCALAR, "problem.heterogeneity=0.5");
    CHECK_CONTAINS(run.notes, "zero policy has infinite cost");
    CHECK_CONTAINS(status_of(run), "converged");
    CHECK(fact(run.facts, "start_error") > 1e-3);
    CHECK(!strstr(notes_of(MODEL_OF(SCALAR, "problem.A=0.5")), "stabilising"));
}

TEST(a_plant_on_the_edge_of_stability_has_infinite_cost) {
    /* sqrt(g) A has a double eigenvalue of 1, where repeated squaring loses all accuracy. */
    for (int c = 1; c <= 20; c++) {
        const double a = 0.37 * c;
        const gg_model *model =
            MODEL_OF(TEXT("problem: {discount: 0.25, A: [[%.17g, %.17g], [%.17g, %.17g]], B: [[1], [0]], R: 1,"
                          " A_mean: [[0, 0], [0, 0]], Q: [[1, 0], [0, 1]], Q_mean: [[0, 0], [0, 0]]}",
                          2 + a, -a, a, 2 - a));
        CHECK_CONTAINS(notes_of(model), "infinite cost");
    }
}

TEST(nearly_unstable_plants_do_not_diverge) {
    for (int seed = 1; seed <= (SANITIZED ? 3 : 30); seed++) {
        test_run run =
            RUN_OF("{problem: {radius: 0.98, discount: 0.99, states: 4}, stop: {rounds: 400}}", TEXT("seed=%d", seed));
        CHECK_THAT(fact(run.facts, "error") < fact(run.facts, "start_error"), "seed %d: %s", seed, status_of(run));
    }
}

TEST(distance_leaves_out_what_is_never_excited) {
    test_run run = RUN_OF(
        "problem: {A: [[0.5, 0.4], [0, 0.5]], B: [[1], [0]], A_mean: [[0, 0], [0, 0]], R: 1, Q: [[1, 0], [0, 1]],"
        "  Q_mean: [[0, 0], [0, 0]], noise_cov: [[1, 0], [0, 0]], initial_cov: 0}",
        "stop.distance=1e-8");
    CHECK_CONTAINS(status_of(run), "converged");
    CHECK(csv_column(run_file(run, "policies.csv"), "M_0_1").values[0] == 0);
    CHECK(fabs(json_matrix(json_object_get(run.facts, "optimum")).values[1]) > 0.1);
}

TEST(bad_systems_are_refused) {
    const char *given = file_text(CASE);
    CHECK_CONTAINS(REFUSAL_OF(SCALAR, "problem.B=0"), "cannot be stabilised");
    CHECK_CONTAINS(
        REFUSAL_OF(given, "problem.A=[[2, 0, 0], [0, 0, 0], [0, 0, 0]]", "problem.B=[[0, 0], [1, 0], [0, 1]]"),
        "cannot be stabilised");
    CHECK_CONTAINS(REFUSAL_OF(SCALAR, "problem.Q=-1"), "Q is not positive semidefinite");
    CHECK_CONTAINS(REFUSAL_OF(SCALAR, "problem.Q_mean=-2"), "Q + Q_mean is not positive semidefinite");
    CHECK_CONTAINS(REFUSAL_OF(SCALAR, "problem.A=0.5", "problem.Q=0", "problem.R=0"), "no unique optimum");
    CHECK_CONTAINS(REFUSAL_OF(given, "problem.R=[[1, 0.5], [0, 1]]"), "R is not symmetric");
    CHECK_CONTAINS(REFUSAL_OF(given, "problem.R=1"), "R is 1 x 1, but this system needs 2 x 2");
    CHECK_CONTAINS(REFUSAL_OF(given, "problem.states=4"), "states is 4, but the matrices have 3");
    CHECK_CONTAINS(REFUSAL_OF(given, "problem.cost_scales=[[1, 1]]"), "7 agents need a row");
    CHECK_CONTAINS(REFUSAL_OF("problem: {A: 1}"), "A is given but B is not");
    CHECK_CONTAINS(REFUSAL_OF("problem: {discount: 1}"), "must be below 1");
    scratch_file("scales.csv", "1,1\n1,-2\n");
    CHECK_CONTAINS(REFUSAL_OF("problem: {cost_scales: scales.csv}"), "-2 in row 2, column 2 of scales.csv");
}
