#include "base/setup.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/node.h"
#include "base/units.h"

gg_binding *gg_binding_new(gg_arena *arena, gg_error *error) {
    gg_binding *binding = GG_ARENA_NEW(arena, gg_binding, 1);
    *binding = (gg_binding){
        .arena = arena,
        .error = error,
        .notes = gg_arena_keep(arena, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref),
        .defaults = gg_arena_keep(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref),
        .used = gg_arena_keep(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref),
        .unused = gg_arena_keep(arena, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref),
        .per_agent_matrices = gg_arena_keep(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref),
        .files = gg_arena_keep(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref),
    };
    return binding;
}

bool gg_setup_open(gg_setup *setup, gg_binding *binding, const gg_node *root, const char *name, uint64_t seed) {
    const gg_node *node = *name ? gg_node_get(root, name) : root;
    *setup = (gg_setup){binding, name, gg_node_is_empty(node) ? NULL : node, node ? node : root, seed};
    if (!node || !setup->node || node->kind == GG_NODE_MAP)
        return true;
    if (*name && node->kind == GG_NODE_SCALAR)
        return gg_setup_reject(setup, NULL, "%s is a section of keys; did you mean %s: {kind: %s}?", name, name,
                               node->text);
    return gg_setup_reject(setup, NULL, "%s must be made of \"key: value\" lines", *name ? name : "a scenario");
}

void *gg_setup_alloc(gg_setup *setup, size_t count, size_t size) {
    return gg_arena_alloc(setup->binding->arena, MAX(count, (64 + size - 1) / MAX(size, 1)), size);
}

/* The libraries take a few hundred MB of the address space before any run does. */
static double mapped_at_start_bytes;

__attribute__((constructor)) static void measure_address_space(void) {
    g_autofree char *pages = NULL;
    if (g_file_get_contents("/proc/self/statm", &pages, NULL, NULL))
        mapped_at_start_bytes = g_ascii_strtod(pages, NULL) * (double)sysconf(_SC_PAGESIZE);
}

double gg_memory_limit_bytes(void) {
    double limit = MIN(GG_MAX_RUN_BYTES, (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
    struct rlimit cap;
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY)
        limit = MIN(limit, fmax(0, (double)cap.rlim_cur - mapped_at_start_bytes));
    return limit;
}

bool gg_setup_affords(gg_setup *setup, double bytes) {
    const double limit = gg_memory_limit_bytes();
    setup->binding->bytes += bytes;
    return setup->binding->bytes <= limit ||
           gg_setup_reject(setup, NULL,
                           "this run needs at least %s of memory, and the limit here is %s; use fewer agents, edges or "
                           "parameters",
                           gg_quantity_text(setup->binding->bytes, GG_KEY_SIZE).text,
                           gg_quantity_text(limit, GG_KEY_SIZE).text);
}

uint64_t gg_setup_seed(const gg_setup *setup) {
    return setup->seed;
}

const gg_node *gg_setup_given(const gg_setup *setup, const char *key) {
    return gg_node_get(setup->node, key);
}

bool gg_setup_reject(gg_setup *setup, const char *key, const char *format, ...) {
    const gg_node *given = key ? gg_setup_given(setup, key) : NULL, *node = given ? given : setup->place;
    va_list arguments;
    va_start(arguments, format);
    gg_fail_in_v(setup->binding->error, node->source, node->line, node->column, format, arguments);
    va_end(arguments);
    return false;
}

bool gg_setup_reject_at(gg_setup *setup, const gg_node *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gg_fail_in_v(setup->binding->error, node->source, node->line, node->column, format, arguments);
    va_end(arguments);
    return false;
}

bool gg_setup_reject_word(gg_setup *setup, const gg_node *node, const char *what, const char *where,
                          const char *const *words) {
    const char *closest = gg_closest_word(node->text, words), *in = *where ? " in " : "";
    if (closest)
        return gg_setup_reject_at(setup, node, "unknown %s \"%.80s\"%s%s; did you mean \"%s\"?", what, node->text, in,
                                  where, closest);
    g_autofree char *all = g_strjoinv(", ", (char **)words);
    return gg_setup_reject_at(setup, node, "unknown %s \"%.80s\"%s%s; choose from %s", what, node->text, in, where,
                              all);
}

void gg_setup_note(gg_setup *setup, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Notes quote users' files, whose text must not drive their terminal. */
    for (char *c = note; *c; c++)
        *c = g_ascii_iscntrl(*c) ? ' ' : *c;
    g_ptr_array_add(setup->binding->notes, g_utf8_make_valid(note, -1));
}

static const char *path_of(const gg_setup *setup, const char *key) {
    return *setup->section ? gg_arena_printf(setup->binding->arena, "%s.%s", setup->section, key) : key;
}

static int position_of_default(const gg_setup *setup, const char *path) {
    for (guint i = 0; i < setup->binding->defaults->len; i++)
        if (strcmp(((const gg_default *)setup->binding->defaults->pdata[i])->path, path) == 0)
            return (int)i;
    return -1;
}

const char *gg_setup_default(const gg_setup *setup, const char *key) {
    const int position = position_of_default(setup, path_of(setup, key));
    return position < 0 ? "" : ((const gg_default *)setup->binding->defaults->pdata[position])->text;
}

void gg_setup_unused(gg_setup *setup, const char *key) {
    g_ptr_array_add(setup->binding->unused, g_strdup(key));
    g_hash_table_remove(setup->binding->used, gg_setup_given(setup, key));
    int position = position_of_default(setup, path_of(setup, key));
    if (position >= 0)
        g_ptr_array_remove_index(setup->binding->defaults, (guint)position);
}

void gg_setup_resolve(gg_setup *setup, const char *key, const char *format, ...) {
    if (gg_setup_given(setup, key))
        return;
    gg_default *entry = GG_ARENA_NEW(setup->binding->arena, gg_default, 1);
    entry->path = path_of(setup, key);
    va_list arguments;
    va_start(arguments, format);
    entry->text = gg_arena_keep(setup->binding->arena, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    int position = position_of_default(setup, entry->path);
    if (position >= 0)
        setup->binding->defaults->pdata[position] = entry;
    else
        g_ptr_array_add(setup->binding->defaults, entry);
}

static bool bind_key(gg_setup *setup, const gg_key *key, void *settings, bool recorded) {
    const gg_node *node = gg_setup_given(setup, key->name);
    if (node && recorded)
        g_hash_table_add(setup->binding->used, (void *)node);
    if (!node && key->fallback) {
        node = gg_node_scalar(setup->binding->arena, setup->place, key->fallback);
        if (recorded)
            gg_setup_resolve(setup, key->name, "%s", key->fallback);
    }
    return !node || gg_setup_read(setup, node, key, (char *)settings + key->offset);
}

bool gg_setup_bind(gg_setup *setup, const gg_key *keys, void *settings) {
    for (; keys && keys->name; keys++)
        if (!bind_key(setup, keys, settings, true))
            return false;
    return true;
}

static bool is_listed(const gg_node *word, const GPtrArray *words) {
    for (guint i = 0; i < words->len; i++)
        if (gg_node_is(word, words->pdata[i]))
            return true;
    return false;
}

/* The names of the tables' keys, each once. */
static GPtrArray *names_of(const gg_key *const *tables) {
    GPtrArray *names = g_ptr_array_new();
    for (; *tables; tables++)
        for (const gg_key *key = *tables; key->name; key++)
            if (!g_ptr_array_find_with_equal_func(names, key->name, g_str_equal, NULL))
                g_ptr_array_add(names, (void *)key->name);
    return names;
}

bool gg_setup_refuse_unknown(gg_setup *setup, const gg_key *const *tables, const gg_key *const *offered) {
    if (!setup->node)
        return true;
    g_autoptr(GPtrArray) known = names_of(tables);
    for (int i = 0; i < setup->node->count; i++)
        if (!is_listed(setup->node->keys[i], known)) {
            g_autoptr(GPtrArray) names = names_of(offered);
            g_ptr_array_add(names, NULL);
            return gg_setup_reject_word(setup, setup->node->keys[i], "key", setup->section,
                                        (const char *const *)names->pdata);
        }
    return true;
}

bool gg_setup_read_map(gg_setup *setup, const gg_node *node, const char *name, const gg_key *keys, void *settings) {
    if (node->kind != GG_NODE_MAP)
        return gg_setup_reject_at(setup, node, "%s must be a map, such as {%s: ...}", name, keys->name);
    gg_setup inner = {setup->binding, name, node, node, setup->seed};
    const gg_key *const tables[] = {keys, NULL};
    if (!gg_setup_refuse_unknown(&inner, tables, tables))
        return false;
    for (; keys->name; keys++)
        if (!bind_key(&inner, keys, settings, false))
            return false;
    return true;
}

int gg_setup_kind(gg_setup *setup, const char *const *names, const char *fallback) {
    g_autofree char *choices = g_strjoinv("|", (char **)names);
    const gg_key key = {.name = "kind", .type = GG_KEY_CHOICE, .fallback = fallback, .choices = choices};
    int kind = -1;
    return bind_key(setup, &key, &kind, true) ? kind : -1;
}
