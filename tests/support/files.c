/* Files, tables and programs. */
#include <stdio.h>
#include <sys/wait.h>

#include "support/support.h"

const char *scratch_file(const char *name, const char *text) {
    const char *path = TEXT("%s/%s", scratch_folder(), name);
    REQUIRE(g_file_set_contents(path, text, -1, NULL));
    return path;
}

const char *file_text(const char *path) {
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        abandon_test(__FILE__, __LINE__, TEXT("cannot read %s", path));
    return gg_arena_keep(test_arena, text, g_free);
}

json_t *json_file(const char *path) {
    json_t *json = json_loads(file_text(path), 0, NULL);
    REQUIRE(json);
    return gg_arena_keep(test_arena, json, (GDestroyNotify)json_delete);
}

const char *shared_path(const char *relative) {
    const char *path = TEXT("%s/../shared/%s", SOURCE_DIR, relative);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return path;
    skip_test(TEXT("../shared/%s is absent", relative));
    return NULL;
}

double fact(const json_t *facts, const char *name) {
    const json_t *value = json_object_get(facts, name);
    if (!json_is_number(value) && !json_is_null(value))
        abandon_test(__FILE__, __LINE__, TEXT("no number called %s", name));
    return json_is_null(value) ? NAN : json_number_value(value);
}

gg_matrix json_matrix(const json_t *array) {
    REQUIRE(json_array_size(array) > 0);
    bool nested = json_is_array(json_array_get(array, 0));
    gg_matrix matrix = {nested ? (int)json_array_size(array) : 1,
                        (int)json_array_size(nested ? json_array_get(array, 0) : array)};
    matrix.values = NEW(double, matrix.rows *matrix.columns);
    for (int i = 0; i < matrix.rows; i++)
        for (int j = 0; j < matrix.columns; j++)
            matrix.values[i * matrix.columns + j] =
                json_number_value(json_array_get(nested ? json_array_get(array, (size_t)i) : array, (size_t)j));
    return matrix;
}

gg_matrix csv_matrix(const char *csv) {
    gg_matrix matrix = {0, 1};
    for (; *csv && *csv != '\n'; csv++)
        matrix.columns += *csv == ',';
    REQUIRE(*csv++);
    for (const char *c = csv; *c; c++)
        matrix.rows += *c == '\n';
    matrix.values = NEW(double, matrix.rows *matrix.columns);
    for (int i = 0; i < matrix.rows * matrix.columns && *csv; i++) {
        char *end = (char *)csv;
        double value = *csv == '\n' ? NAN : g_ascii_strtod(csv, &end);
        matrix.values[i] = end > csv ? value : NAN;
        for (bool quoted = false; *csv && (quoted || (*csv != ',' && *csv != '\n')); csv++)
            quoted ^= *csv == '"';
        csv += *csv != '\0';
    }
    return matrix;
}

gg_matrix csv_column(const char *csv, const char *name) {
    const char *header = TEXT(",%.*s,", (int)strcspn(csv, "\n"), csv), *found = strstr(header, TEXT(",%s,", name));
    if (!found)
        abandon_test(__FILE__, __LINE__, TEXT("no column %s in %s", name, header));
    int column = 0;
    for (const char *c = header; c < found; c++)
        column += *c == ',';
    gg_matrix all = csv_matrix(csv);
    for (int i = 0; i < all.rows; i++)
        all.values[i] = all.values[i * all.columns + column];
    return (gg_matrix){all.rows, 1, all.values};
}

test_command command_of(const char *const *arguments) {
    char *out = NULL, *err = NULL;
    int status = 0;
    if (!g_spawn_sync(scratch_folder(), (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status,
                      NULL))
        abandon_test(__FILE__, __LINE__, TEXT("cannot start %s", arguments[0]));
    return (test_command){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                          gg_arena_keep(test_arena, out, g_free), gg_arena_keep(test_arena, err, g_free)};
}
