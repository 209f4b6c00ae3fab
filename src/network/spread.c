#include "network/spread.h"

#include <math.h>
#include <stdio.h>

#include "base/error.h"
#include "base/matrix_key.h"
#include "base/node.h"
#include "base/units.h"

static const char *const distributions[] = {"constant",  "uniform", "exponential", "normal",
                                            "lognormal", "pareto",  NULL};

static int distribution_named(const gg_node *map) {
    for (int kind = 0; map->kind == GG_NODE_MAP && map->count == 1 && distributions[kind]; kind++)
        if (gg_node_is(map->keys[0], distributions[kind]))
            return kind;
    return -1;
}

bool gg_distribution_read(gg_setup *setup, const gg_node *node, const gg_key *key, gg_distribution *distribution) {
    static const char *const shapes[] = {"a value",           "[low, high]",     "its mean",
                                         "[mean, deviation]", "[median, sigma]", "[minimum, shape]"};
    *distribution = (gg_distribution){GG_CONSTANT};
    if (node->kind != GG_NODE_MAP)
        return gg_setup_read(setup, node, key, &distribution->a);
    int kind = distribution_named(node);
    if (kind < 0)
        return node->count == 1
                   ? gg_setup_reject_word(setup, node->keys[0], "distribution", key->name, distributions)
                   : gg_setup_reject_at(setup, node, "%s takes one distribution, such as {uniform: [low, high]}",
                                        key->name);
    distribution->kind = (gg_distribution_kind)kind;
    const gg_node *value = node->items[0];
    bool pair = kind != GG_CONSTANT && kind != GG_EXPONENTIAL;
    if (pair ? value->kind != GG_NODE_LIST || value->count != 2 : value->kind != GG_NODE_SCALAR)
        return gg_setup_reject_at(setup, value, "%s takes %s", distributions[kind], shapes[kind]);
    if (key->max > 0 && kind > GG_UNIFORM)
        return gg_setup_reject_at(setup, node, "%s has an upper bound, which a %s distribution would pass; use uniform",
                                  key->name, distributions[kind]);
    static const gg_key sigma = {.name = "sigma", .type = GG_KEY_REAL, .max = 10};
    static const gg_key shape = {.name = "shape", .type = GG_KEY_REAL, .min = 0.1, .max = 1000};
    const gg_key *second = kind == GG_LOGNORMAL ? &sigma : kind == GG_PARETO ? &shape : key;
    if (!gg_setup_read(setup, pair ? value->items[0] : value, key, &distribution->a) ||
        (pair && !gg_setup_read(setup, value->items[1], second, &distribution->b)))
        return false;
    return kind != GG_UNIFORM || distribution->a <= distribution->b ||
           gg_setup_reject_at(setup, value, "uniform takes [low, high], and here low is above high");
}

double gg_distribution_draw(const gg_distribution *distribution, gg_random *random) {
    const double a = distribution->a, b = distribution->b;
    double value;
    switch (distribution->kind) {
    case GG_UNIFORM:
        return a + (b - a) * gg_random_uniform(random);
    case GG_EXPONENTIAL:
        return -a * log(gg_random_uniform(random));
    case GG_NORMAL:
        while ((value = a + b * gg_random_normal(random)) < 0)
            continue;
        return value;
    case GG_LOGNORMAL:
        return a * exp(b * gg_random_normal(random));
    case GG_PARETO:
        return a * pow(gg_random_uniform(random), -1 / b);
    default:
        return a;
    }
}

double gg_distribution_high(const gg_distribution *distribution) {
    const double a = distribution->a, b = distribution->b, z = 2.326347874;
    if (distribution->kind == GG_PARETO)
        return a * pow(100, 1 / b);
    const double high[] = {a, b, a * log(100), a + z * b, a * exp(z * fmin(b, 10))};
    return high[distribution->kind];
}

double gg_distribution_typical(const gg_distribution *distribution) {
    const double a = distribution->a, b = distribution->b, half_normal_median = 0.6745;
    if (distribution->kind == GG_PARETO)
        return a * pow(2, 1 / b);
    const double typical[] = {a, (a + b) / 2, a * M_LN2, fmax(a, half_normal_median * b), a};
    return typical[distribution->kind];
}

gg_distribution gg_distribution_scaled(gg_distribution distribution, double factor) {
    distribution.a *= factor;
    if (distribution.kind == GG_UNIFORM || distribution.kind == GG_NORMAL)
        distribution.b *= factor;
    return distribution;
}

/* What is being filled: a value per agent, or with a topology one per edge. */
typedef struct {
    gg_setup *setup;
    const gg_key *key;
    const gg_topology *topology;
    int count;
    double *values;
} spread;

/* Draws are addressed by the key and the ends of the edge, so other keys and other edges do not shift them. */
static bool fill_from_distribution(const spread *to, const gg_node *node) {
    gg_distribution distribution;
    if (!node)
        node = gg_node_scalar(to->setup->binding->arena, to->setup->place, to->key->fallback);
    if (!gg_distribution_read(to->setup, node, to->key, &distribution))
        return false;
    const guint name = g_str_hash(to->key->name);
    for (int i = 0; i < to->count; i++) {
        gg_random random = gg_random_at(gg_setup_seed(to->setup), GG_RANDOM_LINKS, name,
                                        (uint64_t)(to->topology ? to->topology->from[i] : i),
                                        (uint64_t)(to->topology ? to->topology->to[i] : 0));
        to->values[i] = gg_distribution_draw(&distribution, &random);
    }
    return true;
}

static bool fill_from_list(const spread *to, const gg_node *list) {
    if (list->count != to->count)
        return gg_setup_reject_at(to->setup, list,
                                  "%s lists %d values, but there are %d %s (to try several, put them under sweep)",
                                  to->key->name, list->count, to->count, to->topology ? "edges" : "agents");
    for (int i = 0; i < to->count; i++)
        if (!gg_setup_read(to->setup, list->items[i], to->key, &to->values[i]))
            return false;
    return true;
}

/* An agent by its name in a file, or an edge by those of its ends. */
static int item_labelled(const spread *to, const gg_node *name) {
    const gg_binding *binding = to->setup->binding;
    const char *const *labels = to->topology                         ? to->topology->labels
                                : binding->named_agents == to->count ? binding->agent_names
                                                                     : NULL;
    for (int i = 0; labels && i < to->count; i++) {
        if (!to->topology) {
            if (strcmp(name->text, labels[i]) == 0)
                return i;
            continue;
        }
        const char *from = labels[to->topology->from[i]], *end = labels[to->topology->to[i]];
        g_autofree char *there = g_strconcat(from, "-", end, NULL), *back = g_strconcat(end, "-", from, NULL);
        if (strcmp(name->text, there) == 0 || (!to->topology->graph.directed && strcmp(name->text, back) == 0))
            return i;
    }
    return -1;
}

static int item_named(const spread *to, const gg_node *name) {
    g_auto(GStrv) parts = g_strsplit(name->text, "-", 3);
    const guint64 last = (guint64)(to->topology ? to->topology->graph.nodes : to->count) - 1;
    guint64 ends[2] = {0, 0};
    bool valid = g_strv_length(parts) == (to->topology ? 2 : 1);
    for (int i = 0; valid && parts[i]; i++)
        valid = g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, 0, last, &ends[i], NULL);
    if (!valid || !to->topology)
        return valid ? (int)ends[0] : item_labelled(to, name);
    int arc = gg_graph_arc(&to->topology->graph, (int)ends[0], (int)ends[1]);
    return arc < 0 ? -1 : to->topology->arc_edge[arc];
}

static bool fill_from_map(const spread *to, const gg_node *map) {
    if (!fill_from_distribution(to, gg_node_get(map, "default")))
        return false;
    for (int i = 0; i < map->count; i++) {
        const gg_node *name = map->keys[i];
        if (gg_node_is(name, "default"))
            continue;
        int item = item_named(to, name);
        if (item < 0 && to->topology)
            return gg_setup_reject_at(to->setup, name,
                                      "%s names \"%.80s\", which is no edge of this graph; write one as 0-1",
                                      to->key->name, name->text);
        if (item < 0)
            return gg_setup_reject_at(to->setup, name, "%s names agent \"%.80s\", but agents are numbered from 0 to %d",
                                      to->key->name, name->text, to->count - 1);
        if (!gg_setup_read(to->setup, map->items[i], to->key, &to->values[item]))
            return false;
    }
    return true;
}

static bool fill(const spread *to, const gg_node *node) {
    if (node && node->kind == GG_NODE_LIST)
        return fill_from_list(to, node);
    bool named_items = node && node->kind == GG_NODE_MAP &&
                       (node->count != 1 || !g_ascii_isalpha(node->keys[0]->text[0]) || gg_node_get(node, "default") ||
                        item_labelled(to, node->keys[0]) >= 0);
    return named_items ? fill_from_map(to, node) : fill_from_distribution(to, node);
}

double *gg_spread_over_agents(gg_setup *setup, const gg_node *node, const gg_key *key, int agents) {
    /* One to spare, for a server. */
    spread to = {setup, key, NULL, agents, GG_NEW(setup, double, agents + 1)};
    return fill(&to, node) ? to.values : NULL;
}

bool gg_spread_takes_file(const gg_node *node, gg_file_values file) {
    return node ? gg_node_is(node, "file") : file.values || file.fault;
}

static bool fill_from_file(const spread *to, const gg_node *node, gg_file_values file) {
    const double *attributes = file.values;
    if (file.fault)
        return gg_fail(to->setup->binding->error, GG_BAD_INPUT, "%s; or set network.%s in place of the file's",
                       file.fault, to->key->name);
    if (!attributes)
        return gg_setup_reject_at(to->setup, node, "%s is \"file\", but the topology has no %s of its own",
                                  to->key->name, to->key->name);
    gg_setup_resolve(to->setup, to->key->name, "file");
    int missing = 0;
    if (!fill_from_distribution(to, NULL))
        return false;
    for (int i = 0; i < to->count; i++)
        if (isnan(attributes[i]))
            missing++;
        else
            to->values[i] = attributes[i];
    if (missing)
        gg_setup_note(to->setup, "the topology file gives no %s for %d of its %d %s, which get %s", to->key->name,
                      missing, to->count, to->topology ? "edges" : "nodes", to->key->fallback);
    return true;
}

double *gg_spread_over_nodes(gg_setup *setup, const gg_node *node, const gg_key *key, int agents, gg_file_values file) {
    if (!gg_spread_takes_file(node, file))
        return gg_spread_over_agents(setup, node, key, agents);
    spread to = {setup, key, NULL, agents, GG_NEW(setup, double, agents + 1)};
    return fill_from_file(&to, node, file) ? to.values : NULL;
}

typedef struct {
    const gg_node *matrix;
    const char *unit;
    double scale;
} matrix_settings;

static const gg_key matrix_keys[] = {{GG_KEY(matrix_settings, matrix, NODE, NULL, "")},
                                     {GG_KEY(matrix_settings, unit, TEXT, NULL, "")},
                                     {GG_KEY(matrix_settings, scale, REAL, "1", ""), .flags = GG_ABOVE_MIN},
                                     {0}};

/* The size of the unit of the matrix's numbers, or NaN after refusing it. */
static double read_matrix_unit(gg_setup *setup, const gg_node *node, const gg_key *key, const char *unit,
                               gg_key_type of_cells) {
    const char *example = key->type == GG_KEY_TIME ? "ms" : "Mbps";
    g_autofree char *one = g_strconcat("1", unit, NULL);
    double size = 1;
    if (of_cells != GG_KEY_REAL && of_cells != key->type)
        gg_setup_reject_at(setup, node, "the cells of the %s matrix are %s", key->name,
                           of_cells == GG_KEY_TIME ? "times" : "bandwidths");
    else if (key->type == GG_KEY_REAL && unit)
        gg_setup_reject_at(setup, node, "the %s matrix takes no unit", key->name);
    else if (of_cells != key->type && !gg_quantity_parse(one, key->type, &size))
        gg_setup_reject_at(setup, node, "the %s matrix needs the unit of its numbers, such as unit: %s", key->name,
                           example);
    else
        return size;
    return NAN;
}

/* Row i, column j is the arc i -> j. Measured matrices hold 0 where a measurement is missing, so a latency or
 * bandwidth of 0 takes the value of the way back. */
static bool fill_arcs_from_matrix(gg_setup *setup, const gg_node *node, const gg_key *key, const gg_graph *graph,
                                  double *values) {
    matrix_settings given = {0};
    gg_named_matrix named;
    if (!gg_setup_read_map(setup, node, key->name, matrix_keys, &given) ||
        !gg_setup_read_pair_matrix(setup, given.matrix, (gg_pair_matrix_request){"matrix", .measurements = true},
                                   &named))
        return false;
    const bool quantity = key->type != GG_KEY_REAL;
    const gg_matrix matrix = named.matrix;
    const int n = matrix.columns;
    const double unit = read_matrix_unit(setup, node, key, given.unit, named.unit_type);
    if (isnan(unit))
        return false;
    if (matrix.rows != n || n < graph->nodes)
        return gg_setup_reject_at(setup, node, "the %s matrix is %d x %d, but there are %d agents", key->name,
                                  matrix.rows, n, graph->nodes);
    if (n > graph->nodes)
        gg_setup_note(setup, "the %s matrix has %d rows, of which the first %d are used", key->name, n, graph->nodes);
    int mirrored = 0;
    for (int j = 0; j < graph->nodes; j++)
        for (int arc = graph->in_start[j]; arc < graph->in_start[j + 1]; arc++) {
            const int i = graph->in_from[arc];
            double entry = matrix.values[(size_t)i * n + j], back = matrix.values[(size_t)j * n + i];
            if (isnan(entry) && (!quantity || !(back > 0)))
                return gg_setup_reject_at(
                    setup, node, "the %s matrix has no value from agent %d to agent %d, which the topology joins",
                    key->name, i, j);
            if (quantity && (entry == 0 || isnan(entry)) && back != 0 && !isnan(back)) {
                entry = back;
                mirrored++;
            }
            values[arc] = entry * unit * given.scale;
            if (values[arc] < 0 || (values[arc] == 0 && key->flags & GG_ABOVE_MIN) ||
                (key->max > 0 && values[arc] > key->max))
                return gg_setup_reject_at(setup, node, "row %d, column %d of the matrix is %s, which is no valid %s",
                                          i + 1, j + 1, gg_number_text(entry).text, key->name);
        }
    if (mirrored)
        gg_setup_note(setup, "%d entries of the %s matrix are 0 or blank, and take the value of the opposite direction",
                      mirrored, key->name);
    return true;
}

double *gg_spread_over_arcs(gg_setup *setup, const gg_node *node, const gg_key *key, const gg_topology *topology,
                            gg_file_values file) {
    double *values = GG_NEW(setup, double, topology->graph.arcs);
    if (gg_node_get(node, "matrix"))
        return fill_arcs_from_matrix(setup, node, key, &topology->graph, values) ? values : NULL;
    g_autofree double *per_edge = g_new(double, (size_t)topology->edges + 1);
    spread to = {setup, key, topology, topology->edges, per_edge};
    if (!(gg_spread_takes_file(node, file) ? fill_from_file(&to, node, file) : fill(&to, node)))
        return NULL;
    for (int arc = 0; arc < topology->graph.arcs; arc++)
        values[arc] = per_edge[topology->arc_edge[arc]];
    return values;
}
