/* What attributes' names mean, and reading their values. */
#include "graph/file_attributes.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/node.h"
#include "base/units.h"

/* Each attribute with a meaning takes memory for every edge. Any beyond this many are noted as unused. */
enum { MOST_MEANINGFUL = 32 };

typedef enum { TIME, LENGTH, RATE, SHARE, NO_UNIT } dimension;

static dimension dimension_of(gg_meaning meaning) {
    switch (meaning) {
    case GG_MEANS_LATENCY:
    case GG_MEANS_ROUND_TRIP:
    case GG_MEANS_WEIGHT:
        return TIME;
    case GG_MEANS_DISTANCE:
        return LENGTH;
    case GG_MEANS_BANDWIDTH:
    case GG_MEANS_UPLINK:
    case GG_MEANS_DOWNLINK:
        return RATE;
    case GG_MEANS_LOSS:
        return SHARE;
    default:
        return NO_UNIT;
    }
}

/* The size of a unit of the given dimension, or NaN. Lengths are measured in the seconds that light takes in fibre.
 * Minutes are left out, because "rtt_min" is the least round trip. */
static double size_of_unit(const char *unit, dimension wanted) {
    static const struct {
        dimension of;
        const char *names;
        double size;
    } units[] = {{TIME, " s sec secs seconds ", 1},
                 {TIME, " ms msec millis milliseconds ", 1e-3},
                 {TIME, " us µs μs usec microseconds ", 1e-6},
                 {TIME, " ns nanoseconds ", 1e-9},
                 {TIME, " ps ", 1e-12},
                 {LENGTH, " km ", 1e3 / GG_FIBRE_M_PER_S},
                 {LENGTH, " m ", 1 / GG_FIBRE_M_PER_S},
                 {LENGTH, " mi miles ", 1609.344 / GG_FIBRE_M_PER_S},
                 {SHARE, " % percent pct ", 0.01},
                 {SHARE, " probability rate ", 1}};
    g_autofree char *folded = g_ascii_strdown(unit, -1), *word = g_strdup_printf(" %s ", folded);
    for (size_t k = 0; k < G_N_ELEMENTS(units); k++)
        if (units[k].of == wanted && !strchr(unit, ' ') && strstr(units[k].names, word))
            return units[k].size;
    if (wanted != RATE || !g_ascii_isalpha(*unit))
        return NAN;
    g_autofree char *one = g_strconcat("1", unit, NULL);
    /* Names are often in one letter case, in which "mbps" and "MBPS" mean megabits. */
    if (g_str_has_suffix(unit, "bps") || g_str_has_suffix(unit, "BPS")) {
        one[1] = g_ascii_toupper(one[1]);
        memcpy(one + strlen(one) - 3, "bps", 4);
    }
    double size;
    return gg_quantity_parse(one, GG_KEY_BANDWIDTH, &size) ? size : NAN;
}

/* What follows `word` in `name`, or NULL. Letter case and separators are ignored, since igraph's GML has no
 * underscores. */
static const char *after_word(const char *name, const char *word) {
    for (; *word; word++, name++) {
        name += strspn(name, "_- ");
        if (g_ascii_tolower(*name) != *word)
            return NULL;
    }
    return name;
}

typedef struct {
    gg_meaning meaning;
    double scale;
} reading;

static reading reading_of_name(gg_owner owner, const char *name) {
    static const struct {
        const char *word;
        reading as;
    } known[] = {{"latency", {GG_MEANS_LATENCY}},
                 {"delay", {GG_MEANS_LATENCY}},
                 {"rtt", {GG_MEANS_ROUND_TRIP}},
                 {"weight", {GG_MEANS_WEIGHT}},
                 {"distance", {GG_MEANS_DISTANCE}},
                 {"dist", {GG_MEANS_DISTANCE}},
                 {"length", {GG_MEANS_DISTANCE}},
                 {"bandwidth", {GG_MEANS_BANDWIDTH}},
                 {"capacity", {GG_MEANS_BANDWIDTH}},
                 {"linkspeedraw", {GG_MEANS_BANDWIDTH, 1.0 / 8}},
                 {"loss", {GG_MEANS_LOSS, 1}},
                 {"packetloss", {GG_MEANS_LOSS, 1}},
                 {"label", {GG_MEANS_LABEL}},
                 {"name", {GG_MEANS_NAME}},
                 {"latitude", {GG_MEANS_LATITUDE, 1}},
                 {"lat", {GG_MEANS_LATITUDE, 1}},
                 {"longitude", {GG_MEANS_LONGITUDE, 1}},
                 {"long", {GG_MEANS_LONGITUDE, 1}},
                 {"lon", {GG_MEANS_LONGITUDE, 1}},
                 {"lng", {GG_MEANS_LONGITUDE, 1}},
                 {"hostbandwidthup", {GG_MEANS_UPLINK}},
                 {"bandwidthup", {GG_MEANS_UPLINK}},
                 {"uplink", {GG_MEANS_UPLINK}},
                 {"hostbandwidthdown", {GG_MEANS_DOWNLINK}},
                 {"bandwidthdown", {GG_MEANS_DOWNLINK}},
                 {"downlink", {GG_MEANS_DOWNLINK}}};
    for (size_t k = 0; k < G_N_ELEMENTS(known); k++) {
        const reading as = known[k].as;
        const char *rest =
            (as.meaning < GG_MEANS_LABEL) == (owner == GG_OF_EDGE) ? after_word(name, known[k].word) : NULL;
        /* "delays" and "weights" are plurals, and not in seconds. "latencys" is how igraph writes latency_s. */
        if (!rest || (g_ascii_strcasecmp(rest, "s") == 0 && strcmp(known[k].word, "latency") != 0))
            continue;
        g_autofree char *unit = g_strstrip(g_strdelimit(g_strdup(rest), "_-()[]", ' '));
        const double scale = *unit ? size_of_unit(unit, dimension_of(as.meaning)) : as.scale;
        if (!isnan(scale))
            return (reading){as.meaning, scale};
    }
    return (reading){GG_MEANS_NOTHING};
}

gg_meaning gg_attribute_meaning(gg_owner owner, const char *name) {
    return reading_of_name(owner, name).meaning;
}

/* A unit in topology.attributes also says what an edge's attribute is: "distance: ms" makes it a latency. */
static reading reading_of_unit(gg_owner owner, gg_meaning by_name, const char *unit) {
    static const gg_meaning of_edges[] = {
        [TIME] = GG_MEANS_LATENCY, [LENGTH] = GG_MEANS_DISTANCE, [RATE] = GG_MEANS_BANDWIDTH, [SHARE] = GG_MEANS_LOSS};
    for (dimension kind = TIME; kind < NO_UNIT; kind++) {
        const double scale = size_of_unit(unit, kind);
        if (!isnan(scale) && kind == dimension_of(by_name))
            return (reading){by_name, scale};
        if (!isnan(scale) && owner == GG_OF_EDGE)
            return (reading){of_edges[kind], scale};
    }
    return (reading){GG_MEANS_NOTHING};
}

bool gg_attributes_begin(gg_graph_file *file) {
    const gg_node *stated = file->settings->attributes;
    if (stated && stated->kind != GG_NODE_MAP)
        return gg_setup_reject_at(file->setup, stated,
                                  "attributes must be a map, such as {distance: km, capacity: bps}");
    for (int i = 0; stated && i < stated->count; i++)
        if (!gg_node_is(stated->items[i], "ignore") &&
            !reading_of_unit(GG_OF_EDGE, GG_MEANS_NOTHING, stated->items[i]->text).meaning)
            return gg_setup_reject_at(file->setup, stated->items[i],
                                      "the unit of %.80s is \"%.80s\"; expected a time (s, ms, us), a length (km, m, "
                                      "mi), a bandwidth (bps, Mbps, MBps), probability, percent or ignore",
                                      stated->keys[i]->text, stated->items[i]->text);
    gg_attributes *attributes = file->attributes = GG_ARENA_NEW(file->arena, gg_attributes, 1);
    attributes->all = gg_arena_keep(file->arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    for (int owner = 0; owner < 2; owner++)
        attributes->by_name[owner] =
            gg_arena_keep(file->arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
    return true;
}

double gg_graph_file_unit_s(const gg_graph_file *file) {
    static const double units_s[] = {0, 1, 1e-3, 1e-6};
    return units_s[file->settings->unit];
}

gg_attribute *gg_attribute_named(gg_graph_file *file, gg_owner owner, const char *name) {
    gg_attributes *attributes = file->attributes;
    gg_attribute *attribute = g_hash_table_lookup(attributes->by_name[owner], name);
    if (attribute)
        return attribute;
    const gg_node *unit = gg_node_get(file->settings->attributes, name);
    reading as = reading_of_name(owner, name);
    if (unit)
        as = reading_of_unit(owner, as.meaning, unit->text);
    /* A header in title case turns bps into Bps, which is eight times as much. */
    if (!unit && as.meaning && g_ascii_isupper(*name) &&
        (g_str_has_suffix(name, " Bps") || g_str_has_suffix(name, "_Bps")))
        gg_setup_note(file->setup,
                      "%s: %.80s is read in bytes per second; for bits, set topology.attributes: {%.80s: bps}",
                      file->name, name, name);
    if (as.meaning && ++attributes->meaningful > MOST_MEANINGFUL)
        as.meaning = GG_MEANS_NOTHING;
    attribute = GG_ARENA_NEW(file->arena, gg_attribute, 1);
    *attribute = (gg_attribute){
        gg_arena_printf(file->arena, "%s", name), owner, as.meaning, as.scale, .stated = unit != NULL, .fallback = NAN};
    if (as.meaning == GG_MEANS_LABEL || as.meaning == GG_MEANS_NAME)
        attribute->texts = gg_arena_keep(file->arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    else if (as.meaning)
        attribute->values =
            gg_arena_keep(file->arena, g_array_new(FALSE, FALSE, sizeof(double)), (GDestroyNotify)g_array_unref);
    g_hash_table_insert(attributes->by_name[owner], (void *)attribute->name, attribute);
    g_ptr_array_add(attributes->all, attribute);
    return attribute;
}

/* Reads a value that carries its own unit. Shadow writes a bandwidth as "8 Kbit", which is per second. */
static bool read_with_unit(const gg_attribute *attribute, const char *text, double *value) {
    const dimension kind = dimension_of(attribute->meaning);
    if (kind == TIME)
        return gg_quantity_parse(text, GG_KEY_TIME, value);
    if (kind == RATE)
        return gg_quantity_parse(text, GG_KEY_BANDWIDTH, value) ||
               (g_str_has_suffix(text, "bit") && gg_quantity_parse(text, GG_KEY_SIZE, value));
    const size_t digits = strspn(text, "+-.0123456789eE");
    g_autofree char *number = g_strndup(text, digits);
    if (!gg_number_parse(number, value))
        return false;
    *value *= size_of_unit(text + digits + strspn(text + digits, " "), kind);
    return !isnan(*value);
}

/* What the value should have been, or NULL if it is in range. NaN is in no range. */
static const char *check_range(gg_meaning meaning, double value) {
    if (meaning == GG_MEANS_LATITUDE)
        return fabs(value) <= 90 ? NULL : "expected degrees from -90 to 90";
    if (meaning == GG_MEANS_LONGITUDE)
        return fabs(value) <= 360 ? NULL : "expected degrees from -180 to 180";
    switch (dimension_of(meaning)) {
    case RATE:
        return value > 0 && isfinite(value) ? NULL : "expected a bandwidth above 0, such as 10Mbps";
    case SHARE:
        return value >= 0 && value <= 1 ? NULL : "expected a probability from 0 to 1";
    case LENGTH:
        return value >= 0 && isfinite(value) ? NULL : "expected a length of 0 or more, such as 80km";
    default:
        return value >= 0 && isfinite(value) ? NULL : "expected a time of 0 or more, such as 10ms";
    }
}

static double fail_value(gg_graph_file *file, gg_attribute *attribute, const char *text, const char *expected,
                         int line) {
    static const char *const advice[NO_UNIT + 1] = {[TIME] = "ms}, or set topology.unit",
                                                    [LENGTH] = "km}, or ms if it is a latency",
                                                    [RATE] = "bps}, or Mbps",
                                                    [SHARE] = "percent}",
                                                    [NO_UNIT] = "ignore}"};
    if (attribute->fault)
        return GG_FAULTY;
    gg_error error = {0};
    if (expected)
        gg_fail_in(&error, file->path, line, 0, "%.80s is \"%.80s\"; %s", attribute->name, text, expected);
    else
        gg_fail_in(&error, file->path, line, 0,
                   "%.80s is %.80s, without a unit; give one, as in topology.attributes: {%.80s: %s", attribute->name,
                   text, attribute->name, advice[dimension_of(attribute->meaning)]);
    attribute->fault = gg_arena_printf(file->setup->binding->arena, "%s", error.message);
    return GG_FAULTY;
}

static double read_value(gg_graph_file *file, gg_attribute *attribute, const char *text, int line) {
    const bool is_time = dimension_of(attribute->meaning) == TIME;
    double value, scale = attribute->scale;
    if (gg_number_parse(text, &value)) {
        if (scale == 0 && is_time) {
            scale = gg_graph_file_unit_s(file);
            attribute->took_unit = true;
        }
        if (scale == 0 && attribute->meaning == GG_MEANS_WEIGHT)
            return NAN;
        if (scale == 0 && value != 0)
            return fail_value(file, attribute, text, NULL, line);
        value *= scale;
    } else if (!read_with_unit(attribute, text, &value)) {
        value = NAN;
    }
    const char *expected = check_range(attribute->meaning, value);
    if (expected)
        return fail_value(file, attribute, text, expected, line);
    return attribute->meaning == GG_MEANS_ROUND_TRIP || (is_time && file->settings->round_trip) ? value / 2 : value;
}

void gg_attribute_store(gg_attribute *attribute, int number, double value) {
    static const double absent = NAN;
    attribute->present = true;
    while (attribute->values && attribute->values->len <= (guint)number)
        g_array_append_val(attribute->values, absent);
    if (attribute->values)
        g_array_index(attribute->values, double, number) = value;
}

void gg_attribute_set(gg_graph_file *file, gg_attribute *attribute, int number, const char *text, int line) {
    if (!*text || (attribute->values && gg_cell_is_missing(text)))
        return;
    attribute->present = true;
    if (attribute->values && number == GG_ALL_OTHERS) {
        attribute->fallback = read_value(file, attribute, text, line);
    } else if (attribute->values) {
        gg_attribute_store(attribute, number, read_value(file, attribute, text, line));
    } else if (attribute->texts && number != GG_ALL_OTHERS) {
        g_ptr_array_set_size(attribute->texts, MAX((int)attribute->texts->len, number + 1));
        attribute->texts->pdata[number] = gg_arena_printf(file->arena, "%s", text);
    }
}

double gg_attribute_value(const gg_attribute *attribute, int number) {
    const double own = (guint)number < attribute->values->len ? g_array_index(attribute->values, double, number) : NAN;
    return isnan(own) ? attribute->fallback : own;
}
