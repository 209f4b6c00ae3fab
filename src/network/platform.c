/* `network.kind: platform`. SimGrid places and routes it: see simgrid/survey.h. */
#include <math.h>

#include "network/deployment_file.h"
#include "network/export.h"
#include "network/kind.h"
#include "network/platform_file.h"

enum { KEEP_STATE, START_BLANK };

typedef struct {
    const char *platform, *deployment;
    int restart;
} settings;

static const gg_key platform_keys[] = {
    {GG_KEY(settings, platform, PATH, NULL, "A SimGrid platform XML file.")},
    {GG_KEY(settings, deployment, PATH, NULL,
            "A SimGrid deployment XML file; without one, agents go round-robin over the hosts in order of name.")},
    {GG_KEY(settings, restart, CHOICE, "state", "How an agent comes back when a state profile restarts its host."),
     .choices = "state|blank"},
    {0}};

static bool read_platform(gg_setup *setup, const gg_key *keys, gg_network *network) {
    settings given = {0};
    if (!gg_setup_bind(setup, keys, &given))
        return false;
    gg_platform *platform = network->platform = GG_NEW(setup, gg_platform, 1);
    *platform = (gg_platform){.path = network->is_attached ? NULL : given.platform,
                              .restarts_blank = given.restart == START_BLANK,
                              .longest_absence_s = network->is_attached ? GG_UNKNOWN_ABSENCE_S : 0,
                              .least_availability = 1,
                              .deployment_path = given.deployment};
    gg_network_note_unused_file(setup, network);
    if (network->is_attached)
        gg_setup_unused(setup, "platform");
    else if (!given.platform)
        return gg_setup_reject(setup, "kind", "kind: platform needs the key platform, a SimGrid XML file");
    else if (!gg_platform_file_read(setup->binding, platform))
        return false;
    if (!network->is_attached && !platform->has_failures)
        gg_setup_unused(setup, "restart");
    return !given.deployment || gg_deployment_file_read(setup, network->topology->graph.nodes - network->has_server,
                                                        network->has_server, platform);
}

/* The link's bandwidth at its lowest, where a profile changes it. */
static double least_bandwidth(const gg_network *network, int link) {
    GHashTable *profiled = network->platform->least_bandwidth;
    const double *least = NULL;
    if (profiled && g_hash_table_size(profiled)) {
        /* SimGrid names the halves of a split-duplex link NAME_UP and NAME_DOWN. */
        const char *name = network->links.names[link], *suffix = strrchr(name, '_');
        g_autofree char *whole = g_strndup(name, suffix ? (size_t)(suffix - name) : 0);
        least = g_hash_table_lookup(profiled, g_hash_table_contains(profiled, name) ? name : whole);
    }
    return fmin(network->links.bandwidth[link], least ? *least : INFINITY);
}

static double transmit_s(const gg_network *network, int arc) {
    double longest_s = 0;
    for (int k = network->routes.start[arc]; k < network->routes.start[arc + 1]; k++) {
        const int link = network->routes.links[k];
        const double sharers = network->links.is_fat_pipe[link] ? 1 : network->link_load[link];
        longest_s = fmax(longest_s, network->message_bytes * sharers / least_bandwidth(network, link));
    }
    return longest_s;
}

static char *link_name(const gg_network *network, int link) {
    return g_strdup(network->links.names[link]);
}

const gg_network_kind gg_network_platform = {.name = "platform",
                                             .summary = "The hosts, links and routes of a SimGrid platform",
                                             .keys = platform_keys,
                                             .read = read_platform,
                                             .transmit_s = transmit_s,
                                             .link_name = link_name,
                                             .export_platform = gg_export_platform_copy};
