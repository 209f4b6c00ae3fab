/* A network as the XML files of stock SimGrid. */
#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/node.h"
#include "base/units.h"
#include "network/network.h"

static const char HEADER[] = "<?xml version=\"1.0\"?>\n"
                             "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                             "<platform version=\"4.1\">\n";

/* Appends with the arguments escaped as XML. */
#define XML(text, ...)                                                \
    do {                                                              \
        g_autofree char *line = g_markup_printf_escaped(__VA_ARGS__); \
        g_string_append(text, line);                                  \
    } while (0)

static void write_setting(void *text, const char *name, const char *value) {
    XML(text, "    <prop id=\"%s\" value=\"%s\"/>\n", name, value);
}

/* The settings that give our times, which stock SimGrid then takes from the file. */
static void write_config(const gg_network *network, GString *text) {
    g_string_append(text, "  <config>\n");
    gg_network_visit_settings(network, write_setting, text);
    /* The lazy solver can overfill a link that is not the first of a route: see gg_flow_reshare. */
    if (!network->predictable && !gg_node_get(network->simgrid_options, "network/optim"))
        write_setting(text, "network/optim", "Full");
    g_string_append(text, "  </config>\n");
}

static void write_link(GString *text, const char *name, int node, int other, double bandwidth, double latency_s) {
    g_string_append_printf(text, "    <link id=\"%s-%d", name, node);
    if (other >= 0)
        g_string_append_printf(text, "-%d", other);
    g_string_append_printf(text, "\" bandwidth=\"%sBps\" latency=\"%ss\"/>\n", gg_number_text(bandwidth).text,
                           gg_number_text(latency_s).text);
}

/* Full routing would take memory for every pair of hosts. A cluster zone has a route per host, and Dijkstra's a route
 * per arc, where the direct one is the shortest. */
static void write_zone(const gg_network *network, GString *text) {
    const gg_graph *graph = &network->topology->graph;
    const bool links = network->kind == GG_LINKS;
    g_string_append_printf(text, "  <zone id=\"gossipgrid\" routing=\"%s\">\n",
                           !links                ? "Cluster"
                           : graph->nodes > 2000 ? "DijkstraCache"
                                                 : "Full");
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < graph->nodes; i++) {
        g_ptr_array_add(names, gg_network_host_name(network, i));
        XML(text, "    <host id=\"%s\" speed=\"1Gf\"/>\n", (char *)names->pdata[i]);
    }
    for (int i = 0; i < graph->nodes; i++) {
        for (int arc = graph->in_start[i]; links && arc < graph->in_start[i + 1]; arc++)
            write_link(text, "link", graph->in_from[arc], i, network->bandwidth[arc], network->link_latency_s[arc]);
        if (!links) {
            write_link(text, "up", i, -1, network->uplink[i], network->link_latency_s[i]);
            write_link(text, "down", i, -1, network->downlink[i], network->link_latency_s[i]);
        }
    }
    for (int i = 0; i < graph->nodes; i++) {
        for (int arc = graph->in_start[i]; links && arc < graph->in_start[i + 1]; arc++)
            XML(text, "    <route src=\"%s\" dst=\"%s\" symmetrical=\"NO\"><link_ctn id=\"link-%d-%d\"/></route>\n",
                (char *)names->pdata[graph->in_from[arc]], (char *)names->pdata[i], graph->in_from[arc], i);
        if (!links)
            XML(text, "    <host_link id=\"%s\" up=\"up-%d\" down=\"down-%d\"/>\n", (char *)names->pdata[i], i, i);
    }
    g_string_append(text, "  </zone>\n</platform>\n");
}

/* A copy of the user's platform with our settings added. Its profiles go beside it, under names of ours. */
static bool copy_platform(const gg_network *network, GString *text, gg_output *output, gg_error *error) {
    g_autofree char *original = gg_file_read(network->platform_path, GG_MAX_FILE_BYTES, NULL, error);
    g_autofree char *folder = g_path_get_dirname(network->platform_path);
    g_autoptr(GRegex) opening =
        g_regex_new("<!--.*?-->(*SKIP)(*FAIL)|<platform\\b[^>]*>\\s*?\\n?", G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (!original || !g_regex_match(opening, original, 0, &match) || !g_match_info_fetch_pos(match, 0, NULL, &end))
        return gg_fail_in(error, network->platform_path, 0, 0, "has no <platform> element");
    g_string_append_len(text, original, end);
    write_config(network, text);
    g_string_append(text, original + end);
    for (guint i = 0; i < network->platform.profiles->len; i++) {
        const char *name = network->platform.profiles->pdata[i];
        g_autofree char *path = g_canonicalize_filename(name, folder);
        g_autofree char *profile = gg_file_read(path, GG_MAX_FILE_BYTES, NULL, error);
        g_autofree char *copy = g_strdup_printf("profile-%u.txt", i);
        if (!profile)
            return false;
        g_string_append(gg_output_open(output, copy), profile);
        g_autofree char *escaped = g_regex_escape_string(name, -1);
        g_autofree char *pattern = g_strdup_printf("file\\s*=\\s*([\"'])%s\\1", escaped);
        g_autofree char *replacement = g_strdup_printf("file=\"%s\"", copy);
        g_autoptr(GRegex) mention = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *renamed = g_regex_replace_literal(mention, text->str, -1, 0, replacement, 0, NULL);
        g_string_assign(text, renamed);
    }
    return true;
}

static void write_deployment(const gg_network *network, GString *text) {
    const int nodes = network->topology->graph.nodes;
    g_string_append(text, HEADER);
    for (int i = 0; i < nodes; i++) {
        g_autofree char *host =
            network->kind == GG_PLATFORM ? g_strdup(gg_host_name(network->hosts[i])) : gg_network_host_name(network, i);
        if (network->has_server && i == nodes - 1)
            XML(text, "  <actor host=\"%s\" function=\"server\"/>\n", host);
        else
            XML(text, "  <actor host=\"%s\" function=\"agent\"><argument value=\"%d\"/></actor>\n", host, i);
    }
    g_string_append(text, "</platform>\n");
}

static void write_topology(const gg_network *network, GString *text) {
    const gg_topology *topology = network->topology;
    g_autofree double *latency_s = g_new(double, 2 * (size_t)topology->edges + 1);
    double *bandwidth = latency_s + topology->edges;
    for (int edge = 0; edge < topology->edges; edge++) {
        int arc = gg_graph_arc(&topology->graph, topology->from[edge], topology->to[edge]);
        latency_s[edge] = network->latency_s[arc];
        bandwidth[edge] = network->kind == GG_LINKS ? network->bandwidth[arc] : 0;
    }
    gg_topology_graphml(topology, latency_s, network->kind == GG_LINKS ? bandwidth : NULL, text);
}

bool gg_network_export(const gg_network *network, gg_output *output, gg_error *error) {
    GString *platform = gg_output_open(output, "platform.xml");
    write_deployment(network, gg_output_open(output, "deployment.xml"));
    write_topology(network, gg_output_open(output, "topology.graphml"));
    if (network->kind == GG_PLATFORM)
        return copy_platform(network, platform, output, error);
    g_string_append(platform, HEADER);
    write_config(network, platform);
    write_zone(network, platform);
    return true;
}
