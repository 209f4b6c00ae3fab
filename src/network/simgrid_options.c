#include "network/simgrid_options.h"

#include "base/node.h"

bool gg_simgrid_changes_results(const char *setting) {
    static const char *const prefixes[] = {"network/", "cpu/", "maxmin/", "bmf/", "surf/", "precision/"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(setting, prefixes[i]))
            return true;
    return false;
}

bool gg_simgrid_options_check(gg_setup *setup, const gg_node *options) {
    if (options && options->kind != GG_NODE_MAP)
        return gg_setup_reject_at(setup, options, "simgrid must be a map, such as {network/model: LV08}");
    for (int i = 0; options && i < options->count; i++) {
        const gg_node *name = options->keys[i], *value = options->items[i];
        if (!gg_simgrid_changes_results(name->text) || strpbrk(name->text, " \t\n,:"))
            return gg_setup_reject_at(setup, name,
                                      "a scenario sets only SimGrid's options under network/, cpu/, maxmin/, bmf/, "
                                      "surf/ and precision/; give \"%.80s\" on the command line, as --cfg=NAME:VALUE",
                                      name->text);
        if (value->kind != GG_NODE_SCALAR || !*value->text || strpbrk(value->text, " \t\n,"))
            return gg_setup_reject_at(setup, value, "%s takes one value, without spaces or commas", name->text);
    }
    return true;
}

static bool is_surveyed(const char *setting) {
    static const char *const surveyed[] = {"network/model",       "network/crosstraffic", "network/TCP-gamma",
                                           "network/loopback-bw", "network/loopback-lat", NULL};
    return g_strv_contains(surveyed, setting);
}

bool gg_simgrid_options_need_flows(const gg_network *network) {
    const gg_node *options = network->simgrid_options;
    for (int i = 0; options && i < options->count; i++)
        if (!is_surveyed(options->keys[i]->text))
            return true;
    if (!network->platform || !network->platform->settings)
        return false;
    /* An exported platform asks for the full solver, whose times ours are. */
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(network->platform->settings, NULL);
    for (const char **name = names; *name; name++)
        if (!is_surveyed(*name) && strcmp(*name, "network/optim") != 0)
            return true;
    return false;
}

static bool is_set_by_user(const gg_network *network, const char *name) {
    GHashTable *in_platform = network->platform ? network->platform->settings : NULL;
    return gg_node_get(network->simgrid_options, name) || (in_platform && g_hash_table_contains(in_platform, name));
}

void gg_simgrid_options_visit(const gg_network *network, gg_setting_function *visit, void *context) {
    static const char *const ours[][2] = {
        {"network/model", "CM02"}, {"network/crosstraffic", "0"}, {"network/TCP-gamma", "1e300"}};
    const gg_node *options = network->simgrid_options;
    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++)
        if (!is_set_by_user(network, "network/model") && !is_set_by_user(network, ours[i][0]))
            visit(context, ours[i][0], ours[i][1]);
    for (int i = 0; options && i < options->count; i++)
        visit(context, options->keys[i]->text, options->items[i]->text);
}
