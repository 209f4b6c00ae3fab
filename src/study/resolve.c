#include "study/resolve.h"

#include "base/error.h"
#include "base/node.h"
#include "scenario/yaml.h"
#include "study/findings.h"
#include "study/identity.h"

#define DEFAULT(validation, i) (&g_array_index((validation)->defaults, gg_default, i))

/* The user's tree with the defaults that have a text. */
static const gg_node *completed(const gg_validation *validation, gg_error *error) {
    const gg_node *root = validation->plan->root;
    const char *folder = root->folder;
    if (!gg_node_get(root, "repeats"))
        root = gg_yaml_assign(validation->arena, root, "repeats=1", folder, error);
    for (guint i = 0; root && i < validation->defaults->len; i++) {
        const gg_default *entry = DEFAULT(validation, i);
        if (entry->text && gg_node_is_empty(gg_path_find(root, entry->path)))
            root = gg_yaml_assign(validation->arena, root,
                                  gg_arena_printf(validation->arena, "%s=%s", entry->path, entry->text), folder, error);
    }
    return root;
}

static bool reports(const gg_run_class *run_class, const gg_default *entry) {
    g_autofree char *line = g_strconcat("\n", entry->path, "\n", NULL);
    return strstr(run_class->paths, line) != NULL;
}

/* A default that only some runs report must leave the others as they are once it is written out. For one, stop.error
 * would add a target to a variant that has stop.distance. Such defaults lose their text. */
static void withdraw_harmful(const gg_validation *validation, const gg_run_class *run_class) {
    bool lacks_some = false;
    for (guint i = 0; i < validation->defaults->len; i++)
        lacks_some |= DEFAULT(validation, i)->text && !reports(run_class, DEFAULT(validation, i));
    if (!lacks_some)
        return;
    gg_error error = {0};
    const gg_node *root = completed(validation, &error);
    g_autoptr(gg_model) model =
        root ? gg_plan_build(validation->plan, root, run_class->run, NULL, validation->arena, NULL, &error) : NULL;
    for (guint i = 0; i < validation->defaults->len; i++) {
        gg_default *entry = DEFAULT(validation, i);
        if (!reports(run_class, entry) &&
            (!model || g_hash_table_contains(gg_model_binding(model)->used, gg_path_find(root, entry->path))))
            entry->text = NULL;
    }
}

/* A copy of `map` whose keys follow the order of `names`. */
static gg_node *in_order(gg_arena *arena, const gg_node *map, const GPtrArray *names) {
    gg_node *copy = GG_ARENA_NEW(arena, gg_node, 1);
    const gg_node **keys = GG_ARENA_NEW(arena, const gg_node *, map->count);
    const gg_node **items = GG_ARENA_NEW(arena, const gg_node *, map->count);
    bool *placed = GG_ARENA_NEW(arena, bool, map->count);
    int count = 0;
    for (guint n = 0; n <= names->len; n++)
        for (int i = 0; i < map->count; i++)
            if (!placed[i] && (n == names->len || gg_node_is(map->keys[i], names->pdata[n]))) {
                placed[i] = true;
                keys[count] = n == names->len ? map->keys[i] : gg_node_scalar(arena, map->keys[i], names->pdata[n]);
                items[count++] = map->items[i];
            }
    *copy = *map;
    copy->keys = keys;
    copy->items = items;
    return copy;
}

/* A section's keys in the catalog's order. At the top level these include the sections, and the study's come last. */
static GPtrArray *names_in(const GArray *catalog, const char *section) {
    GPtrArray *names = g_ptr_array_new();
    g_ptr_array_add(names, *section ? "kind" : "seed");
    for (guint i = 0; i < catalog->len; i++) {
        const gg_entry *entry = &g_array_index(catalog, gg_entry, i);
        if (!*section && *entry->section)
            g_ptr_array_add(names, (void *)entry->section);
        for (const gg_key *key = entry->keys; *section && strcmp(entry->section, section) == 0 && key && key->name;
             key++)
            g_ptr_array_add(names, (void *)key->name);
    }
    for (const char *const *name = (const char *const[]){"faults", "repeats", "sweep", "variants", NULL};
         !*section && *name; name++)
        g_ptr_array_add(names, (void *)*name);
    return names;
}

/* So that the order in which the user wrote sections and keys does not make another study. */
static const gg_node *tidied(gg_arena *arena, const gg_node *root) {
    g_autoptr(GArray) catalog = gg_model_catalog();
    g_autoptr(GPtrArray) sections = names_in(catalog, "");
    gg_node *top = in_order(arena, root, sections);
    for (int i = 0; i < top->count; i++)
        if (top->items[i]->kind == GG_NODE_MAP && !gg_plan_owns(top->keys[i]->text)) {
            g_autoptr(GPtrArray) names = names_in(catalog, top->keys[i]->text);
            ((const gg_node **)top->items)[i] = in_order(arena, top->items[i], names);
        }
    return top;
}

const char *gg_resolve_scenario(const gg_validation *validation, gg_error *error) {
    for (guint i = 0; i < validation->classes->len; i++)
        withdraw_harmful(validation, &g_array_index(validation->classes, gg_run_class, i));
    const gg_node *root = completed(validation, error);
    return root ? gg_arena_keep(validation->arena, gg_yaml_text(tidied(validation->arena, root), 2, validation->paths),
                                g_free)
                : NULL;
}

/* The scenario.yaml of a result folder keeps the name of its study. */
static char *name_of(const gg_study *study) {
    g_autoptr(gg_manifest) beside =
        g_str_has_suffix(study->root->source, "scenario.yaml") && strcmp(study->name, "scenario") == 0
            ? gg_manifest_read(study->root->folder, &(gg_error){0})
            : NULL;
    return g_utf8_make_valid(beside ? beside->name : study->name, -1);
}

gg_manifest *gg_resolve_manifest(const gg_study *study, const gg_validation *validation, bool packed, gg_error *error) {
    g_autofree char *name = name_of(study), *build = gg_build_identity();
    g_autoptr(json_t) json = json_pack("{si ss ss ss ss}", "format", packed ? GG_FORMAT_PACKED : GG_FORMAT_PLAIN,
                                       "gossipgrid", GG_VERSION, "build", build, "name", name, "fingerprint", "");
    gg_validation_describe(validation, json);
    if (!gg_manifest_add_keys(json, study, validation->descriptions, error))
        return NULL;
    gg_manifest_set_fingerprint(json);
    return gg_manifest_new(g_steal_pointer(&json));
}
