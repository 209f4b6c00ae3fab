#include "network/deployment_file.h"

#include "network/xml.h"

typedef struct {
    gg_error *error;
    const char *path;
} reader;

#define FAIL(in, element, ...) GG_XML_FAIL((in)->error, (in)->path, element, __VA_ARGS__)

enum { NO_NODE = -1, BAD_ACTOR = -2 };

/* The node that an <actor> stands for; NO_NODE for a server that this run lacks. */
static int node_of(const reader *in, const xmlNode *actor, int agents, bool has_server) {
    const char *function = gg_xml_attribute(actor, "function"), *number = NULL;
    if (g_strcmp0(function, "server") == 0)
        return has_server ? agents : NO_NODE;
    for (const xmlNode *child = actor->children; child && !number; child = child->next)
        number = gg_xml_is(child, "argument") ? gg_xml_attribute(child, "value") : NULL;
    guint64 agent = 0;
    if (g_strcmp0(function, "agent") != 0)
        FAIL(in, actor, "the function \"%s\" is unknown; an actor's is \"agent\" or \"server\"",
             function ? function : "");
    else if (gg_xml_attribute(actor, "start_time") || gg_xml_attribute(actor, "kill_time"))
        FAIL(in, actor, "start_time and kill_time are not supported; use the scenario's faults");
    else if (!number)
        FAIL(in, actor, "this actor does not say which agent it is; add <argument value=\"0\"/>");
    else if (!g_ascii_string_to_unsigned(number, 10, 0, (guint64)agents - 1, &agent, NULL))
        FAIL(in, actor, "there is no agent \"%s\": the scenario's are numbered from 0 to %d", number, agents - 1);
    else
        return (int)agent;
    return BAD_ACTOR;
}

bool gg_deployment_file_read(gg_setup *setup, int agents, bool has_server, gg_platform *platform) {
    const reader in = {setup->binding->error, platform->deployment_path};
    const xmlNode *root = gg_xml_read(setup->binding->arena, in.path, NULL, in.error);
    if (!root)
        return false;
    gg_placement *placements = platform->placements = GG_NEW(setup, gg_placement, agents + has_server);
    for (const xmlNode *actor = root->children; actor; actor = actor->next) {
        if (!gg_xml_is(actor, "actor") && !gg_xml_is(actor, "process"))
            continue;
        const int node = node_of(&in, actor, agents, has_server);
        if (node == BAD_ACTOR)
            return false;
        if (!gg_xml_attribute(actor, "host"))
            return FAIL(&in, actor, "this actor has no host");
        if (node != NO_NODE && placements[node].host)
            return FAIL(&in, actor, "agent %d is placed twice; it first stands on line %d", node,
                        placements[node].line);
        if (node != NO_NODE)
            placements[node] = (gg_placement){gg_xml_attribute(actor, "host"), (int)xmlGetLineNo(actor)};
    }
    if (has_server && !placements[agents].host)
        gg_setup_note(setup,
                      "the deployment has no actor with function=\"server\", so the server is placed round-robin");
    for (int agent = 0; agent < agents; agent++)
        if (!placements[agent].host)
            return FAIL(&in, root, "agent %d of the scenario's %d is not placed on a host", agent, agents);
    return true;
}
