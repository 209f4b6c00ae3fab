/* Bad agents, and the rules that resist them. test_recursions.c has those rules' exact updates. */
#include "algorithms/registry.h"
#include "support/support.h"

/* A step of 1 takes each agent to its own value, so one round shows what the bad agent sent. */
static const char ONE_ROUND[] =
    "{topology: {kind: complete}, problem: {kind: consensus, values: [400, 1, 2, 6]},"
    " algorithm: {kind: gossip, step: 1}, attack: {agent: 0}, stop: {error: none, rounds: 1}}";

static const char NINE[] = "{topology: {kind: complete, agents: 9}, attack: {kind: flip, agent: 4},"
                           " problem: {kind: least-squares, rows: 1800, dimension: 4, condition: 2},"
                           " algorithm: {kind: gossip, step: 0.05}, stop: {error: none, rounds: 600}}";

static double sent_by_bad_agent(test_run run) {
    return 4 * csv_matrix(run_file(run, "policies.csv")).values[3] - (1 + 2 + 6);
}

static double share_left(test_run run) {
    return fact(run.facts, "error") / fact(run.facts, "start_error");
}

TEST(each_attack_sends_what_it_says) {
    CHECK_NEAR(sent_by_bad_agent(RUN_OF(ONE_ROUND, "attack.kind=none")), 400, 1e-12);
    CHECK_NEAR(sent_by_bad_agent(RUN_OF(ONE_ROUND, "attack.kind=flip", "attack.scale=2")), -800, 1e-12);
    CHECK_NEAR(sent_by_bad_agent(RUN_OF(ONE_ROUND, "attack.kind=collude", "attack.scale=2")), 3 - 2 * sqrt(7), 1e-12);
    /* Of two agents, the honest one ends half of the noise away from the other. */
    const gg_matrix x =
        csv_matrix(run_file(RUN_OF(ONE_ROUND, "attack.kind=noise", "attack.scale=6", "topology.agents=2",
                                   "problem={kind: consensus, dimension: 2000}", "record.policies=true"),
                            "policies.csv"));
    REQUIRE(x.columns == 2001);
    CHECK_NEAR(sqrt(gg_vector_distance_squared(2000, x.values + 1, x.values + 2002) / 2000), 3, 0.05);
}

/* With 12 of 50 bad, 14 of the 38 honest agents must seem to support them: the normal quantile of 24 / 38. */
TEST(colluders_shift_as_far_as_a_majority_seems_to_support) {
    const json_t *facts = description_of(MODEL_OF(NINE, "topology.agents=50", "attack={kind: collude, count: 12}"));
    CHECK_NEAR(fact(facts, "attack_scale"), 0.33603814, 1e-7);
    CHECK(json_array_size(json_object_get(facts, "bad_agents")) == 12);
}

/* The honest agents end at -391 / 4, and their optimum is 3. */
TEST(measures_cover_the_honest_agents) {
    const test_run run = RUN_OF(ONE_ROUND, "attack.kind=flip");
    CHECK_NEAR(fact(run.facts, "consensus"), 0, 1e-20);
    CHECK_NEAR(fact(run.facts, "distance"), 3 + 391 / 4.0, 1e-12);
    const test_run crash = RUN_OF(ONE_ROUND, "attack.kind=flip", "attack.scale=0", "faults=[{agent: 3, from: 0s}]");
    CHECK_NEAR(fact(crash.facts, "distance"), 1.5 - 1, 1e-12);
}

TEST(one_flipped_agent_ruins_gossip_but_not_the_robust_rules) {
    CHECK(share_left(RUN_OF(NINE, "attack.kind=none")) < 1e-3);
    CHECK(share_left(RUN_OF(NINE)) > 0.5);
    CHECK(share_left(RUN_OF(NINE, "algorithm.kind=fedavg", "attack.scale=10")) > 0.5);
    for (const char *const *rule = LIST("trimmed-mean", "median", "clipped"); *rule; rule++) {
        const char *aggregate = TEXT("algorithm.aggregate=%s", *rule);
        const double gossip = share_left(RUN_OF(NINE, aggregate));
        const double served = share_left(RUN_OF(NINE, aggregate, "algorithm.kind=fedavg", "attack.scale=10"));
        CHECK_THAT(gossip < 0.01 && served < 0.01, "%s leaves %g, and %g at a server", *rule, gossip, served);
    }
}

/* Gossip has a faster way to average long vectors, which must not bypass the rule. */
TEST(a_robust_rule_holds_for_long_vectors) {
    const char *problem = "problem={kind: consensus, dimension: 1100}", *attack = "attack={kind: flip, scale: 1e6}";
    CHECK(share_left(RUN_OF(NINE, problem, attack, "stop.rounds=2", "algorithm.aggregate=median")) < 1.1);
}

TEST(every_algorithm_can_be_attacked) {
    for (const gg_algorithm *const *algorithm = gg_algorithms(); *algorithm; algorithm++) {
        double errors[2];
        for (int flips = 0; flips < 2; flips++)
            errors[flips] =
                fact(RUN_OF(NINE, TEXT("algorithm={kind: %s, tuning: formula}", (*algorithm)->name), "stop.rounds=10",
                            "attack.scale=0", flips ? "attack.scale=1" : "attack.kind=noise")
                         .facts,
                     "error");
        CHECK_THAT(errors[1] > errors[0], "%s: %g, and flipped %g", (*algorithm)->name, errors[0], errors[1]);
    }
}

TEST(bad_attacks_and_rules_are_refused) {
    CHECK_CONTAINS(REFUSAL_OF(ONE_ROUND), "needs a kind");
    CHECK_CONTAINS(REFUSAL_OF(NINE, "attack.agent=9"), "no agent 9");
    CHECK_CONTAINS(REFUSAL_OF(NINE, "attack.count=2"), "not both");
    CHECK_CONTAINS(REFUSAL_OF(NINE, "attack={kind: flip, count: 9}"), "honest one");
    for (const char *const *kind = LIST("nids", "gradient-tracking", "scaffold", "centralized"); *kind; kind++)
        CHECK_CONTAINS(REFUSAL_OF(NINE, TEXT("algorithm={kind: %s, aggregate: median}", *kind)), "only the mean");
}
