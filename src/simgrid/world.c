#include "simgrid/world.h"

#include <malloc.h>

#include "base/error.h"
#include "network/simgrid_options.h"

/* Each stack's guard page is a mapping of its own, and Linux allows a process 65,530. */
enum { MOST_GUARDED_ACTORS = 10000 };

struct gg_world {
    gg_host **hosts; /* per node */
};

/* What the engine was loaded with. Like the engine, it lasts as long as the process. */
static struct {
    const gg_network *network;
    GPtrArray *arguments;
    gg_link **links; /* of a network that we generate */
    gg_link **route; /* the latest that SimGrid asked for */
    int *route_numbers;
} loaded;

static bool has_argument(const char *const *arguments, const char *part) {
    for (; arguments && *arguments; arguments++)
        if (strstr(*arguments, part))
            return true;
    return false;
}

static bool traces(const char *const *arguments) {
    return has_argument(arguments, "--cfg=tracing:");
}

bool gg_world_uses_flows(const gg_network *network, const char *const *arguments) {
    return network->uses_flows || traces(arguments) || has_argument(arguments, "--cfg=plugin:");
}

static void add_setting(void *list, const char *name, const char *value) {
    g_ptr_array_add(list, g_strdup_printf("--cfg=%s:%s", name, value));
}

static void size_stacks(GPtrArray *list, int actors) {
#ifdef __SANITIZE_ADDRESS__
    add_setting(list, "contexts/stack-size", "1024");
#else
    add_setting(list, "contexts/stack-size", actors > MOST_GUARDED_ACTORS ? "95" : "256");
#endif
    if (actors <= MOST_GUARDED_ACTORS)
        return;
    add_setting(list, "contexts/guard-size", "0");
    /* Unguarded stacks come from calloc, which touches every page of them unless they are mapped afresh. At 95 kB,
     * their busy top shares a page with the end of the mapping. */
    mallopt(M_MMAP_THRESHOLD, 95 << 10);
    mallopt(M_MMAP_MAX, INT_MAX);
}

static bool create_engine(const gg_network *network, const char *const *arguments, gg_error *error) {
    if (has_argument(arguments, "tracing/actor:") || has_argument(arguments, "tracing/msg/process:"))
        return gg_fail(error, GG_BAD_INPUT,
                       "SimGrid aborts when it traces actors together with host-to-host flows; "
                       "use --cfg=tracing:yes alone, and see timeline.csv for what each agent did");
    if (gg_simgrid_exists())
        return gg_fail(error, GG_FAILURE, "this process already has a SimGrid engine");
    GPtrArray *list = loaded.arguments = g_ptr_array_new();
    g_ptr_array_add(list, g_strdup("gossipgrid"));
    g_ptr_array_add(list, g_strdup("--log=root.thres:warning"));
    add_setting(list, "debug/clean-atexit", "no");
    add_setting(list, "debug/verbose-exit", "no");
    size_stacks(list, network->topology->graph.nodes);
    gg_simgrid_options_visit(network, add_setting, list);
    if (traces(arguments)) {
        add_setting(list, "tracing/platform/topology", "no");
        add_setting(list, "tracing/uncategorized", "yes");
    }
    for (int i = 0; arguments && arguments[i]; i++)
        g_ptr_array_add(list, g_strdup(arguments[i]));
    g_ptr_array_add(list, NULL);
    return gg_simgrid_create((int)list->len - 1, (char **)list->pdata) ||
           gg_fail(error, GG_BAD_INPUT, "SimGrid refuses an option: %.*s", (int)strcspn(gg_simgrid_error(), "\n"),
                   gg_simgrid_error());
}

static gg_link *const *route(void *context, int from, int to, int *count) {
    (void)context;
    if (!loaded.route) {
        loaded.route = g_new(gg_link *, (size_t)loaded.network->longest_route);
        loaded.route_numbers = g_new(int, (size_t)loaded.network->longest_route);
    }
    *count = loaded.links ? gg_network_route(loaded.network, from, to, loaded.route_numbers) : 0;
    for (int i = 0; i < *count; i++)
        loaded.route[i] = loaded.links[loaded.route_numbers[i]];
    return loaded.route;
}

/* SimGrid needs the links only if its flows may use them. */
static void generate_zone(const gg_network *network, bool with_links) {
    gg_zone_create(route, NULL);
    for (int i = 0; i < network->topology->graph.nodes; i++)
        gg_zone_add_host(network->hosts[i].name, network->hosts[i].speed);
    loaded.links = with_links ? g_new(gg_link *, (size_t)network->links.count) : NULL;
    for (int link = 0; with_links && link < network->links.count; link++) {
        g_autofree char *name = gg_network_link_name(network, link);
        loaded.links[link] = gg_zone_add_link(name, network->links.bandwidth[link], network->links.latency_s[link]);
    }
    gg_zone_seal();
}

bool gg_world_model_is_plain(void) {
    const gg_simgrid_model model = gg_simgrid_model_in_force();
    return strcmp(model.network, "CM02") == 0 && model.latency_factor == 1 && model.bandwidth_factor == 1 &&
           !model.cross_traffic && model.tcp_window_bytes >= 1e300;
}

/* Options that change times must be in the scenario, from which the model has taken its own times. */
static bool check_plain_model(gg_error *error) {
    return gg_world_model_is_plain() ||
           gg_fail(error, GG_BAD_INPUT,
                   "set SimGrid's network options as network.simgrid, so that they are stored with the results");
}

bool gg_world_load(const gg_network *network, const char *const *arguments, gg_error *error) {
    if (loaded.network == network)
        return true;
    if (!create_engine(network, arguments, error))
        return false;
    loaded.network = network;
    if (network->meters_energy)
        gg_simgrid_meter_energy();
    if (network->platform)
        return gg_simgrid_load(network->platform->path) ||
               gg_fail_in(error, network->platform->path, 0, 0, "SimGrid cannot load it: %s", gg_simgrid_error());
    generate_zone(network, network->simgrid_options || gg_world_uses_flows(network, arguments));
    return network->simgrid_options || check_plain_model(error);
}

gg_world *gg_world_new(gg_arena *arena, const gg_network *network) {
    const int nodes = network->topology->graph.nodes;
    gg_world *world = GG_ARENA_NEW(arena, gg_world, 1);
    world->hosts = GG_ARENA_NEW(arena, gg_host *, nodes);
    for (int i = 0; i < nodes; i++) {
        world->hosts[i] = gg_host_named(network->hosts[i].name);
        g_assert(world->hosts[i]);
    }
    return world;
}

gg_host *gg_world_host(const gg_world *world, int node) {
    return world->hosts[node];
}
