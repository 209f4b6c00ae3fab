/* The search for an overlay, from the command line. */
#include "design/forecast.h"
#include "design/standing.h"
#include "support/studies.h"

/* Agents 2 and 5 have fast access links, and all others slow ones. No family has that shape. */
static const char HUBS[] =
    "topology: {agents: 8}\nproblem: {kind: least-squares, dimension: 2}\n"
    "algorithm: {kind: extra, tuning: formula}\nstop: {relative_error: 1e-3}\n"
    "network: {kind: access, latency: 1ms, bandwidth: {2: 1Gbps, 5: 1Gbps, default: 1Mbps}, model_size: 10kB}\n";

static const json_t *row_named(const json_t *found, const char *name) {
    const json_t *row;
    size_t i;
    json_array_foreach(json_object_get(found, "ranking"), i, row) {
        if (strcmp(json_string_value(json_object_get(row, "name")), name) == 0)
            return row;
    }
    return NULL;
}

/* The geometric mean over the first ten seeds, from an ordinary run. */
static double mean_time_s(const char *scenario, const char *setting) {
    SUCCEED("run", scenario, "-o", "check", "--no-report", "--replace", "--set=repeats=10", setting);
    const gg_matrix times = csv_column(stored_text("check/summary.csv"), "time_s");
    double total = 0;
    for (int i = 0; i < times.rows; i++)
        total += log(times.values[i]);
    return exp(total / times.rows);
}

TEST(the_answer_is_what_ordinary_runs_give) {
    const char *scenario = scratch_file(
        "latency.yaml", "problem: {kind: least-squares, dimension: 2}\nalgorithm: {kind: extra, tuning: formula}\n"
                        "stop: {relative_error: 1e-3}\nnetwork: {path: map.csv, bandwidth: 1Gbps}\n");
    /* Two groups of four, far apart.  */
    scratch_file("map.csv", "from,to,latency\na,b,20ms\na,c,20ms\na,d,20ms\na,e,40ms\ne,f,20ms\ne,g,20ms\ne,h,20ms\n");
    const json_t *found = json_of_text(SUCCEED("design", scenario, "-o", "out", "--budget=24", "--json").out);
    CHECK(json_equal(found, json_of_text(stored_text("out/design.json"))));
    const json_t *best = json_array_get(json_object_get(found, "ranking"), 0);
    const json_t *family = row_named(found, json_string_value(json_object_get(found, "best_family")));
    const double best_s = mean_time_s("out/best.yaml", "--jobs=2");
    const double family_s =
        mean_time_s(scenario, TEXT("--set=topology=%s", json_string_value(json_object_get(family, "topology"))));
    CHECK_NEAR(fact(best, "time_s"), best_s, 1e-9);
    CHECK_NEAR(fact(found, "gain"), family_s / best_s, 1e-9);
    const gg_model *saved = MODEL_OF("topology: {path: out/overlay.graphml}");
    CHECK(saved->topology.edges == fact(best, "edges") && strcmp(saved->topology.labels[4], "e") == 0);
    CHECK(row_named(found, "mst") && row_named(found, "shortest-ring") && row_named(found, "star"));
    CHECK(!row_named(found, "cycle")); /* EXTRA needs symmetric weights. */
}

TEST(a_design_beats_the_families_within_a_degree_limit_whatever_the_jobs) {
    const char *scenario = scratch_file("hubs.yaml", HUBS);
    const char *answer = SUCCEED("design", scenario, "-o", "one", "--budget=36", "--max-degree=4", "-j1").out;
    CHECK_CONTAINS(answer, "sooner than the best family");
    const json_t *found = json_of_text(stored_text("one/design.json")), *row;
    CHECK_THAT(fact(found, "low") > 1, "%s", answer);
    size_t i;
    json_array_foreach(json_object_get(found, "ranking"), i, row) {
        CHECK(fact(row, "max_degree") <= 4);
    }
    CHECK(fact(description_of(MODEL_OF(stored_text("one/best.yaml"))), "degree_max") <= 4);
    SUCCEED("design", scenario, "-o", "three", "--budget=36", "--max-degree=4", "-j3");
    CHECK(same_files("one/design.json", "three/design.json") && same_files("one/best.yaml", "three/best.yaml"));
}

TEST(the_interval_is_students) {
    gg_candidate *slow = gg_candidate_new(test_arena, "slow", NULL), *fast = gg_candidate_new(test_arena, "fast", NULL);
    for (int seed = 0; seed < 3; seed++) {
        g_array_append_vals(slow->trials, &(gg_trial){seed, GG_VERDICT_REACHED, (seed + 1) * exp(seed + 1)}, 1);
        g_array_append_vals(fast->trials, &(gg_trial){seed, GG_VERDICT_REACHED, seed + 1}, 1);
    }
    /* The logarithms are 1, 2 and 3. With two degrees of freedom, t = 0.95 sqrt(2 / (1 - 0.95^2)). */
    const gg_ratio ratio = gg_candidates_ratio(slow, fast, (gg_seeds){0, 10});
    CHECK_NEAR(log(ratio.value), 2, 1e-12);
    CHECK_NEAR(log(ratio.high), 2 + 0.95 * sqrt(2 / (1 - 0.95 * 0.95)) / sqrt(3), 1e-3);
}

TEST(the_forecast_sees_through_the_seeds) {
    gg_overlay overlays[41] = {0};
    g_autoptr(GArray) seen = g_array_new(FALSE, FALSE, sizeof(gg_observation));
    for (int i = 0; i <= 40; i++) {
        overlays[i].traits[GG_TRAIT_WALK] = i < 40 ? i / 10.0 : 0.55;
        if (i < 40) /* The odd seed is twice as hard. */
            g_array_append_vals(seen, &(gg_observation){&overlays[i], i % 2, i / 10.0 + i % 2 * M_LN2}, 1);
    }
    const gg_forecast *forecast = gg_forecast_fit(seen, test_arena);
    CHECK_NEAR(gg_forecast_mean(forecast, &overlays[30]) - gg_forecast_mean(forecast, &overlays[40]), 2.45, 0.02);
}

TEST(what_cannot_be_designed_is_refused_with_its_place) {
    const char *scenario = scratch_file("hubs.yaml", HUBS);
    scratch_file("pings.csv", "site,a,b,c\na,0,40,90\nb,40,0,70\nc,90,70,0\n");
    static const char *const cases[][2] = {
        {"--set=algorithm={kind: centralized}", "no overlay to design"},
        {"--set=stop={error: none, rounds: 5}", "needs a target"},
        {"--set=stop.rounds=1", "no family of topologies reaches the target"},
        {"--set=sweep={network.latency: [1ms, 2ms]}", "remove sweep"},
        {"--set=faults=[{edge: [0, 1]}]", "need not have this edge"},
        {"--set=network={latency: [1ms, 1ms, 1ms, 1ms, 1ms, 1ms, 1ms, 1ms]}", "may depend on the topology's edges"},
        {"--budget=0", "--budget is \"0\""},
        {"--max-degree=1", "at least 2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const test_command refusal = GOSSIPGRID("design", scenario, "-o", "out", cases[i][0]);
        CHECK_THAT(refusal.status == 2 && strstr(refusal.err, cases[i][1]), "%s: %s", cases[i][0], refusal.err);
    }
    CHECK_CONTAINS(REFUSED("design", scratch_file("file.yaml", "\ntopology: {path: pings.csv, unit: ms}"), "-o", "out"),
                   "file.yaml:2:");
    CHECK_CONTAINS(REFUSED("design", scenario), "usage");
    CHECK(!is_there("out/best.yaml"));
}
