#include "algorithms/compression.h"
#include "scenario/yaml.h"
#include "support/support.h"

enum { SIZE = 10 };
static const double VECTOR[SIZE] = {0.3, -2, 0.1, 1.5, -0.7, 0.7, 0.2, -0.05, 1e-3, 0.9};

static gg_compression compression_of(const char *value) {
    gg_error error = {0};
    const char *text = TEXT("algorithm: {compression: %s}", value);
    const gg_node *root = gg_yaml_parse(test_arena, text, strlen(text), "test.yaml", ".", &error);
    gg_setup setup;
    gg_compression compression = {0};
    REQUIRE(root && gg_setup_open(&setup, gg_binding_new(test_arena, &error), root, "algorithm", 1) &&
            gg_compression_build(&setup, SIZE, &compression));
    return compression;
}

static double *compressed(const gg_compression *compression, uint64_t draw) {
    double *vector = memcpy(NEW(double, SIZE), VECTOR, sizeof VECTOR);
    gg_random random = gg_random_at(1, GG_RANDOM_COMPRESSION, draw, 0, 0);
    gg_compression_apply(compression, &random, vector);
    return vector;
}

TEST(top_k_keeps_the_largest_and_breaks_ties_by_position) {
    static const int by_magnitude[SIZE] = {1, 3, 9, 4, 5, 0, 6, 2, 7, 8};
    for (int k = 1; k <= SIZE; k++) {
        gg_compression top = compression_of(TEXT("{kind: top-k, k: %d}", k));
        const double *vector = compressed(&top, 0);
        for (int rank = 0; rank < SIZE; rank++)
            CHECK(vector[by_magnitude[rank]] == (rank < k ? VECTOR[by_magnitude[rank]] : 0));
    }
}

TEST(float32_rounds) {
    gg_compression single = compression_of("float32");
    CHECK(compressed(&single, 0)[0] == 0.300000011920928955078125);
}

TEST(random_methods_have_their_stated_mean_and_error) {
    enum { DRAWS = 10000 };
    static const struct {
        const char *value;
        double mean_share;
    } cases[] = {{"{kind: quantize, bits: 2}", 1},
                 {"{kind: quantize, bits: 4}", 1},
                 {"{kind: random-k, fraction: 0.3}", 0.3},
                 {"{kind: random-k, k: 3, unbiased: true}", 1}};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        gg_compression compression = compression_of(cases[c].value);
        double mean[SIZE] = {0}, squares[SIZE] = {0}, error = 0, energy = 0;
        for (int draw = 0; draw < DRAWS; draw++) {
            const double *vector = compressed(&compression, (uint64_t)draw);
            for (int i = 0; i < SIZE; i++) {
                mean[i] += vector[i] / DRAWS;
                squares[i] += pow(vector[i] - VECTOR[i], 2) / DRAWS;
            }
        }
        for (int i = 0; i < SIZE; i++) {
            CHECK_NEAR(mean[i], cases[c].mean_share * VECTOR[i], 5 * sqrt(squares[i] / DRAWS) + 1e-12);
            error += squares[i];
            energy += VECTOR[i] * VECTOR[i];
        }
        CHECK(error > 0.1 * compression.error * energy && error < 1.03 * compression.error * energy);
    }
}

/* Four agents on a ring send 8 messages a round. At 1 kB/s a byte takes 1 ms. */
TEST(bytes_and_times_follow_the_compression) {
    static const struct {
        const char *kind, *compression;
        double bytes;
    } cases[] = {{"gossip", "none", 512},
                 {"gossip", "float32", 256},
                 {"gossip", "{kind: quantize, bits: 4}", 8 + 32},
                 {"gossip", "{kind: top-k, k: 4}", 32 + 3},
                 {"gossip", "top-k", 128 + 8},
                 {"choco-sgd", "{kind: random-k, k: 4}", 32},
                 {"sgp", "float32", 256 + 8},
                 {"gradient-tracking", "float32", 512}};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        test_run run = RUN_OF("{topology: {agents: 4}, problem: {kind: consensus, dimension: 64}, "
                              "network: {bandwidth: 1kBps}, stop: {error: none, rounds: 5}}",
                              TEXT("algorithm={kind: %s, compression: %s}", cases[c].kind, cases[c].compression));
        CHECK_NEAR(fact(run.facts, "bytes"), 5 * 8 * cases[c].bytes, 0);
        CHECK_NEAR(fact(run.facts, "time_s"), 5 * (0.011 + cases[c].bytes / 1000), 1e-9);
    }
}

TEST(choco_converges_where_compressed_gossip_does_not) {
    const char *scenario = "{topology: {agents: 6}, problem: {kind: consensus, dimension: 20}, algorithm: {step: "
                           "{scale: 2, power: 1, offset: 2}}, stop: {error: none, rounds: 3000}}";
    for (const char *const *method = LIST("top-k", "random-k", "{kind: random-k, unbiased: true}"); *method; method++) {
        const char *compression = TEXT("algorithm.compression=%s", *method);
        double choco = fact(RUN_OF(scenario, compression, "algorithm.kind=choco-sgd").facts, "error");
        double gossip = fact(RUN_OF(scenario, compression, "algorithm.kind=gossip").facts, "error");
        CHECK_THAT(choco < 0.01 && !(gossip < 0.5), "%s: choco %g, gossip %g", *method, choco, gossip);
    }
}

TEST(bad_settings_are_refused) {
    static const char *const cases[][2] = {
        {"topk", "did you mean \"top-k\""},           {"{k: 3}", "needs a kind"},
        {"{kind: top-k, k: 19}", "only 18"},          {"{kind: top-k, k: 1, fraction: 0.5}", "both k and fraction"},
        {"{kind: random-k, fraction: 0}", "above 0"}, {"{kind: quantize, bits: 1}", "at least 2"}};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
        CHECK_CONTAINS(REFUSAL_OF(TEXT("algorithm: {compression: %s}", cases[c][0])), cases[c][1]);
    CHECK_CONTAINS(notes_of(MODEL_OF("algorithm: {compression: top-k}")), "not built for compression");
    CHECK(!*notes_of(MODEL_OF("algorithm: {kind: choco-sgd, compression: top-k}")));
    CHECK_CONTAINS(notes_of(MODEL_OF("algorithm: {compression: {kind: top-k, bits: 4}}")), "bits has no effect");
}
