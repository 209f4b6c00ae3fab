#include "api/plugins.h"

#include <dlfcn.h>

#include "algorithms/registry.h"
#include "base/error.h"
#include "gossipgrid/plugin.h"
#include "problems/registry.h"

#define REBUILD "build it again with the headers of gossipgrid " GG_VERSION

typedef struct {
    const char *path;
    const char *what; /* "algorithm" or "problem" */
    gg_error *error;
    const char *provider; /* where it differs from `path` */
} origin;

static bool is_word(const char *text) {
    return text && *text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_+")];
}

static bool is_text(const char *text) {
    return text && g_utf8_validate(text, -1, NULL);
}

static bool require(const origin *from, const char *name, bool present, const char *field) {
    return present || gg_fail_in(from->error, from->path, 0, 0, "the %s \"%s\" lacks .%s", from->what, name, field);
}

static const char *flaw_of(const gg_key *key, size_t settings_size) {
    size_t size = key->type == GG_KEY_BOOL     ? sizeof(bool)
                  : key->type == GG_KEY_CHOICE ? sizeof(int)
                  : key->type == GG_KEY_MATRIX ? sizeof(gg_matrix)
                  : key->type > GG_KEY_CHOICE  ? sizeof(void *)
                                               : sizeof(double);
    if (!is_word(key->name) || strcmp(key->name, "kind") == 0)
        return "needs a name of letters, digits, - and _, other than \"kind\"";
    if ((unsigned)key->type > GG_KEY_NODE)
        return "has an unknown type";
    if (key->offset + size > settings_size)
        return "lies outside .settings_size; set that to the size of the settings, and give the field the key's type";
    if (key->type == GG_KEY_CHOICE && !is_text(key->choices))
        return "lacks .choices";
    return is_text(key->help) ? NULL : "lacks its help text";
}

static bool check_common(const origin *from, const char *name, const char *summary, const gg_key *keys,
                         size_t settings_size) {
    if (!is_word(name))
        return gg_fail_in(from->error, from->path, 0, 0, "each %s needs a .name of letters, digits, - and _",
                          from->what);
    for (; keys && keys->name; keys++)
        if (flaw_of(keys, settings_size))
            return gg_fail_in(from->error, from->path, 0, 0, "the key \"%s\" of the %s \"%s\" %s", keys->name,
                              from->what, name, flaw_of(keys, settings_size));
    return require(from, name, is_text(summary), "summary");
}

static bool refuse_name(const origin *from, const char *name) {
    return gg_fail_in(from->error, from->path, 0, 0,
                      "the %s name \"%s\" is taken by a built-in one or another plug-in's; choose another", from->what,
                      name);
}

/* "algorithm gossip" -> the path of the plug-in that provides it. */
static GHashTable *providers;

static char *provider_key(const char *section, const char *kind) {
    g_autofree char *folded = g_ascii_strdown(kind, -1);
    return g_strconcat(section, " ", folded, NULL);
}

static bool remember(const origin *from, const char *name) {
    providers = providers ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(providers, provider_key(from->what, name), g_strdup(from->provider ?: from->path));
    return true;
}

const char *gg_plugin_of(const char *section, const char *kind) {
    g_autofree char *key = provider_key(section, kind);
    return providers ? g_hash_table_lookup(providers, key) : NULL;
}

static bool add_algorithm(const origin *from, const void *member) {
    const gg_algorithm *algorithm = member;
    for (const gg_algorithm *const *known = gg_algorithms(); *known; known++)
        if (*known == algorithm)
            return true;
    const char *name = algorithm->name;
    return check_common(from, name, algorithm->summary, algorithm->keys, algorithm->settings_size) &&
           require(from, name, algorithm->compute, "compute") &&
           require(from, name, !algorithm->measure || is_word(algorithm->measure_name), "measure_name") &&
           require(from, name, algorithm->measure || !algorithm->measure_name, "measure") &&
           (!gg_plugin_of(from->what, name) && gg_algorithms_add(algorithm) ? remember(from, name)
                                                                            : refuse_name(from, name));
}

static bool add_problem(const origin *from, const void *member) {
    const gg_problem_kind *problem = member;
    for (const gg_problem_kind *const *known = gg_problems(); *known; known++)
        if (*known == problem)
            return true;
    const char *name = problem->name;
    return check_common(from, name, problem->summary, problem->keys, problem->settings_size) &&
           require(from, name, problem->setup, "setup") && require(from, name, problem->gradient, "gradient") &&
           require(from, name, problem->optimum || (problem->measure && !problem->gap), "optimum") &&
           require(from, name, problem->gap || !problem->optimum, "gap") &&
           (!gg_plugin_of(from->what, name) && gg_problems_add(problem) ? remember(from, name)
                                                                        : refuse_name(from, name));
}

static const struct {
    const char *symbol, *what;
    size_t member_size;
    bool (*add)(const origin *from, const void *member);
} tables[] = {{"gg_plugin_algorithms", "algorithm", sizeof(gg_algorithm), add_algorithm},
              {"gg_plugin_problems", "problem", sizeof(gg_problem_kind), add_problem}};

static bool check_versions(void *handle, const char *path, gg_error *error) {
    bool declares = false;
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
        const gg_plugin_members *table = dlsym(handle, tables[t].symbol);
        if (table && table->interface_version != GG_PLUGIN_INTERFACE)
            return gg_fail_in(error, path, 0, 0,
                              "was built for version %d of the plug-in interface, but this is version %d; " REBUILD,
                              table->interface_version, GG_PLUGIN_INTERFACE);
        if (table && table->member_size != tables[t].member_size)
            return gg_fail_in(error, path, 0, 0, "was built with another version's %s structure; " REBUILD,
                              tables[t].what);
        declares |= table != NULL;
    }
    return declares || gg_fail_in(error, path, 0, 0,
                                  "declares nothing; end its source with GG_PLUGIN_ALGORITHMS(&mine) or "
                                  "GG_PLUGIN_PROBLEMS(&mine), from <gossipgrid/plugin.h>");
}

bool gg_plugins_add(const char *section, const void *member, const char *shown, const char *path, gg_error *error) {
    return tables[strcmp(section, tables[0].what) != 0].add(&(origin){shown, section, error, path}, member);
}

static bool load(const char *path, gg_error *error) {
    if (gg_plugin_is_script(path))
        return gg_fail_in(error, path, 0, 0, "a Python plug-in runs in a helper process, so it cannot be attached");
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle) {
        g_autofree char *cause = g_strdup(dlerror());
        /* A function that is missing may be one of another version, which is the more useful thing to say. */
        handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
        if (handle) {
            check_versions(handle, path, error);
            dlclose(handle);
        }
        return gg_fail(
            error, GG_BAD_INPUT,
            "cannot load the plug-in %s; it must be built with cc -shared -fPIC, and define or link all that it calls",
            cause);
    }
    if (!check_versions(handle, path, error))
        return false;
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
        const gg_plugin_members *table = dlsym(handle, tables[t].symbol);
        for (int i = 0; table && i < GG_PLUGIN_MAX_MEMBERS && table->members[i]; i++)
            if (!tables[t].add(&(origin){path, tables[t].what, error}, table->members[i]))
                return false;
    }
    return true;
}

bool gg_plugins_load(const GPtrArray *paths, gg_error *error) {
    for (guint i = 0; i < paths->len; i++)
        if (!load(paths->pdata[i], error))
            return false;
    return true;
}
