/* Softmax and mlp: their gradients, the optimum, and how the rows are dealt out. */
#include "gossipgrid/vector.h"
#include "problems/classify/classifier.h"
#include "support/support.h"

static const gg_problem *problem_of(int agents, const char *keys) {
    return &MODEL_OF(
                TEXT("{topology: {agents: %d}, algorithm: {kind: gossip, step: 0.1}, problem: {%s}}", agents, keys))
                ->problem;
}

static double *gradient_of(const gg_problem *problem, int agent, uint64_t draw, const double *x) {
    double *gradient = NEW(double, problem->size), largest[GG_MAX_BLOCKS];
    REQUIRE(problem->kind->gradient(problem->data, agent, draw, x, gradient, largest));
    return gradient;
}

static double *wavy_point(const gg_problem *problem, double size) {
    double *x = NEW(double, problem->size);
    for (int k = 0; k < problem->size; k++)
        x[k] = size * sin(1 + 2.3 * k + 0.01 * k * k);
    return x;
}

/* An agent's cost as docs/learning.md defines it, in plain loops and double precision. `widths` lists the inputs and
 * each layer's units, and ends with 0. */
static double plain_cost(const gg_problem *problem, int agent, const int *widths, const double *x) {
    const gg_classifier *classifier = problem->data;
    const gg_selection own = gg_classifier_share(classifier, agent);
    double cost = classifier->settings->regularization * gg_vector_dot(problem->size, x, x) / 2;
    for (int place = 0; place < own.count; place++) {
        double in[128], out[128], sum = 0;
        const double *weight = x;
        for (int k = 0; k < widths[0]; k++)
            in[k] = gg_array_at(&own.from->features, own.rows[place], k);
        for (const int *width = widths; width[1]; width++) {
            for (int unit = 0; unit < width[1]; unit++, weight += width[0] + 1)
                out[unit] = gg_vector_dot(width[0], weight, in) + weight[width[0]];
            for (int unit = 0; unit < width[1]; unit++)
                in[unit] = width[2] ? fmax(0, out[unit]) : out[unit];
        }
        for (int c = 0; c < classifier->classes; c++)
            sum += exp(in[c]);
        cost += (log(sum) - in[gg_selection_class(own, place)]) * problem->agents / classifier->train.count;
    }
    return cost;
}

static void check_differences(const char *keys, const int *widths, double tolerance) {
    static const double SHIFT = 1e-6;
    const gg_problem *problem = problem_of(2, TEXT("%s, classes: 3, batch: none, regularization: 0.1", keys));
    double *x = wavy_point(problem, 0.4);
    const double *gradient = gradient_of(problem, 1, 0, x);
    for (int k = 0; k < problem->size; k++) {
        x[k] += SHIFT;
        const double above = plain_cost(problem, 1, widths, x);
        x[k] -= 2 * SHIFT;
        const double slope = (above - plain_cost(problem, 1, widths, x)) / (2 * SHIFT);
        x[k] += SHIFT;
        CHECK_THAT(fabs(gradient[k] - slope) < tolerance, "%s: entry %d is %g, not %g", keys, k, gradient[k], slope);
    }
}

TEST(gradients_agree_with_finite_differences) {
    check_differences("kind: softmax, dimension: 4, rows: 300, alpha: 1", (int[]){4, 3, 0}, 1e-8);
    for (const char *const *isa = LIST("base", "avx2", "avx512"); *isa; isa++) {
        g_setenv("GOSSIPGRID_ISA", *isa, TRUE);
        check_differences("kind: mlp, dimension: 4, rows: 300, hidden: [7, 16, 5]", (int[]){4, 7, 16, 5, 3, 0}, 2e-6);
        check_differences("kind: mlp, dimension: 117, rows: 20, hidden: 2", (int[]){117, 2, 3, 0}, 2e-5);
        check_differences("kind: mlp, dimension: 15, rows: 20, hidden: []", (int[]){15, 3, 0}, 2e-6);
        g_unsetenv("GOSSIPGRID_ISA");
    }
}

TEST(batches_average_to_the_full_gradient) {
    enum { DRAWS = 3000 };
    const char *keys = "kind: mlp, hidden: 3, dimension: 3, classes: 3, rows: 400, alpha: 1";
    const gg_problem *full = problem_of(2, TEXT("%s, batch: none", keys));
    const gg_problem *sampled = problem_of(2, TEXT("%s, batch: 10", keys));
    const double *x = wavy_point(full, 1), *expected = gradient_of(full, 0, 0, x);
    double *mean = NEW(double, full->size);
    for (uint64_t draw = 0; draw < DRAWS; draw++)
        gg_vector_add(full->size, 1.0 / DRAWS, gradient_of(sampled, 0, draw, x), mean);
    const double square = gg_vector_dot(full->size, expected, expected);
    CHECK(gg_vector_distance_squared(full->size, gradient_of(sampled, 0, 0, x), expected) > 0.02 * square);
    CHECK(gg_vector_distance_squared(full->size, mean, expected) < 1e-3 * square);
}

/* Thirty rows of three classes, which three clients hold in shares of 5, 5 and 20. */
static void write_clinics(void) {
    g_autoptr(GString) csv = g_string_new("a,clinic,b,label\n");
    for (int r = 0; r < 30; r++) {
        const int a = r * 7 % 11 - 5;
        g_string_append_printf(csv, "%d,%s,%g,%s\n", a, LIST("east", "north", "west")[MIN(r % 7, 2)], r * r % 13 / 2.0,
                               LIST("ash", "birch", "cedar")[(r * 5 % 7 + (a > 0)) % 3]);
    }
    scratch_file("clinics.csv", csv->str);
}

static const char CLINICS[] = "problem: {kind: softmax, path: clinics.csv, client: clinic, regularization: 0.05}\n"
                              "stop: {distance: 1e-9}\n";

static void check_optimum(test_run run, const double *expected, double cost) {
    const gg_matrix optimum = json_matrix(json_object_get(run.facts, "optimum"));
    const gg_matrix policies = csv_matrix(run_file(run, "policies.csv"));
    REQUIRE(optimum.rows * optimum.columns == 9);
    for (int k = 0; k < 9; k++) {
        CHECK_NEAR(optimum.values[k], expected[k], 1e-13);
        CHECK_NEAR(policies.values[1 + k], expected[k], 1e-9);
    }
    CHECK_NEAR(fact(run.facts, "optimal_cost"), cost, 1e-14);
}

/* The expected numbers are SciPy's, from optimize.minimize and then optimize.root on the gradient. */
TEST(the_softmax_optimum_is_scipys_and_the_agents_reach_it) {
    static const double by_rows[] = {-0.0546363007070326, 0.117547021167743,  -0.198686550038234,
                                     0.0926469933120824,  0.0184881036912384, -0.0436232558422273,
                                     -0.0380106926050504, -0.13603512485898,  0.242309805880462};
    static const double by_agents[] = {-0.0652269198715704, 0.047228856321808,   0.247577131171076,
                                       0.236701598869453,   -0.0696166459128027, -0.136746875396117,
                                       -0.171474678997883,  0.0223877895909961,  -0.110830255774958};
    write_clinics();
    const test_run run = RUN_OF(CLINICS);
    check_optimum(run, by_rows, 1.04464045823992);
    CHECK(fact(run.facts, "agents") == 3);
    CHECK_NEAR(fact(run.facts, "train_loss"), 1.04099617207796, 1e-8);
    CHECK_NEAR(fact(run.facts, "start_error"), log(3) - 1.04464045823992, 1e-13);
    CHECK_CONTAINS(run_file(run, "policies.csv"), "agent,ash:a,ash:b,ash:intercept,birch:a,");
    check_optimum(RUN_OF(CLINICS, "problem.split=dirichlet", "topology.agents=7"), by_rows, 1.04464045823992);
    check_optimum(RUN_OF(CLINICS, "problem.weighting=agents"), by_agents, 0.958593238661371);
    const test_run tested = RUN_OF(CLINICS, "problem.test_path=clinics.csv");
    CHECK_NEAR(fact(tested.facts, "test_accuracy"), 15.0 / 30, 1e-15);
    CHECK_NEAR(fact(tested.facts, "test_loss"), 1.04099617207796, 1e-8);
}

TEST(the_softmax_gap_is_a_difference_of_costs_and_stays_exact_near_the_optimum) {
    const gg_model *model =
        MODEL_OF("{topology: {agents: 1}, problem: {kind: softmax, rows: 200, dimension: 4, classes: 3}}");
    const gg_problem *problem = &model->problem;
    const int widths[] = {4, 3, 0};
    double gaps[4];
    for (int i = 0; i < 4; i++) {
        double *x = wavy_point(problem, (double[]){30, 0.3, 1e-6, 1e-11}[i]);
        gg_vector_add(problem->size, 1, model->optimum.point, x);
        gaps[i] = problem->kind->gap(problem->data, 0, x);
        CHECK_NEAR(gaps[i], plain_cost(problem, 0, widths, x) - model->optimum.cost, 1e-12);
    }
    CHECK_NEAR(gaps[3] / gaps[2] * 1e10, 1, 1e-4);
    const double far = problem->kind->gap(problem->data, 0, wavy_point(problem, 3000));
    CHECK(far > 1000 && isfinite(far));
}

TEST(every_split_gives_each_training_row_to_one_agent_and_none_of_the_test_set) {
    for (const char *const *split = LIST("split: even", "split: skewed", "split: in-order", "alpha: 1e-6"); *split;
         split++) {
        const gg_classifier *classifier = problem_of(30, TEXT("kind: mlp, rows: 500, test: 0.1, %s", *split))->data;
        int uses[500] = {0};
        CHECK(classifier->test.count == 50);
        for (int agent = 0; agent <= 30; agent++) {
            const gg_selection rows = agent < 30 ? gg_classifier_share(classifier, agent) : classifier->test;
            CHECK(rows.count > 0);
            for (int place = 0; place < rows.count; place++)
                uses[rows.rows[place]]++;
        }
        for (int r = 0; r < 500; r++)
            CHECK_THAT(uses[r] == 1, "with %s row %d is used %d times", *split, r, uses[r]);
    }
}

/* The squares of n Dirichlet(alpha) proportions sum to (alpha + 1) / (n alpha + 1) on average. */
TEST(dirichlet_shares_have_their_second_moment) {
    enum { CLASSES = 400, EACH = 250, AGENTS = 5 };
    for (const char *const *alpha = LIST("0.05", "0.3", "4"); *alpha; alpha++) {
        const test_run run =
            RUN_OF(TEXT("{topology: {agents: %d}, stop: {rounds: 0}, algorithm: {kind: gossip, step: 1},"
                        " problem: {kind: mlp, hidden: 1, dimension: 1, classes: %d, rows: %d,"
                        " test: 0, split: dirichlet, alpha: %s}}",
                        AGENTS, CLASSES, CLASSES * EACH, *alpha));
        const gg_matrix rows = csv_column(run_file(run, "shares.csv"), "rows");
        const double squares = gg_vector_dot(rows.rows * rows.columns, rows.values, rows.values);
        const double a = g_ascii_strtod(*alpha, NULL);
        CHECK_NEAR(squares / (EACH * EACH) / CLASSES / ((a + 1) / (AGENTS * a + 1)), 1, 0.05);
    }
}

TEST(a_client_column_decides_who_holds_each_row) {
    write_clinics();
    const gg_classifier *classifier = MODEL_OF(CLINICS)->problem.data;
    for (int agent = 0; agent < 3; agent++) {
        const gg_selection own = gg_classifier_share(classifier, agent);
        CHECK(own.count == (agent < 2 ? 5 : 20));
        for (int place = 0; place < own.count; place++)
            CHECK(MIN(own.rows[place] % 7, 2) == agent);
    }
    CHECK_CONTAINS(REFUSAL_OF(CLINICS, "topology.agents=4"), "has 3 clients");
    CHECK_CONTAINS(notes_of(MODEL_OF(CLINICS, "topology.agents=2")), "some agents have several");
    CHECK_CONTAINS(REFUSAL_OF("problem: {kind: mlp, split: column}"), "problem.client");
}

TEST(clients_go_to_the_nodes_of_their_names) {
    write_clinics();
    scratch_file("roads.csv", "from,to\nwest,east\neast,north\n");
    const gg_model *model = MODEL_OF(CLINICS, "topology={kind: file, path: roads.csv}");
    for (int agent = 0; agent < 3; agent++) {
        const int row = gg_classifier_share(model->problem.data, agent).rows[0];
        CHECK_CONTAINS(model->topology.labels[agent], LIST("east", "north", "west")[MIN(row % 7, 2)]);
    }
    scratch_file("roads.csv", "from,to\nwest,east\neast,south\n");
    CHECK_CONTAINS(REFUSAL_OF(CLINICS, "topology={kind: file, path: roads.csv}"), "do not pair off");
}

TEST(standardizing_uses_the_training_rows_alone) {
    scratch_file("train.csv", "x,fixed,y\n1,7,a\n3,7,b\n");
    scratch_file("test.csv", "x,fixed,y\n10,9,b\n");
    const gg_classifier *classifier =
        problem_of(2, "kind: mlp, path: train.csv, test_path: test.csv, standardize: true")->data;
    double row[2];
    gg_classifier_gather(classifier, classifier->test, 2, row);
    CHECK(row[0] == 8 && row[1] == 0);
}

TEST(settings_that_cannot_work_are_refused) {
    CHECK_CONTAINS(REFUSAL_OF("problem: {kind: mlp, rows: 20}"), "16 training rows are too few for 25 agents");
    CHECK_CONTAINS(REFUSAL_OF("problem: {kind: mlp, hidden: [1000, 1000]}"), "1032010 parameters");
    CHECK_CONTAINS(REFUSAL_OF("problem: {kind: mlp, hidden: [8, 0]}"), "hidden");
    CHECK_CONTAINS(REFUSAL_OF("problem: {kind: softmax, regularization: 0, optimum: true}"), "no single optimum");
}
