/* What transport.h promises, tried on every carrier with a script in place of the engine. */
#include "process/child.h"
#include "support/support.h"
#include "transport/dedicated.h"
#include "transport/flows.h"
#include "transport/layers.h"
#include "transport/shared.h"

typedef enum { DEDICATED, SHARED, FLOWS } carrier_kind;

static const struct carrier {
    carrier_kind kind;
    const char *network;
} carriers[] = {{DEDICATED, "kind: links"},
                {SHARED, "kind: access"},
                {FLOWS, "kind: links, transport: flows"},
                {FLOWS, "kind: access, transport: flows"}};

#define FOR_EACH_CARRIER(c) for (const struct carrier *(c) = carriers; (c) < carriers + G_N_ELEMENTS(carriers); (c)++)

/* Two agents, so two arcs that share no link. A message of 1,000 bytes takes 8 ms, and 20 ms of latency. */
static const char PAIR[] = "{topology: {agents: 2}, problem: {kind: consensus}, algorithm: {kind: gossip},"
                           " network: {latency: 20ms, bandwidth: 1Mbps, message_size: 1kB, %s, %s}}";
static const double LATENCY_S = 0.02, TRANSMIT_S = 0.008;

typedef enum { SEND, SEND_HALF, SEND_LOST, CANCEL, ABORT, ASK, CLOSE } verb;

typedef struct {
    double time_s;
    verb what;
    int arc;
} action;

enum { MOST_ACTIONS = 200 };

/* Per action of the script, what came of it. */
typedef struct {
    int arrivals, losses, notices;
    double arrival_s, told_s, number;
    bool is_backlogged;
    double start_s;
} outcome;

typedef struct {
    outcome of[MOST_ACTIONS];
    uint64_t in_flight;
} outcomes;

typedef struct {
    const struct carrier *carrier;
    const gg_model *model;
    const action *script; /* ends with CLOSE */
    gg_queue queue;
    gg_message_pool pool;
    gg_event events[MOST_ACTIONS];
    gg_transport *transport;
    gg_bridge *bridge;
    bool is_closed;
    outcomes seen;
} bench;

static void on_arrived(void *context, gg_message *message) {
    bench *self = context;
    outcome *seen = &self->seen.of[message->label.number];
    seen->arrivals += !message->is_notice;
    seen->notices += message->is_notice;
    seen->arrival_s = message->arrival_s;
    seen->told_s = self->queue.now_s;
    seen->number = message->is_notice ? NAN : message->owner->numbers[0];
    gg_message_free(&self->pool, message);
}

static void on_lost(void *context, gg_message *message) {
    bench *self = context;
    self->seen.of[message->label.number].losses += gg_message_is_counted(message);
    gg_message_free(&self->pool, message);
}

static void act(void *context, gg_event *event) {
    bench *self = context;
    const int64_t index = event - self->events;
    const action *now = &self->script[index];
    if (now->what <= SEND_LOST) {
        gg_message *message = gg_message_new(&self->pool, now->arc, (gg_label){index + 1, index});
        message->numbers[0] = (double)index;
        message->is_lost = now->what == SEND_LOST;
        const bool is_full = now->what != SEND_HALF;
        gg_transport_send(self->transport, &(gg_dispatch){&message, 1, is_full ? 1000 : 500, is_full});
    } else if (now->what <= ABORT) {
        gg_transport_cancel(self->transport, now->arc, now->what == ABORT);
    } else if (now->what == ASK) {
        self->seen.of[index].is_backlogged = gg_transport_is_backlogged(self->transport, now->arc, GG_BACKLOG_ROUND);
        self->seen.of[index].start_s = gg_transport_estimate_start_s(self->transport, now->arc);
    } else {
        self->is_closed = true;
    }
}

static void on_rest(void *context) {
    bench *self = context;
    self->seen.in_flight = gg_transport_close(self->transport);
    gg_bridge_stop(self->bridge);
}

static bool always(void *context, const gg_message *message, double sent_s) {
    (void)context, (void)message, (void)sent_s;
    return true;
}

static gg_transport *stack_up(bench *self, const gg_transport_context *context, const gg_world *world) {
    const gg_channel *channel = &context->network->channel;
    const carrier_kind kind = self->carrier->kind;
    gg_transport *transport = kind == DEDICATED ? gg_dedicated_new(context)
                              : kind == SHARED  ? gg_shared_new(context)
                                                : gg_flows_new(context, world, self->bridge);
    if (channel->has_loss || channel->delay.a > 0)
        transport = gg_loss_wrap(context, transport, !channel->resends);
    transport = gg_holding_wrap(context, transport);
    return channel->resends ? gg_resend_wrap(context, transport, (gg_resend_options){1e-3, always}) : transport;
}

static bool play_in_child(void *context, GString *answer) {
    bench *self = context;
    const gg_network *network = &self->model->network;
    gg_error error = {0};
    gg_traffic traffic = {0};
    if (!gg_world_load(network, NULL, &error))
        return false;
    const gg_world *world = gg_world_new(test_arena, network);
    self->pool = (gg_message_pool){test_arena, 64};
    self->bridge =
        gg_bridge_new(test_arena, (gg_bridge_options){network, world, &self->queue, &self->is_closed,
                                                      .is_lockstep = true, .on_rest = on_rest, .context = self});
    const gg_transport_context shared = {network, 1, test_arena, &self->queue, &self->pool, &traffic, NEW(uint8_t, 2)};
    self->transport = stack_up(self, &shared, world);
    self->transport->sink = (gg_message_sink){on_arrived, on_lost, self};
    for (int i = 0; i == 0 || self->script[i - 1].what != CLOSE; i++) {
        self->events[i] = (gg_event){act, self, gg_rank(GG_TURN_FAULT, (uint64_t)i)};
        gg_queue_set(&self->queue, &self->events[i], self->script[i].time_s);
    }
    gg_bridge_start(self->bridge);
    const bool ran = gg_simgrid_run();
    g_string_append_len(answer, (const char *)&self->seen, sizeof self->seen);
    return ran;
}

static const outcomes *play(const struct carrier *carrier, const char *channel, const action *script) {
    bench *self = NEW(bench, 1);
    *self = (bench){carrier, MODEL_OF(TEXT(PAIR, carrier->network, channel)), script};
    g_autoptr(GString) answer = g_string_new(NULL);
    const bool played = gg_child_ask(play_in_child, self, answer, NULL);
    REQUIRE(played && answer->len == sizeof self->seen);
    return memcpy(&self->seen, answer->str, answer->len);
}

#define PLAY(carrier, channel, ...) play(carrier, channel, (const action[]){__VA_ARGS__})

TEST(a_lone_message_takes_its_latency_and_its_size_over_the_bandwidth) {
    FOR_EACH_CARRIER(c) {
        const outcomes *seen = PLAY(c, "delay: 3ms", {1, SEND, 0}, {1, SEND_HALF, 1}, {2, CLOSE});
        CHECK_NEAR(seen->of[0].arrival_s, 1 + LATENCY_S + TRANSMIT_S + 0.003, 1e-9);
        CHECK_NEAR(seen->of[1].arrival_s, 1 + LATENCY_S + TRANSMIT_S / 2 + 0.003, 1e-9);
        CHECK(seen->of[1].told_s == seen->of[1].arrival_s && seen->of[1].number == 1 && seen->in_flight == 0);
    }
}

TEST(messages_on_one_arc_share_its_bandwidth_with_lost_ones) {
    FOR_EACH_CARRIER(c) {
        const outcomes *seen = PLAY(c, "loss: 0", {0, SEND_LOST, 0}, {0, SEND, 0}, {0, SEND, 0}, {1, CLOSE});
        CHECK(seen->of[0].losses == 1 && seen->of[0].arrivals == 0);
        CHECK_NEAR(seen->of[2].arrival_s, LATENCY_S + 3 * TRANSMIT_S, 1e-9);
    }
}

TEST(cancelling_loses_what_is_under_way_on_that_arc_alone) {
    FOR_EACH_CARRIER(c) {
        for (verb cut = CANCEL; cut <= ABORT; cut++) {
            const outcomes *seen = PLAY(c, "loss: 0", {0, SEND, 0}, {0.1, SEND, 0}, {0.1, SEND, 1}, {0.125, cut, 0},
                                        {0.2, SEND, 0}, {1, CLOSE});
            CHECK(seen->of[0].arrivals == 1 && seen->of[1].arrivals == 0 && seen->of[1].losses == 1);
            CHECK_NEAR(seen->of[2].arrival_s, 0.1 + LATENCY_S + TRANSMIT_S, 1e-9);
            CHECK_NEAR(seen->of[4].arrival_s, 0.2 + LATENCY_S + TRANSMIT_S, 1e-9);
        }
    }
}

TEST(a_backlog_builds_and_drains) {
    FOR_EACH_CARRIER(c) {
        const outcomes *seen = PLAY(c, "loss: 0", {0, SEND, 0}, {0, ASK, 0}, {0, SEND, 0}, {0, SEND, 0}, {0, SEND, 0},
                                    {0, ASK, 0}, {0, ASK, 1}, {0.5, ASK, 0}, {1, CLOSE});
        CHECK(!seen->of[1].is_backlogged && seen->of[5].is_backlogged);
        CHECK(!seen->of[6].is_backlogged && !seen->of[7].is_backlogged);
        CHECK(seen->of[5].start_s <= 4 * TRANSMIT_S + 1e-12 && seen->of[7].start_s == 0.5);
    }
}

static const action *random_script(int seed, int verbs, double end_s) {
    gg_random dice = gg_random_at((uint64_t)seed, GG_RANDOM_PROBLEM, 0, 0, 0);
    action *script = NEW(action, MOST_ACTIONS);
    for (int i = 0; i < MOST_ACTIONS - 1; i++) {
        const verb what = gg_random_below(&dice, 4) ? SEND : (verb)gg_random_below(&dice, verbs);
        script[i] = (action){gg_random_uniform(&dice), what, gg_random_below(&dice, 2)};
    }
    script[MOST_ACTIONS - 1] = (action){end_s, CLOSE};
    return script;
}

TEST(every_message_comes_back_once_or_is_counted_in_flight) {
    FOR_EACH_CARRIER(c) {
        for (int seed = 0; seed < 3; seed++) {
            const action *script = random_script(seed, ASK, 1);
            const outcomes *seen = play(c, "loss: 0", script);
            uint64_t missing = 0;
            for (int i = 0; i < MOST_ACTIONS; i++) {
                const outcome *one = &seen->of[i];
                CHECK(one->arrivals + one->losses <= 1);
                CHECK(!one->arrivals || (one->number == i && one->arrival_s > script[i].time_s + LATENCY_S));
                missing += script[i].what <= SEND_LOST && one->arrivals + one->losses == 0;
            }
            CHECK(missing == seen->in_flight && missing > 0);
        }
    }
}

TEST(a_notice_arrives_when_its_lost_message_would_have) {
    FOR_EACH_CARRIER(c) {
        const action *script = random_script(5, SEND_LOST, 10);
        const outcomes *clean = play(c, "loss: 0", script), *lossy = play(c, "loss: 0.4", script);
        int losses = 0;
        for (int i = 0; i < MOST_ACTIONS - 1; i++) {
            CHECK(lossy->of[i].arrivals + lossy->of[i].losses == 1 && lossy->of[i].notices == lossy->of[i].losses);
            CHECK_NEAR(lossy->of[i].arrival_s, clean->of[i].arrival_s, 1e-12);
            losses += lossy->of[i].losses;
        }
        CHECK(losses > 60 && losses < 100);
    }
}

TEST(resending_delivers_every_message_exactly_once) {
    FOR_EACH_CARRIER(c) {
        const outcomes *seen = play(c, "loss: 0.4, on_loss: resend", random_script(6, SEND_LOST, 60));
        int losses = 0;
        for (int i = 0; i < MOST_ACTIONS - 1; i++) {
            CHECK(seen->of[i].arrivals == 1 && seen->of[i].number == i);
            losses += seen->of[i].losses;
        }
        CHECK(losses > 100 && seen->in_flight == 0);
    }
}
