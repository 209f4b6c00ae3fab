#include "simgrid/survey.h"

#include <math.h>

#include "base/error.h"
#include "network/simgrid_options.h"
#include "process/child.h"
#include "simgrid/routing.h"
#include "simgrid/world.h"

typedef struct {
    const gg_network *network;
    gg_engine_choice engine;
    const char *const *arguments;
    bool wants_routes;
} question;

/* The start of an answer. A platform's routing follows it. */
typedef struct {
    gg_error error;
    gg_flow_model flow_model;
    bool is_plain; /* the model is latency + size / bandwidth, and nothing else */
} answer_head;

static bool read_flow_model(gg_flow_model *flow_model, gg_error *error) {
    const gg_simgrid_model model = gg_simgrid_model_in_force();
    const bool is_parallel = strcmp(model.host, "ptask_L07") == 0;
    if (is_parallel || strcmp(model.network, "ns-3") == 0 || strcmp(model.network, "Constant") == 0)
        return gg_fail(error, GG_BAD_INPUT,
                       "SimGrid's %s model is not supported; use one of its flow models, such as CM02 or LV08",
                       is_parallel ? model.host : model.network);
    if (strcmp(model.network, "SMPI") == 0 || strcmp(model.network, "IB") == 0)
        return gg_fail(error, GG_BAD_INPUT,
                       "SimGrid's %s model is not supported, since its factors change with each message's size; use "
                       "CM02 with network/latency-factor and network/bandwidth-factor, or LV08",
                       model.network);
    *flow_model =
        (gg_flow_model){model.latency_factor, model.bandwidth_factor, model.tcp_window_bytes, model.cross_traffic};
    return true;
}

static bool find_engine(const question *asked, gg_error *error) {
    if (asked->engine.use != GG_ENGINE_CALLERS)
        return gg_world_load(asked->network, asked->arguments, error);
    return gg_simgrid_exists() ||
           gg_fail(error, GG_BAD_INPUT, "create the SimGrid engine and its platform before attaching agents");
}

/* Asks this process's engine. Bad input is an answer too. */
static bool answer_here(void *context, GString *answer) {
    const question *asked = context;
    answer_head head = {0};
    g_autoptr(GVariant) routing = NULL;
    if (find_engine(asked, &head.error)) {
        routing = asked->wants_routes ? gg_routing_find(asked->network, asked->engine, &head.error) : NULL;
        if (head.error.code == GG_OK)
            read_flow_model(&head.flow_model, &head.error);
        head.is_plain = gg_world_model_is_plain();
    }
    g_string_append_len(answer, (const char *)&head, sizeof head);
    if (routing)
        g_string_append_len(answer, g_variant_get_data(routing), (gssize)g_variant_get_size(routing));
    return true;
}

/* SimGrid's last words are lines such as "[0.0] file.cpp:12: [root/CRITICAL] cause", and then a backtrace. */
static bool fail_with_last_words(const gg_network *network, const char *printed, gg_error *error) {
    const char *critical = strstr(printed, "/CRITICAL] ");
    const char *cause = critical ? critical + strlen("/CRITICAL] ") : printed;
    return gg_fail_in(error, network->platform ? network->platform->path : "SimGrid's options", 0, 0,
                      "SimGrid stopped: %.*s", (int)MIN(strcspn(cause, "\n"), 600), cause);
}

static bool ask(question asked, GString *answer, gg_error *error) {
    g_autoptr(GString) printed = g_string_new(NULL);
    if (asked.engine.use == GG_ENGINE_IN_CHILD)
        gg_child_ask(answer_here, &asked, answer, printed);
    else
        answer_here(&asked, answer);
    if (answer->len < sizeof(answer_head))
        return fail_with_last_words(asked.network, printed->str, error);
    const answer_head *head = (const answer_head *)(void *)answer->str;
    return head->error.code == GG_OK || gg_fail(error, head->error.code, "%s", head->error.message);
}

static void hash_text(GChecksum *checksum, const char *text) {
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void hash_setting(void *checksum, const char *name, const char *value) {
    hash_text(checksum, name);
    hash_text(checksum, value);
}

/* Everything on which the answer depends. */
static char *fingerprint_of(const gg_network *network) {
    const gg_graph *graph = &network->topology->graph;
    const gg_platform *platform = network->platform;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    gg_simgrid_options_visit(network, hash_setting, checksum);
    if (platform) {
        hash_text(checksum, platform->checksum);
        g_checksum_update(checksum, (const guchar *)graph->in_start, (gssize)sizeof(int) * (graph->nodes + 1));
        g_checksum_update(checksum, (const guchar *)graph->in_from, (gssize)sizeof(int) * graph->arcs);
        for (int i = 0; platform->placements && i < graph->nodes; i++)
            hash_text(checksum, platform->placements[i].host ?: "");
    }
    return g_strdup(g_checksum_get_string(checksum));
}

/* The repeats of a cell mostly ask the same, so the latest answer is kept and spares each of them a process. */
static bool ask_once(question asked, GString *answer, gg_error *error) {
    static char *latest_fingerprint;
    static GString *latest_answer;
    g_autofree char *fingerprint = fingerprint_of(asked.network);
    if (latest_answer && g_strcmp0(fingerprint, latest_fingerprint) == 0) {
        g_string_append_len(answer, latest_answer->str, (gssize)latest_answer->len);
        return true;
    }
    if (!ask(asked, answer, error))
        return false;
    latest_answer = latest_answer ? g_string_truncate(latest_answer, 0) : g_string_new(NULL);
    g_string_append_len(latest_answer, answer->str, (gssize)answer->len);
    g_free(latest_fingerprint);
    latest_fingerprint = g_steal_pointer(&fingerprint);
    return true;
}

/* A part of the routing, which the arena keeps. What is taken from it points into the routing's own bytes. */
static GVariant *part_of(GVariant *routing, gsize index, gg_arena *arena) {
    return gg_arena_keep(arena, g_variant_get_child_value(routing, index), (GDestroyNotify)g_variant_unref);
}

static const void *array_of(GVariant *routing, gsize index, gsize element_size, gg_arena *arena) {
    gsize count;
    return g_variant_get_fixed_array(part_of(routing, index, arena), &count, element_size);
}

static void unpack_hosts(gg_network *network, GVariant *packed, gg_arena *arena) {
    const int nodes = network->topology->graph.nodes;
    gg_node_host *hosts = GG_ARENA_NEW(arena, gg_node_host, nodes);
    g_autoptr(GHashTable) agents = g_hash_table_new(g_str_hash, g_str_equal); /* host's name -> their number */
    for (int i = 0; i < nodes; i++) {
        g_variant_get_child(packed, (gsize)i, "(^&aydi)", &hosts[i].name, &hosts[i].speed, &hosts[i].cores);
        const int before = GPOINTER_TO_INT(g_hash_table_lookup(agents, hosts[i].name));
        g_hash_table_insert(agents, (void *)hosts[i].name, GINT_TO_POINTER(before + (i < nodes - network->has_server)));
    }
    for (gg_node_host *host = hosts; host < hosts + nodes; host++) {
        host->agents = GPOINTER_TO_INT(g_hash_table_lookup(agents, host->name));
        host->slowness = GG_REFERENCE_SPEED / host->speed * fmax(host->agents / (double)host->cores, 1) /
                         network->platform->least_availability;
        const double *gone_s =
            network->platform->path ? g_hash_table_lookup(network->platform->gone_s, host->name) : NULL;
        host->gone_s = gone_s ? *gone_s : INFINITY;
    }
    network->hosts = hosts;
}

static void unpack_links(gg_network *network, GVariant *packed, gg_arena *arena) {
    const int count = (int)g_variant_n_children(packed);
    double *bandwidth = GG_ARENA_NEW(arena, double, count), *latency_s = GG_ARENA_NEW(arena, double, count);
    bool *is_fat_pipe = GG_ARENA_NEW(arena, bool, count);
    const char **names = GG_ARENA_NEW(arena, const char *, count);
    for (int i = 0; i < count; i++) {
        gboolean fat;
        g_variant_get_child(packed, (gsize)i, "(^&ayddb)", &names[i], &bandwidth[i], &latency_s[i], &fat);
        is_fat_pipe[i] = fat;
    }
    network->links = (gg_links){count, bandwidth, latency_s, is_fat_pipe, names};
}

static void unpack_routing(gg_network *network, const char *bytes, size_t size, gg_arena *arena) {
    void *copy = gg_arena_keep(arena, g_memdup2(bytes, size), g_free);
    GVariant *routing = g_variant_new_from_data(G_VARIANT_TYPE(GG_ROUTING_TYPE), copy, size, TRUE, NULL, NULL);
    gg_arena_keep(arena, g_variant_ref_sink(routing), (GDestroyNotify)g_variant_unref);
    unpack_hosts(network, part_of(routing, 0, arena), arena);
    unpack_links(network, part_of(routing, 1, arena), arena);
    network->routes = (gg_routes){array_of(routing, 2, sizeof(int), arena), array_of(routing, 3, sizeof(int), arena)};
    network->routes_back =
        (gg_routes){array_of(routing, 4, sizeof(int), arena), array_of(routing, 5, sizeof(int), arena)};
    network->route_latency_s = array_of(routing, 6, sizeof(double), arena);
    int *load = GG_ARENA_NEW(arena, int, network->links.count);
    for (int k = 0; k < network->routes.start[network->topology->graph.arcs]; k++)
        load[network->routes.links[k]]++;
    network->link_load = load;
}

bool gg_simgrid_survey(gg_network *network, gg_engine_choice engine, gg_arena *arena, gg_error *error) {
    const question asked = {network, engine, .wants_routes = network->platform != NULL};
    g_autoptr(GString) answer = g_string_new(NULL);
    if (!(engine.use == GG_ENGINE_IN_CHILD ? ask_once : ask)(asked, answer, error))
        return false;
    const answer_head *head = (const answer_head *)(void *)answer->str;
    network->flow_model = head->flow_model;
    network->uses_flows |= !head->is_plain;
    if (asked.wants_routes)
        unpack_routing(network, answer->str + sizeof(answer_head), answer->len - sizeof(answer_head), arena);
    const int arcs = network->topology->graph.arcs;
    double *latency_s = GG_ARENA_NEW(arena, double, arcs);
    for (int arc = 0; arc < arcs; arc++)
        latency_s[arc] = network->route_latency_s[arc] * network->flow_model.latency_factor;
    network->latency_s = latency_s;
    return true;
}

bool gg_simgrid_try_arguments(const gg_network *network, const char *const *arguments, gg_error *error) {
    /* A later option wins, so the trial writes no trace. */
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (; *arguments; arguments++)
        g_ptr_array_add(all, (void *)*arguments);
    g_ptr_array_add(all, "--cfg=tracing/filename:/dev/null");
    g_ptr_array_add(all, NULL);
    g_autoptr(GString) answer = g_string_new(NULL);
    return ask((question){network, {GG_ENGINE_IN_CHILD}, (const char *const *)all->pdata}, answer, error);
}
