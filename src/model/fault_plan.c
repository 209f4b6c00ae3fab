/* Reading the list of faults. */
#include <math.h>

#include "base/node.h"
#include "model/stages.h"

typedef struct {
    const gg_node *agent, *edge, *link, *partition, *unit;
    const char *host, *trace;
    double from, until, mttf, mttr;
    int restart;
} settings;

const gg_key gg_fault_keys[] = {
    {GG_KEY(settings, agent, NODE, NULL, "The agent that crashes: a number, a list, server, or all.")},
    {GG_KEY(settings, host, TEXT, NULL, "A SimGrid host, whose agents all crash together.")},
    {GG_KEY(settings, edge, NODE, NULL, "The edge that goes down, both ways if it is undirected: [0, 1], or all.")},
    {GG_KEY(settings, link, NODE, NULL,
            "The link of a map that goes down, with every route over it: [Paris, Rome], or all.")},
    {GG_KEY(settings, partition, NODE, NULL, "A list of agents that are cut off from the rest.")},
    {GG_KEY(settings, trace, PATH, NULL, "A table with one row per outage of an agent: agent, from, until.")},
    {GG_KEY(settings, unit, NODE, NULL, "The unit of a trace's bare numbers, such as s.")},
    {GG_KEY(settings, from, TIME, "0", "When the outage begins, or when random ones may begin.")},
    {GG_KEY(settings, until, TIME, "none", "When it ends; none means for good."), .flags = GG_OR_NONE},
    {GG_KEY(settings, mttf, TIME, "none",
            "Makes outages random, and independent for each agent or edge named: the mean time to failure."),
     .min = 1e-9, .max = 1e15, .flags = GG_OR_NONE},
    {GG_KEY(settings, mttr, TIME, "none", "Their mean time to repair; none means for good."), .min = 1e-9, .max = 1e15,
     .flags = GG_OR_NONE},
    {GG_KEY(settings, restart, CHOICE, "state", "Whether an agent comes back with what it knew, or from the start."),
     .choices = "state|blank"},
    {0}};

static bool read_node(const gg_model *model, gg_setup *setup, const gg_node *node, int *number) {
    static const gg_key key = {.name = "an agent", .type = GG_KEY_INT};
    int64_t value = model->agents;
    if (gg_node_is(node, "server") && !model->network.has_server)
        return gg_setup_reject_at(setup, node, "%s has no server", model->algorithm->name);
    if (!gg_node_is(node, "server") && !gg_setup_read(setup, node, &key, &value))
        return false;
    *number = (int)value;
    return gg_node_is(node, "server") || (value >= 0 && value < model->agents) ||
           gg_setup_reject_at(setup, node, "there is no agent %s; they are numbered from 0 to %d", node->text,
                              model->agents - 1);
}

static const int *first_numbers(gg_setup *setup, int count) {
    int *numbers = GG_NEW(setup, int, count);
    for (int i = 0; i < count; i++)
        numbers[i] = i;
    return numbers;
}

bool gg_fault_read_nodes(const gg_model *model, gg_setup *setup, const gg_node *node, gg_fault *fault) {
    if (gg_node_is(node, "all")) {
        fault->nodes = first_numbers(setup, fault->node_count = model->agents);
        return true;
    }
    const bool list = node->kind == GG_NODE_LIST;
    int *nodes = GG_NEW(setup, int, fault->node_count = list ? node->count : 1);
    fault->nodes = nodes;
    for (int i = 0; i < fault->node_count; i++)
        if (!read_node(model, setup, list ? node->items[i] : node, &nodes[i]))
            return false;
    return fault->node_count > 0 || gg_setup_reject_at(setup, node, "this list names no agent");
}

static bool read_host(const gg_model *model, gg_setup *setup, const gg_node *name, gg_fault *fault) {
    const gg_node_host *hosts = model->network.hosts;
    GArray *nodes = gg_arena_keep(model->arena, g_array_new(FALSE, FALSE, sizeof(int)), (GDestroyNotify)g_array_unref);
    for (int node = 0; node < model->topology.graph.nodes; node++)
        if (strcmp(hosts[node].name, name->text) == 0)
            g_array_append_val(nodes, node);
    fault->nodes = (const int *)(void *)nodes->data;
    fault->node_count = (int)nodes->len;
    return nodes->len > 0 ||
           gg_setup_reject_at(setup, name, "no agent runs on a host \"%.80s\"; agent 0 runs on \"%s\"", name->text,
                              hosts[0].name);
}

static bool read_edge(const gg_model *model, gg_setup *setup, const gg_node *node, gg_fault *fault) {
    if (gg_node_is(node, "all")) {
        fault->edges = first_numbers(setup, fault->edge_count = model->topology.edges);
        return true;
    }
    int from = 0, to = 0;
    if (node->kind != GG_NODE_LIST || node->count != 2)
        return gg_setup_reject_at(setup, node, "edge must be a pair of agents such as [0, 1], or all");
    if (!read_node(model, setup, node->items[0], &from) || !read_node(model, setup, node->items[1], &to))
        return false;
    const int arc = gg_graph_arc(&model->topology.graph, from, to);
    if (arc < 0)
        return gg_setup_reject_at(setup, node, "the graph has no edge from %d to %d", from, to);
    fault->edges = &model->topology.arc_edge[arc];
    fault->edge_count = 1;
    return true;
}

static bool read_partition(const gg_model *model, gg_setup *setup, const gg_node *node, gg_fault *fault) {
    const gg_topology *topology = &model->topology;
    gg_fault side = {0};
    if (!gg_fault_read_nodes(model, setup, node, &side))
        return false;
    g_autofree bool *inside = g_new0(bool, (size_t)topology->graph.nodes);
    for (int i = 0; i < side.node_count; i++)
        inside[side.nodes[i]] = true;
    GArray *cut = gg_arena_keep(model->arena, g_array_new(FALSE, FALSE, sizeof(int)), (GDestroyNotify)g_array_unref);
    for (int edge = 0; edge < topology->edges; edge++)
        if (inside[topology->from[edge]] != inside[topology->to[edge]])
            g_array_append_val(cut, edge);
    fault->edges = (const int *)(void *)cut->data;
    fault->edge_count = (int)cut->len;
    return cut->len > 0 || gg_setup_reject_at(setup, node, "this partition cuts no edge; list the agents of one side");
}

/* Random outages of several agents or edges are independent, so each gets a source of its own. */
static void add(gg_fault_plan *plan, gg_fault fault, bool together) {
    const bool scripted = isinf(fault.mttf_s);
    const int sources = scripted || together ? 1 : fault.node_count + fault.edge_count;
    for (int i = 0; i < sources; i++) {
        gg_fault one = fault;
        if (sources > 1 && fault.nodes)
            one.nodes += i, one.node_count = 1;
        else if (sources > 1)
            one.edges += i, one.edge_count = 1;
        g_array_append_val(plan->faults, one);
    }
    if (isfinite(fault.until_s) || scripted)
        plan->last_s = fmax(plan->last_s, isfinite(fault.until_s) ? fault.until_s : fault.from_s);
    else
        plan->open_ended = true;
}

/* A link that no route uses takes nothing down, but its times still count, as they do for the other cells of a study.
 */
static bool add_link(gg_model *model, gg_setup *setup, int map_edge, gg_fault fault) {
    g_autofree int *edges = g_new(int, (size_t)model->topology.edges + 1);
    fault.edge_count = gg_network_edges_over(&model->network, map_edge, edges);
    fault.edges = memcpy(GG_NEW(setup, int, fault.edge_count), edges, sizeof(int) * (size_t)fault.edge_count);
    add(&model->fault_plan, fault, true);
    return gg_setup_affords(setup, 256 + 4.0 * fault.edge_count);
}

static bool add_links(gg_model *model, gg_setup *setup, const gg_node *node, gg_fault fault) {
    const gg_map *map = model->map;
    if (!map)
        return gg_setup_reject_at(
            setup, node, "link names a physical link, so it needs network.kind: map; between two agents, use edge");
    if (gg_node_is(node, "all")) {
        for (int edge = 0; edge < map->topology.edges; edge++)
            if (!add_link(model, setup, edge, fault))
                return false;
        return true;
    }
    if (node->kind != GG_NODE_LIST || node->count != 2)
        return gg_setup_reject_at(setup, node, "link must be a pair of sites such as [Paris, Rome], or all");
    const int from = gg_map_find_site(setup, map, node->items[0]);
    const int to = from < 0 ? -1 : gg_map_find_site(setup, map, node->items[1]);
    if (to < 0)
        return false;
    const int arc = gg_graph_arc(&map->topology.graph, from, to);
    return arc >= 0 ? add_link(model, setup, map->topology.arc_edge[arc], fault)
                    : gg_setup_reject_at(setup, node, "the map has no link from \"%.80s\" to \"%.80s\"",
                                         map->names[from], map->names[to]);
}

static bool read_fault(gg_model *model, gg_setup *setup, const gg_node *node) {
    settings given = {0};
    if (!gg_setup_read_map(setup, node, "a fault", gg_fault_keys, &given))
        return false;
    if (!!given.agent + !!given.host + !!given.edge + !!given.link + !!given.partition + !!given.trace != 1)
        return gg_setup_reject_at(setup, node,
                                  "a fault names exactly one of agent, host, edge, link, partition and trace");
    if (given.unit && !given.trace)
        return gg_setup_reject_at(setup, given.unit, "unit belongs to a trace; write other times with theirs, as 2s");
    if (given.trace && node->count > 1 + !!given.unit + !!gg_node_get(node, "restart"))
        return gg_setup_reject_at(setup, node, "a trace holds its own times, so it takes only unit and restart");
    if (given.trace)
        return gg_fault_trace_read(model, setup, given.trace, given.unit, given.restart == 1);
    if (given.until <= given.from)
        return gg_setup_reject_at(setup, gg_node_get(node, "until"), "until must be later than from");
    if (isinf(given.mttf) && isfinite(given.mttr))
        return gg_setup_reject_at(setup, gg_node_get(node, "mttr"), "mttr needs mttf, the mean time to failure");
    if (gg_node_get(node, "restart") && (given.edge || given.link || given.partition))
        return gg_setup_reject_at(setup, gg_node_get(node, "restart"),
                                  "restart applies to agents and hosts, not to edges");
    gg_fault fault = {.from_s = given.from,
                      .until_s = given.until,
                      .mttf_s = given.mttf,
                      .mttr_s = given.mttr,
                      .blank = given.restart == 1};
    if (given.link)
        return add_links(model, setup, given.link, fault);
    if ((given.agent && !gg_fault_read_nodes(model, setup, given.agent, &fault)) ||
        (given.host && !read_host(model, setup, gg_node_get(node, "host"), &fault)) ||
        (given.edge && !read_edge(model, setup, given.edge, &fault)) ||
        (given.partition && !read_partition(model, setup, given.partition, &fault)) ||
        !gg_setup_affords(setup, 256.0 * (fault.node_count + fault.edge_count)))
        return false;
    add(&model->fault_plan, fault, given.host || given.partition);
    return true;
}

bool gg_fault_plan_read(gg_model *model, gg_setup *top, const gg_node *list) {
    model->fault_plan =
        (gg_fault_plan){.faults = gg_arena_keep(model->arena, g_array_new(FALSE, FALSE, sizeof(gg_fault)),
                                                (GDestroyNotify)g_array_unref),
                        .last_s = -1};
    if (!list || gg_node_is(list, "none"))
        return true;
    if (list->kind != GG_NODE_LIST)
        return gg_setup_reject_at(top, list, "faults must be a list, such as [{agent: 3, from: 2s, until: 4s}]");
    for (int i = 0; i < list->count; i++)
        if (!read_fault(model, top, list->items[i]))
            return false;
    return true;
}
