#include "study/plan.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/node.h"
#include "base/units.h"
#include "scenario/yaml.h"

enum { DEFAULT_MOST_REPEATS = 200 };

#define AXIS(axes, i) (&g_array_index(axes, gg_sweep_axis, i))

bool gg_path_within(const char *path, const char *outer) {
    size_t length = strlen(outer);
    return g_ascii_strncasecmp(path, outer, length) == 0 && (path[length] == '\0' || path[length] == '.');
}

bool gg_plan_owns(const char *path) {
    return gg_path_within(path, "repeats") || gg_path_within(path, "sweep") || gg_path_within(path, "variants");
}

static GArray *new_array(gg_arena *arena, size_t item_size) {
    return gg_arena_keep(arena, g_array_new(FALSE, FALSE, (guint)item_size), (GDestroyNotify)g_array_unref);
}

static int combinations_of(const GArray *axes) {
    int product = 1;
    for (guint i = 0; i < axes->len; i++)
        product *= AXIS(axes, i)->count;
    return product;
}

/* A key with two values in one run would make one of its labels untrue. */
static bool check_keys(gg_setup *setup, const gg_plan *plan, const gg_variant *variant) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GArray *groups[] = {plan->sweep, variant->settings, variant->tune};
    for (size_t g = 0; g < G_N_ELEMENTS(groups); g++)
        for (guint i = 0; i < groups[g]->len; i++) {
            const gg_sweep_axis *axis = AXIS(groups[g], i);
            char *folded = g_ascii_strdown(axis->path, -1);
            const gg_sweep_axis *earlier = g_hash_table_lookup(seen, folded);
            g_hash_table_insert(seen, folded, (void *)axis);
            if (gg_plan_owns(axis->path))
                return gg_setup_reject_at(setup, axis->key,
                                          "%.80s is the same for the whole study; set it at the top level", axis->path);
            if (earlier)
                return gg_setup_reject_at(setup, axis->key, "%.80s is set in both %s and %s; keep one of them",
                                          axis->path, earlier->origin, axis->origin);
        }
    return true;
}

static bool add_variant(gg_setup *setup, gg_plan *plan, const gg_node *name, const gg_node *map) {
    gg_arena *arena = setup->binding->arena;
    gg_variant variant = {name ? name->text : NULL, new_array(arena, sizeof(gg_sweep_axis)),
                          new_array(arena, sizeof(gg_sweep_axis)), plan->cells_per_combination};
    const char *origin = name ? gg_arena_printf(arena, "variants.%s", name->text) : "";
    if (map && !gg_node_is_empty(map) && (map->kind != GG_NODE_MAP || map->count > GG_MAX_SWEPT_KEYS))
        return gg_setup_reject_at(setup, map,
                                  "%.80s must be a map of at most %d keys, such as {algorithm.kind: gossip}", origin,
                                  GG_MAX_SWEPT_KEYS);
    for (int i = 0; map && i < map->count; i++) {
        gg_sweep_axis setting = {map->keys[i]->text, origin, map->keys[i], 1, &map->items[i]};
        if (!gg_node_is(setting.key, "tune"))
            g_array_append_val(variant.settings, setting);
        else if (!gg_axes_read(setup, map->items[i], gg_arena_printf(arena, "%s.tune", origin), variant.tune))
            return false;
    }
    plan->cells_per_combination += combinations_of(variant.tune);
    g_array_append_val(plan->variants, variant);
    double runs =
        (double)combinations_of(plan->sweep) * plan->cells_per_combination * MAX(plan->repeats, plan->most_repeats);
    if (runs > GG_MAX_RUNS)
        return gg_setup_reject_at(setup, name ? name : gg_node_get(plan->root, "sweep"),
                                  "this makes %.0f runs, repeats included; the limit is %d", runs, GG_MAX_RUNS);
    return check_keys(setup, plan, &variant);
}

static bool read_variants(gg_setup *setup, gg_plan *plan, const gg_node *map) {
    if (!gg_node_is_empty(map) && map->kind != GG_NODE_MAP)
        return gg_setup_reject_at(setup, map,
                                  "variants must map names to settings, as in {ours: {algorithm.kind: gossip}}");
    if (!map || map->count == 0)
        return add_variant(setup, plan, NULL, NULL);
    for (int i = 0; i < map->count; i++)
        if (!add_variant(setup, plan, map->keys[i], map->items[i]))
            return false;
    return true;
}

static bool read_seed_offsets(gg_setup *setup, const gg_node *list, gg_plan *plan) {
    static const gg_key key = {.name = "repeats", .type = GG_KEY_INT, .max = G_MAXINT};
    if (list->count == 0 || list->count > GG_MAX_RUNS)
        return gg_setup_reject_at(setup, list, "repeats lists %d numbers; it needs from 1 to %d", list->count,
                                  GG_MAX_RUNS);
    int *offsets = GG_ARENA_NEW(setup->binding->arena, int, list->count);
    for (int i = 0; i < list->count; i++) {
        int64_t offset;
        if (!gg_setup_read(setup, list->items[i], &key, &offset))
            return false;
        offsets[i] = (int)offset;
        if (i == 0 ? offset != 0 : offset <= offsets[i - 1])
            return gg_setup_reject_at(setup, list->items[i],
                                      "a list of repeats gives what each adds to the seed, so it must rise from 0, as "
                                      "in [0, 1, 100]; for one count, write repeats: N");
    }
    plan->repeats = list->count;
    plan->seed_offsets = offsets[list->count - 1] == list->count - 1 ? NULL : offsets;
    return true;
}

static bool read_repeats(gg_setup *setup, const gg_node *given, gg_plan *plan) {
    static const gg_key count_key = {
        .name = "repeats", .type = GG_KEY_INT, .min = 1, .max = GG_MAX_RUNS, .flags = GG_OR_AUTO};
    static const gg_key auto_keys[] = {
        {.name = "most", .type = GG_KEY_INT, .min = GG_FIRST_AUTO_REPEATS, .max = GG_MAX_RUNS}, {0}};
    if (given && given->kind == GG_NODE_LIST)
        return read_seed_offsets(setup, given, plan);
    bool is_map = given && given->kind == GG_NODE_MAP, automatic = is_map || gg_node_is(given, "auto");
    int64_t count = automatic ? DEFAULT_MOST_REPEATS : 1;
    if (is_map ? !gg_setup_read_map(setup, given, "repeats", auto_keys, &count)
               : given && !automatic && !gg_setup_read(setup, given, &count_key, &count))
        return false;
    plan->repeats = automatic ? GG_FIRST_AUTO_REPEATS : (int)count;
    plan->most_repeats = automatic ? (int)count : 0;
    return true;
}

gg_plan *gg_plan_read(gg_arena *arena, const gg_node *root, gg_error *error) {
    gg_setup setup;
    gg_plan *plan = GG_ARENA_NEW(arena, gg_plan, 1);
    *plan = (gg_plan){root, new_array(arena, sizeof(gg_sweep_axis)), new_array(arena, sizeof(gg_variant))};
    if (!gg_setup_open(&setup, gg_binding_new(arena, error), root, "", 0) ||
        !read_repeats(&setup, gg_node_get(root, "repeats"), plan))
        return NULL;
    if (!gg_axes_read(&setup, gg_node_get(root, "sweep"), "sweep", plan->sweep) ||
        !read_variants(&setup, plan, gg_node_get(root, "variants")))
        return NULL;
    plan->cells = combinations_of(plan->sweep) * plan->cells_per_combination;
    plan->runs = plan->cells * plan->repeats;
    if (plan->most_repeats && combinations_of(plan->sweep) == 1 && plan->variants->len == 1) {
        gg_fail_at(error, gg_node_get(root, "repeats"),
                   "repeats: auto adds seeds until a winner is clear, but there is nothing to compare; add a sweep or "
                   "variants, or give a number");
        return NULL;
    }
    return plan;
}

static void add_values(GPtrArray *values, const gg_node *node) {
    if (node->kind == GG_NODE_SCALAR)
        g_ptr_array_add(values, (void *)node);
    for (int i = 0; i < node->count; i++)
        add_values(values, node->items[i]);
}

GPtrArray *gg_plan_values(const gg_plan *plan) {
    GPtrArray *values = g_ptr_array_new();
    add_values(values, plan->root);
    return values;
}

bool gg_plan_has_run(const gg_plan *plan, int run, gg_error *error) {
    return (run >= 0 && run < plan->runs) ||
           gg_fail(error, GG_BAD_INPUT, "there is no run %d; the runs are numbered from 0 to %d", run, plan->runs - 1);
}

static void add_edits(gg_plan_cell *cell, const GArray *axes, int combination) {
    for (guint i = axes->len; i-- > 0; combination /= AXIS(axes, i)->count)
        cell->edits[cell->count + i] =
            (gg_edit){AXIS(axes, i), AXIS(axes, i)->values[combination % AXIS(axes, i)->count]};
    cell->count += (int)axes->len;
}

gg_plan_cell gg_plan_cell_at(const gg_plan *plan, int cell, gg_arena *arena) {
    int within = cell % plan->cells_per_combination;
    const gg_variant *variant = &g_array_index(plan->variants, gg_variant, 0);
    for (guint left = plan->variants->len; left > 1; left -= left / 2)
        if (variant[left / 2].first_cell <= within)
            variant += left / 2;
    gg_plan_cell result = {
        variant, 0, GG_ARENA_NEW(arena, gg_edit, plan->sweep->len + variant->tune->len + variant->settings->len)};
    add_edits(&result, plan->sweep, cell / plan->cells_per_combination);
    add_edits(&result, variant->tune, within - variant->first_cell);
    add_edits(&result, variant->settings, 0);
    return result;
}

/* Returns the value with which a cell replaces the scenario's seed, or NULL. */
static const gg_node *seed_set_by(const gg_plan *plan, int number) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_plan_cell cell = gg_plan_cell_at(plan, number, arena);
    for (int i = 0; i < cell.count; i++)
        if (gg_path_within("seed", cell.edits[i].axis->path))
            return cell.edits[i].value;
    return NULL;
}

bool gg_plan_sets_seeds(const gg_plan *plan) {
    for (guint v = 0; v < plan->variants->len; v++)
        if (seed_set_by(plan, g_array_index(plan->variants, gg_variant, v).first_cell))
            return true;
    return false;
}

int64_t gg_plan_cell_seed(const gg_plan *plan, int cell) {
    const gg_node *given = seed_set_by(plan, cell) ?: gg_node_get(plan->root, "seed");
    double seed = 1;
    if (given)
        gg_number_parse(given->text, &seed);
    return (int64_t)CLAMP(seed, 0, 1e18);
}

int gg_plan_seed_offset(const gg_plan *plan, int run) {
    return plan->seed_offsets ? plan->seed_offsets[run % plan->repeats] : run % plan->repeats;
}

static int depth_of(const gg_edit *edit) {
    int dots = 0;
    for (const char *c = edit->axis->path; *c; c++)
        dots += *c == '.';
    return dots;
}

gg_model *gg_plan_build(const gg_plan *plan, const gg_node *root, int run, const gg_engine_choice *engine,
                        gg_arena *arena, const gg_node **tree, gg_error *error) {
    gg_plan_cell cell = gg_plan_cell_at(plan, run / plan->repeats, arena);
    for (int depth = 0, left = cell.count; left > 0 && root; depth++)
        for (const gg_edit *edit = cell.edits; edit < cell.edits + cell.count && root; edit++)
            if (depth_of(edit) == depth) {
                root = gg_node_with(arena, root, edit->axis->path, edit->axis->key, edit->value, error);
                left--;
            }
    if (tree)
        *tree = root;
    return root
               ? gg_model_build(
                     root, (gg_model_options){gg_plan_seed_offset(plan, run), engine ? *engine : (gg_engine_choice){0}},
                     error)
               : NULL;
}

static char *label_of(const gg_node *value, GHashTable *labels) {
    const char *label = labels ? g_hash_table_lookup(labels, value) : NULL;
    return value->kind == GG_NODE_SCALAR ? g_utf8_make_valid(label ? label : value->text, -1)
                                         : gg_yaml_text(value, 0, labels);
}

void gg_plan_blame(const gg_plan *plan, int run, gg_error *error) {
    if (plan->runs == 1)
        return;
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_plan_cell cell = gg_plan_cell_at(plan, run / plan->repeats, arena);
    g_autoptr(GString) message = g_string_new(error->message);
    g_string_append_printf(message, "\n  in run %d", run);
    if (cell.variant->name)
        g_string_append_printf(message, ", variant %.80s", cell.variant->name);
    for (int i = 0; i < cell.count - (int)cell.variant->settings->len; i++) {
        g_autofree char *label = label_of(cell.edits[i].value, NULL);
        g_string_append_printf(message, ", %.80s=%.80s", cell.edits[i].axis->path, label);
    }
    if (plan->repeats > 1)
        g_string_append_printf(message, ", repeat %d", run % plan->repeats);
    gg_code code = error->code;
    error->code = GG_OK;
    gg_fail(error, code, "%s", message->str);
}

static json_t *label_json(const gg_node *value, GHashTable *labels) {
    g_autofree char *label = label_of(value, labels);
    return json_string(label);
}

static json_t *axis_json(const gg_sweep_axis *axis, GHashTable *labels) {
    g_autofree double *numbers = g_new(double, axis->count);
    const char *unit = gg_axis_numbers(axis, numbers);
    json_t *values = json_array(), *known = unit ? json_array() : json_null();
    for (int i = 0; i < axis->count; i++) {
        json_array_append_new(values, label_json(axis->values[i], labels));
        if (unit)
            json_array_append_new(known, json_real(numbers[i]));
    }
    return json_pack("{ss so so ss}", "key", axis->path, "values", values, "numbers", known, "unit", unit ? unit : "");
}

void gg_plan_describe_seeds(const gg_plan *plan, json_t *object) {
    json_object_update_new(object, json_pack("{si si}", "runs", plan->runs, "repeats", plan->repeats));
    json_object_set_new(object, "seed_offsets", plan->seed_offsets ? json_array() : json_null());
    for (int r = 0; plan->seed_offsets && r < plan->repeats; r++)
        json_array_append_new(json_object_get(object, "seed_offsets"), json_integer(plan->seed_offsets[r]));
    for (int c = 0; c < plan->cells; c++)
        json_object_set_new(json_array_get(json_object_get(object, "cells"), (size_t)c), "seed",
                            json_integer(gg_plan_cell_seed(plan, c)));
}

void gg_plan_describe(const gg_plan *plan, GHashTable *labels, json_t *object) {
    json_t *swept = json_array(), *cells = json_array();
    for (guint i = 0; i < plan->sweep->len; i++)
        json_array_append_new(swept, axis_json(AXIS(plan->sweep, i), labels));
    g_autoptr(gg_arena) arena = gg_arena_new();
    for (int c = 0; c < plan->cells; c++) {
        gg_plan_cell cell = gg_plan_cell_at(plan, c, arena);
        json_t *values = json_array(), *tuned = json_object();
        for (guint i = 0; i < plan->sweep->len + cell.variant->tune->len; i++)
            if (i < plan->sweep->len)
                json_array_append_new(values, label_json(cell.edits[i].value, labels));
            else
                json_object_set_new(tuned, cell.edits[i].axis->path, label_json(cell.edits[i].value, labels));
        json_array_append_new(
            cells, json_pack("{so ss? so}", "values", values, "variant", cell.variant->name, "tuned", tuned));
    }
    json_object_update_new(object, json_pack("{si si so so}", "runs", plan->runs, "repeats", plan->repeats, "swept",
                                             swept, "cells", cells));
}
