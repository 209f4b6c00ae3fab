#include "network/deployment_file.h"

#include <string.h>

#include "network/xml.h"

typedef struct {
    gg_setup *setup;
    const char *path;
    int agents;
    GPtrArray *actors; /* of xmlNode *: those that stand for agents */
    const xmlNode *server;
} reader;

#define FAIL(in, element, ...) GG_XML_FAIL((in)->setup->binding->error, (in)->path, element, __VA_ARGS__)

static const char *function_of(const xmlNode *actor) {
    const char *function = gg_xml_attribute(actor, "function");
    return function ? function : "";
}

static const char *first_argument(const xmlNode *actor) {
    for (const xmlNode *child = actor->children; child; child = child->next)
        if (gg_xml_is(child, "argument"))
            return gg_xml_attribute(child, "value");
    return NULL;
}

/* The whole number from 0 to `highest` that is the actor's first argument, or -1. */
static int number_of(const xmlNode *actor, int highest) {
    const char *text = first_argument(actor);
    guint64 number;
    return text && g_ascii_string_to_unsigned(text, 10, 0, (guint64)highest, &number, NULL) ? (int)number : -1;
}

static bool collect_actors(reader *in, const xmlNode *root, bool has_server) {
    for (const xmlNode *actor = root->children; actor; actor = actor->next) {
        if (!gg_xml_is(actor, "actor") && !gg_xml_is(actor, "process"))
            continue;
        const bool serves = strcmp(function_of(actor), "server") == 0;
        if (!gg_xml_attribute(actor, "host"))
            return FAIL(in, actor, "this actor has no host");
        if (!serves && (gg_xml_attribute(actor, "start_time") || gg_xml_attribute(actor, "kill_time")))
            return FAIL(in, actor, "start_time and kill_time are not supported; use the scenario's faults");
        if (serves && has_server && in->server)
            return FAIL(in, actor, "the server is placed twice; it first stands on line %ld", xmlGetLineNo(in->server));
        if (serves)
            in->server = actor;
        else
            g_ptr_array_add(in->actors, (void *)actor);
    }
    return true;
}

/* With one actor more than there are agents, the server is the only actor whose function differs from all the others'.
 */
static void find_server_by_function(reader *in) {
    for (guint candidate = 0; candidate < in->actors->len; candidate++) {
        const char *own = function_of(in->actors->pdata[candidate]);
        const char *theirs = function_of(in->actors->pdata[candidate == 0]);
        bool is_alone = strcmp(own, theirs) != 0;
        for (guint k = 0; is_alone && k < in->actors->len; k++)
            is_alone = k == candidate || strcmp(function_of(in->actors->pdata[k]), theirs) == 0;
        if (is_alone) {
            in->server = g_ptr_array_remove_index(in->actors, candidate);
            gg_setup_note(in->setup, "the deployment's one actor with function=\"%.80s\" is the server", own);
            return;
        }
    }
}

static gg_placement placement_of(const xmlNode *actor) {
    return (gg_placement){gg_xml_attribute(actor, "host"), (int)xmlGetLineNo(actor)};
}

/* The first argument of each actor is its agent's number plus `lowest`. */
static bool place_by_number(const reader *in, const xmlNode *root, int lowest, gg_placement *placements) {
    for (guint k = 0; k < in->actors->len; k++) {
        const xmlNode *actor = in->actors->pdata[k];
        const int agent = number_of(actor, in->agents - 1 + lowest) - lowest;
        if (!first_argument(actor))
            return FAIL(in, actor, "this actor does not say which agent it is; add <argument value=\"0\"/>");
        if (agent < 0)
            return FAIL(in, actor, "there is no agent \"%s\": the scenario's are numbered from 0 to %d",
                        first_argument(actor), in->agents - 1);
        if (placements[agent].host)
            return FAIL(in, actor, "agent %d is placed twice; it first stands on line %d", agent,
                        placements[agent].line);
        placements[agent] = placement_of(actor);
    }
    for (int agent = 0; agent < in->agents; agent++)
        if (!placements[agent].host)
            return FAIL(in, root, "agent %d of the scenario's %d is not placed on a host", agent, in->agents);
    return true;
}

/* Whether the actors' first arguments are the numbers from `lowest` on, each once. */
static bool are_numbered_from(const reader *in, int lowest) {
    g_autofree bool *seen = g_new0(bool, in->agents + 1);
    for (guint k = 0; k < in->actors->len; k++) {
        const int number = number_of(in->actors->pdata[k], in->agents - 1 + lowest);
        if (number < lowest || seen[number])
            return false;
        seen[number] = true;
    }
    return true;
}

/* The arguments of the user's own functions may mean anything, so they count only if they number the actors. */
static bool place_agents(const reader *in, const xmlNode *root, gg_placement *placements) {
    for (guint k = 0; k < in->actors->len; k++)
        if (strcmp(function_of(in->actors->pdata[k]), "agent") == 0 && first_argument(in->actors->pdata[k]))
            return place_by_number(in, root, 0, placements);
    if ((int)in->actors->len != in->agents)
        return FAIL(
            in, root,
            "there are %u actors for the scenario's %d agents; give each agent one, and a server function=\"server\"",
            in->actors->len, in->agents);
    for (int lowest = 0; lowest < 2; lowest++)
        if (are_numbered_from(in, lowest)) {
            gg_setup_note(in->setup, "the deployment's actors become agents in the order of their first arguments");
            return place_by_number(in, root, lowest, placements);
        }
    gg_setup_note(in->setup, "the deployment's actors become agents in the order of the file");
    for (int agent = 0; agent < in->agents; agent++)
        placements[agent] = placement_of(in->actors->pdata[agent]);
    return true;
}

bool gg_deployment_file_read(gg_setup *setup, int agents, bool has_server, gg_platform *platform) {
    g_autoptr(GPtrArray) actors = g_ptr_array_new();
    reader in = {setup, platform->deployment_path, agents, actors};
    const xmlNode *root = gg_xml_read(setup->binding->arena, in.path, NULL, setup->binding->error);
    if (!root || !collect_actors(&in, root, has_server))
        return false;
    if (has_server && !in.server && agents > 1 && (int)actors->len == agents + 1)
        find_server_by_function(&in);
    platform->placements = GG_NEW(setup, gg_placement, agents + has_server);
    if (has_server && in.server)
        platform->placements[agents] = placement_of(in.server);
    else if (has_server)
        gg_setup_note(setup,
                      "the deployment has no actor with function=\"server\", so the server is placed round-robin");
    return place_agents(&in, root, platform->placements);
}
