#include "study/findings.h"

#include "base/node.h"

gg_findings gg_findings_new(void) {
    return (gg_findings){g_string_new(NULL), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void gg_findings_clear(gg_findings *findings) {
    g_string_free(findings->stream, TRUE);
    g_hash_table_unref(findings->seen);
    g_clear_pointer(&findings->positions, g_hash_table_unref);
}

static char *identity_of(gg_finding kind, const char *subject, const char *detail) {
    return g_strconcat((char[]){(char)('a' + kind), '\0'}, subject, "\n", detail, NULL);
}

void gg_findings_add(gg_findings *findings, int run, gg_finding kind, const char *subject, const char *detail) {
    if (g_hash_table_add(findings->seen, identity_of(kind, subject, detail)))
        gg_wire_pack(findings->stream, (int)kind, run, (const char *[]){subject, detail, NULL}, NULL, 0);
}

bool gg_findings_have(const gg_findings *findings, gg_finding kind, const char *subject) {
    g_autofree char *identity = identity_of(kind, subject, "");
    return g_hash_table_contains(findings->seen, identity);
}

const gg_node *gg_path_find(const gg_node *root, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step; step++)
        root = gg_node_get(root, *step);
    return root;
}

typedef struct {
    gg_findings *findings;
    int run;
    gg_plan_cell cell;
    const gg_node *tree;
    const gg_binding *binding;
    gg_arena *arena;
} inspection;

/* The edit that replaces what `writer`, or for NULL the scenario itself, has put at `path`. */
static const gg_edit *replacement_of(const inspection *in, const char *path, const gg_edit *writer) {
    for (const gg_edit *edit = in->cell.edits; edit < in->cell.edits + in->cell.count; edit++)
        if (gg_path_within(path, edit->axis->path) &&
            (!writer || strlen(edit->axis->path) > strlen(writer->axis->path)))
            return edit;
    return NULL;
}

static void trace_key(const inspection *in, const char *path, const gg_edit *writer) {
    const char *subject = writer ? gg_arena_printf(in->arena, "%s.%s", writer->axis->origin, path) : path;
    gg_findings_add(in->findings, in->run, GG_FOUND_WRITTEN, subject, "");
    if (replacement_of(in, path, writer))
        return;
    gg_findings_add(in->findings, in->run, GG_FOUND_IN_FORCE, subject, "");
    /* Bindings know the use of sections' keys only; anything deeper counts as used when its key is. */
    g_auto(GStrv) steps = g_strsplit(path, ".", 3);
    const gg_node *value = steps[0] && steps[1] ? gg_node_get(gg_node_get(in->tree, steps[0]), steps[1]) : NULL;
    if (!value || g_hash_table_contains(in->binding->used, value))
        gg_findings_add(in->findings, in->run, GG_FOUND_USED, subject, "");
}

static void trace_value(const inspection *in, const char *path, const gg_node *value, const gg_edit *writer) {
    if (strchr(path, '.') || value->kind != GG_NODE_MAP) {
        if (!gg_node_is_empty(value))
            trace_key(in, path, writer);
        return;
    }
    for (int i = 0; i < value->count; i++)
        trace_key(in, gg_arena_printf(in->arena, "%s.%s", path, value->keys[i]->text), writer);
}

static void collect_defaults(const inspection *in, const gg_node *root) {
    g_autoptr(GString) paths = g_string_new("\n");
    for (guint i = 0; i < in->binding->defaults->len; i++) {
        const gg_default *entry = in->binding->defaults->pdata[i];
        const gg_edit *edit = replacement_of(in, entry->path, NULL);
        const gg_node *hidden = edit ? gg_path_find(root, entry->path) : NULL;
        if (!edit) {
            gg_findings_add(in->findings, in->run, GG_FOUND_DEFAULT, entry->path, entry->text);
            g_string_append(g_string_append(paths, entry->path), "\n");
        } else if (hidden && hidden->kind == GG_NODE_SCALAR && !gg_node_is(hidden, entry->text)) {
            const char *note =
                gg_arena_printf(in->arena, "%s replaces the whole section %s, so %s is there its default %s and not %s",
                                edit->axis->origin, edit->axis->path, entry->path, entry->text, hidden->text);
            gg_findings_add(in->findings, in->run, GG_FOUND_NOTE, note, "");
        }
    }
    for (const gg_edit *edit = in->cell.edits; edit < in->cell.edits + in->cell.count; edit++)
        g_string_append_printf(paths, "=%s\n", edit->axis->path);
    gg_findings_add(in->findings, in->run, GG_FOUND_CLASS, paths->str, "");
}

static int by_path(const void *a, const void *b, void *files) {
    return strcmp(g_hash_table_lookup(files, a), g_hash_table_lookup(files, b));
}

static int position_of(gg_findings *findings, const gg_plan *plan, const gg_node *value) {
    if (!findings->positions) {
        findings->positions = g_hash_table_new(NULL, NULL);
        g_autoptr(GPtrArray) values = gg_plan_values(plan);
        for (guint i = 0; i < values->len; i++)
            g_hash_table_insert(findings->positions, values->pdata[i], GUINT_TO_POINTER(i + 1));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(findings->positions, value)) - 1;
}

void gg_findings_collect(gg_findings *findings, const gg_plan *plan, int run, const gg_node *tree,
                         const gg_binding *binding) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    inspection in = {findings, run, gg_plan_cell_at(plan, run / plan->repeats, arena), tree, binding, arena};
    for (guint i = 0; i < binding->notes->len; i++)
        gg_findings_add(findings, run, GG_FOUND_NOTE, binding->notes->pdata[i], "");
    collect_defaults(&in, plan->root);
    g_autoptr(GList) values = g_list_sort_with_data(g_hash_table_get_keys(binding->files), by_path, binding->files);
    for (const GList *value = values; value; value = value->next)
        gg_findings_add(findings, run, GG_FOUND_FILE,
                        gg_arena_printf(arena, "%d", position_of(findings, plan, value->data)),
                        g_hash_table_lookup(binding->files, value->data));
    if (run % plan->repeats != 0)
        return;
    for (int i = 0; i < plan->root->count; i++)
        if (!gg_plan_owns(plan->root->keys[i]->text))
            trace_value(&in, plan->root->keys[i]->text, plan->root->items[i], NULL);
    for (const gg_edit *edit = in.cell.edits; edit < in.cell.edits + in.cell.count; edit++)
        trace_value(&in, edit->axis->path, edit->value, edit);
}
