#include "simgrid/routing.h"

#include "base/error.h"
#include "simgrid/shim.h"

typedef struct {
    GArray *start, *links; /* of int, as in gg_routes */
} route_list;

typedef struct {
    const gg_network *network;
    const char *source; /* for messages */
    gg_error *error;
    gg_host **hosts;     /* per node */
    GPtrArray *links;    /* those that some route uses */
    GHashTable *numbers; /* gg_link -> its place in `links`, plus 1 */
    route_list there, back;
    route_list *growing; /* the one of these that is being extended */
} router;

static void append_host(void *list, gg_host *host) {
    g_ptr_array_add(list, host);
}

static bool list_hosts(const router *self, gg_engine_choice engine, GPtrArray *hosts) {
    for (int i = 0; i < engine.host_count; i++) {
        if (!gg_host_named(engine.hosts[i]))
            return gg_fail_in(self->error, self->source, 0, 0, "has no host \"%s\"", engine.hosts[i]);
        append_host(hosts, gg_host_named(engine.hosts[i]));
    }
    if (engine.host_count == 0)
        gg_hosts_visit(append_host, hosts);
    return hosts->len > 0 || gg_fail_in(self->error, self->source, 0, 0, "has no hosts");
}

static bool place_nodes(router *self, gg_engine_choice engine) {
    const gg_platform *platform = self->network->platform;
    g_autoptr(GPtrArray) hosts = g_ptr_array_new();
    if (!list_hosts(self, engine, hosts))
        return false;
    for (int i = 0; i < self->network->topology->graph.nodes; i++) {
        const gg_placement *placed = platform->placements && engine.host_count == 0 ? &platform->placements[i] : NULL;
        gg_host *host = placed && placed->host ? gg_host_named(placed->host) : hosts->pdata[(guint)i % hosts->len];
        if (placed && !host)
            return gg_fail_in(self->error, platform->deployment_path, placed->line, 0, "the host \"%s\" is not in %s",
                              placed->host, self->source);
        if (!(gg_host_speed(host) > 0))
            return gg_fail_in(self->error, self->source, 0, 0, "the host \"%s\" has zero speed", gg_host_name(host));
        self->hosts[i] = host;
    }
    return true;
}

static void append_link(void *context, gg_link *link) {
    router *self = context;
    if (!g_hash_table_contains(self->numbers, link)) {
        g_ptr_array_add(self->links, link);
        g_hash_table_insert(self->numbers, link, GUINT_TO_POINTER(self->links->len));
    }
    const int number = GPOINTER_TO_INT(g_hash_table_lookup(self->numbers, link)) - 1;
    g_array_append_val(self->growing->links, number);
}

static void end_route(route_list *list) {
    const int end = (int)list->links->len;
    g_array_append_val(list->start, end);
}

static bool add_route(router *self, route_list *list, gg_host *from, gg_host *to, double *latency_s) {
    self->growing = list;
    return gg_route_visit(from, to, append_link, self, latency_s);
}

/* Turns a list with one route per place in the graph's out_arc into one per arc. */
static void order_by_arc(route_list *list, const gg_graph *graph) {
    int *start = (int *)(void *)list->start->data, *links = (int *)(void *)list->links->data;
    g_autofree int *old_start = g_memdup2(start, list->start->len * sizeof *start);
    g_autofree int *old_links = g_memdup2(links, list->links->len * sizeof *links);
    for (int k = 0; k < graph->arcs; k++)
        start[graph->out_arc[k] + 1] = old_start[k + 1] - old_start[k];
    for (int arc = 0; arc < graph->arcs; arc++)
        start[arc + 1] += start[arc];
    for (int k = 0; k < graph->arcs; k++)
        for (int hop = old_start[k]; hop < old_start[k + 1]; hop++)
            links[start[graph->out_arc[k]] + hop - old_start[k]] = old_links[hop];
}

/* It asks sender by sender, since one search of a Dijkstra zone finds all routes from a host. */
static bool route_arcs(router *self, double *latency_s) {
    const gg_graph *graph = &self->network->topology->graph;
    const bool has_cross_traffic = gg_simgrid_model_in_force().cross_traffic;
    for (int k = 0; k < graph->arcs; k++) {
        const int arc = graph->out_arc[k], sender = graph->in_from[arc], receiver = self->network->receiver[arc];
        gg_host *from = self->hosts[sender], *to = self->hosts[receiver];
        const guint before = self->there.links->len;
        if (!add_route(self, &self->there, from, to, &latency_s[arc]) ||
            (self->there.links->len == before && latency_s[arc] == 0) ||
            (has_cross_traffic && !add_route(self, &self->back, to, from, NULL)))
            return gg_fail_in(self->error, self->source, 0, 0,
                              "has no route from \"%s\" to \"%s\", which agents %d and %d need", gg_host_name(from),
                              gg_host_name(to), sender, receiver);
        end_route(&self->there);
        end_route(&self->back);
    }
    order_by_arc(&self->there, graph);
    order_by_arc(&self->back, graph);
    return true;
}

static bool check_links(const router *self) {
    for (guint i = 0; i < self->links->len; i++) {
        const gg_link *link = self->links->pdata[i];
        if (!(gg_link_bandwidth(link) > 0) || gg_link_latency(link) < 0)
            return gg_fail_in(self->error, self->source, 0, 0, "the link \"%s\" has zero bandwidth or negative latency",
                              gg_link_name(link));
        if (gg_link_is_wifi(link) && !self->network->is_attached)
            return gg_fail_in(
                self->error, self->source, 0, 0,
                "the link \"%s\" is WIFI, which needs a rate for each station that a platform file cannot "
                "give; an ordinary SHARED link in a Full zone models one medium that all share",
                gg_link_name(link));
    }
    return true;
}

static GVariant *pack_numbers(const GArray *numbers) {
    return g_variant_new_fixed_array(G_VARIANT_TYPE_INT32, numbers->data, numbers->len, sizeof(int));
}

static GVariant *pack(const router *self, const double *latency_s) {
    const gg_graph *graph = &self->network->topology->graph;
    GVariantBuilder hosts, links;
    g_variant_builder_init(&hosts, G_VARIANT_TYPE("a(aydi)"));
    g_variant_builder_init(&links, G_VARIANT_TYPE("a(ayddb)"));
    for (int i = 0; i < graph->nodes; i++) {
        const gg_host *host = self->hosts[i];
        g_variant_builder_add(&hosts, "(^aydi)", gg_host_name(host), gg_host_speed(host), gg_host_cores(host));
    }
    for (guint i = 0; i < self->links->len; i++) {
        const gg_link *link = self->links->pdata[i];
        g_variant_builder_add(&links, "(^ayddb)", gg_link_name(link), gg_link_bandwidth(link), gg_link_latency(link),
                              !gg_link_is_shared(link));
    }
    GVariant *parts[] = {
        g_variant_builder_end(&hosts),
        g_variant_builder_end(&links),
        pack_numbers(self->there.start),
        pack_numbers(self->there.links),
        pack_numbers(self->back.start),
        pack_numbers(self->back.links),
        g_variant_new_fixed_array(G_VARIANT_TYPE_DOUBLE, latency_s, (gsize)graph->arcs, sizeof(double))};
    return g_variant_new_tuple(parts, G_N_ELEMENTS(parts));
}

static route_list new_route_list(gg_arena *arena) {
    route_list list = {gg_arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(int)), (GDestroyNotify)g_array_unref),
                       gg_arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(int)), (GDestroyNotify)g_array_unref)};
    end_route(&list);
    return list;
}

GVariant *gg_routing_find(const gg_network *network, gg_engine_choice engine, gg_error *error) {
    const gg_graph *graph = &network->topology->graph;
    g_autoptr(gg_arena) arena = gg_arena_new();
    g_autoptr(GPtrArray) links = g_ptr_array_new();
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    router self = {.network = network,
                   .source = network->platform->path ?: "the engine's platform",
                   .error = error,
                   .hosts = GG_ARENA_NEW(arena, gg_host *, graph->nodes),
                   .links = links,
                   .numbers = numbers,
                   .there = new_route_list(arena),
                   .back = new_route_list(arena)};
    double *latency_s = GG_ARENA_NEW(arena, double, graph->arcs);
    if (!place_nodes(&self, engine))
        return NULL;
    if (network->is_attached && !gg_simgrid_seal()) {
        gg_fail_in(error, self.source, 0, 0, "SimGrid cannot seal it: %s", gg_simgrid_error());
        return NULL;
    }
    return route_arcs(&self, latency_s) && check_links(&self) ? pack(&self, latency_s) : NULL;
}
