/* Any bytes as a scenario, up to its model. */
#include <string.h>

#include "base/units.h"
#include "fuzz.h"
#include "model/model.h"
#include "scenario/yaml.h"

/* Valid scenarios of many agents or states would take all the time. Counts beyond the limits are kept. */
static bool has_large_count(const gg_node *node) {
    double value;
    if (node->kind == GG_NODE_SCALAR)
        return gg_number_parse(node->text, &value) && value > 40 && value <= 1e7;
    for (int i = 0; i < node->count; i++)
        if (!(node->keys && gg_node_is(node->keys[i], "stop")) && has_large_count(node->items[i]))
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    g_autofree char *folder = g_get_current_dir();
    gg_error error = {0};
    const gg_node *root = gg_yaml_parse(arena, (const char *)data, size, "scenario", folder, &error);
    require_verdict(root != NULL, &error);
    /* Without a slash, which an escape could also spell, no path leaves the fuzzer's folder. */
    if (!root || memchr(data, '/', size) || memchr(data, '\\', size) || has_large_count(root))
        return 0;
    g_autoptr(gg_model) model = gg_model_build(root, (gg_model_options){0}, &error);
    require_verdict(model != NULL, &error);
    return 0;
}
