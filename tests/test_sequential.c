/* `repeats: auto`, and the test by which it stops. */
#include "gossipgrid/gossipgrid.h"
#include "report/sequential.h"
#include "support/studies.h"

TEST(the_evidence_is_the_averaged_likelihood_ratio) {
    static const int counts[][2] = {{0, 0}, {8, 0}, {0, 8}, {15, 3}, {60, 45}, {130, 70}};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        enum { STEPS = 20000 };
        double mean = 0;
        for (int step = 0; step < STEPS; step++) {
            double p = 0.5 + 0.5 * (step + 0.5) / STEPS;
            mean += pow(2 * p, counts[i][0]) * pow(2 - 2 * p, counts[i][1]) / STEPS;
        }
        CHECK_NEAR(gg_sign_evidence(counts[i][0], counts[i][1]) / mean, 1, 1e-6);
    }
    CHECK(gg_sign_evidence(100000, 0) > 1e300 && gg_sign_evidence(50000, 50000) < 1);
}

enum { MOST_CELLS = 6, MOST_SEEDS = 200 };

static int compare_scores(const void *context, int a, int b, int seed) {
    const double *scores = context;
    return scores[a * MOST_SEEDS + seed] < scores[b * MOST_SEEDS + seed] ? -1 : 1;
}

/* The share of studies that name cell 0, which has this advantage, and the share that name another. The test is
 * repeated after every single seed, which is harder on it than the stages are. */
static void simulate_studies(int cells, const int *entries, double advantage, int studies, double *first,
                             double *other) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double scores[MOST_CELLS * MOST_SEEDS];
    *first = *other = 0;
    for (int study = 0; study < studies; study++) {
        for (int i = 0; i < cells * MOST_SEEDS; i++)
            scores[i] = g_rand_double(random) - (i < MOST_SEEDS ? advantage : 0);
        gg_contest contest = {cells, 1, (const int[MOST_CELLS]){0}, entries, compare_scores, scores};
        int winner = -1;
        for (; winner < 0 && contest.seeds <= MOST_SEEDS; contest.seeds++)
            winner = gg_contest_winner(&contest, 0);
        *(winner == 0 ? first : other) += winner < 0 ? 0 : 1.0 / studies;
    }
}

TEST(identical_cells_rarely_get_a_winner_and_a_better_one_mostly_does) {
    const int apart[] = {0, 1, 2, 3, 4, 5}, tuned[] = {0, 0, 0, 0, 0, 1};
    double first, other;
    simulate_studies(2, apart, 0, SANITIZED ? 500 : 2000, &first, &other);
    CHECK_THAT(first + other > 0.01 && first + other < 0.05, "%g of pairs", first + other);
    simulate_studies(6, tuned, 0, 500, &first, &other);
    CHECK_THAT(first + other < 0.05, "%g with tuning", first + other);
    simulate_studies(6, apart, 0.3, 200, &first, &other);
    CHECK_THAT(first > 0.95 && other == 0, "%g right and %g wrong", first, other);
}

#define RUN(folder, ...) SUCCEED("run", "s.yaml", "--no-report", "-o", folder, ##__VA_ARGS__)
#define RACE "topology: {agents: 4}\nproblem: {kind: consensus}\ncompute: {jitter: 0.3}\nrepeats: auto\n"

static const json_t *sequential_of(const char *folder) {
    return json_object_get(json_file(in_scratch(TEXT("%s/study.json", folder))), "sequential");
}

static const char *verdict_of(const char *folder) {
    return json_string_value(json_object_get(sequential_of(folder), "verdict"));
}

TEST(seeds_are_added_until_the_winner_is_clear) {
    /* Eight wins in a row give the evidence 57, and twelve give 630. Three cells need 60. */
    scratch_file("s.yaml", RACE "sweep: {network.latency: [30ms, 10ms, 20ms]}");
    CHECK(!strstr(RUN("r").err, "already holds"));
    CHECK_CONTAINS(verdict_of("r"), "After 12 seeds the winner is clear: latency 10ms");
    RUN("fixed", "--set", "repeats=12");
    CHECK(same_files("r/runs", "fixed/runs") && same_files("r/summary.csv", "fixed/summary.csv"));
    COMMAND("cp", "-r", "r", "before");
    CHECK_CONTAINS(RUN("r").err, "already holds 36 of these 36");
    CHECK(same_files("r", "before"));
    CHECK_CONTAINS(REFUSED("run", "s.yaml", "--shard", "1/2"), "--set repeats=N");
    CHECK_CONTAINS(REFUSED("run", "s.yaml", "--set", "sweep="), "nothing to compare");
}

TEST(cells_that_differ_only_in_their_seeds_run_to_the_cap) {
    scratch_file("s.yaml", RACE "variants: {a: {seed: 1}, b: {seed: 1000}}");
    RUN("r", "--pack", "--set", "repeats={most: 20}");
    CHECK_CONTAINS(verdict_of("r"), "No winner is clear after 20 seeds");
    CHECK(json_is_false(json_object_get(sequential_of("r"), "clear")));
    CHECK(csv_matrix(stored_text("r/summary.csv")).rows == 40);
}

static bool count_run(void *count, int run, const char *status, const char *advice) {
    (void)run, (void)status, (void)advice;
    ++*(int *)count;
    return true;
}

TEST(each_condition_needs_a_winner_among_the_variants_in_memory_too) {
    gg_scenario *scenario = gg_scenario_parse(
        RACE "sweep: {topology.kind: [ring, star]}\nvariants: {slow: {network.latency: 50ms}, fast: }", NULL, NULL);
    int ended = 0;
    gg_results *results = gg_run(scenario, &(gg_options){.observer = {&ended, .on_run = count_run}}, NULL);
    CHECK(gg_results_count(results) == 4 * 12 && ended == 4 * 12 && gg_results_have_run(results, 47));
    gg_results_free(results);
    gg_scenario_free(scenario);
}
