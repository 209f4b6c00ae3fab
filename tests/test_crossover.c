/* `gossipgrid crossover`, and the interval that it gives. */
#include "gossipgrid/gossipgrid.h"
#include "report/crossing.h"
#include "support/studies.h"

#define SMALL "topology: {agents: 4}\nproblem: {kind: consensus}\nalgorithm: {kind: extra, step: 0.3}\n"
/* Both need the same rounds, and 10 kB take as long as 10 ms at 1 MB/s. */
#define RACE                                                                                                  \
    SMALL "variants:\n  lean: {compute.time: 11ms, network.message_size: 1kB}\n  quick: {compute.time: 1ms, " \
          "network.message_size: 11kB}\n"
#define CROSSOVER(...) json_of_text(SUCCEED("crossover", "s.yaml", "--json", __VA_ARGS__).out)

static void check_found(const json_t *found, double expected, double widest) {
    CHECK_THAT(fact(found, "low") <= expected && expected <= fact(found, "high") &&
                   fact(found, "low") <= fact(found, "value") && fact(found, "value") <= fact(found, "high") &&
                   fact(found, "high") - fact(found, "low") <= widest * expected,
               "%g [%g, %g] for %g", fact(found, "value"), fact(found, "low"), fact(found, "high"), expected);
}

static const char *text_of(const json_t *found) {
    return json_string_value(json_object_get(found, "text"));
}

TEST(the_winner_changes_where_the_round_times_are_equal) {
    scratch_file("s.yaml", RACE "repeats: 6\nnetwork: {bandwidth: 1Gbps}");
    const json_t *found = CROSSOVER("network.bandwidth", "1Gbps", "300kbps", "-o", "kept", "--no-report");
    check_found(found, 1e6, 0.03);
    CHECK_NEAR(fact(found, "value"), 1e6, 1e-3);
    CHECK(json_is_true(json_object_get(found, "confirmed")));
    CHECK_CONTAINS(text_of(found), "Soonest: lean below network.bandwidth 8Mbps, and quick above.");
    CHECK(csv_matrix(stored_text("kept/summary.csv")).rows == fact(found, "runs"));

    test_command none = SUCCEED("crossover", "s.yaml", "network.bandwidth", "10Mbps", "1Gbps");
    CHECK_CONTAINS(none.out,
                   "There is no crossover for network.bandwidth from 10Mbps to 1Gbps: quick leads at every value.");
    CHECK((SANITIZED || !*none.err) && !is_there("results"));
}

TEST(a_third_winner_between_two_coarse_values_is_found) {
    /* It beats the others from 4.5 kB / 5 ms to 5.5 kB / 5 ms. */
    scratch_file("s.yaml", RACE "  middle: {compute.time: 6ms, network.message_size: 5.5kB}\nrepeats: 1");
    const json_t *all = json_object_get(CROSSOVER("network.bandwidth", "300kbps", "1Gbps"), "crossovers");
    REQUIRE(json_array_size(all) == 2);
    check_found(json_array_get(all, 0), 0.9e6, 0.03);
    check_found(json_array_get(all, 1), 1.1e6, 0.03);
}

TEST(a_single_cell_bears_the_latency_that_fits_its_rounds_into_the_limit) {
    const test_run plain = RUN_OF(SMALL "network: {latency: 10ms}");
    const double rounds = fact(plain.facts, "rounds"), rest_s = fact(plain.facts, "time_s") / rounds - 0.01;
    scratch_file("s.yaml", SMALL "stop: {time: 2s}\nrepeats: 1");
    const json_t *found = CROSSOVER("network.latency", "0", "1s");
    check_found(found, 2 / rounds - rest_s, 0.05);
    CHECK_CONTAINS(text_of(found), "Most runs reach error 1e-06 up to network.latency");
    CHECK_CONTAINS(text_of(found), "an interval over seeds needs repeats of 6 or more");

    found = CROSSOVER("stop.rounds", "1", "1000");
    CHECK(fact(found, "low") == rounds - 1 && fact(found, "high") == rounds);
    CHECK_CONTAINS(text_of(found), "from stop.rounds");
    found = CROSSOVER("algorithm.step", "50", "100");
    CHECK(json_is_null(json_object_get(found, "value")) && json_is_null(json_object_get(found, "low")));
    CHECK_CONTAINS(text_of(found), "most runs miss the target at every value");
}

TEST(the_library_finds_it_too_and_leaves_the_scenario_alone) {
    gg_scenario *scenario = gg_scenario_parse(RACE "repeats: 1", NULL, NULL);
    gg_facts *facts = gg_crossover(scenario, "network.bandwidth", "7Mbps", "9Mbps", NULL, NULL),
             *checked = gg_check(scenario, NULL, NULL);
    CHECK_NEAR(gg_facts_number(facts, "value"), 1e6, 1e-3);
    CHECK_NEAR(gg_facts_number(checked, "runs"), 2, 0);
    gg_facts_free(facts);
    gg_facts_free(checked);
    gg_scenario_free(scenario);
}

TEST(bad_input_is_refused_with_its_cause) {
    scratch_file("s.yaml", SMALL "repeats: 1");
#define REFUSAL(...) REFUSED("crossover", "s.yaml", __VA_ARGS__)
    CHECK_CONTAINS(REFUSAL("network.latancy", "1ms", "2ms"), "network.latancy 1ms 2ms: unknown key \"latancy\"");
    CHECK_CONTAINS(REFUSAL("network.latency", "1", "2"), "needs a unit");
    CHECK_CONTAINS(REFUSAL("network.latency", "1ms", "2Mbps"), "quantities of one kind");
    CHECK_CONTAINS(REFUSAL("network.latency", "1s", "1000ms"), "two different values");
    CHECK_CONTAINS(REFUSAL("network.loss", "0", "0.1", "--set", "stop={error: none, rounds: 2}"),
                   "one cell and no target");
    CHECK_CONTAINS(
        REFUSAL("network.loss", "0", "0.1", "--set", "sweep={topology.kind: [ring, star], compute.time: [1ms, 2ms]}"),
        "--set 'sweep.compute.time=[1ms]'");
}

/* Two cells whose times have the medians 1 + x and 1.5 + 0.5 x, which cross at 1. They share each seed's difficulty,
 * and each has a luck of its own. Returns the share of intervals that hold the crossing. */
static double coverage(int seeds, int studies, double *mean_width) {
    enum { POINTS = 11 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    gg_archive results = {.repeats = seeds, .runs = NEW(gg_run_result, 2 * POINTS * seeds)};
    gg_contender cells[POINTS][2] = {0};
    gg_crossing_point points[POINTS];
    int *numbers = NEW(int, 2 * POINTS * seeds), covered = 0;
    for (int run = 0; run < 2 * POINTS * seeds; run++)
        numbers[run] = run;
    *mean_width = 0;
    for (int study = 0; study < studies; study++) {
        for (int r = 0; r < seeds; r++) {
            const double shared = g_rand_double_range(random, -0.1, 0.1);
            for (int side = 0; side < 2; side++) {
                const double luck = exp(shared + g_rand_double_range(random, -0.05, 0.05));
                for (int i = 0; i < POINTS; i++) {
                    points[i] = (gg_crossing_point){0.45 + 0.11 * i + (i > 4) * 0.01, &cells[i][0], &cells[i][1]};
                    cells[i][side].run_of = numbers + (2 * i + side) * seeds;
                    results.runs[cells[i][side].run_of[r]] =
                        (gg_run_result){GG_RUN_CONVERGED,
                                        {luck * (side ? 1.5 + 0.5 * points[i].x : 1 + points[i].x)},
                                        .last_fault_s = NAN};
                }
            }
        }
        const gg_bounds interval = gg_crossing_of(&results, points, POINTS, GG_BY_TIME, false).interval;
        covered += interval.least <= 1 && 1 <= interval.most;
        *mean_width += (interval.most - interval.least) / studies;
    }
    return (double)covered / studies;
}

TEST(the_interval_holds_the_true_crossing_and_is_not_the_whole_range) {
    double width;
    const double share = coverage(10, SANITIZED ? 20 : 60, &width);
    CHECK_THAT(share >= 0.9 && width < 0.8, "%g covered, with a width of %g", share, width);
}

TEST(a_clear_majority_is_one_by_the_binomial_tail) {
    /* 1/64, 1/32, 21,700 / 2^20 and 60,460 / 2^20. */
    CHECK(gg_is_clear_majority(6, 6) && !gg_is_clear_majority(5, 5));
    CHECK(gg_is_clear_majority(15, 20) && !gg_is_clear_majority(14, 20));
    CHECK(gg_is_clear_majority(5200, 10000) && !gg_is_clear_majority(5050, 10000));
}
