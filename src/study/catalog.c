/* The catalog of keys as JSON, with each key's values put into words. */
#include <math.h>

#include "base/units.h"
#include "model/model.h"
#include "study/study.h"

static void append_bound(GString *text, const char *relation, double bound, const gg_key *key, bool quantity) {
    g_string_append_printf(text, " %s %s", relation,
                           quantity ? gg_quantity_text(bound, key->type).text : gg_number_text(bound).text);
}

static void append_bounds(GString *text, const gg_key *key) {
    bool quantity = key->type == GG_KEY_TIME || key->type == GG_KEY_BANDWIDTH || key->type == GG_KEY_SIZE;
    bool bounded = key->min != 0 || key->max != 0;
    bool low = (bounded || key->flags & GG_ABOVE_MIN) && isfinite(key->min);
    bool high = bounded && key->max >= key->min && isfinite(key->max);
    if (low)
        append_bound(text, key->flags & GG_ABOVE_MIN ? ">" : ">=", key->min, key, quantity);
    if (low && high)
        g_string_append(text, " and");
    if (high)
        append_bound(text, key->flags & GG_BELOW_MAX ? "<" : "<=", key->max, key, quantity);
}

static char *values_of(const gg_key *key) {
    static const char *const words[] = {[GG_KEY_BOOL] = "true, false",
                                        [GG_KEY_INT] = "whole number",
                                        [GG_KEY_REAL] = "number",
                                        [GG_KEY_TIME] = "time (s, ms, us)",
                                        [GG_KEY_BANDWIDTH] = "bandwidth (Mbps, MBps)",
                                        [GG_KEY_SIZE] = "size (B, kB, MB)",
                                        [GG_KEY_TEXT] = "text",
                                        [GG_KEY_PATH] = "file",
                                        [GG_KEY_MATRIX] = "matrix or file of numbers",
                                        [GG_KEY_NODE] = ""};
    if (key->type == GG_KEY_CHOICE) {
        g_auto(GStrv) choices = g_strsplit(key->choices, "|", -1);
        return g_strjoinv(", ", choices);
    }
    GString *text = g_string_new(words[key->type]);
    if (key->type != GG_KEY_NODE)
        append_bounds(text, key);
    if (key->flags & GG_OR_AUTO)
        g_string_append(text, text->len ? ", auto" : "auto");
    if (key->flags & GG_OR_NONE)
        g_string_append(text, text->len ? ", none" : "none");
    return g_string_free(text, FALSE);
}

json_t *gg_study_catalog(void) {
    g_autoptr(GArray) catalog = gg_model_catalog();
    json_t *entries = json_array();
    for (guint i = 0; i < catalog->len; i++) {
        const gg_entry *entry = &g_array_index(catalog, gg_entry, i);
        json_t *keys = json_array();
        for (const gg_key *key = entry->keys; key && key->name; key++) {
            g_autofree char *values = values_of(key);
            json_array_append_new(keys, json_pack("{ss ss? ss ss?}", "name", key->name, "default", key->fallback,
                                                  "values", values, "help", key->help));
        }
        json_array_append_new(entries, json_pack("{ss ss? ss? so}", "section", entry->section, "kind", entry->kind,
                                                 "summary", entry->summary, "keys", keys));
    }
    return json_pack("{so}", "entries", entries);
}
