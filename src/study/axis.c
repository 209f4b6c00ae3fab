#include "study/axis.h"

#include <math.h>

#include "base/limits.h"
#include "base/node.h"
#include "base/units.h"
#include "model/model.h"
#include "scenario/yaml.h"

static const struct {
    gg_key_type type;
    const char *symbol;
} dimensions[] = {{GG_KEY_REAL, ""}, {GG_KEY_TIME, "s"}, {GG_KEY_BANDWIDTH, "B/s"}, {GG_KEY_SIZE, "B"}};

/* The position among `dimensions` of the one that all values have, or -1. */
static int read_numbers(const gg_node *const *values, int count, double *numbers) {
    for (int d = 0; d < (int)G_N_ELEMENTS(dimensions); d++) {
        int i = 0;
        while (i < count && (d == 0 ? gg_number_parse(values[i]->text, &numbers[i])
                                    : gg_quantity_parse(values[i]->text, dimensions[d].type, &numbers[i])))
            i++;
        if (i == count)
            return d;
    }
    return -1;
}

const char *gg_axis_numbers(const gg_sweep_axis *axis, double *numbers) {
    int dimension = read_numbers(axis->values, axis->count, numbers);
    return dimension < 0 ? NULL : dimensions[dimension].symbol;
}

bool gg_axis_takes_only_whole_numbers(const char *path) {
    g_autoptr(GArray) catalog = gg_model_catalog();
    bool found = false;
    for (guint i = 0; i < catalog->len; i++) {
        const gg_entry *entry = &g_array_index(catalog, gg_entry, i);
        for (const gg_key *key = entry->keys; key && key->name; key++) {
            g_autofree char *name = g_strconcat(entry->section, *entry->section ? "." : "", key->name, NULL);
            if (g_ascii_strcasecmp(name, path) != 0)
                continue;
            if (key->type != GG_KEY_INT)
                return false;
            found = true;
        }
    }
    return found;
}

typedef struct {
    const gg_node *from, *to, *step;
    int64_t count;
    int scale;
} range;

enum { LINEAR, LOGARITHMIC };

static const gg_key range_keys[] = {
    {GG_KEY(range, from, NODE, NULL, "The first value.")},
    {GG_KEY(range, to, NODE, NULL, "The last value.")},
    {GG_KEY(range, count, INT, NULL, "How many values."), .min = 2, .max = GG_MAX_RUNS},
    {GG_KEY(range, step, NODE, NULL, "The distance between values.")},
    {GG_KEY(range, scale, CHOICE, "linear", "How the values are spaced."), .choices = "linear|log|logarithmic"},
    {0}};

/* Rewrites from, to and step in the unit of the first of them that has one, and returns that unit. */
static const char *in_common_unit(const gg_node *const *ends, int count, int dimension, double *numbers,
                                  gg_arena *arena) {
    for (int i = 0; i < count; i++) {
        char *unit;
        double one;
        g_ascii_strtod(ends[i]->text, &unit);
        unit += strspn(unit, " \t");
        if (*unit && gg_quantity_parse(gg_arena_printf(arena, "1%s", unit), dimensions[dimension].type, &one)) {
            for (int j = 0; j < count; j++)
                numbers[j] /= one;
            return unit;
        }
    }
    return "";
}

/* Values are rounded so that they read well, and each run uses exactly the value that its label shows. */
static void spread(gg_setup *setup, const gg_node *node, const range *given, const double *ends, const char *unit,
                   gg_sweep_axis *axis) {
    gg_arena *arena = setup->binding->arena;
    const gg_node **values = GG_ARENA_NEW(arena, const gg_node *, given->count);
    bool whole = gg_axis_takes_only_whole_numbers(axis->path);
    double from = ends[0], to = ends[1], last = (double)given->count - 1;
    double step = given->step ? copysign(ends[2], to - from) : (to - from) / last;
    bool coarse = given->scale != LINEAR && fabs(log(to / from)) / last > 1e-3;
    for (int i = 0; i < given->count; i++) {
        double value = given->scale != LINEAR ? from * pow(to / from, i / last) : from + i * step;
        if (given->scale == LINEAR && i > 0 && fabs(value) < 1e-9 * fabs(step))
            value = 0;
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        const char *format = whole ? "%.0f" : coarse && i > 0 && i < last ? "%.6g" : "%.12g";
        g_autofree char *text = g_strconcat(g_ascii_formatd(digits, sizeof digits, format, value), unit, NULL);
        if (axis->count == 0 || strcmp(values[axis->count - 1]->text, text) != 0)
            values[axis->count++] = gg_node_scalar(arena, node, text);
    }
    axis->values = values;
}

/* Whether a further axis with `count` values stays within the limits. */
static bool fits(gg_setup *setup, const GArray *axes, const gg_sweep_axis *axis, double count) {
    for (guint k = 0; k < axes->len; k++)
        count *= g_array_index(axes, gg_sweep_axis, k).count;
    return (count <= GG_MAX_RUNS && axes->len < GG_MAX_SWEPT_KEYS) ||
           gg_setup_reject_at(setup, axis->key, "with %s, %s passes the limit of %d runs or %d keys", axis->path,
                              axis->origin, GG_MAX_RUNS, GG_MAX_SWEPT_KEYS);
}

static bool read_range(gg_setup *setup, const gg_node *node, const GArray *axes, gg_sweep_axis *axis) {
    range given = {0};
    if (!gg_setup_read_map(setup, node, "a range", range_keys, &given))
        return false;
    if (!given.from || !given.to || !given.count == !given.step)
        return gg_setup_reject_at(setup, node,
                                  "a range needs from, to, and either count or step, as in "
                                  "{from: 1ms, to: 100ms, count: 5, scale: log}");
    const gg_node *ends[] = {given.from, given.to, given.step};
    double numbers[3] = {0};
    int count = given.step ? 3 : 2, dimension = read_numbers(ends, count, numbers);
    if (dimension < 0)
        return gg_setup_reject_at(setup, node,
                                  "this range goes from \"%.80s\" to \"%.80s\"; its ends and its step must all be "
                                  "numbers, or all be quantities of one kind, such as 1ms and 2s",
                                  given.from->text, given.to->text);
    const char *unit = in_common_unit(ends, count, dimension, numbers, setup->binding->arena);
    if (given.scale != LINEAR && (given.step || numbers[0] <= 0 || numbers[1] <= 0))
        return gg_setup_reject_at(setup, node, "a logarithmic range needs a count, and both ends above 0");
    if (given.step) {
        double steps = floor(fabs((numbers[1] - numbers[0]) / numbers[2]) + 1e-9);
        if (!(steps < GG_MAX_RUNS))
            return gg_setup_reject_at(setup, given.step, "a step of %.80s gives more than the limit of %d runs",
                                      given.step->text, GG_MAX_RUNS);
        given.count = (int64_t)steps + 1;
    }
    if (!fits(setup, axes, axis, (double)given.count))
        return false;
    spread(setup, node, &given, numbers, unit, axis);
    return true;
}

static bool joined_by_comma(const gg_node *left, const gg_node *right) {
    size_t digits = strspn(left->text, G_CSET_DIGITS);
    return digits > 0 && !left->text[digits] && g_ascii_isdigit(*right->text) && left->line == right->line &&
           right->column == left->column + (int)digits + 1;
}

/* YAML reads [0,05] as two values and [1,5, 2,5] as four, where their writer meant one and two.
 * Returns the position of the value before such a comma, or -1. */
static int find_decimal_comma(const gg_node *list) {
    bool paired = list->count >= 4 && list->count % 2 == 0;
    for (int i = 1; i < list->count; i++) {
        const char *text = list->items[i]->text;
        bool joined = joined_by_comma(list->items[i - 1], list->items[i]);
        if (joined && text[0] == '0' && g_ascii_isdigit(text[1]))
            return i - 1;
        paired &= joined == (i % 2 == 1) && list->items[i]->line == list->items[0]->line;
    }
    return paired ? 0 : -1;
}

static bool read_list(gg_setup *setup, const gg_node *node, gg_sweep_axis *axis) {
    if (gg_node_is_empty(node) || (node->kind != GG_NODE_SCALAR && node->count == 0))
        return gg_setup_reject_at(setup, node, "%s has no values; give a list, such as [1, 2], or a range", axis->path);
    int comma = find_decimal_comma(node);
    if (comma >= 0)
        return gg_setup_reject_at(
            setup, node->items[comma],
            "this comma separates two values; write decimals with a point, and put a space after each comma");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < node->count; i++) {
        const gg_node *value = node->items[i];
        if (!g_hash_table_add(seen,
                              value->kind == GG_NODE_SCALAR ? g_strdup(value->text) : gg_yaml_text(value, 0, NULL)))
            return gg_setup_reject_at(setup, value, "%s lists this value twice; for more seeds, use repeats",
                                      axis->path);
    }
    axis->count = node->count;
    axis->values = node->items;
    return true;
}

static bool is_range(const gg_node *node) {
    const gg_node *from = gg_node_get(node, "from"), *to = gg_node_get(node, "to");
    return (from && from->kind == GG_NODE_SCALAR) || (to && to->kind == GG_NODE_SCALAR);
}

static bool read_under(gg_setup *setup, const gg_node *map, const char *prefix, const char *origin, GArray *axes) {
    for (int i = 0; i < map->count; i++) {
        const gg_node *node = map->items[i];
        const char *path = gg_arena_printf(setup->binding->arena, "%s%s", prefix, map->keys[i]->text);
        if (node->kind == GG_NODE_MAP && node->count > 0 && !is_range(node)) {
            if (!read_under(setup, node, gg_arena_printf(setup->binding->arena, "%s.", path), origin, axes))
                return false;
            continue;
        }
        gg_sweep_axis axis = {path, origin, map->keys[i]};
        if (node->kind == GG_NODE_SCALAR && *node->text)
            axis = (gg_sweep_axis){path, origin, map->keys[i], 1, &map->items[i]};
        else if (!(is_range(node) ? read_range(setup, node, axes, &axis) : read_list(setup, node, &axis)))
            return false;
        if (!fits(setup, axes, &axis, axis.count))
            return false;
        g_array_append_val(axes, axis);
    }
    return true;
}

bool gg_axes_read(gg_setup *setup, const gg_node *map, const char *origin, GArray *axes) {
    if (!gg_node_is_empty(map) && map->kind != GG_NODE_MAP)
        return gg_setup_reject_at(setup, map, "%s must map keys to their values, as in {topology.kind: [ring, grid]}",
                                  origin);
    return gg_node_is_empty(map) || read_under(setup, map, "", origin, axes);
}
