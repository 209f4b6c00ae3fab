/* From a file's attributes to the topology's labels, coordinates, latencies, bandwidths and losses. */
#include <math.h>
#include <string.h>

#include "base/node.h"
#include "base/units.h"
#include "graph/file_attributes.h"

/* One quantity for each agent or edge. */
typedef struct {
    int count;
    double *values;    /* NaN where there is none */
    const char *fault; /* why some value could not be had, or NULL */
} quantity;

static quantity new_quantity(const gg_graph_file *file, int count) {
    quantity made = {count, GG_NEW(file->setup, double, count)};
    for (int k = 0; k < count; k++)
        made.values[k] = NAN;
    return made;
}

/* The values, or NULL if there is a fault or all are missing. */
static const double *values_of(quantity found) {
    for (int k = 0; !found.fault && k < found.count; k++)
        if (!isnan(found.values[k]))
            return found.values;
    return NULL;
}

/* The attributes that have one meaning, ended by NULL. */
static gg_attribute **with_meaning(const gg_graph_file *file, gg_meaning meaning) {
    const GPtrArray *all = file->attributes->all;
    gg_attribute **found = GG_ARENA_NEW(file->arena, gg_attribute *, all->len + 1), **next = found;
    for (guint i = 0; i < all->len; i++)
        if (((gg_attribute *)all->pdata[i])->meaning == meaning)
            *next++ = all->pdata[i];
    return found;
}

/* The value that the attributes give one node or edge, or NaN. They must not contradict each other, and one that
 * cannot be read counts only where no other gives the value. */
static double value_from(const gg_graph_file *file, gg_attribute **attributes, int number, const char **fault) {
    const gg_attribute *source = NULL, *faulty = NULL;
    double value = NAN;
    for (; *attributes; attributes++) {
        const double own = gg_attribute_value(*attributes, number);
        if (own == GG_FAULTY) {
            faulty = *attributes;
        } else if (!isnan(own)) {
            if (source && fabs(own - value) > 1e-9 * fabs(value) && !*fault)
                *fault = gg_arena_printf(file->setup->binding->arena,
                                         "%s: the attributes %.80s and %.80s disagree; leave one out, as in "
                                         "topology.attributes: {%.80s: ignore}",
                                         file->path, source->name, (*attributes)->name, (*attributes)->name);
            source = *attributes;
            value = own;
            (*attributes)->used = true;
        }
    }
    if (!source && faulty && !*fault)
        *fault = faulty->fault;
    return value;
}

static quantity of_agents(const gg_graph_file *file, gg_meaning meaning, int agents, const int *node_numbers) {
    gg_attribute **attributes = with_meaning(file, meaning);
    quantity found = new_quantity(file, agents);
    for (int i = 0; i < agents; i++)
        found.values[i] = value_from(file, attributes, node_numbers[i], &found.fault);
    return found;
}

/* Each of the file's edges takes its value from the first of the meanings that gives one. Parallel edges merge into the
 * `best` of theirs. */
static quantity of_edges(const gg_graph_file *file, gg_meaning first, gg_meaning last, double (*best)(double, double),
                         int edges, const int *edge_of) {
    gg_attribute **attributes[GG_MEANS_LABEL];
    for (gg_meaning meaning = first; meaning <= last; meaning++)
        attributes[meaning] = with_meaning(file, meaning);
    quantity found = new_quantity(file, edges);
    for (int p = 0; p < (int)file->pairs->len; p++) {
        double value = NAN;
        for (gg_meaning meaning = first; edge_of[p] >= 0 && isnan(value) && meaning <= last; meaning++)
            value = value_from(file, attributes[meaning], p, &found.fault);
        if (!isnan(value))
            found.values[edge_of[p]] = best(found.values[edge_of[p]], value);
    }
    return found;
}

static const char *label_of(const gg_graph_file *file, gg_attribute **const attributes[2], int agent, int number) {
    for (int k = 0; k < 2; k++)
        for (gg_attribute **attribute = attributes[k]; *attribute; attribute++)
            if ((guint)number < (*attribute)->texts->len && (*attribute)->texts->pdata[number]) {
                (*attribute)->used = true;
                return (*attribute)->texts->pdata[number];
            }
    return g_array_index(file->nodes, gg_file_node, agent).name;
}

static const char *const *labels_of(const gg_graph_file *file, int agents, const int *node_numbers) {
    gg_attribute **const attributes[] = {with_meaning(file, GG_MEANS_LABEL), with_meaning(file, GG_MEANS_NAME)};
    const char **labels = GG_NEW(file->setup, const char *, agents);
    for (int i = 0; i < agents; i++) {
        char *label = g_utf8_make_valid(label_of(file, attributes, i, node_numbers[i]), -1);
        for (char *c = label; *c; c = g_utf8_next_char(c)) { /* XML cannot hold these characters. */
            gunichar character = g_utf8_get_char(c);
            if (g_unichar_iscntrl(character) || character == 0xFFFE || character == 0xFFFF)
                memset(c, ' ', (size_t)g_unichar_to_utf8(character, NULL));
        }
        labels[i] = gg_arena_keep(file->setup->binding->arena, label, g_free);
    }
    return labels;
}

/* Returns why the coordinates cannot be used, or NULL. Some collections keep positions in a plane under these names. */
static const char *place_agents(const gg_graph_file *file, const int *node_numbers, gg_topology *topology) {
    const int agents = topology->graph.nodes;
    quantity latitude = of_agents(file, GG_MEANS_LATITUDE, agents, node_numbers);
    quantity longitude = of_agents(file, GG_MEANS_LONGITUDE, agents, node_numbers);
    for (int i = 0; i < agents; i++)
        if (isnan(latitude.values[i] + longitude.values[i]))
            latitude.values[i] = longitude.values[i] = NAN;
    latitude.fault = longitude.fault = latitude.fault ? latitude.fault : longitude.fault;
    topology->latitude = values_of(latitude);
    topology->longitude = values_of(longitude);
    for (guint i = 0; !topology->latitude && i < file->attributes->all->len; i++) {
        gg_attribute *attribute = file->attributes->all->pdata[i];
        attribute->used &= attribute->meaning != GG_MEANS_LATITUDE && attribute->meaning != GG_MEANS_LONGITUDE;
    }
    return latitude.fault;
}

/* Along the great circle, by the haversine formula, at the speed of light in fibre. */
static double flight_time_s(const gg_topology *topology, int a, int b) {
    const double radians = M_PI / 180, earth_radius_km = 6371;
    double north = sin((topology->latitude[a] - topology->latitude[b]) * radians / 2);
    double east = sin((topology->longitude[a] - topology->longitude[b]) * radians / 2);
    double h =
        north * north + cos(topology->latitude[a] * radians) * cos(topology->latitude[b] * radians) * east * east;
    return 2 * asin(sqrt(h > 1 ? 1 : h)) * earth_radius_km / (GG_FIBRE_M_PER_S / 1e3);
}

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Gives edges without a latency one from their ends' coordinates, or else the median of the others. */
static void add_flight_times(const gg_graph_file *file, const gg_topology *topology, double *latency_s) {
    g_autofree double *known = g_new(double, (size_t)topology->edges + 1);
    int count = 0, unplaced = 0;
    for (int e = 0; e < topology->edges; e++) {
        if (isnan(latency_s[e]))
            latency_s[e] = flight_time_s(topology, topology->from[e], topology->to[e]);
        if (!isnan(latency_s[e]))
            known[count++] = latency_s[e];
    }
    if (count == 0 || count == topology->edges)
        return;
    qsort(known, (size_t)count, sizeof *known, ascending);
    const double median = (known[(count - 1) / 2] + known[count / 2]) / 2;
    for (int e = 0; e < topology->edges; e++)
        latency_s[e] = isnan(latency_s[e]) ? median : latency_s[e];
    for (int i = 0; i < topology->graph.nodes; i++)
        unplaced += isnan(topology->latitude[i]);
    gg_setup_note(file->setup,
                  "%s: %d of the %d nodes have no coordinates, so the file's latency for their %d edges is the "
                  "median of the others, %s",
                  file->name, unplaced, topology->graph.nodes, topology->edges - count,
                  gg_quantity_text(median, GG_KEY_TIME).text);
}

static quantity find_latencies(const gg_graph_file *file, const gg_topology *topology, const char *coordinate_fault,
                               const int *edge_of) {
    /* Coordinates come before a distance, unless the user asks for the distance by giving its unit. */
    bool by_distance = !topology->latitude;
    for (gg_attribute **distance = with_meaning(file, GG_MEANS_DISTANCE); *distance; distance++)
        by_distance |= (*distance)->stated;
    quantity latency = of_edges(file, GG_MEANS_LATENCY, by_distance ? GG_MEANS_DISTANCE : GG_MEANS_WEIGHT, fmin,
                                topology->edges, edge_of);
    if (topology->latitude && !latency.fault)
        add_flight_times(file, topology, latency.values);
    for (int e = 0; !latency.fault && e < topology->edges; e++)
        if (isnan(latency.values[e]))
            latency.fault = coordinate_fault;
    return latency;
}

static void note_unused_attributes(const gg_graph_file *file, gg_owner owner, const gg_topology *topology) {
    enum { MOST_NAMED = 12 };
    g_autoptr(GString) names = g_string_new(NULL);
    int count = 0;
    for (guint i = 0; i < file->attributes->all->len; i++) {
        const gg_attribute *attribute = file->attributes->all->pdata[i];
        if (attribute->owner != owner || !attribute->present || attribute->used || attribute->stated)
            continue;
        if (attribute->meaning == GG_MEANS_WEIGHT && !attribute->fault && !topology->latency_s)
            gg_setup_note(file->setup,
                          "%s: its numbers only say who is joined; if they are latencies, set topology.unit",
                          file->name);
        else if (++count <= MOST_NAMED)
            g_string_append_printf(names, "%s%.40s", count > 1 ? ", " : "", attribute->name);
    }
    if (count > 0)
        gg_setup_note(file->setup, "%s: these attributes of its %s are not used: %s%s", file->name,
                      owner == GG_OF_EDGE ? "edges" : "nodes", names->str, count > MOST_NAMED ? ", ..." : "");
}

static void note_unused_keys(const gg_graph_file *file, const gg_topology *topology) {
    const GPtrArray *all = file->attributes->all;
    bool took_unit = false;
    for (guint i = 0; i < all->len; i++)
        took_unit |= ((const gg_attribute *)all->pdata[i])->took_unit;
    if (file->settings->unit && !took_unit)
        gg_setup_unused(file->setup, "unit");
    if (file->settings->round_trip && !topology->latency_s)
        gg_setup_unused(file->setup, "round_trip");
    const gg_node *stated = file->settings->attributes;
    for (int k = 0; stated && k < stated->count; k++) {
        bool found = false;
        for (guint i = 0; i < all->len; i++) {
            const gg_attribute *attribute = all->pdata[i];
            found |= gg_node_is(stated->keys[k], attribute->name) &&
                     (attribute->used || gg_node_is(stated->items[k], "ignore"));
        }
        if (!found)
            gg_setup_note(file->setup, "topology.attributes names %.80s, but no value of %s comes from it",
                          stated->keys[k]->text, file->name);
    }
}

void gg_attributes_apply(gg_graph_file *file, const int *node_numbers, const int *edge_of, gg_topology *topology) {
    const int agents = topology->graph.nodes, edges = topology->edges;
    topology->labels = labels_of(file, agents, node_numbers);
    const quantity latency = find_latencies(file, topology, place_agents(file, node_numbers, topology), edge_of);
    const quantity bandwidth = of_edges(file, GG_MEANS_BANDWIDTH, GG_MEANS_BANDWIDTH, fmax, edges, edge_of);
    const quantity loss = of_edges(file, GG_MEANS_LOSS, GG_MEANS_LOSS, fmin, edges, edge_of);
    const quantity uplink = of_agents(file, GG_MEANS_UPLINK, agents, node_numbers);
    const quantity downlink = of_agents(file, GG_MEANS_DOWNLINK, agents, node_numbers);
    topology->latency_s = values_of(latency);
    topology->bandwidth = values_of(bandwidth);
    topology->loss = values_of(loss);
    topology->uplink = values_of(uplink);
    topology->downlink = values_of(downlink);
    topology->faults = (gg_file_faults){latency.fault, bandwidth.fault, loss.fault, uplink.fault, downlink.fault};
    note_unused_attributes(file, GG_OF_EDGE, topology);
    note_unused_attributes(file, GG_OF_NODE, topology);
    note_unused_keys(file, topology);
}
