/* The shipped scenarios. */
#include "cli/cli.h"

#define SUFFIX ".yaml"

/* The build tree links share/gossipgrid/scenarios to the sources. Release the path with free. */
static char *find_scenarios(void) {
    g_autofree char *command = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(command ?: ".");
    g_autofree char *built = g_build_filename(folder, "share/gossipgrid/scenarios", NULL);
    g_autofree char *installed = g_build_filename(folder, GG_BIN_TO_DATA, "gossipgrid/scenarios", NULL);
    return realpath(built, NULL) ?: realpath(installed, NULL);
}

static void collect_names(const char *root, const char *prefix, GPtrArray *names) {
    g_autofree char *folder = g_build_filename(root, prefix, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *inner = g_strconcat(prefix, entry, "/", NULL);
        if (g_str_has_suffix(entry, SUFFIX))
            g_ptr_array_add(names, g_strndup(inner, strlen(inner) - strlen(SUFFIX "/")));
        else
            collect_names(root, inner, names);
    }
}

/* Those in subfolders come last. */
static int by_name(const void *a, const void *b) {
    const char *left = *(char *const *)a, *right = *(char *const *)b;
    return (!!strchr(left, '/') - !!strchr(right, '/')) ?: strcmp(left, right);
}

static char *text_of(const char *root, const char *name) {
    g_autofree char *path = g_strconcat(root, "/", name, SUFFIX, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static void print_names(const char *root, const GPtrArray *names) {
    int width = 0;
    for (guint i = 0; i < names->len; i++)
        width = MAX(width, (int)strlen(names->pdata[i]));
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *text = text_of(root, names->pdata[i]);
        const char *comment = text && *text == '#' ? text + strspn(text, "# ") : "";
        printf("%-*s  %.*s\n", width, (const char *)names->pdata[i], (int)strcspn(comment, "\n"), comment);
    }
}

static gboolean anchor_path(const GMatchInfo *match, GString *result, void *folder) {
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *word = g_match_info_fetch_named(match, "path");
    g_autofree char *path = word && *word ? g_canonicalize_filename(word, folder) : NULL;
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_string_append(result, whole);
        return FALSE;
    }
    g_autoptr(GString) quoted = g_string_new(path);
    g_string_replace(quoted, "'", "''", 0);
    g_string_append_printf(result, "'%s'", quoted->str);
    return FALSE;
}

/* Values that name shipped files become absolute, so that the copy runs anywhere. Comments stay as they are. */
static int print_example(const char *root, const char *name) {
    g_autofree char *text = text_of(root, name);
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GRegex) words = g_regex_new("#.*|(?<quote>['\"]?)(?<path>[\\w./+-]+)\\k<quote>", 0, 0, NULL);
    g_autofree char *anchored = text ? g_regex_replace_eval(words, text, -1, 0, 0, anchor_path, folder, NULL) : NULL;
    if (!anchored) {
        print_plain(stderr, "gossipgrid: cannot read %s" SUFFIX "\n", path);
        return GG_FAILURE;
    }
    fputs(anchored, stdout);
    return GG_OK;
}

int command_example(const arguments *given) {
    g_autofree char *root = find_scenarios();
    if (!root) {
        fputs("gossipgrid: cannot find the shipped scenarios in " GG_BIN_TO_DATA
              "/gossipgrid, from the command's folder\n",
              stderr);
        return GG_FAILURE;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    collect_names(root, "", names);
    g_ptr_array_sort(names, by_name);
    if (!given->operands[0]) {
        print_names(root, names);
        return GG_OK;
    }
    /* The folder and the suffix may be left out. */
    g_autofree char *wanted =
        g_strconcat("/", given->operands[0], g_str_has_suffix(given->operands[0], SUFFIX) ? "" : SUFFIX, NULL);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *full = g_strconcat("/", names->pdata[i], SUFFIX, NULL);
        if (g_str_has_suffix(full, wanted))
            return print_example(root, names->pdata[i]);
    }
    return refuse("there is no example \"%s\"; `gossipgrid example` lists them", given->operands[0]);
}
