#include "store/run_files.h"

#include <string.h>

#define RESULT_START "{\n \"run\": "

enum { THINNED_ROWS = 32 };

const char *const gg_run_tables[] = {"trace.csv", "policies.csv", "edges.csv", "agents.csv", "events.csv", NULL};
static const char *const replay_tables[] = {"frames.csv", "losses.csv", "timeline.csv", NULL};

bool gg_run_file_is_standard(const char *name) {
    static const char *const more[] = {GG_RESULT_FILE, "building.csv", "simgrid.trace", NULL};
    return g_strv_contains(gg_run_tables, name) || g_strv_contains(replay_tables, name) || g_strv_contains(more, name);
}

gg_run_files *gg_run_files_new(void) {
    gg_arena *arena = gg_arena_new();
    gg_run_files *files = GG_ARENA_NEW(arena, gg_run_files, 1);
    *files = (gg_run_files){arena, g_array_new(FALSE, FALSE, sizeof(gg_new_file)),
                            g_array_new(FALSE, FALSE, sizeof(gg_new_file))};
    return files;
}

void gg_run_files_free(gg_run_files *files) {
    g_array_unref(files->ours);
    g_array_unref(files->others);
    gg_arena_free(files->arena);
}

static gg_new_file *find_in(const GArray *list, const char *name) {
    for (guint i = 0; i < list->len; i++)
        if (strcmp(g_array_index(list, gg_new_file, i).name, name) == 0)
            return &g_array_index(list, gg_new_file, i);
    return NULL;
}

gg_new_file *gg_run_files_find(const gg_run_files *files, const char *name) {
    return find_in(files->ours, name) ?: find_in(files->others, name);
}

size_t gg_result_number_end(const char *bytes, size_t length) {
    size_t end = strlen(RESULT_START);
    if (length < end || memcmp(bytes, RESULT_START, end) != 0)
        return 0;
    while (end < length && g_ascii_isdigit(bytes[end]))
        end++;
    return end;
}

static void set_bytes(gg_run_files *files, gg_new_file *file, GString *text) {
    file->length = text->len;
    file->bytes = gg_arena_keep(files->arena, g_string_free(text, FALSE), g_free);
}

void gg_run_files_renumber(gg_run_files *files, int run) {
    gg_new_file *result = gg_run_files_find(files, GG_RESULT_FILE);
    size_t end = result ? gg_result_number_end(result->bytes, result->length) : 0;
    if (end == 0)
        return;
    GString *text = g_string_new(NULL);
    g_string_printf(text, RESULT_START "%d", run);
    set_bytes(files, result, g_string_append_len(text, result->bytes + end, (gssize)(result->length - end)));
}

static GString *thinned_table(const gg_new_file *table) {
    g_autoptr(GPtrArray) starts = g_ptr_array_new(); /* of the header, of each row, and of the end */
    const char *end = table->bytes + table->length;
    for (const char *line = table->bytes; line < end;) {
        g_ptr_array_add(starts, (void *)line);
        line = (const char *)(memchr(line, '\n', (size_t)(end - line)) ?: end - 1) + 1;
    }
    g_ptr_array_add(starts, (void *)end);
    gint64 rows = (gint64)starts->len - 2;
    if (rows <= THINNED_ROWS)
        return g_string_new_len(table->bytes, (gssize)table->length);
    GString *text = g_string_new(NULL);
    for (int kept = -1; kept < THINNED_ROWS; kept++) {
        char **line = (char **)starts->pdata + (kept < 0 ? 0 : 1 + kept * (rows - 1) / (THINNED_ROWS - 1));
        g_string_append_len(text, line[0], line[1] - line[0]);
    }
    return text;
}

/* Keeps the files that `names` lists, or those that it does not. */
static void filter(const gg_run_files *files, const char *const *names, bool keep_listed) {
    GArray *lists[] = {files->ours, files->others};
    for (size_t k = 0; k < G_N_ELEMENTS(lists); k++)
        for (guint i = lists[k]->len; i-- > 0;)
            if ((bool)g_strv_contains(names, g_array_index(lists[k], gg_new_file, i).name) != keep_listed)
                g_array_remove_index(lists[k], i);
}

void gg_run_files_thin(gg_run_files *files) {
    filter(files, (const char *const[]){GG_RESULT_FILE, "trace.csv", NULL}, true);
    gg_new_file *trace = gg_run_files_find(files, "trace.csv");
    if (trace)
        set_bytes(files, trace, thinned_table(trace));
    files->thinned = true;
}

void gg_run_files_drop_replay(gg_run_files *files) {
    filter(files, replay_tables, false);
}
