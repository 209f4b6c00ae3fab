/* Giving a network its SimGrid engine, hosts and routes. */
#include <malloc.h>
#include <math.h>

#include "base/error.h"
#include "network/network.h"

/* Each stack's guard page is a mapping of its own, and Linux allows a process 65,530. */
enum { MOST_GUARDED_ACTORS = 10000 };

static bool has_argument(const char *const *arguments, const char *part) {
    for (; arguments && *arguments; arguments++)
        if (strstr(*arguments, part))
            return true;
    return false;
}

static void add_option(void *list, const char *name, const char *value) {
    g_ptr_array_add(list, g_strdup_printf("--cfg=%s:%s", name, value));
}

static void size_stacks(GPtrArray *list, int actors) {
#ifdef __SANITIZE_ADDRESS__
    add_option(list, "contexts/stack-size", "1024");
#else
    add_option(list, "contexts/stack-size", actors > MOST_GUARDED_ACTORS ? "95" : "256");
#endif
    if (actors <= MOST_GUARDED_ACTORS)
        return;
    add_option(list, "contexts/guard-size", "0");
    /* Unguarded stacks come from calloc, which touches every page of them unless they are mapped afresh. At 95 kB,
     * their busy top shares a page with the end of the mapping. */
    mallopt(M_MMAP_THRESHOLD, 95 << 10);
    mallopt(M_MMAP_MAX, INT_MAX);
}

static bool create_engine(gg_network *network, const char *const *arguments, gg_error *error) {
    GPtrArray *list = gg_arena_keep(network->setup.binding->arena, g_ptr_array_new_with_free_func(g_free),
                                    (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(list, g_strdup("gossipgrid"));
    g_ptr_array_add(list, g_strdup("--log=root.thres:warning"));
    add_option(list, "debug/clean-atexit", "no");
    add_option(list, "debug/verbose-exit", "no");
    size_stacks(list, network->topology->graph.nodes);
    gg_network_visit_settings(network, add_option, list);
    if (has_argument(arguments, "--cfg=tracing:")) {
        network->flows = true;
        add_option(list, "tracing/platform/topology", "no");
        add_option(list, "tracing/uncategorized", "yes");
    }
    for (int i = 0; arguments && arguments[i]; i++)
        g_ptr_array_add(list, g_strdup(arguments[i]));
    g_ptr_array_add(list, NULL);
    if (has_argument(arguments, "tracing/actor:") || has_argument(arguments, "tracing/msg/process:"))
        return gg_fail(error, GG_BAD_INPUT,
                       "SimGrid aborts when it traces actors together with host-to-host flows; "
                       "use --cfg=tracing:yes alone, and see timeline.csv for what each agent did");
    if (gg_engine_exists())
        return gg_fail(error, GG_FAILURE, "this process already has a SimGrid engine");
    return gg_engine_create((int)list->len - 1, (char **)list->pdata) ||
           gg_fail(error, GG_BAD_INPUT, "SimGrid refuses an option: %.*s", (int)strcspn(gg_engine_complaint(), "\n"),
                   gg_engine_complaint());
}

static int route(void *context, int from, int to, gg_link **links) {
    const gg_network *network = context;
    if (network->kind == GG_LINKS) {
        /* SimGrid's cross traffic asks for the way back, which a directed edge lacks. */
        int arc = gg_graph_arc(&network->topology->graph, from, to);
        links[0] = arc < 0 ? NULL : network->links[arc];
        return arc >= 0;
    }
    links[0] = network->links[2 * from];
    links[1] = network->links[2 * to + 1];
    return 2;
}

static void build_zone(gg_network *network) {
    const gg_graph *graph = &network->topology->graph;
    char name[64];
    gg_zone_create(route, network);
    for (int i = 0; i < graph->nodes; i++) {
        g_autofree char *host = gg_network_host_name(network, i);
        network->hosts[i] = gg_zone_add_host(host, GG_REFERENCE_SPEED);
    }
    if (network->flows)
        network->links = GG_NEW(&network->setup, gg_link *, network->kind == GG_LINKS ? graph->arcs : 2 * graph->nodes);
    for (int i = 0; network->flows && i < graph->nodes; i++) {
        for (int arc = graph->in_start[i]; network->kind == GG_LINKS && arc < graph->in_start[i + 1]; arc++) {
            g_snprintf(name, sizeof name, "link-%d-%d", graph->in_from[arc], i);
            network->links[arc] = gg_zone_add_link(name, network->bandwidth[arc], network->link_latency_s[arc]);
        }
        for (int down = 0; network->kind == GG_ACCESS && down < 2; down++) {
            g_snprintf(name, sizeof name, "%s-%d", down ? "down" : "up", i);
            network->links[2 * i + down] =
                gg_zone_add_link(name, (down ? network->downlink : network->uplink)[i], network->link_latency_s[i]);
        }
    }
    gg_zone_seal();
}

static void append(void *array, gg_host *host) {
    g_ptr_array_add(array, host);
}

static void append_link(void *array, gg_link *link) {
    g_ptr_array_add(array, link);
}

static const char *platform_name(const gg_network *network) {
    return network->attached ? "the engine's platform" : network->platform_path;
}

static guint count_one_more(GHashTable *counts, void *key) {
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;
    g_hash_table_insert(counts, key, GUINT_TO_POINTER(count));
    return count;
}

static bool place_nodes(gg_network *network, const char *const *names, int name_count, gg_error *error) {
    const int nodes = network->topology->graph.nodes;
    g_autoptr(GPtrArray) hosts = g_ptr_array_new();
    g_autoptr(GHashTable) tenants = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < name_count; i++) {
        if (!gg_host_named(names[i]))
            return gg_fail_in(error, platform_name(network), 0, 0, "has no host \"%s\"", names[i]);
        append(hosts, gg_host_named(names[i]));
    }
    if (name_count == 0)
        gg_hosts_visit(append, hosts);
    if (hosts->len == 0)
        return gg_fail_in(error, platform_name(network), 0, 0, "has no hosts");
    for (int i = 0; i < nodes; i++) {
        const gg_placement *placed = network->placements && name_count == 0 ? &network->placements[i] : NULL;
        network->hosts[i] = placed && placed->host ? gg_host_named(placed->host) : hosts->pdata[(guint)i % hosts->len];
        if (placed && !network->hosts[i])
            return gg_fail_in(error, network->deployment_path, placed->line, 0, "the host \"%s\" is not in %s",
                              placed->host, platform_name(network));
        if (i < nodes - network->has_server)
            count_one_more(tenants, network->hosts[i]);
    }
    for (int i = 0; i < nodes; i++) {
        const gg_host *host = network->hosts[i];
        if (!(gg_host_speed(host) > 0))
            return gg_fail_in(error, platform_name(network), 0, 0, "the host \"%s\" has zero speed",
                              gg_host_name(host));
        double crowding = GPOINTER_TO_UINT(g_hash_table_lookup(tenants, host)) / (double)gg_host_cores(host);
        network->slowness[i] =
            GG_REFERENCE_SPEED / gg_host_speed(host) * fmax(crowding, 1) / network->platform.least_availability;
    }
    return true;
}

static double least_bandwidth(const gg_network *network, const gg_link *link) {
    GHashTable *profiled = network->platform.least_bandwidth;
    const double *least = NULL;
    if (profiled && g_hash_table_size(profiled)) {
        /* SimGrid names the halves of a split-duplex link NAME_UP and NAME_DOWN. */
        const char *name = gg_link_name(link), *suffix = strrchr(name, '_');
        g_autofree char *whole = g_strndup(name, suffix ? (size_t)(suffix - name) : 0);
        least = g_hash_table_lookup(profiled, g_hash_table_contains(profiled, name) ? name : whole);
    }
    return fmin(gg_link_bandwidth(link), least ? *least : INFINITY);
}

static bool find_routes(gg_network *network, gg_error *error) {
    if (network->attached && !gg_engine_seal())
        return gg_fail_in(error, platform_name(network), 0, 0, "SimGrid cannot seal it: %s", gg_engine_complaint());
    const gg_graph *graph = &network->topology->graph;
    GPtrArray *links =
        gg_arena_keep(network->setup.binding->arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) load = g_hash_table_new(NULL, NULL);
    g_autofree int *forward_end = g_new0(int, (size_t)graph->arcs + 1);
    const bool cross_traffic = gg_engine_model_in_force().cross_traffic;
    network->route_start = GG_NEW(&network->setup, int, graph->arcs + 1);
    for (int i = 0; i < graph->nodes; i++)
        for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++) {
            gg_host *from = network->hosts[graph->in_from[arc]], *to = network->hosts[i];
            bool found = gg_route_visit(from, to, append_link, links, &network->latency_s[arc]);
            forward_end[arc] = (int)links->len;
            if (!found || (forward_end[arc] == network->route_start[arc] && network->latency_s[arc] == 0) ||
                (cross_traffic && !gg_route_visit(to, from, append_link, links, NULL)))
                return gg_fail_in(error, platform_name(network), 0, 0,
                                  "has no route from \"%s\" to \"%s\", which agents %d and %d need", gg_host_name(from),
                                  gg_host_name(to), graph->in_from[arc], i);
            network->route_start[arc + 1] = (int)links->len;
            for (int k = network->route_start[arc]; k < forward_end[arc]; k++)
                count_one_more(load, links->pdata[k]);
        }
    network->links = (gg_link **)links->pdata;
    for (int arc = 0; arc < graph->arcs; arc++)
        for (int k = network->route_start[arc]; k < forward_end[arc]; k++) {
            gg_link *link = network->links[k];
            if (!(gg_link_bandwidth(link) > 0) || gg_link_latency(link) < 0)
                return gg_fail_in(error, platform_name(network), 0, 0,
                                  "the link \"%s\" has zero bandwidth or negative latency", gg_link_name(link));
            double sharers = gg_link_is_shared(link) ? GPOINTER_TO_UINT(g_hash_table_lookup(load, link)) : 1;
            network->transmit_s[arc] =
                fmax(network->transmit_s[arc], network->message_bytes * sharers / least_bandwidth(network, link));
        }
    return true;
}

/* Timeouts and silences are reckoned from these times, so they must allow for what the model in force adds. */
static bool follow_model(gg_network *network, gg_error *error) {
    const gg_engine_model model = gg_engine_model_in_force();
    if (strcmp(model.host, "ptask_L07") == 0 || strcmp(model.network, "ns-3") == 0 ||
        strcmp(model.network, "Constant") == 0)
        return gg_fail(error, GG_BAD_INPUT,
                       "SimGrid's %s model is not supported; use one of its flow models, such as CM02 or LV08",
                       strcmp(model.host, "ptask_L07") == 0 ? model.host : model.network);
    if (network->predictable) {
        network->predictable =
            strcmp(model.network, "CM02") == 0 && model.latency_factor == 1 && model.bandwidth_factor == 1;
        if (!network->predictable && !network->flows)
            return gg_fail(
                error, GG_BAD_INPUT,
                "set SimGrid's network options as network.simgrid, so that they are stored with the results");
    }
    for (int arc = 0; !network->predictable && arc < network->topology->graph.arcs; arc++) {
        double window_s = model.tcp_window_bytes > 0
                              ? network->message_bytes * 2 * network->latency_s[arc] / model.tcp_window_bytes
                              : 0;
        network->transmit_s[arc] =
            fmax(network->transmit_s[arc] * (model.cross_traffic ? 1.05 : 1), window_s) / model.bandwidth_factor;
        network->latency_s[arc] *= model.latency_factor;
    }
    return true;
}

bool gg_network_attach(gg_network *network, const char *const *hosts, int host_count, gg_error *error) {
    network->hosts = GG_NEW(&network->setup, gg_host *, network->topology->graph.nodes);
    if (!gg_engine_exists())
        return gg_fail(error, GG_BAD_INPUT, "create the SimGrid engine and its platform before attaching agents");
    return place_nodes(network, hosts, host_count, error) && find_routes(network, error) &&
           follow_model(network, error);
}

bool gg_network_open(gg_network *network, const char *const *arguments, gg_error *error) {
    if (!create_engine(network, arguments, error))
        return false;
    if (network->kind != GG_PLATFORM) {
        network->hosts = GG_NEW(&network->setup, gg_host *, network->topology->graph.nodes);
        build_zone(network);
        return follow_model(network, error);
    }
    if (!gg_engine_load(network->platform_path))
        return gg_fail_in(error, network->platform_path, 0, 0, "SimGrid cannot load it: %s", gg_engine_complaint());
    return gg_network_attach(network, NULL, 0, error);
}
