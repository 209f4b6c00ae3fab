#include "network/simgrid_options.h"

#include <math.h>

#include "base/node.h"
#include "base/units.h"

bool gg_simgrid_changes_results(const char *setting) {
    static const char *const prefixes[] = {"network/", "cpu/", "maxmin/", "bmf/", "surf/", "precision/"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(setting, prefixes[i]))
            return true;
    return false;
}

const char *gg_simgrid_setting_fault(const char *name, const char *value) {
    static const struct {
        const char *names[4];
        double low, high;
        const char *advice;
    } ranges[] = {
        {{"network/latency-factor", "network/TCP-gamma", "network/weight-S"}, 0, INFINITY, "it cannot be negative"},
        {{"network/bandwidth-factor"}, 1e-6, 1e6, "it must lie from 1e-6 to 1e6"},
        {{"surf/precision", "precision/timing"}, 1e-15, 1, "it must lie from 1e-15 to 1"},
        {{"maxmin/precision", "precision/work-amount"}, 1e-15, 0.01, "it must lie from 1e-15 to 0.01"}};
    double number = NAN;
    const bool is_number = gg_number_parse(value, &number);
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (g_strv_contains(ranges[i].names, name) &&
            !(is_number && number >= ranges[i].low && number <= ranges[i].high))
            return is_number ? ranges[i].advice : "it must be one number";
    if (strcmp(name, "maxmin/concurrency-limit") == 0 && number == 0)
        return "no flow could ever start; give a count above 0, or -1 for no limit";
    if (strcmp(name, "debug/breakpoint") == 0 || strcmp(name, "model-check/replay") == 0)
        return "that would stop the run, so remove it";
    if (strcmp(name, "tracing") == 0 && !g_strv_contains((const char *const[]){"no", "off", "false", "0", NULL}, value))
        return "every run would write over the same file; remove it, and give --cfg=tracing:yes on the command line";
    return NULL;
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
        const char *fault = gg_simgrid_setting_fault(name->text, value->text);
        if (fault)
            return gg_setup_reject_at(setup, value, "%s is \"%.80s\"; %s", name->text, value->text, fault);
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

/* The settings of a run that names none. The first OUR_SETTINGS are ours, and the others SimGrid's own. */
enum { OUR_SETTINGS = 3 };
static const char *const defaults[][2] = {{"network/model", "CM02"},
                                          {"network/crosstraffic", "0"},
                                          {"network/TCP-gamma", "1e300"},
                                          {"network/latency-factor", "1"},
                                          {"network/bandwidth-factor", "1"},
                                          {"network/weight-S", "0"},
                                          {"network/crosstraffic", "no"},
                                          {"network/crosstraffic", "false"},
                                          {"network/crosstraffic", "off"},
                                          {"network/optim", "Lazy"},
                                          {"cpu/optim", "Lazy"},
                                          {"cpu/model", "Cas01"}};

static bool is_default(const char *name, const char *value) {
    double number, usual;
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++)
        if (strcmp(name, defaults[i][0]) == 0 &&
            (strcmp(value, defaults[i][1]) == 0 ||
             (gg_number_parse(value, &number) && gg_number_parse(defaults[i][1], &usual) && number == usual)))
            return true;
    return false;
}

bool gg_simgrid_options_are_defaults(const gg_node *options) {
    for (int i = 0; options && i < options->count; i++)
        if (!is_default(options->keys[i]->text, options->items[i]->text))
            return false;
    return true;
}

/* The scenario's value, or else the platform's; NULL where neither has one. */
static const char *value_from_user(const gg_network *network, const char *name) {
    const gg_node *given = gg_node_get(network->simgrid_options, name);
    GHashTable *in_platform = network->platform ? network->platform->settings : NULL;
    return given ? given->text : in_platform ? g_hash_table_lookup(in_platform, name) : NULL;
}

double gg_simgrid_resolution_s(const gg_network *network) {
    const char *given = value_from_user(network, "surf/precision") ?: value_from_user(network, "precision/timing");
    return given ? g_ascii_strtod(given, NULL) : 1e-9;
}

void gg_simgrid_options_visit(const gg_network *network, gg_setting_function *visit, void *context) {
    const gg_node *options = network->simgrid_options;
    const char *model = value_from_user(network, "network/model");
    for (int i = 0; i < OUR_SETTINGS; i++)
        if ((!model || is_default("network/model", model)) && !value_from_user(network, defaults[i][0]))
            visit(context, defaults[i][0], defaults[i][1]);
    for (int i = 0; options && i < options->count; i++)
        visit(context, options->keys[i]->text, options->items[i]->text);
}
