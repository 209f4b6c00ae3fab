#include "report/archive.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "report/text.h"

bool gg_archive_damaged(const gg_archive *results, int run, const char *file_name, int line, const char *cause) {
    return gg_store_damaged(results->store, run, file_name, line, cause, results->error);
}

bool gg_archive_has(const gg_archive *results, int run, const char *file_name) {
    return gg_store_has(results->store, run, file_name);
}

const json_t *gg_archive_facts(const gg_archive *results, int run) {
    json_t *facts = gg_store_result(results->store, run, results->error);
    return facts ? gg_arena_keep(results->arena, facts, (GDestroyNotify)json_delete) : NULL;
}

double gg_fact_number(const json_t *facts, const char *name) {
    const json_t *value = json_object_get(facts, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *text_of(const json_t *value) {
    return json_is_string(value) ? json_string_value(value) : "";
}

const char *gg_fact_text(gg_arena *arena, const json_t *facts, const char *name) {
    return gg_printable(arena, text_of(json_object_get(facts, name)));
}

static bool load_run(gg_archive *results, int number) {
    g_autoptr(json_t) facts = gg_store_result(results->store, number, results->error);
    if (!facts)
        return results->error->code == GG_OK;
    const char *damage = gg_run_result_read(results->arena, facts, &results->quality, &results->runs[number]);
    return !damage || gg_archive_damaged(results, number, GG_RESULT_FILE, 0, damage);
}

/* "{kind: ring, agents: 5}" reads "ring, agents 5". */
static const char *section_text(gg_arena *arena, const char *section) {
    size_t length = strlen(section);
    if (length < 3 || strcspn(section + 1, "{}['\"") != length - 2)
        return section;
    GString *text = g_string_append_len(gg_arena_string(arena), section + 1, (gssize)length - 2);
    if (g_str_has_prefix(text->str, "kind: "))
        g_string_erase(text, 0, strlen("kind: "));
    g_string_replace(text, ": ", " ", 0);
    return text->str;
}

/* A range's values have many digits. Four are shown, unless that makes two of them alike. */
static void round_values(gg_arena *arena, gg_axis *axis) {
    gg_key_type type = gg_unit_type(axis->unit);
    const char **rounded = GG_ARENA_NEW(arena, const char *, axis->count);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < axis->count; i++) {
        const char *point = strchr(axis->values[i], '.');
        rounded[i] = point && strspn(point + 1, G_CSET_DIGITS) > 6
                         ? gg_arena_printf(arena, "%s", gg_quantity_text(axis->numbers[i], type).text)
                         : axis->values[i];
        if (!g_hash_table_add(seen, (char *)rounded[i]))
            return;
    }
    axis->values = rounded;
}

static const char *value_label(gg_arena *arena, const char *key, const char *value, bool is_section) {
    const char *dot = strrchr(key, '.'), *leaf = dot ? dot + 1 : key;
    if (strcmp(leaf, "kind") == 0 || is_section)
        return value;
    /* "time" and "3" would say too little. */
    return gg_arena_printf(arena, "%s %s", g_ascii_isdigit(*leaf) || strcmp(leaf, "time") == 0 ? key : leaf, value);
}

static void load_axis(gg_arena *arena, const gg_manifest_axis *swept, gg_axis *axis) {
    *axis = (gg_axis){gg_printable(arena, swept->key),
                      gg_printable(arena, swept->unit),
                      swept->count,
                      GG_ARENA_NEW(arena, const char *, swept->count),
                      GG_ARENA_NEW(arena, const char *, swept->count),
                      swept->numbers};
    for (int i = 0; i < axis->count; i++)
        axis->values[i] = gg_printable(arena, swept->values[i]);
    if (axis->numbers)
        round_values(arena, axis);
    for (int i = 0; i < axis->count; i++) {
        bool is_section = axis->values[i][0] == '{';
        if (is_section)
            axis->values[i] = section_text(arena, axis->values[i]);
        axis->labels[i] = value_label(arena, axis->key, axis->values[i], is_section);
    }
}

static void add_variant_axis(gg_archive *results, const gg_manifest_cell *cells) {
    g_autoptr(GHashTable) index = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *names = gg_arena_list(results->arena);
    for (int c = 0; c < results->cell_count; c++) {
        const char *name = cells[c].variant ?: "";
        if (!g_hash_table_contains(index, name)) {
            g_hash_table_insert(index, (char *)name, GUINT_TO_POINTER(names->len));
            g_ptr_array_add(names, (char *)gg_printable(results->arena, name));
        }
        results->cells[c].place[results->axis_count] = GPOINTER_TO_INT(g_hash_table_lookup(index, name));
    }
    const char **values = (const char **)names->pdata;
    results->has_variants = names->len > 1 || *values[0];
    if (results->has_variants)
        results->axes[results->axis_count++] = (gg_axis){"variant", "", (int)names->len, values, values};
}

static const char *tuned_text(gg_arena *arena, const gg_manifest_cell *cell) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < cell->tuned_count; i++)
        g_string_append_printf(text, "%s%s=%s", i ? ", " : "", cell->tuned_keys[i], cell->tuned_values[i]);
    return text->len ? gg_printable(arena, text->str) : NULL;
}

static void load_study(gg_archive *results, const gg_manifest *study) {
    gg_arena *arena = results->arena;
    results->name = gg_printable(arena, study->name);
    results->version = gg_printable(arena, study->version);
    results->quality.requested = *gg_fact_text(arena, study->json, "rank_by");
    results->quality.field = results->quality.requested ? gg_fact_text(arena, study->json, "rank_by") : NULL;
    results->compared = json_object_get(study->json, "compared") != NULL;
    results->sequential = json_object_get(study->json, "sequential") != NULL;
    results->sequential_verdict = gg_fact_text(arena, json_object_get(study->json, "sequential"), "verdict");
    results->repeats = study->repeats;
    results->run_count = study->runs;
    results->cell_count = study->cell_count;
    results->axis_count = study->axis_count;
    results->axes = GG_ARENA_NEW(arena, gg_axis, study->axis_count + 1);
    results->cells = GG_ARENA_NEW(arena, gg_cell, study->cell_count);
    for (int c = 0; c < study->cell_count; c++) {
        results->cells[c] = (gg_cell){GG_ARENA_NEW(arena, int, study->axis_count + 1),
                                      tuned_text(arena, &study->cells[c]), c * study->repeats, &study->cells[c]};
        memcpy(results->cells[c].place, study->cells[c].place, (size_t)study->axis_count * sizeof(int));
    }
    for (int a = 0; a < study->axis_count; a++)
        load_axis(arena, &study->axes[a], &results->axes[a]);
    add_variant_axis(results, study->cells);
    for (int i = 0; i < study->note_count; i++)
        g_ptr_array_add(results->notes, (char *)gg_printable(arena, study->notes[i]));
}

/* A field to rank by must be a number in some run. The message lists those of the first run that has results. */
static bool check_requested_field(const gg_archive *results) {
    int example = -1;
    for (int run = results->run_count - 1; run >= 0; run--) {
        if (results->runs[run].outcome == GG_RUN_MISSING || results->runs[run].outcome == GG_RUN_FAILED)
            continue;
        if (!isnan(results->runs[run].final[GG_BY_ERROR]))
            return true;
        example = run;
    }
    if (example < 0)
        return true;
    json_t *facts = (json_t *)gg_archive_facts(results, example);
    g_autoptr(GString) names = g_string_new(NULL);
    for (void *at = json_object_iter(facts); at; at = json_object_iter_next(facts, at))
        if (json_is_number(json_object_iter_value(at)))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", json_object_iter_key(at));
    return gg_fail(results->error, GG_BAD_INPUT, "no run has a number called \"%s\" to rank by; the runs have %s",
                   results->quality.field, gg_printable(results->arena, names->str));
}

gg_archive *gg_archive_load(gg_arena *arena, const gg_store *store, gg_error *error) {
    gg_archive *results = GG_ARENA_NEW(arena, gg_archive, 1);
    *results = (gg_archive){.arena = arena, .error = error, .store = store, .notes = gg_arena_list(arena)};
    load_study(results, gg_store_manifest(store));
    results->runs = GG_ARENA_NEW(arena, gg_run_result, results->run_count);
    for (int run = 0; run < results->run_count; run++)
        if (!load_run(results, run))
            return NULL;
    return !results->quality.requested || check_requested_field(results) ? results : NULL;
}

const char *gg_archive_label(const gg_archive *results, const int *place, int left_out) {
    g_autoptr(GString) label = g_string_new(NULL);
    for (int i = 0; i < results->axis_count; i++) {
        int a = results->has_variants ? (i + results->axis_count - 1) % results->axis_count : i;
        if (a != left_out && (results->axes[a].count > 1 || results->axis_count == 1))
            g_string_append_printf(label, "%s%s", label->len ? ", " : "", results->axes[a].labels[place[a]]);
    }
    return gg_arena_printf(results->arena, "%s", label->str);
}
