/* Every algorithm on every problem that it accepts, and on every kind of bad network. */
#include "algorithms/registry.h"
#include "problems/registry.h"
#include "support/support.h"

static const char SMALL[] =
    "{topology: {kind: edges, edges: [[0, 1], [1, 2], [2, 3], [3, 0], [0, 2]]}, problem: {kind: "
    "least-squares, rows: 80, dimension: 3, condition: 2}, network: {latency: 2ms}}";

static bool is_among(const char *name, const char *const *names) {
    return g_strv_contains(names, name);
}

/* With a constant step these reach the optimum itself, and the others a neighbourhood of it. */
static bool is_exact(const gg_algorithm *algorithm) {
    return !is_among(algorithm->name, LIST("gossip", "dsa", "dgd", "sgp", "ad-psgd", "choco-sgd", "chebyshev-gossip",
                                           "event-gossip", "fedavg", "fedprox", "fedadam", "fedbuff"));
}

/* Pilots multiply a run's cost and are the same for all, so most algorithms meet them in one test only. */
static const char *kind_of(const gg_algorithm *algorithm) {
    const bool has_pilots =
        is_among(algorithm->name, LIST("mf-dpgm", "mf-dpgm-paper", "gossip", "centralized", "dsa", "dgd", "extra",
                                       "nids", "gradient-tracking", "sgp", "push-pull", "asy-sonata", "admm-tracking",
                                       "ad-psgd", "choco-sgd", "fedadam"));
    return TEXT("algorithm={kind: %s, tuning: %s}", algorithm->name, has_pilots ? "auto" : "formula");
}

/* Whether the algorithm cannot run at all with this kind of trouble. */
static bool refuses(const gg_algorithm *algorithm, const char *trouble) {
    return strcmp(algorithm->name, "all-reduce") == 0 ||
           (strstr(trouble, "async") &&
            is_among(algorithm->name, LIST("chebyshev-gossip", "fedavg", "fedprox", "scaffold", "fedadam")));
}

static double share_left(test_run run) {
    return fact(run.facts, "error") / fact(run.facts, "start_error");
}

#define CHECK_LEFT(run, bound, algorithm, where)                                                                      \
    CHECK_THAT(share_left(run) <= (bound), "%s, %s: %s after %g rounds with %g of the error left", (algorithm)->name, \
               where, status_of(run), fact((run).facts, "rounds"), share_left(run))

/* Agents whose own optima are close enough for a neighbourhood of the team's to be progress. */
static const char *keys_for(const char *problem) {
    static const char *const keys[][2] = {
        {"consensus", "values: [9, 11, 10, 12]"},
        {"logistic", "dimension: 2"},
        {"td0", "discount: 0.5"},
        {"softmax", "rows: 200, dimension: 2, classes: 3, clusters: 1, noise: 0.3, regularization: 0.1"},
        {"mlp", "rows: 400, dimension: 4, classes: 3, clusters: 1, noise: 0.3, hidden: 8, batch: 8"}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (strcmp(keys[i][0], problem) == 0)
            return keys[i][1];
    return "";
}

TEST(every_algorithm_solves_every_problem_with_its_automatic_step) {
    for (const gg_algorithm *const *algorithm = gg_algorithms(); *algorithm; algorithm++)
        for (const gg_problem_kind *const *problem = gg_problems(); *problem; problem++) {
            const char *name = (*problem)->name, *section = TEXT("problem={kind: %s, %s}", name, keys_for(name));
            bool drift = strcmp(name, "td0") == 0;
            if (drift && (*algorithm)->needs & GG_NEEDS_GRADIENT) {
                CHECK_CONTAINS(REFUSAL_OF(SMALL, section, kind_of(*algorithm)), "gradient");
                continue;
            }
            if (strcmp(name, "mlp") == 0) {
                const test_run run = RUN_OF(SMALL, section, kind_of(*algorithm), "stop={accuracy: 0.9, rounds: 2000}");
                CHECK_THAT(strcmp(status_of(run), "converged") == 0, "%s has the accuracy %g", (*algorithm)->name,
                           fact(run.facts, "test_accuracy"));
                continue;
            }
            /* HVAC is badly scaled, and takes many rounds per digit. */
            double bound = !is_exact(*algorithm) || drift ? 0.05
                           : strcmp(name, "hvac") == 0    ? (SANITIZED ? 1e-2 : 1e-6)
                                                          : 1e-12;
            const char *stop = TEXT("stop={relative_error: %g, rounds: 20000}", bound);
            test_run run = RUN_OF(SMALL, section, kind_of(*algorithm), stop);
            CHECK_LEFT(run, bound, *algorithm, name);
        }
}

TEST(every_algorithm_is_tuned_by_pilots) {
    for (const gg_algorithm *const *algorithm = gg_algorithms(); *algorithm; algorithm++) {
        const double bound = is_exact(*algorithm) ? 1e-8 : 0.02;
        const char *stop = TEXT("stop.relative_error=%g", bound);
        test_run tuned = RUN_OF(SMALL, kind_of(*algorithm), "algorithm.tuning=auto", stop);
        CHECK_LEFT(tuned, bound, *algorithm, "tuned");
        CHECK_THAT(fact(tuned.facts, "tuning_pilots") > 0, "%s had no pilots", (*algorithm)->name);
    }
}

TEST(every_algorithm_averages_out_sampling_noise) {
    const char *const *problems = LIST("problem.batch=2", "problem={kind: logistic, batch: 4}",
                                       "problem={kind: consensus, values: [1, 2, 3, 4], noise: 3}");
    for (const gg_algorithm *const *algorithm = gg_algorithms(); *algorithm; algorithm++)
        for (const char *const *problem = problems + SANITIZED; *problem; problem++) {
            /* Pilots are long under noise, so each algorithm meets them on one of the three. */
            const bool has_pilots =
                (algorithm - gg_algorithms()) % 3 == problem - problems || strcmp((*algorithm)->name, "fedadam") == 0;
            test_run run = RUN_OF(SMALL, *problem, kind_of(*algorithm), "stop={error: none, rounds: 2000}",
                                  has_pilots ? "seed=1" : "algorithm.tuning=formula");
            CHECK_LEFT(run, 0.02, *algorithm, *problem);
        }
}

TEST(every_algorithm_learns_from_rollouts) {
    for (const gg_algorithm *const *algorithm = gg_algorithms(); *algorithm; algorithm++) {
        test_run run = RUN_OF(SMALL, "problem={states: 2, gradient: reinforce}", kind_of(*algorithm),
                              "stop={relative_error: 0.05, rounds: 1000}");
        CHECK_LEFT(run, 0.05, *algorithm, "reinforce");
    }
}

TEST(every_algorithm_works_for_one_and_two_agents) {
    for (const gg_algorithm *const *algorithm = gg_algorithms(); *algorithm; algorithm++)
        for (const char *const *team = LIST("topology={agents: 1}", "topology={agents: 2}"); *team; team++)
            for (const char *const *problem = LIST("problem.kind=least-squares", "problem={kind: mf-lqr}"); *problem;
                 problem++) {
                double bound = is_exact(*algorithm) ? 1e-10 : 0.05;
                test_run run =
                    RUN_OF(SMALL, *team, *problem, kind_of(*algorithm), TEXT("stop.relative_error=%g", bound));
                CHECK_LEFT(run, bound, *algorithm, *team);
            }
}

TEST(directed_and_changing_graphs_are_solved_or_refused) {
    static const struct {
        const char *topology;
        unsigned lacks;
    } graphs[] = {
        {"{kind: edges, directed: true, edges: [[0, 1], [1, 2], [2, 3], [3, 0], [0, 2]]}",
         GG_NEEDS_UNDIRECTED | (GG_NEEDS_DOUBLY_STOCHASTIC & ~GG_NEEDS_MIXING)},
        {"{kind: one-peer-exponential, agents: 4}", GG_NEEDS_UNDIRECTED | GG_NEEDS_FIXED_GRAPH},
        {"{kind: random-peer, agents: 4, exchange: pair}", GG_NEEDS_FIXED_GRAPH},
        {"{kind: sequence, graphs: [[[0, 1], [2, 3]], [[1, 2]]]}", GG_NEEDS_FIXED_GRAPH},
    };
    for (const gg_algorithm *const *algorithm = gg_algorithms(); *algorithm; algorithm++)
        for (size_t g = 0; g < G_N_ELEMENTS(graphs) && !((*algorithm)->traits & GG_SERVER); g++) {
            const char *topology = TEXT("topology=%s", graphs[g].topology);
            if ((*algorithm)->needs & graphs[g].lacks) {
                CHECK_CONTAINS(REFUSAL_OF(SMALL, topology, kind_of(*algorithm)), (*algorithm)->name);
                continue;
            }
            double bound = is_exact(*algorithm) ? 1e-12 : 0.05;
            test_run run = RUN_OF(SMALL, topology, kind_of(*algorithm), TEXT("stop.relative_error=%g", bound));
            CHECK_LEFT(run, bound, *algorithm, topology);
        }
}

/* Outside its theory an algorithm may fail, but the run ends, says so beforehand, and accounts for its messages. */
/* The one status that the run's own numbers allow. */
static const char *status_due(test_run run, double target, double rounds) {
    if (share_left(run) <= target)
        return "converged";
    if (!(share_left(run) < 1e3))
        return "diverged";
    return fact(run.facts, "rounds") >= rounds ? "limit" : "stalled";
}

TEST(the_robust_find_the_survivors_optimum_and_recover_from_a_blank_restart) {
    static const char *const faults[] = {"faults=[{agent: 1, from: 20ms}]",
                                         "faults=[{agent: 0, from: 20ms, until: 90ms, restart: blank}]"};
    static const double means[] = {(1 + 6 + 11) / 3.0, (1 + 2 + 6 + 11) / 4.0};
    for (const gg_algorithm *const *algorithm = gg_algorithms(); *algorithm; algorithm++)
        for (size_t f = 0; f < G_N_ELEMENTS(faults); f++) {
            if (refuses(*algorithm, faults[f]))
                continue;
            test_run run =
                RUN_OF(SMALL, kind_of(*algorithm), faults[f], "problem={kind: consensus, values: [1, 2, 6, 11]}",
                       "stop={distance: 1e-7, rounds: 3000}");
            const double estimate = csv_matrix(run_file(run, "policies.csv")).values[1];
            const bool has_converged = strcmp(status_of(run), "converged") == 0;
            CHECK_THAT(has_converged == (fabs(estimate - means[f]) < 1e-5), "%s, %s: %s at %g", (*algorithm)->name,
                       faults[f], status_of(run), estimate);
            if (is_among((*algorithm)->name, LIST("mf-dpgm", "centralized", "admm-tracking", "asy-sonata")))
                CHECK_THAT(has_converged, "%s, %s: %s", (*algorithm)->name, faults[f], status_of(run));
        }
}

TEST(compression_shrinks_every_message_by_its_ratio) {
    static const char compression[] = "algorithm.compression={kind: float32}";
    for (const gg_algorithm *const *algorithm = gg_algorithms(); *algorithm; algorithm++) {
        if (refuses(*algorithm, compression))
            continue;
        const char *kind = TEXT("algorithm={kind: %s, tuning: formula}", (*algorithm)->name);
        test_run whole = RUN_OF(SMALL, kind, "stop={error: none, rounds: 20}"),
                 halved = RUN_OF(SMALL, kind, compression, "stop={error: none, rounds: 20}");
        const double ratio = fact(halved.facts, "bytes") / fact(halved.facts, "messages") /
                             (fact(whole.facts, "bytes") / fact(whole.facts, "messages"));
        /* These two also send one weight, which stays whole beside the three parameters. */
        const double due = is_among((*algorithm)->name, LIST("sgp", "relay-sgd")) ? (3 * 4 + 8) / (4 * 8.0) : 0.5;
        CHECK_THAT(fabs(ratio - due) < 0.01, "%s: messages shrink to %g", (*algorithm)->name, ratio);
        CHECK_LEFT(halved, 1.01 * share_left(whole) + 1e-10, *algorithm, compression);
        CHECK_THAT(share_left(halved) != share_left(whole), "%s: nothing was rounded", (*algorithm)->name);
    }
}

TEST(bad_networks_run_and_the_robust_stay_exact) {
    static const struct {
        const char *trouble;
        unsigned covered_by;
    } networks[] = {
        {"network.loss=0.2", GG_COVERS_LOSS},
        {"schedule.kind=async", GG_COVERS_ASYNCHRONY},
        {"faults=[{agent: 0, from: 20ms, until: 90ms, restart: blank}, {edge: [1, 2], from: 5ms, until: 50ms}]"},
        {"algorithm.compression={kind: quantize, bits: 6}"},
    };
    for (const gg_algorithm *const *algorithm = gg_algorithms(); *algorithm; algorithm++)
        for (size_t n = 0; n < G_N_ELEMENTS(networks); n++) {
            const char *trouble = networks[n].trouble;
            if ((*algorithm)->traits & GG_SERVER && strstr(trouble, "edge"))
                trouble = "faults=[{agent: 0, from: 20ms, until: 90ms, restart: blank}]";
            if (refuses(*algorithm, trouble)) {
                CHECK_CONTAINS(REFUSAL_OF(SMALL, kind_of(*algorithm), trouble), (*algorithm)->name);
                continue;
            }
            const int rounds = (*algorithm)->traits & networks[n].covered_by ? 3000 : 500;
            test_run run = RUN_OF(SMALL, kind_of(*algorithm), trouble, "compute.jitter=0.3",
                                  TEXT("stop={relative_error: 1e-14, rounds: %d}", rounds));
            CHECK_THAT(strcmp(status_of(run), status_due(run, 1e-14, rounds)) == 0,
                       "%s, %s: %s with %g left at round %g", (*algorithm)->name, trouble, status_of(run),
                       share_left(run), fact(run.facts, "rounds"));
            CHECK(fact(run.facts, "messages") ==
                  fact(run.facts, "delivered") + fact(run.facts, "dropped") + fact(run.facts, "in_flight"));
            if ((*algorithm)->traits & networks[n].covered_by)
                CHECK_LEFT(run, is_exact(*algorithm) ? 1e-14 : 0.05, *algorithm, trouble);
            else if (networks[n].covered_by)
                CHECK_CONTAINS(run.notes, (*algorithm)->name);
        }
}

TEST(a_step_that_is_too_long_diverges_with_advice) {
    for (const gg_algorithm *const *algorithm = gg_algorithms(); *algorithm; algorithm++) {
        /* MF-DPGM has no step, and Adam bounds its moves. */
        if (g_str_has_prefix((*algorithm)->name, "mf-dpgm") || strcmp((*algorithm)->name, "fedadam") == 0)
            continue;
        test_run run = RUN_OF(SMALL, kind_of(*algorithm), "algorithm.step=100", "algorithm.tuning=formula");
        CHECK_CONTAINS(status_of(run), "diverged");
        CHECK_CONTAINS(json_string_value(json_object_get(run.facts, "advice")), (*algorithm)->divergence_advice);
    }
}

TEST(settling_away_from_the_optimum_is_reported) {
    test_run biased = RUN_OF(SMALL, "algorithm.kind=dgd", "algorithm.step=0.1"),
             exact = RUN_OF(SMALL, "algorithm.kind=extra");
    CHECK_CONTAINS(status_of(biased), "stalled");
    CHECK(json_is_true(json_object_get(biased.facts, "settled_away")));
    CHECK(json_is_false(json_object_get(exact.facts, "settled_away")));
}
