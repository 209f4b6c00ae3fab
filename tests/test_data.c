/* Consensus, least squares and logistic regression, and the files that they read. */
#include "problems/registry.h"
#include "scenario/yaml.h"
#include "support/support.h"

/* A problem on its own, solved for the equally weighted team. */
typedef struct solved {
    gg_problem problem;
    double *optimum, cost;
} solved;

static solved solve(const char *kind, int agents, const char *keys) {
    gg_error error = {0};
    const char *text = TEXT("problem: {%s}", keys);
    const gg_node *root = gg_yaml_parse(test_arena, text, strlen(text), "test.yaml", scratch_folder(), &error);
    const gg_problem_kind *const *found = gg_problems();
    while (strcmp((*found)->name, kind) != 0)
        found++;
    solved s = {{.kind = *found, .agents = agents}};
    gg_setup setup;
    void *settings = NEW(char, (*found)->settings_size);
    if (!root || !gg_setup_open(&setup, gg_binding_new(test_arena, &error), root, "problem", 1) ||
        !gg_setup_bind(&setup, (*found)->keys, settings) || !(*found)->setup(&setup, settings, &s.problem))
        abandon_test(__FILE__, __LINE__, error.message);
    double *weights = NEW(double, agents);
    for (int i = 0; i < agents; i++)
        weights[i] = 1.0 / agents;
    s.optimum = NEW(double, s.problem.size);
    REQUIRE((*found)->optimum(s.problem.data, weights, s.optimum, &s.cost));
    return s;
}

static const double *gradient_of(const solved *s, int agent, uint64_t draw, const double *x) {
    double *gradient = NEW(double, s->problem.size), largest[GG_MAX_BLOCKS];
    s->problem.kind->gradient(s->problem.data, agent, draw, x, gradient, largest);
    return gradient;
}

static const char *refusal(const char *kind, const char *file, const char *keys) {
    scratch_file("bad.txt", file);
    return REFUSAL_OF(TEXT("{topology: {agents: 2}, problem: {kind: %s, path: bad.txt, %s}}", kind, keys));
}

TEST(consensus_finds_the_mean) {
    test_run run = RUN_OF("{problem: {kind: consensus, values: [1, 2, 6]}, stop: {distance: 1e-12}}");
    CHECK_CONTAINS(status_of(run), "converged");
    CHECK_NEAR(csv_matrix(run_file(run, "policies.csv")).values[1], 3, 1e-12);
    CHECK_NEAR(fact(run.facts, "optimal_cost"), (4 + 1 + 9) / 6.0, 1e-14);
    CHECK_CONTAINS(REFUSAL_OF("{topology: {agents: 4}, problem: {kind: consensus, values: [1, 2, 6]}}"),
                   "for 3 agents");
}

TEST(consensus_noise_has_its_variance_in_short_and_long_vectors) {
    enum { NUMBERS = 30000 };
    for (int d = 3; d <= 300; d *= 100) {
        solved s = solve("consensus", 1, TEXT("dimension: %d, noise: 2", d));
        double mean = 0, variance = 0;
        for (int draw = 0; draw < NUMBERS / d; draw++) {
            const double *noise = gradient_of(&s, 0, (uint64_t)draw, s.optimum);
            for (int k = 0; k < d; k++) {
                mean += noise[k] / NUMBERS;
                variance += noise[k] * noise[k] / NUMBERS;
            }
        }
        CHECK_NEAR(mean, 0, 0.05);
        CHECK_NEAR(variance, 4, 0.04);
    }
}

/* The line through (0, 1), (1, 3), (2, 2), (3, 5), (4, 4) is 0.8 x + 1.4, and its squared residuals sum to 3.6. */
TEST(the_optimum_is_the_pooled_fit_however_the_rows_are_split) {
    scratch_file("line.csv", "x,y\n0,1\n1,3\n2,2\n3,5\n4,4\n");
    for (int agents = 1; agents <= 5; agents++)
        for (const char *const *split = LIST("even", "skewed", "in-order"); *split; split++) {
            solved s = solve("least-squares", agents, TEXT("path: line.csv, intercept: true, split: %s", *split));
            CHECK_NEAR(s.optimum[0], 0.8, 1e-14);
            CHECK_NEAR(s.optimum[1], 1.4, 1e-14);
            CHECK_NEAR(s.cost, 3.6 / 10, 1e-14);
            CHECK_NEAR(s.problem.kind->gap(s.problem.data, 0, (double[]){0, 0}), (55 - 3.6) / 10, 1e-14);
        }
    solved s = solve("least-squares", 2, "path: line.csv, intercept: true, standardize: true");
    CHECK_NEAR(s.optimum[0], 0.8 * M_SQRT2, 1e-14);
    CHECK_NEAR(s.optimum[1], 3, 1e-14);
    CHECK(strcmp(s.problem.names[0], "x") == 0 && strcmp(s.problem.names[1], "intercept") == 0);
}

/* Two groups, with 3 of 4 and 1 of 3 positive: the fit is each group's log odds. */
TEST(every_spelling_of_a_data_set_gives_the_log_odds) {
    static const char *const files[][2] = {
        {"1,0,1\n1,0,1\n1,0,1\n1,0,0\n0,0.5,1\n0,0.5,0\n0,0.5,0\n", ""},
        {"\xEF\xBB\xBFMy data\r\n\r\nClass;größe "
         "a;b\r\nyes;1;0\r\nYes;1;0\r\nyes;1;0\r\nno;1;0\r\nyes;0;0,5\r\nno;0;0,5\r\nno;0;0,5\r\n",
         ""},
        {"id\ta\tkind\tb\nann\t1\tcat\t0\nbo\t1\tcat\t0\ncy\t1\tcat\t0\ndi\t1\tdog\t0\ned\t0\tcat\t.5\nfay\t0\teel\t."
         "5\ngus\t0\tdog\t.5\n",
         "label: kind, positive: cat"},
        {"id,a,b,y,remarks\n1,1,0,1,new\n2,1,0,1,\n3,1,0,1,\n4,1,0,0,\n5,0,.5,1,late\n6,0,.5,0,\n7,0,.5,0,\n",
         "ignore: [1, Remarks]"},
        {"4 1 0\n4 1 0\n4 1 0\n2 1 0\n4 0 0.5\n2 0 0.5\n2 0 0.5\n", "label: 1"},
        {"+1 1:1\n+1 1:1\n+1 1:1\n-1 1:1\n+1 2:0.5\n-1 2:0.5\n-1 2:0.5", ""},
        {"\xEF\xBB\xBF# from 0\r\n1 qid:3 0:1\r\n\r\n1\t1:0 0:1 # late\r\n1 0:1e0 \r\n0 0:1\r\n1 1:.5\r0 1:.5\n0 "
         "1:.5\n",
         ""},
    };
    for (size_t f = 0; f < G_N_ELEMENTS(files); f++) {
        scratch_file("groups.txt", files[f][0]);
        solved s = solve("logistic", 3, TEXT("path: groups.txt, regularization: 0, %s", files[f][1]));
        REQUIRE(s.problem.size == 2);
        CHECK_NEAR(s.optimum[0], log(3), 1e-13);
        CHECK_NEAR(s.optimum[1], -2 * log(2), 1e-13);
    }
}

static long double logistic_cost(const double (*rows)[3], int count, const double *x) {
    long double cost = 0.01L / 2 * ((long double)x[0] * x[0] + (long double)x[1] * x[1]);
    for (int r = 0; r < count; r++)
        cost += log1pl(expl(-rows[r][2] * ((long double)rows[r][0] * x[0] + (long double)rows[r][1] * x[1]))) / count;
    return cost;
}

TEST(the_logistic_gap_is_accurate_from_far_away_to_rounding_distance) {
    enum { ROWS = 301 };
    double rows[ROWS][3];
    const char *csv = "";
    for (int r = 0; r < ROWS; r++) {
        memcpy(rows[r], (double[]){2 * sin(r), cos(3 * r), sin(r) + cos(7 * r) > 0 ? 1 : -1}, sizeof *rows);
        csv = TEXT("%s%.17g,%.17g,%g\n", csv, rows[r][0], rows[r][1], rows[r][2]);
    }
    scratch_file("rows.csv", csv);
    solved s = solve("logistic", 4, "path: rows.csv");
    long double least = logistic_cost(rows, ROWS, s.optimum);
    CHECK_NEAR(s.cost, (double)least, 1e-15);
    double curvature = 0;
    for (int power = 10; power >= -40; power--) {
        double away = ldexp(1, power), x[] = {s.optimum[0] + away, s.optimum[1] - away};
        double gap = s.problem.kind->gap(s.problem.data, 0, x);
        if (power >= -12) {
            CHECK_NEAR(gap / (double)(logistic_cost(rows, ROWS, x) - least), 1, 1e-9);
            curvature = gap / (away * away);
        } else { /* a difference of costs has run out of digits, but the gap is all but quadratic */
            CHECK_NEAR(gap / (curvature * away * away), 1, 1e-3);
        }
    }
}

TEST(gaps_at_once_equal_gaps_one_by_one) {
    enum { AGENTS = 70 };
    solved s = solve("logistic", AGENTS, "rows: 601, dimension: 2");
    double at[AGENTS][2], gaps[AGENTS];
    const double *points[AGENTS];
    for (int i = 0; i < AGENTS; i++) {
        at[i][0] = s.optimum[0] + pow(0.8, i);
        at[i][1] = s.optimum[1] - pow(0.7, i);
        points[i] = at[i];
    }
    s.problem.kind->gaps(s.problem.data, points, gaps);
    for (int i = 0; i < AGENTS; i++)
        CHECK_NEAR(gaps[i] / s.problem.kind->gap(s.problem.data, i, points[i]), 1, 1e-11);
}

TEST(the_mean_gradient_is_the_slope_of_the_gap) {
    enum { D = 4 };
    for (const char *const *kind = LIST("least-squares", "logistic"); *kind; kind++)
        for (int agents = 3; agents < 100; agents *= 5) { /* tall shares, wide shares, and shared rows */
            solved s = solve(*kind, agents, "rows: 40, dimension: 4, regularization: 0.1");
            for (int k = 0; k < D; k++) {
                double x[D] = {0.3, -0.2, 0.5, 0.1}, mean = 0;
                for (int i = 0; i < agents; i++)
                    mean += gradient_of(&s, i, 0, x)[k] / agents;
                x[k] += 1e-5;
                double above = s.problem.kind->gap(s.problem.data, 0, x);
                x[k] -= 2e-5;
                CHECK_NEAR(mean, (above - s.problem.kind->gap(s.problem.data, 0, x)) / 2e-5, 1e-8);
            }
        }
}

TEST(mini_batches_are_unbiased_and_addressed_by_draw) {
    enum { DRAWS = 4000 };
    const double x[] = {0.5, -1};
    for (const char *const *kind = LIST("least-squares", "logistic"); *kind; kind++) {
        solved exact = solve(*kind, 3, "rows: 301, dimension: 2"),
               noisy = solve(*kind, 3, "rows: 301, dimension: 2, batch: 70");
        double wanted = gradient_of(&exact, 2, 0, x)[0], off = 0, squares = 0;
        for (uint64_t draw = 0; draw < DRAWS; draw++) {
            double error = gradient_of(&noisy, 2, draw, x)[0] - wanted;
            off += error / DRAWS;
            squares += error * error / DRAWS;
        }
        CHECK(squares > 1e-5 && fabs(off) < 4 * sqrt(squares / DRAWS));
        CHECK(gradient_of(&noisy, 1, 7, x)[0] == gradient_of(&noisy, 1, 7, x)[0]);
        CHECK(noisy.problem.traits == GG_PROBLEM_SAMPLED && exact.problem.traits == 0);
    }
}

/* With one feature that is always 1, the gradient at 0 is 1/2 less the agent's share of positive rows. */
TEST(skew_sets_how_unequal_the_classes_are) {
    GString *csv = g_string_new(NULL);
    for (int r = 0; r < 2000; r++)
        g_string_append(csv, r < 1000 ? "1,1\n" : "1,0\n");
    scratch_file("halves.csv", gg_arena_keep(test_arena, g_string_free(csv, FALSE), g_free));
    static const struct {
        const char *keys;
        double positive_share;
    } cases[] = {
        {"split: even", 0.5}, {"split: skewed", 0}, {"split: skewed, skew: 0.5", 0.25}, {"split: in-order", 1}};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        solved s = solve("logistic", 2, TEXT("path: halves.csv, %s", cases[c].keys));
        CHECK_NEAR(0.5 - gradient_of(&s, 0, 0, (double[]){0})[0], cases[c].positive_share, 0.04);
    }
}

TEST(bad_data_is_refused_with_its_place) {
    static const char *const cases[][4] = {
        {"logistic", "1 1:1\n-1 2:x\n", "", "bad.txt:2:4: found \"2:x\""},
        {"logistic", "1 1:1\n-1 2:nan\n", "", "finite"},
        {"logistic", "1 1:1 1:2\n", "", "only once"},
        {"logistic", "1 1:0,5\n", "", "decimals with a point"},
        {"logistic", "1 1:1\n-1 99999999999999999999999:1\n", "", "at most 2048"},
        {"logistic", "1 1:1\n1,2 1:1\n", "", "one number as the label"},
        {"logistic", "1\n-1\n", "format: libsvm", "has no features"},
        {"logistic", "1,0\n2,1\n3,2\n", "", "more than two classes (0, 1, 2)"},
        {"logistic", "1,1\n2,1\n", "", "every row has the label 1"},
        {"logistic", "1,0\n2,1\n", "positive: 7", "no row has the label 7"},
        {"logistic", "a,y\n1,yes\n2,NA\n3,yes\n", "", "bad.txt:3: column 2 (y)"},
        {"logistic", "-1,0\n1,1\n", "regularization: 0", "a plane separates"},
        {"logistic", "1,0,0\n1,0,1\n0,1,1\n", "regularization: 0", "a plane separates"},
        {"least-squares", "1,2,3\n2,4,5\n3,6,1\n", "", "linearly dependent"},
        {"least-squares", "a,b\n1,2\n3,4\n", "label: c", "a name in the file's header"},
        {"least-squares", "1,2,3\n1,2,3\n1,2\n4,5,6\n", "", "bad.txt:3"},
        {"least-squares", "a,b,y\n1,old,2\n3,new,4\n", "", "problem.ignore"},
        {"least-squares", "a,y\n1,2\n3,4\n", "ignore: [[a]]", "a column number from 1 to 2"},
        {"least-squares", "a,y\n1,2\n1O,3\n4,5\n", "", "bad.txt:3: column 1 (a): found \"1O\""},
        {"least-squares", "a,a,y\n1,2,3\n4,5,7\n", "ignore: a", "the name of several columns"},
        {"least-squares", "a,y\n?,2\nNA,3\n", "missing: drop", "every row of bad.txt lacks a value"},
        {"least-squares", "age,2020,2021\n1,2,3\n4,5,7\n2,2,2\n", "", "set problem.header to true"},
        {"least-squares", "1\n2\n", "", "0 features"},
        {"least-squares", "1e200,1\n2,1\n", "", "too large"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
        CHECK_CONTAINS(refusal(cases[c][0], cases[c][1], cases[c][2]), cases[c][3]);
    CHECK_CONTAINS(REFUSAL_OF("problem: {kind: logistic, rows: 1e8, dimension: 2000}"), "limit");
}
