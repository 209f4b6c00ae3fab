/* The tree of critical paths, against plain sums that keep everything. */
#include "engine/critical.h"
#include "support/support.h"

TEST(tidying_keeps_every_sum_and_bounds_the_tree) {
    enum { NODES = 5, CULPRITS = 3 * NODES, STEPS = 300000 };
    gg_critical_paths paths = gg_critical_new(test_arena, NODES, NODES);
    gg_message_pool pool = {test_arena};
    gg_message *held = gg_message_share(&pool, NULL, 0, (gg_label){0});
    double plain[NODES + 1][CULPRITS] = {0}, ends_s[NODES + 1] = {0}; /* the last is the message's */
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int now_s = 1; now_s <= STEPS; now_s++) {
        const int to = g_rand_int_range(dice, 0, NODES + 1), culprit = g_rand_int_range(dice, 0, CULPRITS);
        const int from = g_rand_double(dice) < 0.99 ? to : g_rand_int_range(dice, 0, NODES + 1);
        const int parent = from < NODES ? paths.tips[from] : held->path;
        *(to < NODES ? &paths.tips[to] : &held->path) = gg_critical_add(&paths, parent, culprit, now_s);
        memmove(plain[to], plain[from], sizeof plain[to]);
        plain[to][culprit] += now_s - ends_s[from];
        ends_s[to] = now_s;
        if (paths.count >= paths.tidy_at)
            gg_critical_tidy(&paths, &pool);
    }
    CHECK(paths.capacity < 5000);
    for (int node = 0; node < NODES; node++) {
        bool counts[NODES] = {0};
        double seconds[CULPRITS] = {0};
        counts[node] = true;
        gg_critical_sum(&paths, counts, seconds);
        for (int culprit = 0; culprit < CULPRITS; culprit++)
            CHECK(seconds[culprit] == plain[node][culprit]);
    }
    gg_critical_clear(&paths);
}
