/* Any bytes as a platform, as a profile that it names, and as a deployment. SimGrid's own parser is not ours to fuzz.
 */
#include <stdio.h>

#include "fuzz.h"
#include "network/deployment_file.h"
#include "network/platform_file.h"

/* In the fuzzer's working folder. */
static const char *written(gg_arena *arena, const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(name, "wb");
    g_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return gg_arena_keep(arena, g_canonicalize_filename(name, NULL), g_free);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char naming[] = "<platform><host id='h' speed_file='input'/></platform>";
    g_autoptr(gg_arena) arena = gg_arena_new();
    const char *input = written(arena, "input", data, size),
               *platforms[] = {input, written(arena, "naming.xml", naming, strlen(naming))};
    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++) {
        gg_error error = {0};
        gg_platform platform = {platforms[i]};
        require_verdict(gg_platform_file_read(gg_binding_new(arena, &error), &platform), &error);
    }
    gg_error error = {0};
    gg_setup setup = {gg_binding_new(arena, &error)};
    gg_platform platform = {.deployment_path = input};
    require_verdict(gg_deployment_file_read(&setup, 3, size % 2, &platform), &error);
    return 0;
}
