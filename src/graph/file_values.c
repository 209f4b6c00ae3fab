/* Collecting a file's nodes and edges, and reading their attributes. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/units.h"
#include "graph/file.h"

bool gg_survey_fail(gg_survey *survey, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gg_fail_in_v(survey->error, survey->path, line, 0, format, arguments);
    va_end(arguments);
    return false;
}

static int find_site(gg_survey *survey, const char *name, int line) {
    int place = GPOINTER_TO_INT(g_hash_table_lookup(survey->index, name)) - 1;
    if (place >= 0)
        return place;
    if (survey->sites->len >= GG_MAX_AGENTS) {
        gg_survey_fail(survey, line, "has more nodes than the limit of %d", GG_MAX_AGENTS);
        return -1;
    }
    char *copy = g_strdup(name);
    gg_site site = {.name = copy, .latitude = NAN, .longitude = NAN, .line = line};
    g_array_append_val(survey->sites, site);
    g_hash_table_insert(survey->index, copy, GINT_TO_POINTER(survey->sites->len));
    return (int)survey->sites->len - 1;
}

int gg_survey_declare(gg_survey *survey, const char *name, int line) {
    int place = find_site(survey, name, line);
    if (place < 0)
        return -1;
    gg_site *site = &g_array_index(survey->sites, gg_site, place);
    if (site->declared) {
        gg_survey_fail(survey, line, "the node \"%.80s\" is repeated from line %d; give each its own id", name,
                       site->line);
        return -1;
    }
    site->line = line;
    site->declared = true;
    site->declared_as = survey->declared++;
    return place;
}

bool gg_survey_connect_sites(gg_survey *survey, gg_pair pair, gg_wire wire, int line) {
    if (survey->pairs->len >= GG_MAX_EDGES)
        return gg_survey_fail(survey, line, "has more edges than the limit of %d", GG_MAX_EDGES);
    g_array_append_val(survey->pairs, pair);
    g_array_append_val(survey->wires, wire);
    return true;
}

bool gg_survey_connect(gg_survey *survey, const char *from, const char *to, gg_wire wire, int line) {
    int sender = find_site(survey, from, line), recipient = find_site(survey, to, line);
    return sender >= 0 && recipient >= 0 && gg_survey_connect_sites(survey, (gg_pair){sender, recipient}, wire, line);
}

/* The size of the unit in "_ms" or " (Mbps)"; 0 if there is no text, and NaN if it is no unit. */
static double scale_of(const char *suffix, int meaning) {
    g_autofree char *unit = g_strstrip(g_strdelimit(g_strdup(suffix), "_-()[]", ' '));
    if (!*unit)
        return 0;
    if (meaning == GG_LOSS)
        return strcmp(unit, "%") == 0 || g_ascii_strcasecmp(unit, "percent") == 0 ? 0.01 : NAN;
    /* Names are often in one letter case, in which "mbps" means megabits. */
    if (meaning == GG_BANDWIDTH && (g_str_has_suffix(unit, "bps") || g_str_has_suffix(unit, "BPS"))) {
        unit[0] = g_ascii_toupper(unit[0]);
        memcpy(unit + strlen(unit) - 3, "bps", 4);
    }
    g_autofree char *one = g_strconcat("1", unit, NULL);
    double scale;
    bool known = !g_ascii_isdigit(*unit) &&
                 gg_quantity_parse(one, meaning == GG_BANDWIDTH ? GG_KEY_BANDWIDTH : GG_KEY_TIME, &scale);
    return known ? scale : NAN;
}

gg_attribute gg_attribute_named(const char *name) {
    static const gg_attribute known[] = {
        {GG_LATENCY, 0, "latency"},     {GG_LATENCY, 0, "delay"},      {GG_ROUND_TRIP, 0, "rtt"},
        {GG_BANDWIDTH, 0, "bandwidth"}, {GG_BANDWIDTH, 0, "capacity"}, {GG_BANDWIDTH, 1.0 / 8, "LinkSpeedRaw"},
        {GG_LOSS, 1, "loss"},           {GG_LOSS, 1, "packet_loss"},   {GG_WEIGHT, 0, "weight"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(known); k++) {
        size_t length = strlen(known[k].name);
        if (g_ascii_strncasecmp(name, known[k].name, length) != 0 || g_ascii_isalnum(name[length]))
            continue;
        double scale = scale_of(name + length, known[k].meaning);
        if (!isnan(scale))
            return (gg_attribute){scale > 0 && known[k].meaning == GG_WEIGHT ? GG_LATENCY : known[k].meaning,
                                  scale > 0 ? scale : known[k].scale, name};
    }
    return (gg_attribute){GG_IGNORED, 0, name};
}

static bool read_latency(gg_survey *survey, gg_attribute attribute, const char *text, gg_wire *wire, int line) {
    double value;
    bool bare = gg_number_parse(text, &value), unitless = bare && attribute.scale == 0;
    if (attribute.meaning == GG_WEIGHT && (!isnan(wire->latency_s) || (unitless && survey->unit_s == 0))) {
        survey->unused_values |= isnan(wire->latency_s);
        return true;
    }
    if (unitless && survey->unit_s == 0 && value != 0)
        return gg_survey_fail(survey, line,
                              "%.80s is %.80s, without a unit; set topology.unit (s, ms or us), or write it as in 10ms",
                              attribute.name, text);
    survey->used_unit |= unitless;
    if (bare)
        value *= unitless ? survey->unit_s : attribute.scale;
    if ((!bare && !gg_quantity_parse(text, GG_KEY_TIME, &value)) || value < 0 || isinf(value))
        return gg_survey_fail(survey, line, "%.80s is \"%.80s\"; expected a time of 0 or more, such as 10ms",
                              attribute.name, text);
    wire->latency_s = attribute.meaning == GG_ROUND_TRIP || survey->draft->settings.round_trip ? value / 2 : value;
    return true;
}

static bool read_bandwidth(gg_survey *survey, gg_attribute attribute, const char *text, gg_wire *wire, int line) {
    double value;
    if (gg_number_parse(text, &value))
        value *= attribute.scale;
    else if (!gg_quantity_parse(text, GG_KEY_BANDWIDTH, &value))
        value = 0;
    wire->bandwidth = value;
    return (value > 0 && isfinite(value)) ||
           gg_survey_fail(survey, line,
                          "%.80s is \"%.80s\"; expected more than 0, with a unit in the value (10Mbps) or in the name "
                          "(bandwidth_Mbps)",
                          attribute.name, text);
}

bool gg_survey_edge_value(gg_survey *survey, gg_attribute attribute, const char *text, gg_wire *wire, int line) {
    if (attribute.meaning == GG_IGNORED || !*text)
        return true;
    if (attribute.meaning == GG_BANDWIDTH)
        return read_bandwidth(survey, attribute, text, wire, line);
    if (attribute.meaning != GG_LOSS)
        return read_latency(survey, attribute, text, wire, line);
    bool read = gg_number_parse(text, &wire->loss);
    wire->loss *= attribute.scale;
    return (read && wire->loss >= 0 && wire->loss <= 1) ||
           gg_survey_fail(survey, line, "%.80s is \"%.80s\"; expected a probability from 0 to 1", attribute.name, text);
}

static bool is_named(const char *name, const char *full, const char *brief) {
    return g_ascii_strcasecmp(name, full) == 0 || g_ascii_strcasecmp(name, brief) == 0;
}

bool gg_survey_node_value(gg_survey *survey, const char *name, const char *text, gg_site *site, int line) {
    bool latitude = is_named(name, "latitude", "lat");
    if (*text && is_named(name, "label", "name"))
        site->label = gg_arena_printf(survey->arena, "%s", text);
    if (!*text || !(latitude || is_named(name, "longitude", "lon") || is_named(name, "lng", "long")))
        return true;
    double *degrees = latitude ? &site->latitude : &site->longitude;
    if (g_ascii_strcasecmp(text, "nan") == 0) /* how igraph writes a missing value */
        return true;
    return (gg_number_parse(text, degrees) && fabs(*degrees) <= (latitude ? 90 : 360)) ||
           gg_survey_fail(survey, line, "%.80s is \"%.80s\"; expected degrees from %s", name, text,
                          latitude ? "-90 to 90" : "-180 to 180");
}

/* Along the great circle, by the haversine formula, at the speed of light in fibre. */
static double flight_time_s(const gg_topology *topology, int a, int b) {
    const double radians = M_PI / 180, earth_radius_km = 6371, speed_km_s = 200000;
    double north = sin((topology->latitude[a] - topology->latitude[b]) * radians / 2);
    double east = sin((topology->longitude[a] - topology->longitude[b]) * radians / 2);
    double h =
        north * north + cos(topology->latitude[a] * radians) * cos(topology->latitude[b] * radians) * east * east;
    return 2 * asin(sqrt(h > 1 ? 1 : h)) * earth_radius_km / speed_km_s;
}

void gg_latency_from_coordinates(gg_setup *setup, const char *file_name, const gg_topology *topology,
                                 double *latency_s) {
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
    qsort(known, (size_t)count, sizeof *known, gg_compare_doubles);
    double median = (known[(count - 1) / 2] + known[count / 2]) / 2;
    for (int e = 0; e < topology->edges; e++)
        latency_s[e] = isnan(latency_s[e]) ? median : latency_s[e];
    for (int i = 0; i < topology->graph.nodes; i++)
        unplaced += isnan(topology->latitude[i]);
    gg_setup_note(setup,
                  "%s: %d of the %d nodes have no coordinates, so the file's latency for their %d edges is the "
                  "median of the others, %s",
                  file_name, unplaced, topology->graph.nodes, topology->edges - count,
                  gg_quantity_text(median, GG_KEY_TIME).text);
}
