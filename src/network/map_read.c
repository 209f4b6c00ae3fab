/* Reading a map's sites and links, from a file or from a generator. */
#include "base/node.h"
#include "graph/kind.h"
#include "network/kind.h"
#include "network/map.h"

const gg_key gg_map_keys[] = {
    {GG_KEY(gg_map_settings, graph, NODE, NULL,
            "In place of path: a generated map, written like a topology, such as {kind: grid, agents: 16}.")},
    {GG_KEY(gg_map_settings, latency, NODE, "10ms",
            "A time, one way on each physical link; may differ per link. The file's is the default.")},
    {GG_KEY(gg_map_settings, bandwidth, NODE, "10Mbps",
            "A rate, each way on each physical link; may differ per link. The file's is the default.")},
    {GG_KEY(gg_map_settings, access, NODE, "auto",
            "The rate of each agent's uplink and downlink; may differ per agent. Auto is its site's in the file, or "
            "else as much as all of that site's links.")},
    {GG_KEY(gg_map_settings, placement, NODE, "in-order",
            "The agents' sites: in-order, a list of names, a number of agents, random or {random: NUMBER}.")},
    {GG_KEY(gg_map_settings, server, NODE, "auto", "The site of a server; auto is the one with the fastest round.")},
    {GG_KEY(gg_map_settings, server_bandwidth, BANDWIDTH, "auto",
            "A server's uplink and its downlink, which all its messages share; auto is the agents' best."),
     .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {0}};

/* The readers' advice names keys of the section `topology`, which a map has under `network`. */
static char *for_this_section(const char *text) {
    GString *changed = g_string_new(text);
    for (const gg_key *key = gg_file_keys; key->name; key++) {
        g_autofree char *theirs = g_strconcat(" topology.", key->name, NULL),
                        *ours = g_strconcat(" network.", key->name, NULL);
        g_string_replace(changed, theirs, ours, 0);
    }
    g_string_replace(changed, "the topology file", "the map's file", 0);
    return g_string_free(changed, FALSE);
}

static void reword_advice(gg_binding *binding, guint first_note) {
    for (guint i = first_note; i < binding->notes->len; i++) {
        g_autofree char *note = binding->notes->pdata[i];
        binding->notes->pdata[i] = for_this_section(note);
    }
    g_autofree char *message = for_this_section(binding->error->message);
    g_strlcpy(binding->error->message, message, sizeof binding->error->message);
}

static bool read_file(gg_setup *setup, gg_map *map) {
    gg_draft draft = {.setup = setup, .topology = &map->topology};
    return gg_setup_bind(setup, gg_file_keys, &draft.settings) && gg_draft_read_file(&draft);
}

static bool generate(gg_setup *setup, const gg_node *graph, gg_map *map) {
    if (graph->kind != GG_NODE_MAP)
        return gg_setup_reject_at(setup, graph, "graph is written like a topology, such as {kind: grid, agents: 16}");
    /* The defaults of a nested section are not written to the resolved scenario. */
    g_autoptr(GPtrArray) defaults = g_ptr_array_new();
    gg_binding *binding = setup->binding;
    GPtrArray *recorded = binding->defaults;
    binding->defaults = defaults;
    gg_setup inner = {binding, "network.graph", graph, graph, setup->seed};
    const bool built =
        gg_topology_refuse_unknown(&inner) && gg_topology_build(&inner, GG_DEFAULT_AGENTS, NULL, &map->topology);
    binding->defaults = recorded;
    return built && (!(map->topology.changes || map->topology.awaits_underlay) ||
                     gg_setup_reject_at(
                         setup, graph,
                         "a map's graph must be fixed, and not built from a network's delays; try grid or geometric"));
}

static bool read_sites_and_links(gg_setup *setup, const gg_map_settings *given, gg_map *map) {
    if (!given->graph == !gg_setup_given(setup, "path"))
        return gg_setup_reject(setup, given->graph ? "graph" : "kind",
                               "kind: map needs either a file, as in path: europe.graphml, or a generated graph, as "
                               "in graph: {kind: grid, agents: 16}");
    if (!(given->graph ? generate(setup, given->graph, map) : read_file(setup, map)))
        return false;
    const gg_key latency = gg_latency_key();
    const gg_file_values file = gg_file_latency(&map->topology);
    if (!given->graph && !gg_setup_given(setup, "latency") && !gg_spread_takes_file(NULL, file))
        gg_setup_note(setup, "the map has neither latencies nor coordinates, so each link gets %s", latency.fallback);
    if (!given->graph && !gg_setup_given(setup, "bandwidth") &&
        !gg_spread_takes_file(NULL, gg_file_bandwidth(&map->topology)))
        gg_setup_note(setup, "the map has no bandwidths, so each link gets %s; network.bandwidth sets another",
                      gg_bandwidth_key("").fallback);
    map->latency_s = gg_spread_over_arcs(setup, gg_setup_given(setup, "latency"), &latency, &map->topology, file);
    return map->latency_s && gg_map_read_bandwidth(setup, map) && gg_map_read_loss(setup, map);
}

gg_map *gg_map_read(gg_setup *setup) {
    gg_map_settings given = {0};
    gg_map *map = GG_NEW(setup, gg_map, 1);
    if (!gg_setup_bind(setup, gg_map_keys, &given) || !gg_map_count_agents(setup, given.placement, &map->agents))
        return NULL;
    /* A file names its nodes to the binding as if they were the agents, so the sites get a binding of their own. */
    g_autoptr(GPtrArray) no_matrices = g_ptr_array_new();
    gg_binding of_sites = *setup->binding;
    of_sites.per_agent_matrices = no_matrices;
    gg_setup sites = *setup;
    sites.binding = &of_sites;
    const guint first_note = of_sites.notes->len;
    const bool is_read = read_sites_and_links(&sites, &given, map);
    reword_advice(&of_sites, first_note);
    if (!is_read)
        return NULL;
    setup->binding->bytes = of_sites.bytes;
    gg_map_prepare(setup->binding->arena, map);
    return map;
}
