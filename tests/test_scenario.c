/* Reading scenarios: YAML, units, keys and overrides. */
#include <float.h>

#include "base/output.h"
#include "base/units.h"
#include "model/model.h"
#include "support/support.h"

static double quantity(const char *text, gg_key_type type) {
    double value;
    return gg_quantity_parse(text, type, &value) ? value : NAN;
}

TEST(quantities_carry_simgrids_units) {
    CHECK(quantity("20ms", GG_KEY_TIME) == 0.02 && quantity("2 min", GG_KEY_TIME) == 120);
    CHECK(quantity("1e3µs", GG_KEY_TIME) == 0.001 && quantity("0", GG_KEY_TIME) == 0);
    CHECK(quantity("1Mbps", GG_KEY_BANDWIDTH) == 125000 && quantity("1MBps", GG_KEY_BANDWIDTH) == 1e6);
    CHECK(quantity("8 Gbit/s", GG_KEY_BANDWIDTH) == 1e9);
    CHECK(quantity("4kB", GG_KEY_SIZE) == 4000 && quantity("4KiB", GG_KEY_SIZE) == 4096);
    CHECK(isnan(quantity("10", GG_KEY_TIME)) && isnan(quantity("1mbps", GG_KEY_BANDWIDTH)));
    CHECK(isnan(quantity("nans", GG_KEY_TIME)) && isnan(quantity("0x10s", GG_KEY_TIME)));
}

TEST(errors_give_place_and_cause) {
    static const char *const cases[][2] = {
        {"network:\n  latancy: 1ms", "test.yaml:2:3: unknown key \"latancy\" in network; did you mean \"latency\"?"},
        {"netwrok: {}", "did you mean \"network\"?"},
        {"network:\n  latency: 10", "test.yaml:2:12: latency is 10, which needs a unit"},
        {"network: {latency: -1ms}", "must be at least 0"},
        {"network:\n  loss: 0,05", "write decimals with a point"},
        {"network: {loss: 5%}", "write 5% as 0.05"},
        {"network: {loss: 1.5}", "test.yaml:1:17: loss is 1.5; it must be at most 1"},
        {"network: {loss: .nan}", "expected a finite number"},
        {"network: {loss: 0.05x}", "expected a finite number"},
        {"network: {bandwidth: 0}", "must be above 0"},
        {"network:\n  loss:", "loss has no value"},
        {"seed: 1\nSeed: 2", "test.yaml:2:1: the key \"Seed\" is repeated; it first stands on line 1"},
        {"seed: 1.5", "expected a whole number"},
        {"topology: ring", "did you mean topology: {kind: ring}?"},
        {"algorithm: {kind: mf-dpmg}", "did you mean \"mf-dpgm\"?"},
        {"problem:\n  A: [[1, 2],\n      [3]]", "test.yaml:3:7: row 2 of A has 1 entries, but the first has 2"},
        {"compute: {slowdown: {25: 2}}", "test.yaml:1:22: slowdown names agent \"25\""},
        {"stop: {error: none, rounds: none}", "would never end"},
        {"network:\n\tloss: 0", "indent with spaces"},
        {"seed: 1\n# caf\xe9 \nnetwork: {}", "test.yaml:2:7: not valid YAML"},
        {"seed: 1\n---\nseed: 2", "a second document"},
        {"a: &a [*a]", "refers to itself"},
        {"[1, 2]", "key: value"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_CONTAINS(REFUSAL_OF(cases[i][0]), cases[i][1]);
    CHECK_CONTAINS(REFUSAL_OF("", "network.los=1"), "--set network.los=1: unknown key \"los\"");
    CHECK_CONTAINS(REFUSAL_OF("", "seed"), "expected KEY=VALUE");
    CHECK_CONTAINS(REFUSAL_OF("seed: 1", "seed.x=2"), "has no keys");
}

TEST(files_as_people_save_them_read_alike) {
    static const char *const texts[] = {
        "network:\n  latency: 50ms\n",
        "\xef\xbb\xbfnetwork:\r\n  latency: 50ms\r\n",
        "# a title\n\n---\nNetwork:\n  Latency: '50 MS'  # one way\n...\n",
        "{\"network\": {\"latency\": \"0.05s\"}}",
        "compute: {time: &t 50ms}\nnetwork: {<<: {latency: *t, loss: 0.5}, loss: 0}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const gg_network *network = &MODEL_OF(texts[i])->network;
        CHECK(network->latency_s[0] == 0.05 && !network->channel.has_loss);
    }
}

TEST(input_past_a_limit_is_refused) {
    g_autofree char *deep = g_strnfill(100000, '[');
    CHECK_CONTAINS(REFUSAL_OF(deep), "nested deeper than the limit");
    const char *bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n", *chain = "a0: &a0 [x]\n";
    for (int i = 1; i < 40; i++) {
        const char *alias = TEXT("*a%d", i - 1);
        bomb = TEXT("%sa%d: &a%d [%s, %s, %s, %s]\n", bomb, i, i, alias, alias, alias, alias);
        chain = TEXT("%sa%d: &a%d [%s]\n", chain, i, i, alias);
    }
    CHECK_CONTAINS(REFUSAL_OF(bomb), "with aliases expanded");
    CHECK_CONTAINS(REFUSAL_OF(chain), "nested deeper than the limit");
    CHECK_CONTAINS(REFUSAL_OF("problem: {states: 100000}"), "must be at most 512");
    CHECK_CONTAINS(REFUSAL_OF("{topology: {agents: 200000}, problem: {states: 300}}"), "of memory");
}

TEST(a_key_of_one_kind_implies_that_kind) {
    CHECK(MODEL_OF("topology: {edges: [[0, 1], [0, 2], [0, 3]]}")->topology.edges == 3);
    CHECK(MODEL_OF("schedule: {staleness: 5}")->timing.kind == GG_BOUNDED);
}

TEST(overrides_reach_into_lists) {
    const gg_model *model = MODEL_OF("faults: [{agent: 1, from: 1s}]", "faults.0.until=3s");
    CHECK(model->fault_plan.last_s == 3);
}

TEST(a_pinned_problem_keeps_its_optimum) {
    const char *pinned = "problem: {seed: 7}";
    CHECK(MODEL_OF(pinned, "seed=1")->optimum.cost == MODEL_OF(pinned, "seed=2")->optimum.cost);
    CHECK(MODEL_OF(pinned)->optimum.cost == MODEL_OF("{seed: 7, network: {loss: 0.1}}")->optimum.cost);
    CHECK(MODEL_OF(pinned)->optimum.cost != MODEL_OF("")->optimum.cost);
}

TEST(csv_keeps_text_as_text_and_numbers_exact) {
    g_autoptr(GString) csv = g_string_new(NULL);
    gg_csv_text(csv, "=1+1", ',');
    gg_csv_text(csv, "a,\"b\"", ',');
    gg_csv_text(csv, "-1.5", '\n');
    CHECK(strcmp(csv->str, "'=1+1,\"a,\"\"b\"\"\",-1.5\n") == 0);
    gg_random random = gg_random_at(1, GG_RANDOM_PROBLEM, 0, 0, 0);
    int wrong = 0;
    for (int i = 0; i < 20000; i++) {
        const double value = gg_random_normal(&random) * pow(10, i % 2 ? i % 600 - 300 : i % 40 - 20);
        gg_csv_number(g_string_truncate(csv, 0), value, '\n');
        wrong += g_ascii_strtod(csv->str, NULL) != value;
    }
    CHECK(wrong == 0);
    static const double plain[] = {0, 7, -120, 0.031, 1e-5, 123456789012.0, 1e15, 999.9999999999999, 5e-324, DBL_MAX};
    g_string_truncate(csv, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        gg_csv_number(csv, plain[i], ',');
    gg_csv_rounded(csv, 0.099996, 4, '\n');
    CHECK_CONTAINS(csv->str, "0,7,-120,0.031,1e-05,123456789012,1e+15,999.99999999999989,4.9406564584124654e-324,"
                             "1.7976931348623157e+308,0.1\n");
}
