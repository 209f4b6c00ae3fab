#include "network/platform_file.h"

#include <libxml/parser.h>
#include <math.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/node.h"
#include "base/units.h"

typedef struct {
    gg_binding *binding;
    const char *path;
    gg_platform_facts *facts;
    GHashTable *traces; /* id of a <trace> -> its xmlNode */
} reader;

#define FAIL(in, element, ...) gg_fail_in((in)->binding->error, (in)->path, (int)xmlGetLineNo(element), 0, __VA_ARGS__)

static void ignore(void *context, const void *error) {
    (void)context, (void)error;
}

static const xmlNode *parse(const reader *in) {
    size_t length;
    g_autofree char *text = gg_file_read(in->path, GG_MAX_FILE_BYTES, &length, in->binding->error);
    if (!text)
        return NULL;
    xmlParserCtxt *parser = gg_arena_keep(in->binding->arena, xmlNewParserCtxt(), (GDestroyNotify)xmlFreeParserCtxt);
    /* Errors of encoding go to the thread's handler, which would print them. */
    const xmlStructuredErrorFunc their_handler = xmlStructuredError;
    void *their_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(NULL, (xmlStructuredErrorFunc)ignore);
    /* SimGrid takes a comment before the XML declaration, and "--" within one, so only it decides what is well formed.
     */
    xmlDoc *document = xmlCtxtReadMemory(parser, text, (int)length, NULL, NULL,
                                         XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_RECOVER |
                                             XML_PARSE_BIG_LINES);
    xmlSetStructuredErrorFunc(their_context, their_handler);
    gg_arena_keep(in->binding->arena, document, (GDestroyNotify)xmlFreeDoc);
    const xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
    if (root && xmlStrEqual(root->name, BAD_CAST "platform"))
        return root;
    gg_fail_in(in->binding->error, in->path, root ? (int)xmlGetLineNo(root) : 1, 0,
               "not a SimGrid XML file, whose outer element is <platform version=\"4.1\">");
    return NULL;
}

static bool is(const xmlNode *node, const char *name) {
    return node->type == XML_ELEMENT_NODE && xmlStrEqual(node->name, BAD_CAST name);
}

/* NULL when it is absent or empty. */
static const char *attribute(const xmlNode *element, const char *name) {
    const xmlAttr *found = xmlHasProp(element, BAD_CAST name);
    const char *text =
        found && found->type == XML_ATTRIBUTE_NODE && found->children ? (const char *)found->children->content : NULL;
    return text && *text ? text : NULL;
}

static bool check_signs(const reader *in, const xmlNode *element) {
    static const struct {
        const char *name;
        bool zero_allowed;
    } quantities[] = {{"speed", false}, {"bandwidth", false}, {"bw", false}, {"bw_in", false}, {"bw_out", false},
                      {"core", false},  {"latency", true},    {"lat", true}, {"bb_lat", true}, {"loopback_lat", true}};
    for (size_t i = 0; i < G_N_ELEMENTS(quantities); i++) {
        const char *text = attribute(element, quantities[i].name), *id = attribute(element, "id");
        char *end = NULL;
        double value = text ? g_ascii_strtod(text, &end) : 1;
        if (text && (end == text || !isfinite(value) || value < 0 || (value == 0 && !quantities[i].zero_allowed)))
            return FAIL(in, element, "%s \"%s\" has %s \"%s\"; it must be %s", element->name, id ? id : "",
                        quantities[i].name, text,
                        quantities[i].zero_allowed ? "zero or positive, not negative" : "above zero");
    }
    return true;
}

static bool check_routing(const reader *in, const xmlNode *element) {
    static const char *const known[] = {"Full", "Floyd", "Dijkstra", "DijkstraCache", "Cluster", "Vivaldi",
                                        "Wifi", "None",  NULL};
    const char *routing = attribute(element, "routing");
    for (const char *const *name = known; routing && *name; name++)
        if (g_ascii_strcasecmp(routing, *name) == 0)
            return true;
    g_autofree char *names = g_strjoinv(", ", (char **)known);
    return !routing || FAIL(in, element, "unknown routing \"%s\"; choose from %s", routing, names);
}

/* The text of a profile that the element names. SimGrid looks for it beside the platform. */
static const char *profile_text(const reader *in, const xmlNode *element, const char *name) {
    g_autofree char *folder = g_path_get_dirname(in->path);
    char *path = gg_arena_keep(in->binding->arena, g_canonicalize_filename(name, folder), g_free);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        FAIL(in, element, "the profile \"%s\" is missing: there is no file %s", name, path);
        return NULL;
    }
    const char *kept = gg_arena_printf(in->binding->arena, "%s", name);
    if (!g_ptr_array_find_with_equal_func(in->facts->profiles, kept, g_str_equal, NULL)) {
        g_ptr_array_add(in->facts->profiles, (void *)kept);
        /* As an input of the run, it belongs to the study's fingerprint. */
        g_hash_table_insert(in->binding->files, (void *)gg_node_scalar(in->binding->arena, &(gg_node){0}, name), path);
    }
    return gg_arena_keep(in->binding->arena, gg_file_read(path, GG_MAX_FILE_BYTES, NULL, in->binding->error), g_free);
}

typedef struct {
    double least;  /* of its values */
    double span_s; /* of one pass, with the pause before the next */
    int bad_line;  /* that is neither "time value", a comment, nor one with a keyword in capitals; 0 for none */
} profile;

static profile survey(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    profile found = {.least = INFINITY};
    double pause_s = 0;
    for (int i = 0; lines[i] && !found.bad_line; i++) {
        char *line = g_strstrip(lines[i]), *after_time, *after_value;
        const double time_s = g_ascii_strtod(line, &after_time), value = g_ascii_strtod(after_time, &after_value);
        if (after_time > line && after_value > after_time && !*after_value) {
            found.least = fmin(found.least, value);
            found.span_s = fmax(found.span_s, time_s);
        } else if (g_str_has_prefix(line, "LOOPAFTER") || g_str_has_prefix(line, "PERIODICITY")) {
            pause_s = g_ascii_strtod(line + strcspn(line, " \t"), NULL);
        } else if (g_ascii_isupper(*line) || g_ascii_isupper(*g_strchug(after_time))) { /* a stochastic profile */
            found.span_s = GG_UNKNOWN_ABSENCE_S;
        } else if (*line && *line != '#' && *line != '%') {
            found.bad_line = i + 1;
        }
    }
    found.span_s += fmax(pause_s, 0);
    return found;
}

typedef enum { STATE, SPEED, BANDWIDTH, LATENCY } profile_kind;

static bool note_profile(const reader *in, const xmlNode *element, profile_kind kind, const char *owner,
                         const char *text) {
    if (!text)
        return false;
    const profile found = survey(text);
    const double least = found.least;
    if (found.bad_line)
        return FAIL(in, element, "line %d of a profile of \"%s\" is not a time and a value, such as \"2.5 1\"",
                    found.bad_line, owner);
    if (kind == LATENCY)
        return FAIL(in, element,
                    "\"%s\" has a latency profile, which is refused: SimGrid loses a message for good when the latency "
                    "changes under it. For latency that varies, set network.delay",
                    owner);
    if (kind != STATE && least <= 0)
        return FAIL(in, element,
                    "the %s profile of \"%s\" falls to %s, on which SimGrid aborts; for an outage, use state_file",
                    kind == SPEED ? "speed" : "bandwidth", owner, gg_number_text(least).text);
    in->facts->has_failures |= kind == STATE;
    if (kind == STATE) /* a <trace> may state its period outside the text */
        in->facts->longest_absence_s = fmax(in->facts->longest_absence_s,
                                            is(element, "trace_connect") ? GG_UNKNOWN_ABSENCE_S : 2 * found.span_s + 1);
    if (kind == SPEED)
        in->facts->least_availability = fmin(in->facts->least_availability, least);
    if (kind == BANDWIDTH)
        g_hash_table_insert(in->facts->least_bandwidth, g_strdup(owner), g_memdup2(&least, sizeof least));
    return true;
}

static bool read_connection(const reader *in, const xmlNode *element) {
    const char *kind = attribute(element, "kind"), *id = attribute(element, "trace"),
               *owner = attribute(element, "element");
    const xmlNode *trace = id ? g_hash_table_lookup(in->traces, id) : NULL;
    if (!trace || !owner)
        return FAIL(in, element, "trace_connect needs an element, and the id of a <trace> above it");
    const char *file = attribute(trace, "file");
    const char *text = file ? profile_text(in, trace, file)
                            : gg_arena_keep(in->binding->arena, xmlNodeGetContent(trace), (GDestroyNotify)xmlFree);
    return note_profile(in, element,
                        g_strcmp0(kind, "SPEED") == 0       ? SPEED
                        : g_strcmp0(kind, "BANDWIDTH") == 0 ? BANDWIDTH
                        : g_strcmp0(kind, "LATENCY") == 0   ? LATENCY
                                                            : STATE,
                        owner, text);
}

static bool read_element(const reader *in, const xmlNode *element) {
    static const struct {
        const char *name;
        profile_kind kind;
    } profiles[] = {{"state_file", STATE},
                    {"speed_file", SPEED},
                    {"availability_file", SPEED},
                    {"bandwidth_file", BANDWIDTH},
                    {"latency_file", LATENCY}};
    const char *id = attribute(element, "id");
    if (is(element, "actor") || is(element, "process"))
        return FAIL(in, element, "a platform has no actors; give a deployment as network.deployment");
    if (is(element, "prop") && is(element->parent, "config") && id)
        g_hash_table_add(in->facts->settings, (void *)id);
    if (is(element, "trace") && id)
        g_hash_table_insert(in->traces, (void *)id, (void *)element);
    if (is(element, "trace_connect") && !read_connection(in, element))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(profiles); i++) {
        const char *file = attribute(element, profiles[i].name);
        if (file && !note_profile(in, element, profiles[i].kind, id ? id : "", profile_text(in, element, file)))
            return false;
    }
    for (const xmlNode *child = element->children; child; child = child->next)
        if (child->type == XML_ELEMENT_NODE && !read_element(in, child))
            return false;
    return check_signs(in, element) && check_routing(in, element);
}

bool gg_platform_file_read(gg_binding *binding, const char *path, gg_platform_facts *facts) {
    g_autoptr(GHashTable) traces = g_hash_table_new(g_str_hash, g_str_equal);
    facts->least_bandwidth =
        gg_arena_keep(binding->arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                      (GDestroyNotify)g_hash_table_unref);
    facts->settings =
        gg_arena_keep(binding->arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
    facts->profiles = gg_arena_keep(binding->arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    const reader in = {binding, path, facts, traces};
    const xmlNode *root = parse(&in);
    return root && read_element(&in, root);
}

/* The node that an <actor> stands for; -1 for a server that this run lacks, and -2 on bad input. */
static int node_of(const reader *in, const xmlNode *actor, const gg_network *network) {
    const int agents = network->topology->graph.nodes - network->has_server;
    const char *function = attribute(actor, "function"), *number = NULL;
    if (g_strcmp0(function, "server") == 0)
        return network->has_server ? agents : -1;
    for (const xmlNode *child = actor->children; child && !number; child = child->next)
        number = is(child, "argument") ? attribute(child, "value") : NULL;
    guint64 agent = 0;
    if (g_strcmp0(function, "agent") != 0)
        FAIL(in, actor, "the function \"%s\" is unknown; an actor's is \"agent\" or \"server\"",
             function ? function : "");
    else if (attribute(actor, "start_time") || attribute(actor, "kill_time"))
        FAIL(in, actor, "start_time and kill_time are not supported; use the scenario's faults");
    else if (!number)
        FAIL(in, actor, "this actor does not say which agent it is; add <argument value=\"0\"/>");
    else if (!g_ascii_string_to_unsigned(number, 10, 0, (guint64)agents - 1, &agent, NULL))
        FAIL(in, actor, "there is no agent \"%s\": the scenario's are numbered from 0 to %d", number, agents - 1);
    else
        return (int)agent;
    return -2;
}

bool gg_deployment_file_read(gg_binding *binding, const char *path, gg_network *network) {
    const reader in = {binding, path};
    const int nodes = network->topology->graph.nodes;
    const xmlNode *root = parse(&in);
    if (!root)
        return false;
    gg_placement *placements = network->placements = GG_ARENA_NEW(binding->arena, gg_placement, nodes);
    for (const xmlNode *actor = root->children; actor; actor = actor->next) {
        if (!is(actor, "actor") && !is(actor, "process"))
            continue;
        const int node = node_of(&in, actor, network);
        if (node == -2)
            return false;
        if (!attribute(actor, "host"))
            return FAIL(&in, actor, "this actor has no host");
        if (node >= 0 && placements[node].host)
            return FAIL(&in, actor, "agent %d is placed twice; it first stands on line %d", node,
                        placements[node].line);
        if (node >= 0)
            placements[node] = (gg_placement){attribute(actor, "host"), (int)xmlGetLineNo(actor)};
    }
    if (network->has_server && !placements[nodes - 1].host)
        gg_setup_note(&network->setup,
                      "the deployment has no actor with function=\"server\", so the server is placed round-robin");
    for (int agent = 0; agent < nodes - network->has_server; agent++)
        if (!placements[agent].host)
            return FAIL(&in, root, "agent %d of the scenario's %d is not placed on a host", agent,
                        nodes - network->has_server);
    return true;
}
