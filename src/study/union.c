#include "study/union.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/node.h"
#include "scenario/yaml.h"
#include "study/difference.h"
#include "study/findings.h"
#include "study/resolve.h"

typedef struct {
    const gg_store *store;
    const gg_node *root;
    const gg_plan *plan;
    json_t *manifest; /* a copy, in which every cell has a key and a seed */
} source;

typedef struct {
    const gg_study *study;
    gg_arena *arena;
    source *sources;
    int count;
    gg_error *error;
} joiner;

static json_t *keep_json(const joiner *in, json_t *json) {
    return gg_arena_keep(in->arena, json, (GDestroyNotify)json_delete);
}

static const char *yaml_of(const joiner *in, const gg_node *node) {
    return gg_arena_keep(in->arena, gg_yaml_text(node, 0, NULL), g_free);
}

static json_t *cell_of(const json_t *manifest, size_t cell) {
    return json_array_get(json_object_get(manifest, "cells"), cell);
}

static bool is_of_first_release(const source *one) {
    return !*gg_store_manifest(one->store)->cells[0].key;
}

static const gg_node *with(const joiner *in, const gg_node *root, const char *path, const gg_node *value) {
    return root ? gg_node_with(in->arena, root, path, root, value, in->error) : NULL;
}

static bool refuse(const joiner *in, const source *one) {
    const source *first = &in->sources[one == in->sources];
    const gg_node *roots[] = {first->root, one->root};
    for (const char *const *key = (const char *const[]){"seed", "repeats", "sweep", NULL}; *key; key++)
        for (int side = 0; side < 2; side++)
            roots[side] = with(in, roots[side], *key, NULL);
    /* The two are described as if one build had made both, since that is no obstacle. */
    gg_manifest other = *gg_store_manifest(one->store);
    other.build = gg_store_manifest(first->store)->build;
    other.packed = gg_store_manifest(first->store)->packed;
    const char *difference =
        gg_study_difference(in->arena, gg_store_manifest(first->store), roots[0], &other, roots[1]);
    return gg_fail_in(
        in->error, gg_store_folder(one->store), 0, 0,
        "holds another study than %s: %s; merge joins studies that differ only in their seeds, swept values "
        "or variants, and `gossipgrid report` sets any studies side by side",
        gg_store_folder(first->store),
        *difference ? difference : "their sweeps do not fit together, or an input file has changed since they ran");
}

/* Folders of 0.1.0 have no keys, so the text of the scenario and the cell's number stand in for them. */
static void add_stand_in_keys(const joiner *in, const source *one) {
    const gg_node *cells_only = with(in, with(in, one->root, "seed", NULL), "repeats", NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, yaml_of(in, cells_only), -1);
    for (int c = 0; c < one->plan->cells; c++)
        json_object_update_new(cell_of(one->manifest, (size_t)c),
                               json_pack("{sI so}", "seed", (json_int_t)gg_plan_cell_seed(one->plan, c), "key",
                                         json_sprintf("%.16s-%d", hash, c)));
}

static bool read_source(const joiner *in, const gg_store *store, source *one) {
    const gg_manifest *manifest = gg_store_manifest(store);
    *one = (source){store, gg_stored_scenario(in->arena, store, in->error), NULL,
                    keep_json(in, json_deep_copy(manifest->json))};
    one->plan = one->root ? gg_plan_read(in->arena, one->root, in->error) : NULL;
    if (!one->plan)
        return false;
    if (one->plan->cells != manifest->cell_count)
        return gg_fail_in(in->error, one->root->source, 0, 0,
                          "no longer describes the runs beside it; undo the edit, or run it");
    const source *first = in->sources;
    if (strcmp(manifest->version, gg_store_manifest(first->store)->version) != 0 ||
        is_of_first_release(one) != is_of_first_release(first))
        return gg_fail_in(
            in->error, gg_store_folder(store), 0, 0,
            "was written by another version of gossipgrid than %s; `gossipgrid report` sets the two side by side",
            gg_store_folder(first->store));
    if (is_of_first_release(one))
        add_stand_in_keys(in, one);
    return true;
}

/* ---- Joining cells ---- */

/* Whether two manifests have the same cells, where each may have shifted the seeds of its cells alike. */
static bool have_same_cells(const source *a, const source *b) {
    if (a->plan->cells != b->plan->cells ||
        !json_equal(json_object_get(a->manifest, "swept"), json_object_get(b->manifest, "swept")))
        return false;
    for (size_t c = 0; c < (size_t)a->plan->cells; c++)
        for (const char *const *field = (const char *const[]){"key", "variant", "tuned", NULL}; *field; field++)
            if (!json_equal(json_object_get(cell_of(a->manifest, c), *field),
                            json_object_get(cell_of(b->manifest, c), *field)))
                return false;
    return true;
}

static gg_node *new_collection(const joiner *in, gg_node_kind kind, guint room) {
    gg_node *node = GG_ARENA_NEW(in->arena, gg_node, 1);
    *node = *in->sources->root;
    node->kind = kind;
    node->count = 0;
    node->items = GG_ARENA_NEW(in->arena, const gg_node *, room);
    node->keys = GG_ARENA_NEW(in->arena, const gg_node *, room);
    return node;
}

static void append(gg_node *collection, const gg_node *key, const gg_node *item) {
    ((const gg_node **)collection->keys)[collection->count] = key;
    ((const gg_node **)collection->items)[collection->count++] = item;
}

static const gg_sweep_axis *axis_in(const source *one, const char *path) {
    for (guint a = 0; a < one->plan->sweep->len; a++)
        if (g_ascii_strcasecmp(g_array_index(one->plan->sweep, gg_sweep_axis, a).path, path) == 0)
            return &g_array_index(one->plan->sweep, gg_sweep_axis, a);
    return NULL;
}

/* The values of a swept key in all sources. One that does not sweep the key contributes the value that it sets. */
static const gg_node *joint_values(const joiner *in, const char *path) {
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (const source *one = in->sources; one < in->sources + in->count; one++) {
        const gg_sweep_axis *axis = axis_in(one, path);
        for (int i = 0; axis && i < axis->count; i++)
            g_ptr_array_add(values, (void *)axis->values[i]);
        if (!axis && gg_path_find(one->root, path))
            g_ptr_array_add(values, (void *)gg_path_find(one->root, path));
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    gg_node *list = new_collection(in, GG_NODE_LIST, values->len);
    for (guint i = 0; i < values->len; i++) {
        /* Values from different files have no positions in common, by which a decimal comma would be told. */
        gg_node *value = memcpy(GG_ARENA_NEW(in->arena, gg_node, 1), values->pdata[i], sizeof(gg_node));
        value->line = value->column = 0;
        if (g_hash_table_add(seen, (void *)yaml_of(in, value)))
            append(list, NULL, value);
    }
    return list;
}

static const gg_node *joint_sweep(const joiner *in) {
    gg_node *sweep = new_collection(in, GG_NODE_MAP, (guint)in->count * GG_MAX_SWEPT_KEYS);
    for (const source *one = in->sources; one < in->sources + in->count; one++)
        for (guint a = 0; a < one->plan->sweep->len; a++) {
            const gg_sweep_axis *axis = &g_array_index(one->plan->sweep, gg_sweep_axis, a);
            if (!gg_node_get(sweep, axis->path))
                append(sweep, gg_node_scalar(in->arena, axis->key, axis->path), joint_values(in, axis->path));
        }
    return sweep->count ? sweep : NULL;
}

static const gg_node *joint_variants(const joiner *in) {
    guint room = 0;
    for (int s = 0; s < in->count; s++)
        room += in->sources[s].plan->variants->len;
    gg_node *variants = new_collection(in, GG_NODE_MAP, room);
    for (int s = 0; s < in->count; s++) {
        const gg_node *own = gg_node_get(in->sources[s].root, "variants");
        for (int i = 0; own && i < own->count; i++)
            if (!gg_node_get(variants, own->keys[i]->text))
                append(variants, own->keys[i], own->items[i]);
    }
    return variants->count ? variants : NULL;
}

/* Resolved scenarios spell out the defaults that their cells use, so they differ where their cells do. A key on which
 * they disagree is left to its default, and a swept one to the sweep. One that only some have is kept with
 * `keep_partial`, and otherwise dropped. */
static const gg_node *joint_key(const joiner *in, const gg_node *root, const char *path, bool keep_partial) {
    const gg_node *agreed = NULL;
    bool usable = true;
    for (int s = 0; s < in->count; s++) {
        const gg_node *value = gg_path_find(in->sources[s].root, path);
        bool is_file = value && value->kind == GG_NODE_SCALAR && g_path_is_absolute(value->text);
        usable &= value ? !agreed || is_file || strcmp(yaml_of(in, value), yaml_of(in, agreed)) == 0 : keep_partial;
        usable &= !axis_in(&in->sources[s], path);
        agreed = agreed ?: value;
    }
    return with(in, root, path, usable ? agreed : NULL);
}

static const gg_node *joint_scenario(const joiner *in, bool keep_partial) {
    const gg_node *root = in->sources->root;
    for (const source *one = in->sources; one < in->sources + in->count; one++)
        for (int i = 0; i < one->root->count; i++) {
            const gg_node *section = one->root->items[i];
            const char *name = one->root->keys[i]->text;
            for (int k = 0; section->kind == GG_NODE_MAP && !gg_plan_owns(name) && k < section->count; k++)
                root = joint_key(in, root, gg_arena_printf(in->arena, "%s.%s", name, section->keys[k]->text),
                                 keep_partial);
        }
    return with(in, with(in, root, "sweep", joint_sweep(in)), "variants", joint_variants(in));
}

static bool ignore_notice(void *context, const gg_wire_frame *frame) {
    (void)context, (void)frame;
    return true;
}

/* Validates one repeat of a scenario. Returns its manifest, and replaces `root` by the resolved scenario. */
static json_t *manifest_of(const joiner *in, const gg_node **root, gg_error *error) {
    gg_study study = *in->study;
    study.root = with(in, *root, "repeats", NULL);
    study.name = gg_store_manifest(in->sources->store)->name;
    study.options = (gg_options){.jobs = study.options.jobs};
    study.sink = &(gg_sink){ignore_notice};
    g_autoptr(gg_validation) validation = study.root ? gg_study_validate(&study, error) : NULL;
    const char *yaml = validation ? gg_resolve_scenario(validation, error) : NULL;
    g_autoptr(gg_manifest) manifest = yaml ? gg_resolve_manifest(&study, validation, false, error) : NULL;
    /* Today's defaults would misdescribe the runs of an earlier release. */
    if (manifest && !is_of_first_release(in->sources))
        *root = gg_yaml_parse(in->arena, yaml, strlen(yaml), (*root)->source, (*root)->folder, error);
    return manifest && *root ? keep_json(in, json_deep_copy(manifest->json)) : NULL;
}

/* Returns a source that has a cell which `manifest` lacks, or NULL. */
static const source *misfit(const joiner *in, const json_t *manifest) {
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t c = 0; cell_of(manifest, c); c++)
        g_hash_table_add(keys, (void *)json_string_value(json_object_get(cell_of(manifest, c), "key")));
    for (const source *one = in->sources + in->count; one-- > in->sources;)
        for (size_t c = 0; cell_of(one->manifest, c); c++)
            if (!g_hash_table_contains(keys,
                                       json_string_value(json_object_get(cell_of(one->manifest, c), "key")) ?: ""))
                return one;
    return NULL;
}

static bool cannot_validate(const joiner *in, const gg_error *cause) {
    return gg_fail(
        in->error, cause->code,
        "%s\n  to join studies with different cells, merge needs their input files, and --plugin for their plug-ins",
        cause->message);
}

static bool replace_stand_in_keys(const joiner *in, const source *one) {
    const gg_node *root = one->root;
    gg_error cause = {0};
    const json_t *keyed = manifest_of(in, &root, &cause);
    for (size_t c = 0; keyed && cell_of(keyed, c); c++)
        json_object_set(cell_of(one->manifest, c), "key", json_object_get(cell_of(keyed, c), "key"));
    return keyed || cannot_validate(in, &cause);
}

/* Whatever the joint scenario got wrong shows in the keys of its cells, which must include those of every source. */
static json_t *join_cells(const joiner *in, const gg_node **root) {
    for (int s = 0; s < in->count; s++)
        if (is_of_first_release(&in->sources[s]) && !replace_stand_in_keys(in, &in->sources[s]))
            return NULL;
    const source *odd = NULL;
    gg_error cause = {0};
    for (int keep_partial = 1; keep_partial >= 0; keep_partial--) {
        *root = joint_scenario(in, keep_partial);
        gg_error attempt = {0};
        json_t *manifest = *root ? manifest_of(in, root, &attempt) : NULL;
        if (manifest && !(odd = misfit(in, manifest)))
            return manifest;
        cause = cause.code ? cause : attempt;
    }
    if (odd)
        refuse(in, odd);
    else
        cannot_validate(in, &cause);
    return NULL;
}

/* ---- Joining seeds ---- */

static int by_value(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Where the cells set their own seeds, the scenario's seed means nothing and only the offsets are joined. */
static GArray *joint_seeds(const joiner *in, const gg_plan *joint) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (const source *one = in->sources; one < in->sources + in->count; one++) {
        const gg_manifest *manifest = gg_store_manifest(one->store);
        int64_t base =
            gg_plan_sets_seeds(joint) ? 0 : json_integer_value(json_object_get(cell_of(one->manifest, 0), "seed"));
        for (int r = 0; r < manifest->repeats; r++)
            g_array_append_vals(all, &(int64_t){base + manifest->seed_offsets[r]}, 1);
    }
    g_array_sort(all, by_value);
    GArray *seeds = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (const int64_t *first = &g_array_index(all, int64_t, 0), *seed = first; seed < first + all->len; seed++)
        if (seed == first || *seed != seed[-1])
            g_array_append_vals(seeds, seed, 1);
    return seeds;
}

static const gg_node *number_node(const joiner *in, int64_t number) {
    gg_node *node =
        (gg_node *)gg_node_scalar(in->arena, in->sources->root, gg_arena_printf(in->arena, "%" PRId64, number));
    node->line = node->column = 0;
    return node;
}

/* Gives the scenario and its manifest the seeds of all sources. */
static const gg_node *join_seeds(const joiner *in, const gg_node *root, json_t *manifest) {
    const gg_plan *plan = gg_plan_read(in->arena, root, in->error);
    if (!plan)
        return NULL;
    g_autoptr(GArray) seeds = joint_seeds(in, plan);
    int64_t base = gg_plan_sets_seeds(plan) ? 0 : g_array_index(seeds, int64_t, 0);
    gg_node *offsets = new_collection(in, GG_NODE_LIST, seeds->len);
    for (guint r = 0; r < seeds->len; r++)
        append(offsets, NULL, number_node(in, g_array_index(seeds, int64_t, r) - base));
    bool consecutive = g_array_index(seeds, int64_t, seeds->len - 1) - base == seeds->len - 1;
    root = with(in, root, "repeats", consecutive ? number_node(in, seeds->len) : offsets);
    root = gg_plan_sets_seeds(plan) ? root : with(in, root, "seed", number_node(in, base));
    if (!root || !(plan = gg_plan_read(in->arena, root, in->error)))
        return NULL;
    gg_plan_describe_seeds(plan, manifest);
    return root;
}

static void join_notes(const joiner *in, json_t *manifest, bool same_cells) {
    g_autoptr(json_t) notes = json_object(); /* as an ordered set */
    for (int s = 0; same_cells && s < in->count; s++)
        for (int i = 0; i < gg_store_manifest(in->sources[s].store)->note_count; i++)
            json_object_set(notes, gg_store_manifest(in->sources[s].store)->notes[i], json_null());
    json_t *list = json_object_get(manifest, "notes"), *value;
    const char *note;
    if (same_cells)
        json_array_clear(list);
    json_object_foreach(notes, note, value) {
        json_array_append_new(list, json_string(note));
    }
}

bool gg_union_of(const gg_study *study, const GPtrArray *sources, gg_arena *arena, gg_union *joint, gg_error *error) {
    joiner in = {study, arena, GG_ARENA_NEW(arena, source, sources->len), (int)sources->len, error};
    bool same_cells = true;
    for (int s = 0; s < in.count; s++) {
        if (!read_source(&in, sources->pdata[s], &in.sources[s]))
            return false;
        same_cells &= have_same_cells(in.sources, &in.sources[s]);
    }
    const gg_node *root = in.sources->root;
    json_t *manifest = same_cells ? keep_json(&in, json_deep_copy(in.sources->manifest)) : join_cells(&in, &root);
    if (!manifest || !(root = join_seeds(&in, root, manifest)))
        return false;
    json_object_del(manifest, "sequential"); /* its verdict speaks of other runs than the union has */
    join_notes(&in, manifest, same_cells);
    json_object_set(manifest, "gossipgrid", json_object_get(in.sources->manifest, "gossipgrid"));
    json_object_set(manifest, "build", json_object_get(in.sources->manifest, "build"));
    gg_manifest_set_fingerprint(manifest);
    *joint = (gg_union){manifest, gg_arena_keep(arena, gg_yaml_text(root, 2, NULL), g_free),
                        GG_ARENA_NEW(arena, const gg_manifest *, in.count)};
    for (int s = 0; s < in.count; s++)
        joint->parts[s] = gg_arena_keep(arena, gg_manifest_new(json_incref(in.sources[s].manifest)),
                                        (GDestroyNotify)gg_manifest_free);
    return true;
}
