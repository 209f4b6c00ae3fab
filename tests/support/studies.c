#include "support/studies.h"

test_command succeeded(test_command command, const char *file, int line) {
    if (command.status != 0)
        abandon_test(file, line, TEXT("exit status %d: %s", command.status, command.err));
    return command;
}

const char *refused(test_command command) {
    return command.status == 2 && !*command.out ? command.err : TEXT("(not refused: status %d)", command.status);
}

const char *in_scratch(const char *name) {
    return TEXT("%s/%s", scratch_folder(), name);
}

bool is_there(const char *name) {
    return g_file_test(in_scratch(name), G_FILE_TEST_EXISTS);
}

const char *stored_text(const char *name) {
    return file_text(in_scratch(name));
}

json_t *json_of_text(const char *text) {
    json_t *json = json_loads(text, 0, NULL);
    REQUIRE(json);
    return gg_arena_keep(test_arena, json, (GDestroyNotify)json_delete);
}

bool same_files(const char *first, const char *second) {
    return COMMAND("diff", "-r", first, second).status == 0;
}

int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

const char *trap_plugin(const char *name, const char *definition) {
    const char *headers = TEXT("-I%s/include", SOURCE_DIR), *source = TEXT("%s/tests/plugins/trap.c", SOURCE_DIR);
    succeeded(COMMAND("cc", "-shared", "-fPIC", headers, source, "-o", name, definition), __FILE__, __LINE__);
    return in_scratch(name);
}
