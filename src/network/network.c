/* Reading the `network` section. */
#include "network/network.h"

#include <math.h>

#include "base/node.h"
#include "base/units.h"
#include "network/platform_file.h"

enum { AUTOMATIC, SHORTCUT, FLOWS };

typedef struct {
    int kind, on_loss, transport, restart;
    const gg_node *latency, *bandwidth, *uplink, *downlink, *loss, *delay, *simgrid;
    double message_size, burst_length, burst_loss, calm_loss, resend_after, ack_size, server_bandwidth;
    const char *platform, *deployment;
} settings;

static const gg_key shared_keys[] = {
    {GG_KEY(settings, kind, CHOICE, "links", "What carries the messages."), .choices = "links|access|platform"},
    {GG_KEY(settings, message_size, SIZE, "auto", "On the wire; auto is 8 bytes per number, less with compression."),
     .max = 1e15, .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {GG_KEY(settings, loss, NODE, "0", "The share of messages that are lost, from 0 to 1; may differ per edge.")},
    {GG_KEY(settings, burst_length, REAL, "none",
            "Makes loss bursty (Gilbert-Elliott): the mean number of messages in a burst."),
     .min = 1, .max = 1e6, .flags = GG_OR_NONE},
    {GG_KEY(settings, burst_loss, REAL, "1", "The chance of loss within a burst."), .max = 1, .flags = GG_ABOVE_MIN},
    {GG_KEY(settings, calm_loss, REAL, "0", "The chance of loss between bursts."), .max = 1, .flags = GG_BELOW_MAX},
    {GG_KEY(settings, delay, NODE, "0",
            "Added to each message after its link: a time, or a distribution such as {exponential: 5ms}, which "
            "reorders.")},
    {GG_KEY(settings, on_loss, CHOICE, "skip", "Go on without a lost message, or send it until it is acknowledged."),
     .choices = "skip|resend"},
    {GG_KEY(settings, resend_after, TIME, "auto",
            "How long a sender waits for the acknowledgement; auto is 1.25 times the edge's slowest round trip, and at "
            "least 1ms."),
     .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {GG_KEY(settings, ack_size, SIZE, "40B", "An acknowledgement on the wire."), .max = 1e15, .flags = GG_ABOVE_MIN},
    {GG_KEY(settings, transport, CHOICE, "auto",
            "The shortcut works arrival times out, and needs dedicated links; flows asks SimGrid. Results are equal."),
     .choices = "auto|shortcut|flows"},
    {GG_KEY(settings, simgrid, NODE, NULL, "SimGrid's options that change times, such as {network/model: LV08}.")},
    {0}};

#define SERVER_KEY                                                                                             \
    {                                                                                                          \
        GG_KEY(settings, server_bandwidth, BANDWIDTH, "auto",                                                  \
               "A server's uplink and its downlink, which all its messages share; auto is the agents' best."), \
            .flags = GG_ABOVE_MIN | GG_OR_AUTO                                                                 \
    }

static const gg_key link_keys[] = {
    {GG_KEY(settings, latency, NODE, "10ms",
            "A time, one way; may differ per edge. A topology file's is the default.")},
    {GG_KEY(settings, bandwidth, NODE, "10Mbps",
            "A rate in bps or Bps, each way; may differ per edge. A topology file's is the default.")},
    SERVER_KEY,
    {0}};

static const gg_key access_keys[] = {
    {GG_KEY(settings, latency, NODE, "10ms",
            "A time, one way from agent to agent. Given per agent, two agents get their mean.")},
    {GG_KEY(settings, bandwidth, NODE, "10Mbps",
            "A rate in bps or Bps, of each uplink and downlink; may differ per agent.")},
    {GG_KEY(settings, uplink, NODE, NULL, "In place of bandwidth, for sending.")},
    {GG_KEY(settings, downlink, NODE, NULL, "In place of bandwidth, for receiving.")},
    SERVER_KEY,
    {0}};

static const gg_key platform_keys[] = {
    {GG_KEY(settings, platform, PATH, NULL, "A SimGrid platform XML file.")},
    {GG_KEY(settings, deployment, PATH, NULL,
            "A SimGrid deployment XML file; without one, agents go round-robin over the hosts in order of name.")},
    {GG_KEY(settings, restart, CHOICE, "state", "How an agent comes back when a state profile restarts its host."),
     .choices = "state|blank"},
    {0}};

void gg_network_catalog(GArray *entries) {
    gg_catalog_add(entries, "network", NULL, "What carries the messages", shared_keys);
    gg_catalog_add(entries, "network", "links", "A dedicated link each way on every edge", link_keys);
    gg_catalog_add(entries, "network", "access", "One uplink and one downlink per agent, which its messages share",
                   access_keys);
    gg_catalog_add(entries, "network", "platform", "The hosts, links and routes of a SimGrid platform", platform_keys);
}

static const gg_key latency_key = {.name = "latency", .type = GG_KEY_TIME, .fallback = "10ms"};
static const gg_key loss_key = {.name = "loss", .type = GG_KEY_REAL, .fallback = "0", .max = 1};
static const gg_key delay_key = {.name = "delay", .type = GG_KEY_TIME};

static gg_key bandwidth_key(const char *name) {
    return (gg_key){.name = name, .type = GG_KEY_BANDWIDTH, .fallback = "10Mbps", .flags = GG_ABOVE_MIN};
}

gg_burst_chain gg_bursts_chain(const gg_bursts *bursts, double loss) {
    double share = fmax(0, (loss - bursts->good_loss) / (bursts->bad_loss - bursts->good_loss));
    return (gg_burst_chain){share, share / (1 - share) / bursts->length, 1 / bursts->length};
}

double gg_network_loss_persistence(const gg_network *network, int arc) {
    const gg_bursts *bursts = &network->bursts;
    if (isinf(bursts->length) || network->loss[arc] == 0)
        return network->loss[arc];
    /* The larger eigenvalue of diag(losses) x transitions. */
    gg_burst_chain chain = gg_bursts_chain(bursts, network->loss[arc]);
    double good = bursts->good_loss * (1 - chain.enter), bad = bursts->bad_loss * (1 - chain.leave);
    double coupling = bursts->good_loss * chain.enter * bursts->bad_loss * chain.leave;
    return (good + bad + sqrt((good - bad) * (good - bad) + 4 * coupling)) / 2;
}

static bool read_loss(gg_setup *setup, const settings *given, gg_network *network) {
    const gg_topology *topology = network->topology;
    network->bursts = (gg_bursts){given->burst_length, given->burst_loss, given->calm_loss};
    network->loss = gg_spread_over_arcs(setup, gg_setup_given(setup, "loss"), &loss_key, topology, topology->loss);
    if (!network->loss)
        return false;
    bool severed = false;
    const bool bursty = isfinite(given->burst_length);
    for (int arc = 0; arc < topology->graph.arcs; arc++) {
        const double loss = network->loss[arc];
        network->has_loss |= loss > 0;
        severed |= loss == 1;
        if (!bursty || loss == 0)
            continue;
        if (loss < given->calm_loss || loss >= given->burst_loss)
            return gg_setup_reject(setup, "loss",
                                   "the overall loss of %s must lie from calm_loss up to below burst_loss",
                                   gg_number_text(loss).text);
        double enter = gg_bursts_chain(&network->bursts, loss).enter;
        if (enter > 1)
            return gg_setup_reject(setup, "burst_length", "a loss of %s needs a burst_length of at least %s",
                                   gg_number_text(loss).text,
                                   gg_quantity_text(enter * given->burst_length, GG_KEY_REAL).text);
    }
    if (severed)
        gg_setup_note(
            setup,
            "a neighbour behind an edge with loss 1 is lossy and never counts as dead; to cut an edge, use a fault");
    if (!network->has_loss)
        gg_setup_unused(setup, "burst_length");
    if (!network->has_loss || !bursty) {
        gg_setup_unused(setup, "burst_loss");
        gg_setup_unused(setup, "calm_loss");
    }
    return true;
}

static bool read_resending(gg_setup *setup, const settings *given, gg_network *network) {
    network->resend = given->on_loss == 1;
    network->resend_after_s = given->resend_after;
    network->ack_bytes = ceil(given->ack_size);
    if (!network->resend) {
        gg_setup_unused(setup, "resend_after");
        gg_setup_unused(setup, "ack_size");
    }
    return !network->resend || !network->topology->graph.directed ||
           gg_setup_reject(setup, "on_loss",
                           "resend needs an undirected graph: an acknowledgement has no way back "
                           "along a directed edge");
}

/* A scenario may choose among SimGrid's models, but not make it load plug-ins or write files. */
static bool check_simgrid_options(gg_setup *setup, const gg_node *options) {
    static const char *const groups[] = {"network/", "cpu/", "maxmin/", "bmf/", "surf/", "precision/"};
    if (options && options->kind != GG_NODE_MAP)
        return gg_setup_reject_at(setup, options, "simgrid must be a map, such as {network/model: LV08}");
    for (int i = 0; options && i < options->count; i++) {
        const gg_node *name = options->keys[i], *value = options->items[i];
        bool allowed = false;
        for (size_t g = 0; g < G_N_ELEMENTS(groups); g++)
            allowed |= g_str_has_prefix(name->text, groups[g]);
        if (!allowed || strpbrk(name->text, " \t\n,:"))
            return gg_setup_reject_at(setup, name,
                                      "a scenario sets only SimGrid's options under network/, cpu/, maxmin/, bmf/, "
                                      "surf/ and precision/; give \"%.80s\" on the command line, as --cfg=NAME:VALUE",
                                      name->text);
        if (value->kind != GG_NODE_SCALAR || !*value->text || strpbrk(value->text, " \t\n,"))
            return gg_setup_reject_at(setup, value, "%s takes one value, without spaces or commas", name->text);
    }
    return true;
}

static bool read_links(gg_setup *setup, gg_network *network) {
    const gg_topology *topology = network->topology;
    const gg_key bandwidth = bandwidth_key("bandwidth");
    if (!(network->link_latency_s = gg_spread_over_arcs(setup, gg_setup_given(setup, "latency"), &latency_key, topology,
                                                        topology->latency_s)) ||
        !(network->bandwidth = gg_spread_over_arcs(setup, gg_setup_given(setup, "bandwidth"), &bandwidth, topology,
                                                   topology->bandwidth)))
        return false;
    return true;
}

static double *read_direction(gg_setup *setup, const char *name, const gg_node *own, const settings *given,
                              int agents) {
    const gg_key key = bandwidth_key(own ? name : "bandwidth");
    double *rates = gg_spread_over_agents(setup, own ? own : given->bandwidth, &key, agents);
    for (int i = 0; rates && i < agents; i++)
        rates[agents] = isnan(given->server_bandwidth) ? fmax(rates[agents], rates[i]) : given->server_bandwidth;
    return rates;
}

static bool read_access(gg_setup *setup, const settings *given, gg_network *network) {
    const gg_graph *graph = &network->topology->graph;
    const int agents = graph->nodes - network->has_server;
    if (given->uplink && given->downlink)
        gg_setup_unused(setup, "bandwidth");
    if (!(network->link_latency_s = gg_spread_over_agents(setup, given->latency, &latency_key, agents)) ||
        !(network->uplink = read_direction(setup, "uplink", given->uplink, given, agents)) ||
        !(network->downlink = read_direction(setup, "downlink", given->downlink, given, agents)))
        return false;
    for (int i = 0; i < agents && !network->has_server; i++)
        network->link_latency_s[i] /= 2;
    return true;
}

static bool read_platform(gg_setup *setup, const settings *given, gg_network *network) {
    network->platform_path = given->platform;
    network->deployment_path = given->deployment;
    network->restart_blank = given->restart == 1;
    network->platform.least_availability = 1;
    network->platform.longest_absence_s = network->attached ? GG_UNKNOWN_ABSENCE_S : 0;
    if (network->attached)
        gg_setup_unused(setup, "platform");
    else if (!given->platform)
        return gg_setup_reject(setup, "kind", "kind: platform needs the key platform, a SimGrid XML file");
    else if (!gg_platform_file_read(setup->binding, given->platform, &network->platform))
        return false;
    if (!network->attached && !network->platform.has_failures)
        gg_setup_unused(setup, "restart");
    return !given->deployment || gg_deployment_file_read(setup->binding, given->deployment, network);
}

static bool choose_transport(gg_setup *setup, const settings *given, gg_network *network) {
    network->simgrid_options = given->simgrid && given->simgrid->count ? given->simgrid : NULL;
    network->predictable = network->kind == GG_LINKS && !network->simgrid_options;
    network->flows = !network->predictable || given->transport == FLOWS;
    if (network->attached && network->simgrid_options)
        return gg_setup_reject(setup, "simgrid", "the settings of your own engine are left alone; remove this key");
    return network->predictable || given->transport != SHORTCUT ||
           gg_setup_reject(setup, "transport",
                           "the shortcut needs dedicated links and our own model: kind links, no server and no "
                           "SimGrid options");
}

bool gg_network_build(const gg_setup *section, gg_network_request request, gg_network *network) {
    static const gg_key *const kind_keys[] = {link_keys, access_keys, platform_keys};
    *network = (gg_network){.setup = *section,
                            .topology = request.topology,
                            .has_server = request.has_server,
                            .attached = request.attached};
    gg_setup *setup = &network->setup;
    settings given = {0};
    if (!gg_setup_bind(setup, shared_keys, &given))
        return false;
    if (request.attached || (!gg_setup_given(setup, "kind") && gg_setup_given(setup, "platform"))) {
        given.kind = GG_PLATFORM;
        gg_setup_resolve(setup, "kind", "platform");
    }
    if (!gg_setup_bind(setup, kind_keys[given.kind], &given))
        return false;
    if (!request.has_server)
        gg_setup_unused(setup, "server_bandwidth");

    const gg_graph *graph = &request.topology->graph;
    network->kind = given.kind == GG_LINKS && request.has_server ? GG_ACCESS : (gg_network_kind)given.kind;
    network->given_bytes = given.message_size;
    network->latency_s = GG_NEW(setup, double, graph->arcs);
    network->transmit_s = GG_NEW(setup, double, graph->arcs);
    network->slowness = GG_NEW(setup, double, graph->nodes);
    for (int i = 0; i < graph->nodes; i++)
        network->slowness[i] = 1;
    return check_simgrid_options(setup, given.simgrid) && choose_transport(setup, &given, network) &&
           read_loss(setup, &given, network) && read_resending(setup, &given, network) &&
           gg_distribution_read(setup, given.delay, &delay_key, &network->delay) &&
           (network->kind == GG_LINKS    ? read_links(setup, network)
            : network->kind == GG_ACCESS ? read_access(setup, &given, network)
                                         : read_platform(setup, &given, network));
}

void gg_network_set_size(gg_network *network, double bytes) {
    const gg_graph *graph = &network->topology->graph;
    network->message_bytes = bytes = ceil(isnan(network->given_bytes) ? fmax(bytes, 1) : network->given_bytes);
    for (int to = 0; network->kind != GG_PLATFORM && to < graph->nodes; to++)
        for (int arc = graph->in_start[to]; arc < graph->in_start[to + 1]; arc++) {
            const int from = graph->in_from[arc];
            if (network->kind == GG_LINKS) {
                network->latency_s[arc] = network->link_latency_s[arc];
                network->transmit_s[arc] = bytes / network->bandwidth[arc];
                continue;
            }
            const int sent = graph->out_start[from + 1] - graph->out_start[from];
            const int received = graph->in_start[to + 1] - graph->in_start[to];
            network->latency_s[arc] = network->link_latency_s[from] + network->link_latency_s[to];
            network->transmit_s[arc] = bytes * fmax(sent / network->uplink[from], received / network->downlink[to]);
        }
}

static bool is_set_by_user(const gg_network *network, const char *name) {
    return gg_node_get(network->simgrid_options, name) ||
           (network->platform.settings && g_hash_table_contains(network->platform.settings, name));
}

void gg_network_visit_settings(const gg_network *network,
                               void (*visit)(void *context, const char *name, const char *value), void *context) {
    static const char *const ours[][2] = {
        {"network/model", "CM02"}, {"network/crosstraffic", "0"}, {"network/TCP-gamma", "1e300"}};
    const gg_node *options = network->simgrid_options;
    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++)
        if (!is_set_by_user(network, "network/model") && !is_set_by_user(network, ours[i][0]))
            visit(context, ours[i][0], ours[i][1]);
    for (int i = 0; options && i < options->count; i++)
        visit(context, options->keys[i]->text, options->items[i]->text);
}

bool gg_network_needs_engine(const gg_network *network) {
    return !network->attached && (network->kind == GG_PLATFORM || network->simgrid_options);
}

char *gg_network_host_name(const gg_network *network, int node) {
    return network->has_server && node == network->topology->graph.nodes - 1 ? g_strdup("server")
                                                                             : g_strdup_printf("agent-%d", node);
}
