/* The incremental max-min solver against answers by hand, and against plain progressive filling. */
#include "gossipgrid/random.h"
#include "sharing/sharing.h"
#include "support/support.h"

enum { MOST_HOPS = 6 };

typedef struct {
    double capacity;
    bool is_fat_pipe;
    gg_shared_link *solved;
} test_link;

typedef struct {
    int route[MOST_HOPS], hops;
    double weight;
    double remaining, rate; /* by the reference */
    bool running;
    gg_shared_flow *solved;
} test_flow;

typedef struct {
    gg_sharing *sharing;
    test_link *links;
    test_flow *flows;
    int link_count, flow_count;
    int batch; /* above 0, so many flows in a row have one sender */
    double now_s;
    gg_random random;
} test_network;

static test_network *new_network(int most_links, int most_flows, uint64_t seed) {
    test_network *network = NEW(test_network, 1);
    *network = (test_network){gg_sharing_new(test_arena), NEW(test_link, most_links), NEW(test_flow, most_flows),
                              .random = gg_random_at(seed, GG_RANDOM_LINKS, 0, 0, 0)};
    return network;
}

static int add_link(test_network *network, double capacity, bool is_fat_pipe) {
    network->links[network->link_count] =
        (test_link){capacity, is_fat_pipe,
                    gg_sharing_add_link(network->sharing, capacity, is_fat_pipe ? GG_FILL_BY_FASTEST : GG_FILL_BY_SUM)};
    return network->link_count++;
}

static test_flow *add_flow(test_network *network, double weight, int hops, const int *route) {
    test_flow *flow = &network->flows[network->flow_count++];
    gg_shared_link *links[MOST_HOPS];
    *flow = (test_flow){.hops = hops, .weight = weight};
    for (int k = 0; k < hops; k++) {
        flow->route[k] = route[k];
        links[k] = network->links[route[k]].solved;
    }
    flow->solved = gg_sharing_add_flow(network->sharing, links, hops, weight, flow);
    return flow;
}
#define ADD_FLOW(network, weight, ...) \
    add_flow(network, weight, G_N_ELEMENTS(((int[]){__VA_ARGS__})), (int[]){__VA_ARGS__})

static void start(test_network *network, test_flow *flow, double amount) {
    flow->running = true;
    flow->remaining = amount;
    gg_sharing_start(network->sharing, &flow->solved, 1, amount);
}

/* Starts, in one call, those that are idle among `count` flows in a row. */
static void start_together(test_network *network, int first, int count, double amount) {
    g_autofree gg_shared_flow **idle = g_new(gg_shared_flow *, (size_t)count);
    int found = 0;
    for (test_flow *flow = &network->flows[first]; count-- > 0; flow++)
        if (!flow->running) {
            flow->running = true;
            flow->remaining = amount;
            idle[found++] = flow->solved;
        }
    gg_sharing_start(network->sharing, idle, found, amount);
}

static double rate_of(const test_network *network, const test_flow *flow) {
    return gg_sharing_rate(network->sharing, flow->solved);
}

/* Moves on to the next end, and returns how many flows end then. */
static int advance(test_network *network) {
    void *const *ended;
    network->now_s = gg_sharing_next_end_s(network->sharing);
    return gg_sharing_advance(network->sharing, network->now_s, &ended);
}

/* The reference: raises the level of all flows that are not fixed, and fixes those of the links that fill. */
static void fill_progressively(test_network *network) {
    g_autofree double *levels = g_new(double, 3 * (size_t)network->link_count);
    double *used = levels + network->link_count, *weights = used + network->link_count;
    test_flow *const end = network->flows + network->flow_count;
    for (test_flow *flow = network->flows; flow < end; flow++)
        flow->rate = 0;
    for (;;) {
        memset(used, 0, 2 * (size_t)network->link_count * sizeof *used);
        for (const test_flow *flow = network->flows; flow < end; flow++)
            for (int k = 0; flow->running && k < flow->hops; k++) {
                const int link = flow->route[k];
                const double weight = flow->rate > 0 ? 0 : flow->weight;
                weights[link] = network->links[link].is_fat_pipe ? fmax(weights[link], weight) : weights[link] + weight;
                used[link] += network->links[link].is_fat_pipe ? 0 : flow->rate;
            }
        double lowest = INFINITY;
        for (int link = 0; link < network->link_count; link++) {
            levels[link] = weights[link] > 0 ? (network->links[link].capacity - used[link]) / weights[link] : INFINITY;
            lowest = fmin(lowest, levels[link]);
        }
        if (lowest == INFINITY)
            return;
        for (test_flow *flow = network->flows; flow < end; flow++)
            for (int k = 0; flow->running && flow->rate == 0 && k < flow->hops; k++)
                if (levels[flow->route[k]] <= lowest * (1 + 1e-12))
                    flow->rate = flow->weight * lowest;
    }
}

/* Whether the solver's rates are the reference's, and no link carries more than its capacity. */
static bool rates_agree(test_network *network) {
    g_autofree double *carried = g_new0(double, (size_t)network->link_count);
    fill_progressively(network);
    for (const test_flow *flow = network->flows; flow < network->flows + network->flow_count; flow++) {
        const double rate = rate_of(network, flow);
        if (!(fabs(rate - flow->rate) <= 1e-8 * flow->rate))
            return CHECK_THAT(false, "flow %td has the rate %.15g, not %.15g", flow - network->flows, rate, flow->rate);
        for (int k = 0; k < flow->hops; k++) {
            const int link = flow->route[k];
            carried[link] = network->links[link].is_fat_pipe ? fmax(carried[link], rate) : carried[link] + rate;
        }
    }
    for (int link = 0; link < network->link_count; link++)
        if (!(carried[link] <= network->links[link].capacity * (1 + 1e-9)))
            return CHECK_THAT(false, "link %d carries %.15g of %.15g", link, carried[link],
                              network->links[link].capacity);
    return true;
}

/* Moves time on by a random step or to the next end. Returns whether the same flows end as by the reference. */
static bool ends_agree(test_network *network) {
    const double next_end_s = gg_sharing_next_end_s(network->sharing), before_s = network->now_s;
    if (next_end_s == INFINITY)
        return true;
    const double share = gg_random_below(&network->random, 3) ? 1 : gg_random_uniform(&network->random);
    network->now_s = share == 1 ? next_end_s : before_s + share * (next_end_s - before_s);
    void *const *ended;
    const int count = gg_sharing_advance(network->sharing, network->now_s, &ended);
    for (int k = 0; k < count; k++)
        ((test_flow *)ended[k])->running = false;
    for (test_flow *flow = network->flows; flow < network->flows + network->flow_count; flow++) {
        if (flow->rate == 0)
            continue;
        flow->remaining -= flow->rate * (network->now_s - before_s);
        const double left_s = flow->remaining / flow->rate;
        if (!((flow->running ? -left_s : fabs(left_s)) <= 1e-8 * network->now_s))
            return CHECK_THAT(false, "flow %td %s at %g s with %g s to go", flow - network->flows,
                              flow->running ? "runs" : "ends", network->now_s, left_s);
    }
    return share < 1 || count > 0 || CHECK_THAT(false, "no flow ends at the next end");
}

/* Spread over `decades`, or with `ties` one of a few round values. */
static double draw(test_network *network, double decades, bool ties) {
    return ties ? 1 + gg_random_below(&network->random, 3) : pow(10, decades * gg_random_uniform(&network->random));
}

/* Starts and stops flows and changes capacities at random, and compares with the reference after each step. */
static bool agrees_throughout(test_network *network, int steps, bool ties) {
    gg_random *random = &network->random;
    for (int step = 0; step < steps; step++) {
        const int burst = network->batch > 0            ? gg_random_below(random, 4) == 0
                          : gg_random_below(random, 16) ? gg_random_below(random, 4)
                                                        : network->flow_count;
        for (int k = 0, first = gg_random_below(random, network->flow_count); k < burst; k++) {
            test_flow *flow = &network->flows[(first + k) % network->flow_count];
            if (!flow->running) {
                start(network, flow, gg_random_below(random, 50) ? draw(network, 2, ties) : 0);
            } else if (gg_random_below(random, 8) == 0) {
                flow->running = false;
                gg_sharing_stop(network->sharing, flow->solved);
            }
        }
        if (network->batch > 0) {
            const int sender = gg_random_below(random, network->flow_count / network->batch);
            start_together(network, sender * network->batch, network->batch, draw(network, 2, ties));
        }
        if (gg_random_below(random, 8) == 0) {
            test_link *link =
                &network->links[gg_random_below(random, gg_random_below(random, network->link_count) + 1)];
            link->capacity *= ties ? (link->capacity > 2 ? 0.5 : 2) : 0.5 + 1.2 * gg_random_uniform(random);
            gg_sharing_set_capacity(network->sharing, link->solved, link->capacity);
        }
        if (!rates_agree(network) || !ends_agree(network))
            return false;
    }
    return true;
}

TEST(flows_share_a_link_by_weight_and_speed_up_as_others_end) {
    test_network *network = new_network(2, 3, 0);
    const int wide = add_link(network, 12, false), narrow = add_link(network, 1, false);
    test_flow *light = ADD_FLOW(network, 1, wide), *heavy = ADD_FLOW(network, 3, wide);
    test_flow *held = ADD_FLOW(network, 5, wide, narrow);
    CHECK(gg_sharing_next_end_s(network->sharing) == INFINITY);
    start(network, light, 22);
    start(network, heavy, 33);
    start(network, held, 10);
    CHECK_NEAR(rate_of(network, held), 1, 1e-15);
    CHECK_NEAR(rate_of(network, light), 2.75, 1e-15);
    CHECK(advance(network) == 1 && rate_of(network, heavy) == 0);
    CHECK_NEAR(network->now_s, 4, 1e-15);
    CHECK(advance(network) == 1);
    CHECK_NEAR(network->now_s, 5, 1e-15);
    gg_sharing_set_capacity(network->sharing, network->links[narrow].solved, 100);
    CHECK(advance(network) == 1);
    CHECK_NEAR(network->now_s, 5 + 5.0 / 12, 1e-15);
}

TEST(a_fat_pipe_limits_each_flow_and_a_link_named_twice_carries_it_twice) {
    test_network *network = new_network(2, 4, 0);
    const int pipe = add_link(network, 10, true), shared = add_link(network, 6, false);
    test_flow *flows[] = {ADD_FLOW(network, 2, pipe), ADD_FLOW(network, 2, pipe), ADD_FLOW(network, 1, pipe),
                          ADD_FLOW(network, 4, shared, pipe, shared)};
    const double rates[] = {10, 10, 5, 3};
    for (int k = 0; k < 4; k++)
        start(network, flows[k], 100);
    for (int k = 0; k < 4; k++)
        CHECK_NEAR(rate_of(network, flows[k]), rates[k], 1e-15);
}

TEST(simultaneous_equal_flows_end_in_one_step) {
    test_network *network = new_network(25, 24, 0);
    const int uplink = add_link(network, 1.25e6, false);
    for (int k = 0; k < 24; k++)
        ADD_FLOW(network, 100, uplink, add_link(network, 1.25e6, false));
    start_together(network, 0, 24, 400);
    CHECK(advance(network) == 24);
    CHECK_NEAR(network->now_s, 24 * 400 / 1.25e6, 1e-15);
}

TEST(random_networks_agree_with_progressive_filling) {
    for (int seed = 0; seed < (SANITIZED ? 60 : 400); seed++) {
        const bool ties = seed % 2, pipes = seed % 3 == 0;
        const int links = 1 + seed % 17, flows = 2 + seed % 41;
        test_network *network = new_network(links, flows, (uint64_t)seed);
        for (int k = 0; k < links; k++)
            add_link(network, draw(network, 2, ties), pipes && gg_random_below(&network->random, 3) == 0);
        for (int k = 0; k < flows; k++) {
            int route[MOST_HOPS];
            for (int hop = 0; hop < MOST_HOPS; hop++)
                route[hop] = gg_random_below(&network->random, links);
            add_flow(network, draw(network, 4, ties), 1 + gg_random_below(&network->random, 1 + seed % MOST_HOPS),
                     route);
        }
        CHECK_THAT(agrees_throughout(network, 200, ties), "with seed %d", seed);
    }
}

TEST(senders_of_batches_agree_with_progressive_filling) {
    for (int seed = 0; seed < (SANITIZED ? 30 : 150); seed++) {
        const bool ties = seed % 2;
        const int agents = 2 + seed % 11, batch = 2 + seed % 5;
        test_network *network = new_network(2 * agents, agents * batch, (uint64_t)seed);
        network->batch = batch;
        for (int k = 0; k < 2 * agents; k++)
            add_link(network, draw(network, 1, ties) * (k < agents ? 1 : 1 + seed % 4), seed % 13 == k);
        for (int k = 0; k < agents * batch; k++) {
            const int route[] = {k / batch, agents + gg_random_below(&network->random, agents),
                                 gg_random_below(&network->random, 2 * agents)};
            add_flow(network, 1 + k / batch % 3 + (k == 0), 2 + (seed % 3 == 0), route);
        }
        CHECK_THAT(agrees_throughout(network, 200, ties), "with seed %d", seed);
    }
}

/* One to three hubs, some in series, whose clients have links of their own that are about as fast as their shares. */
TEST(hubs_agree_with_progressive_filling) {
    enum { CLIENTS = 70 };
    for (int seed = 0; seed < (SANITIZED ? 12 : 48); seed++) {
        const bool ties = seed % 2, pipes = seed % 8 >= 6;
        const int hubs = 1 + seed % 3, flows = CLIENTS + 15 * (seed % 5);
        test_network *network = new_network(hubs + CLIENTS, flows, (uint64_t)seed);
        for (int k = 0; k < hubs + CLIENTS; k++)
            add_link(network, draw(network, 1, ties) * (k < hubs ? 4 << seed % 4 : 1),
                     pipes && k >= hubs && gg_random_below(&network->random, 2));
        for (int k = 0; k < flows; k++) {
            const int route[] = {hubs + k % CLIENTS, gg_random_below(&network->random, hubs), hubs - 1};
            add_flow(network, draw(network, 0.5, ties), 2 + (seed % 7 < 2), route);
        }
        CHECK_THAT(agrees_throughout(network, 300, ties), "with seed %d", seed);
    }
}

/* Clients of 1, 2, ..., n per second each fetch 1 from a server that could serve half of what they can take. */
TEST(a_hub_of_many_clients_is_full_until_its_clients_are) {
    enum { CLIENTS = SANITIZED ? 5000 : 100000 };
    const double capacity = CLIENTS * (CLIENTS + 1.0) / 4;
    test_network *network = new_network(CLIENTS + 1, CLIENTS, 0);
    const int server = add_link(network, capacity, false);
    for (int k = 0; k < CLIENTS; k++)
        start(network, ADD_FLOW(network, 1, server, add_link(network, k + 1, false)), 1);
    double carried = 0;
    for (int k = 0; k < CLIENTS; k++)
        carried += rate_of(network, &network->flows[k]);
    CHECK_NEAR(carried, capacity, 1e-10);
    /* Those that the server holds back end together. Each of the others goes at its own speed throughout. */
    int left = CLIENTS - advance(network), wrong = 0;
    CHECK(left > CLIENTS / 4 && left < CLIENTS / 3);
    for (; left > 0; left--)
        wrong += advance(network) != 1 || fabs(network->now_s * left - 1) > 1e-10;
    CHECK(wrong == 0);
}

/* The link never idles, so the time is the amount that it has carried over its capacity. */
TEST(a_busy_link_does_not_drift) {
    enum { FLOWS = 7, ENDS = SANITIZED ? 50000 : 1000000 };
    test_network *network = new_network(2, FLOWS, 0);
    const int link = add_link(network, 3, false), other = add_link(network, 1, false);
    long double started = 0;
    for (int k = 0; k < FLOWS; k++)
        start(network, add_flow(network, draw(network, 3, false), 1 + (k < 3), (int[]){link, other}), 0);
    int ends = 0;
    for (void *const *ended; ends < ENDS;) {
        network->now_s = gg_sharing_next_end_s(network->sharing);
        for (int k = gg_sharing_advance(network->sharing, network->now_s, &ended); k-- > 0; ends++) {
            test_flow *flow = ended[k];
            start(network, flow, draw(network, 2, false));
            started += flow->remaining;
        }
    }
    CHECK(rates_agree(network));
    /* Without its second bottleneck the link stays full to the last flow. */
    gg_sharing_set_capacity(network->sharing, network->links[other].solved, 3);
    while (gg_sharing_next_end_s(network->sharing) < INFINITY)
        advance(network);
    CHECK_NEAR(network->now_s, (double)(started / 3), 1e-11);
}
