/* Algorithms that plan their own steps, or leave recipients out, against times that can be worked by hand. */
#include "algorithms/registry.h"
#include "support/support.h"

/* A whole message takes 8 ms and 20 ms of latency, and a gradient 3 ms. */
static const char BASE[] = "{topology: {agents: 4}, problem: {kind: consensus, values: [0, 4, 8, 20]},"
                           " compute: {time: 3ms}, stop: {error: none, rounds: 10},"
                           " network: {latency: 20ms, bandwidth: 1Mbps, message_size: 1kB}}";

typedef struct {
    int64_t steps, flaw;
    double share;
} settings;

enum { SOUND, TOO_DEAR, ENDLESS, INSTANT, GIVES_UP };

static const gg_key keys[] = {{GG_KEY(settings, steps, INT, "5", "Exchanges per gradient.")},
                              {GG_KEY(settings, flaw, INT, "0", "What it does wrong.")},
                              {GG_KEY(settings, share, REAL, "1", "Of a whole message.")},
                              {0}};

typedef struct {
    double sum;
    int count;
} heard;

static bool setup(gg_setup *setup, void *given, const gg_team *team, gg_layout *layout) {
    (void)setup, (void)team;
    layout->steps = (int)((settings *)given)->steps;
    return true;
}

static void start(gg_agent *agent) {
    agent->x[0] = agent->id;
}

static void plan_step(gg_agent *agent, gg_step_plan *plan) {
    const settings *s = agent->settings;
    plan->bytes *= s->share;
    plan->gradients = s->flaw == TOO_DEAR ? 2 : s->flaw == INSTANT ? 0 : plan->gradients;
    plan->ends_round &= s->flaw != ENDLESS;
    plan->wait = s->flaw == INSTANT ? GG_WAIT_NONE : plan->wait;
}

/* Replaces x by the mean of x and what was heard. */
static void average(gg_agent *agent) {
    heard *memory = agent->memory;
    agent->x[0] = (agent->x[0] + memory->sum) / (1 + memory->count);
    *memory = (heard){0};
    if (((const settings *)agent->settings)->flaw == GIVES_UP && agent->round == 3)
        gg_agent_fail(agent, "out of %s", "ideas");
}

static void receive(gg_agent *agent, int slot, const double *message) {
    (void)slot;
    heard *memory = agent->memory;
    memory->sum += message[0];
    memory->count++;
}

static void receive_in_step(gg_agent *agent, int slot, const double *message) {
    if (!agent->team->asynchronous && !agent->team->crashes && gg_agent_sender_step(agent) != agent->step)
        gg_agent_fail(agent, "a message of another step");
    receive(agent, slot, message);
}

static const gg_algorithm averaging = {.name = "averaging",
                                       .keys = keys,
                                       .settings_size = sizeof(settings),
                                       .memory_size = sizeof(heard),
                                       .setup = setup,
                                       .start = start,
                                       .plan_step = plan_step,
                                       .compute = average,
                                       .receive = receive_in_step,
                                       .finish = average};

/* It knows nothing of steps, and speaks only in every fifth round. */
static void mostly_silent(gg_agent *agent) {
    for (int slot = 0; slot < agent->out_degree; slot++)
        agent->send[slot] &= agent->round % 5 == 0;
}

static const gg_algorithm taciturn = {.name = "taciturn", .compute = mostly_silent};

static const char *use(const gg_algorithm *algorithm) {
    gg_algorithms_add(algorithm);
    return TEXT("algorithm.kind=%s", algorithm->name);
}

static const char *const networks[] = {"network.transport=auto", "network.transport=flows"};

TEST(five_exchanges_per_gradient_cost_one_compute_time) {
    for (size_t n = 0; n < G_N_ELEMENTS(networks); n++) {
        test_run run = RUN_OF(BASE, use(&averaging), networks[n]);
        CHECK_NEAR(fact(run.facts, "time_s"), 10 * (0.003 + 5 * 0.028), 1e-9);
        CHECK_NEAR(fact(run.facts, "computing_s"), 10 * 0.003, 1e-9);
        CHECK(fact(run.facts, "rounds") == 10 && fact(run.facts, "messages") == 10 * 5 * 8);
    }
    CHECK_NEAR(fact(RUN_OF(BASE, use(&averaging), "network.kind=access").facts, "time_s"),
               10 * (0.003 + 5 * (0.02 + 2 * 0.008)), 1e-9);
}

TEST(each_step_mixes_the_messages_of_that_step) {
    /* On a ring of 4 the mean of three shrinks (0, 1, 2, 3) - 1.5 to (-1/6, -1/2, 1/2, 1/6), and then by 1/9 in two
     * steps. */
    test_run run =
        RUN_OF(BASE, use(&averaging), "stop.rounds=1", "compute.slowdown={1: 30}", "network.delay={exponential: 50ms}");
    const gg_matrix x = csv_matrix(run_file(run, "policies.csv"));
    const double expected[] = {-1.0 / 6, -0.5, 0.5, 1.0 / 6};
    for (int i = 0; i < 4; i++)
        CHECK_NEAR(x.values[i * x.columns + 1], 1.5 + expected[i] / 81, 1e-14);
}

TEST(a_step_pays_for_its_own_bytes) {
    for (size_t n = 0; n < G_N_ELEMENTS(networks); n++) {
        test_run run = RUN_OF(BASE, use(&averaging), "algorithm.share=0.25", networks[n]);
        CHECK_NEAR(fact(run.facts, "time_s"), 10 * (0.003 + 5 * 0.022), 1e-9);
        CHECK(fact(run.facts, "bytes") == 250 * fact(run.facts, "messages"));
    }
}

TEST(a_recipient_that_is_left_out_waits_only_for_the_latency) {
    for (size_t n = 0; n < G_N_ELEMENTS(networks); n++) {
        test_run run = RUN_OF(BASE, use(&taciturn), networks[n]);
        CHECK_NEAR(fact(run.facts, "time_s"), 10 * 0.023 + 2 * 0.008, 1e-9);
        CHECK(fact(run.facts, "messages") == 2 * 8 && fact(run.facts, "delivered") == 2 * 8);
    }
    /* Nor does it take the sender for dead. */
    CHECK(fact(RUN_OF(BASE, use(&taciturn), "schedule={kind: async, dead_after: 25ms}", "stop.rounds=99").facts,
               "events") == 0);
}

TEST(steps_go_on_through_loss_and_crashes) {
    static const char *const troubles[] = {"network.loss=0.3", "schedule.kind=bounded", "schedule.kind=async",
                                           "faults=[{agent: 1, from: 0.2s, until: 2s}]",
                                           "faults=[{agent: 2, from: 0.25s, until: 2s, restart: blank}]"};
    for (size_t i = 0; i < G_N_ELEMENTS(troubles); i++) {
        test_run run = RUN_OF(BASE, use(&averaging), "stop.rounds=200", troubles[i]);
        CHECK_CONTAINS(status_of(run), "limit");
        CHECK_THAT(fact(run.facts, "consensus") < 1e-3 && fact(run.facts, "rounds") >= 200, "%s", troubles[i]);
    }
}

TEST(a_bad_plan_or_a_failing_callback_fails_the_run_with_its_cause) {
    static const char *const causes[] = {[TOO_DEAR] = "layout.gradients is 1",
                                         [ENDLESS] = "raise layout.steps",
                                         [INSTANT] = "its rounds take no time",
                                         [GIVES_UP] = "averaging failed at agent 0 in round 3: out of ideas"};
    for (int flaw = TOO_DEAR; flaw <= GIVES_UP; flaw++)
        CHECK_CONTAINS(FAILURE_OF(BASE, use(&averaging), "stop.rounds=1000000", "schedule.kind=async",
                                  TEXT("algorithm.flaw=%d", flaw)),
                       causes[flaw]);
}
