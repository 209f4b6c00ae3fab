/* Reading what all kinds of network share, and the times that follow from their links. */
#include "network/network.h"

#include <math.h>

#include "base/node.h"
#include "network/kind.h"
#include "network/map.h"
#include "network/simgrid_options.h"

static const gg_network_kind *const kinds[] = {&gg_network_links, &gg_network_access, &gg_network_platform,
                                               &gg_network_map};

enum { AUTOMATIC, SHORTCUT, FLOWS };

typedef struct {
    int kind, transport;
    int64_t seed;
    double message_size, model_size;
    const gg_node *simgrid;
} settings;

static const gg_key shared_keys[] = {
    {GG_KEY(settings, kind, CHOICE, "links", "What carries the messages."), .choices = "links|access|platform|map"},
    {GG_KEY(settings, message_size, SIZE, "auto",
            "Of every message on the wire, whatever it holds; auto follows model_size."),
     .max = 1e15, .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {GG_KEY(settings, model_size, SIZE, "auto",
            "Of one uncompressed vector on the wire, which vectors per message and compression scale; auto is 8 bytes "
            "per number."),
     .max = 1e15, .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {GG_KEY(settings, transport, CHOICE, "auto",
            "flows asks SimGrid for every time; auto works the same times out itself, which shortcut demands of "
            "dedicated links."),
     .choices = "auto|shortcut|flows"},
    {GG_KEY(settings, seed, INT, NULL,
            "Pins drawn latencies, bandwidths, maps and placements, so that every repeat has the same network."),
     .max = 1e15},
    {GG_KEY(settings, simgrid, NODE, NULL, "SimGrid's options that change times, such as {network/model: LV08}.")},
    {0}};

void gg_network_catalog(GArray *entries) {
    gg_catalog_add(entries, "network", NULL, "What carries the messages", shared_keys);
    gg_catalog_add(entries, "network", NULL, "Loss, delay and resending", gg_channel_keys);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        gg_catalog_add(entries, "network", kinds[i]->name, kinds[i]->summary, kinds[i]->keys);
}

static bool choose_transport(gg_setup *setup, const settings *given, gg_network *network) {
    const bool is_predictable = gg_network_is_predictable(network);
    network->uses_flows = given->transport == FLOWS || network->is_attached || gg_simgrid_options_need_flows(network);
    if (network->is_attached && network->simgrid_options)
        return gg_setup_reject(setup, "simgrid", "the settings of your own engine are left alone; remove this key");
    return is_predictable || given->transport != SHORTCUT ||
           gg_setup_reject(setup, "transport",
                           "the shortcut needs dedicated links and our own model: kind links, no server and no "
                           "SimGrid options");
}

static const int *list_receivers(gg_setup *setup, const gg_graph *graph) {
    int *receiver = GG_NEW(setup, int, graph->arcs);
    for (int node = 0; node < graph->nodes; node++)
        for (int arc = graph->in_start[node]; arc < graph->in_start[node + 1]; arc++)
            receiver[arc] = node;
    return receiver;
}

/* Gives every node a reference host of its own. */
static void generate_hosts(gg_setup *setup, gg_network *network) {
    const int nodes = network->topology->graph.nodes;
    gg_node_host *hosts = GG_NEW(setup, gg_node_host, nodes);
    for (int i = 0; i < nodes; i++) {
        const bool is_server = network->has_server && i == nodes - 1;
        const char *name = is_server ? "server" : gg_arena_printf(setup->binding->arena, "agent-%d", i);
        hosts[i] = (gg_node_host){name,          GG_REFERENCE_SPEED, .cores = 1, .agents = !is_server,
                                  .slowness = 1, .gone_s = INFINITY};
    }
    network->hosts = hosts;
}

static void generate_routes(gg_setup *setup, gg_network *network) {
    const gg_graph *graph = &network->topology->graph;
    int *start = GG_NEW(setup, int, graph->arcs + 1);
    int *load = network->is_dedicated ? NULL : GG_NEW(setup, int, network->links.count);
    double *latency_s = GG_NEW(setup, double, graph->arcs);
    size_t room = (size_t)graph->arcs + (size_t)network->longest_route;
    int *links = g_new(int, room);
    for (int arc = 0; arc < graph->arcs; arc++) {
        if ((size_t)start[arc] + (size_t)network->longest_route > room)
            links = g_renew(int, links, room *= 2);
        const int length = gg_network_route(network, graph->in_from[arc], network->receiver[arc], links + start[arc]);
        start[arc + 1] = start[arc] + length;
        for (int k = start[arc]; k < start[arc + 1]; k++) {
            latency_s[arc] += network->links.latency_s[links[k]];
            if (load)
                load[links[k]]++;
        }
    }
    network->routes = (gg_routes){start, gg_arena_keep(setup->binding->arena, links, g_free)};
    network->link_load = load;
    network->latency_s = network->route_latency_s = latency_s;
}

double gg_shared_transmit_s(const gg_network *network, int arc) {
    double s_per_byte = 0;
    for (int k = network->routes.start[arc]; k < network->routes.start[arc + 1]; k++) {
        const int link = network->routes.links[k];
        s_per_byte = fmax(s_per_byte, network->link_load[link] / network->links.bandwidth[link]);
    }
    return network->message_bytes * s_per_byte;
}

void gg_network_note_unused_file(gg_setup *setup, const gg_network *network) {
    const gg_topology *file = network->agents_topology;
    if (file->latency_s || file->bandwidth || file->uplink || file->downlink)
        gg_setup_note(setup,
                      "the %s has links of its own, so the topology file's latencies and bandwidths are not used",
                      network->kind->name);
    if (file->loss && (network->has_server || network->route_loss) &&
        gg_spread_takes_file(gg_setup_given(setup, "loss"), gg_file_loss(file)))
        gg_setup_note(setup, "the topology file's losses are not used on this %s; network.loss sets others",
                      network->kind->name);
}

const char *gg_network_implied_kind(const gg_node *section) {
    return gg_node_get(section, "platform")                                ? "platform"
           : gg_node_get(section, "path") || gg_node_get(section, "graph") ? "map"
                                                                           : "links";
}

/* Returns the kind that the section names or implies, or NULL on bad input. */
static const gg_network_kind *bind_shared(gg_setup *setup, bool is_attached, settings *given) {
    if (!gg_setup_bind(setup, shared_keys, given))
        return NULL;
    const char *name = is_attached                     ? "platform"
                       : gg_setup_given(setup, "kind") ? kinds[given->kind]->name
                                                       : gg_network_implied_kind(setup->node);
    gg_setup_resolve(setup, "kind", "%s", name);
    const gg_network_kind *const *kind = kinds;
    while (strcmp((*kind)->name, name) != 0)
        kind++;
    return *kind;
}

bool gg_network_begin(gg_setup *setup, bool is_attached, gg_map **map) {
    settings given = {.seed = (int64_t)setup->seed};
    const gg_network_kind *kind = bind_shared(setup, is_attached, &given);
    setup->seed = (uint64_t)given.seed;
    *map = kind == &gg_network_map ? gg_map_read(setup) : NULL;
    return kind && (kind != &gg_network_map || *map);
}

bool gg_network_read(gg_setup *setup, gg_network_request request, gg_network *network) {
    const gg_graph *graph = &request.topology->graph;
    settings given = {0};
    const gg_network_kind *named = bind_shared(setup, request.is_attached, &given);
    if (!named)
        return false;
    if (!isnan(given.message_size) && !isnan(given.model_size))
        return gg_setup_reject(setup, "message_size",
                               "message_size and model_size both set the size of a message; remove message_size, which "
                               "ignores what a message holds");
    /* A server's messages share its uplink and downlink, so links around it are built as access. */
    *network = (gg_network){.kind = named == &gg_network_links && request.has_server ? &gg_network_access : named,
                            .topology = request.topology,
                            .agents_topology = request.agents_topology,
                            .receiver = list_receivers(setup, graph),
                            .map = request.map,
                            .has_server = request.has_server,
                            .is_attached = request.is_attached,
                            .simgrid_options = given.simgrid && given.simgrid->count ? given.simgrid : NULL,
                            .flow_model = {.latency_factor = 1, .bandwidth_factor = 1},
                            .given_bytes = given.message_size,
                            .vector_bytes = isnan(given.model_size) ? 8.0 * request.parameters : given.model_size,
                            .transmit_s = GG_NEW(setup, double, graph->arcs)};
    if (!gg_simgrid_options_check(setup, given.simgrid) || !network->kind->read(setup, named->keys, network) ||
        (!request.is_for_delays && !gg_channel_read(setup, request.topology, network->route_loss, &network->channel)))
        return false;
    if (!network->platform && gg_simgrid_options_are_defaults(given.simgrid))
        network->simgrid_options = NULL;
    if (!choose_transport(setup, &given, network))
        return false;
    if (!request.has_server) {
        gg_setup_unused(setup, "server");
        gg_setup_unused(setup, "server_bandwidth");
    }
    if (network->kind->route) {
        generate_hosts(setup, network);
        generate_routes(setup, network);
    }
    return true;
}

/* Timeouts are reckoned from these times, so they must allow for what SimGrid's model adds. */
void gg_network_size_messages(gg_network *network, double bytes) {
    const gg_flow_model *model = &network->flow_model;
    network->message_bytes = ceil(isnan(network->given_bytes) ? fmax(bytes, 1) : network->given_bytes);
    for (int arc = 0; arc < network->topology->graph.arcs; arc++) {
        const double shared_s = network->kind->transmit_s(network, arc) * (model->has_cross_traffic ? 1.05 : 1);
        /* TCP sends one window per round trip. */
        const double windows_s =
            model->tcp_window_bytes > 0
                ? network->message_bytes * 2 * network->route_latency_s[arc] / model->tcp_window_bytes
                : 0;
        network->transmit_s[arc] = fmax(shared_s, windows_s) / model->bandwidth_factor;
    }
}

int gg_network_route(const gg_network *network, int from, int to, int *links) {
    return network->kind->route(network, from, to, links);
}

char *gg_network_link_name(const gg_network *network, int link) {
    return network->kind->link_name(network, link);
}
