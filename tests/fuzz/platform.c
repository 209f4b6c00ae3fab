/* Any bytes as a platform, as a profile that it names, and as a deployment. SimGrid's own parser is not ours to fuzz.
 */
#include <stdio.h>

#include "fuzz.h"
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
        gg_platform_facts facts = {0};
        require_verdict(gg_platform_file_read(gg_binding_new(arena, &error), platforms[i], &facts), &error);
    }
    gg_error error = {0};
    const gg_topology three = {.graph = {.nodes = 3}};
    gg_network network = {.topology = &three, .has_server = size % 2};
    network.setup.binding = gg_binding_new(arena, &error);
    require_verdict(gg_deployment_file_read(network.setup.binding, input, &network), &error);
    return 0;
}
