/* `kind: file`: choosing a reader, and turning what it found into a topology. */
#include "graph/file.h"

#include <math.h>
#include <string.h>

#include "base/compressed.h"
#include "base/inputs.h"
#include "base/limits.h"
#include "graph/library.h"

enum { ALL_COMPONENTS, LARGEST_COMPONENT };

const gg_key gg_file_keys[] = {
    {GG_KEY(gg_graph_settings, path, PATH, NULL, "The file.")},
    {GG_KEY(gg_graph_settings, format, CHOICE, "auto", "The file's format; auto tells from its text."),
     .choices = "auto|graphml|gml|edges|matrix"},
    {GG_KEY(gg_graph_settings, directed, BOOL, NULL,
            "Whether each edge carries messages one way only. Left out, GraphML and GML say, and tables are "
            "undirected.")},
    {GG_KEY(gg_graph_settings, component, CHOICE, "all", "largest keeps the largest part of a disconnected graph."),
     .choices = "all|largest"},
    {GG_KEY(gg_graph_settings, unit, CHOICE, "none",
            "The unit of bare latencies. With one, a matrix's entries and edges' weights are latencies too."),
     .choices = "none|s|ms|us"},
    {GG_KEY(gg_graph_settings, round_trip, BOOL, "false",
            "Whether the file's times are there and back, and so halved.")},
    {0},
};

static bool looks_like_gml(const char *text) {
    for (const char *word = text; (word = strcasestr(word, "graph")); word++)
        if ((word == text || g_ascii_isspace(word[-1])) && word[5 + strspn(word + 5, " \t\r\n")] == '[')
            return true;
    return false;
}

/* Before the table is split. The margin is for titles and a header. */
static bool has_too_many_rows(const char *text, size_t length) {
    size_t rows = 0;
    for (size_t k = 1; k < length; k++)
        rows += (text[k] == '\n' || text[k] == '\r') && text[k - 1] != '\n' && text[k - 1] != '\r';
    return rows > GG_MAX_EDGES + 1000;
}

static bool read_survey(gg_survey *survey, const char *text, size_t length) {
    gg_file_format format = (gg_file_format)survey->draft->settings.format;
    bool utf16_xml = length > 3 && (memcmp(text, "\xFF\xFE<", 3) == 0 || memcmp(text, "\xFE\xFF\0<", 4) == 0);
    if (!utf16_xml && !gg_text_begin(survey->path, &text, &length, survey->error))
        return false;
    size_t blank = strspn(text, " \t\r\n");
    if (format == GG_FORMAT_GRAPHML || utf16_xml || (format == GG_FORMAT_AUTO && text[blank] == '<'))
        return gg_survey_graphml(survey, text, length);
    if (format == GG_FORMAT_GML || (format == GG_FORMAT_AUTO && looks_like_gml(text)))
        return gg_survey_gml(survey, text);
    if (format == GG_FORMAT_AUTO && text[blank] && strchr("{[", text[blank]))
        return gg_survey_fail(survey, 0, "looks like JSON; use GraphML, GML, an edge list or a square matrix");
    if (has_too_many_rows(text, length))
        return gg_survey_fail(survey, 0, "has more rows than the limit of %d edges", GG_MAX_EDGES);
    gg_table table;
    return gg_table_parse(survey->arena, survey->path, text, length, &table, survey->error) &&
           gg_survey_table(survey, &table, format);
}

/* Moves node i to place[i], and drops those at -1 with their edges. */
static void renumber(gg_survey *survey, const int *place, int nodes) {
    g_autofree gg_site *before = g_memdup2(survey->sites->data, survey->sites->len * sizeof(gg_site));
    for (guint i = 0; i < survey->sites->len; i++)
        if (place[i] >= 0)
            g_array_index(survey->sites, gg_site, place[i]) = before[i];
    g_array_set_size(survey->sites, (guint)nodes);
    guint kept = 0;
    for (guint p = 0; p < survey->pairs->len; p++) {
        gg_pair pair = g_array_index(survey->pairs, gg_pair, p);
        if (place[pair.from] < 0 || place[pair.to] < 0)
            continue;
        g_array_index(survey->wires, gg_wire, kept) = g_array_index(survey->wires, gg_wire, p);
        g_array_index(survey->pairs, gg_pair, kept++) = (gg_pair){place[pair.from], place[pair.to]};
    }
    g_array_set_size(survey->pairs, kept);
}

static bool order_as_declared(gg_survey *survey) {
    if (survey->sites->len == 0)
        return gg_survey_fail(survey, 0, "has no nodes");
    int *place = GG_ARENA_NEW(survey->arena, int, survey->sites->len);
    for (guint i = 0; i < survey->sites->len; i++) {
        const gg_site *site = &g_array_index(survey->sites, gg_site, i);
        if (!site->declared)
            return gg_survey_fail(survey, site->line, "an edge names the node \"%.80s\", which the file does not list",
                                  site->name);
        place[i] = site->declared_as;
    }
    renumber(survey, place, survey->declared);
    return true;
}

static bool keep_largest_component(gg_survey *survey, const char *file_name) {
    int nodes = (int)survey->sites->len, largest = 0, kept = 0;
    gg_topology whole;
    gg_topology_assemble(survey->arena, nodes, survey->directed, survey->pairs, &whole, NULL);
    int *place = GG_ARENA_NEW(survey->arena, int, nodes), *sizes = GG_ARENA_NEW(survey->arena, int, nodes);
    if (!gg_library_components(&whole, place, survey->error))
        return false;
    for (int i = 0; i < nodes; i++)
        sizes[place[i]]++;
    for (int i = 0; i < nodes; i++)
        largest = sizes[place[i]] > sizes[place[largest]] ? i : largest;
    for (int i = 0, component = place[largest]; i < nodes; i++)
        place[i] = place[i] == component ? kept++ : -1;
    if (kept < nodes)
        gg_setup_note(survey->draft->setup, "%s: the largest component has %d of the %d nodes", file_name, kept, nodes);
    renumber(survey, place, kept);
    return true;
}

static const double *unless_all_missing(const double *values, int count) {
    for (int k = 0; k < count; k++)
        if (!isnan(values[k]))
            return values;
    return NULL;
}

static void take_sites(const gg_survey *survey, gg_topology *topology) {
    gg_setup *setup = survey->draft->setup;
    int nodes = topology->graph.nodes;
    const char **labels = GG_NEW(setup, const char *, nodes);
    double *latitude = GG_NEW(setup, double, nodes), *longitude = GG_NEW(setup, double, nodes);
    for (int i = 0; i < nodes; i++) {
        const gg_site *site = &g_array_index(survey->sites, gg_site, i);
        char *label = g_utf8_make_valid(site->label ? site->label : site->name, -1);
        for (char *c = label; *c; c = g_utf8_next_char(c)) { /* XML cannot hold these */
            gunichar character = g_utf8_get_char(c);
            if (g_unichar_iscntrl(character) || character == 0xFFFE || character == 0xFFFF)
                memset(c, ' ', (size_t)g_unichar_to_utf8(character, NULL));
        }
        labels[i] = gg_arena_keep(setup->binding->arena, label, g_free);
        bool placed = !isnan(site->latitude + site->longitude);
        latitude[i] = placed ? site->latitude : NAN;
        longitude[i] = placed ? site->longitude : NAN;
    }
    topology->labels = labels;
    topology->latitude = unless_all_missing(latitude, nodes);
    topology->longitude = unless_all_missing(longitude, nodes);
}

/* Parallel edges merge into the best of each attribute. */
static void take_wires(const gg_survey *survey, const char *file_name, const int *edge_of, gg_topology *topology) {
    gg_setup *setup = survey->draft->setup;
    int edges = topology->edges, loops = 0;
    double *latency_s = GG_NEW(setup, double, 3 * (size_t)edges), *bandwidth = latency_s + edges;
    double *loss = bandwidth + edges;
    for (int k = 0; k < 3 * edges; k++)
        latency_s[k] = NAN;
    for (guint p = 0; p < survey->pairs->len; p++) {
        gg_wire wire = g_array_index(survey->wires, gg_wire, p);
        int e = edge_of[p];
        loops += e < 0;
        if (e < 0)
            continue;
        latency_s[e] = fmin(latency_s[e], wire.latency_s);
        bandwidth[e] = fmax(bandwidth[e], wire.bandwidth);
        loss[e] = fmin(loss[e], wire.loss);
    }
    if (edges < (int)survey->pairs->len)
        gg_setup_note(setup, "%s: %d repeated or parallel edges are merged, and %d self-loops dropped", file_name,
                      (int)survey->pairs->len - loops - edges, loops);
    if (topology->latitude)
        gg_latency_from_coordinates(setup, file_name, topology, latency_s);
    topology->latency_s = unless_all_missing(latency_s, edges);
    topology->bandwidth = unless_all_missing(bandwidth, edges);
    topology->loss = unless_all_missing(loss, edges);
}

static GArray *new_array(gg_arena *arena, size_t size) {
    return gg_arena_keep(arena, g_array_new(FALSE, FALSE, (guint)size), (GDestroyNotify)g_array_unref);
}

bool gg_draft_read_text(gg_draft *draft, const char *path, const char *text, size_t length) {
    static const double units_s[] = {0, 1, 1e-3, 1e-6};
    gg_setup *setup = draft->setup;
    const gg_graph_settings *settings = &draft->settings;
    g_autoptr(gg_arena) scratch = gg_arena_new();
    g_autoptr(GHashTable) index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *file_name = g_filename_display_basename(path);
    gg_survey survey = {draft,
                        scratch,
                        setup->binding->error,
                        path,
                        settings->directed,
                        units_s[settings->unit],
                        .index = index,
                        .sites = new_array(scratch, sizeof(gg_site)),
                        .pairs = new_array(scratch, sizeof(gg_pair)),
                        .wires = new_array(scratch, sizeof(gg_wire))};
    if (!read_survey(&survey, text, length) || !order_as_declared(&survey))
        return false;
    if (gg_setup_given(setup, "directed"))
        survey.directed = settings->directed;
    if (settings->component == LARGEST_COMPONENT && !keep_largest_component(&survey, file_name))
        return false;
    draft->nodes = (int)survey.sites->len;
    int *edge_of = GG_ARENA_NEW(scratch, int, survey.pairs->len);
    gg_topology_assemble(setup->binding->arena, draft->nodes, survey.directed, survey.pairs, draft->topology, edge_of);
    if (!gg_draft_require_connected(draft, "path", "set component: largest to keep the largest"))
        return false;
    take_sites(&survey, draft->topology);
    take_wires(&survey, file_name, edge_of, draft->topology);
    if (survey.unused_values && !draft->topology->latency_s)
        gg_setup_note(setup, "%s: its numbers only say who is joined; if they are latencies, set topology.unit",
                      file_name);
    if (settings->unit && !survey.used_unit)
        gg_setup_unused(setup, "unit");
    if (settings->round_trip && !draft->topology->latency_s)
        gg_setup_unused(setup, "round_trip");
    return true;
}

static const void *read_topology(gg_setup *setup, const char *path, const void *settings) {
    gg_draft draft = {setup, *(const gg_graph_settings *)settings, 0, GG_NEW(setup, gg_topology, 1)};
    draft.topology->longest_gap = 1;
    size_t length;
    g_autofree char *text = gg_file_read_unpacked(path, GG_MAX_FILE_BYTES, &length, setup->binding->error);
    return text && gg_draft_read_text(&draft, path, text, length) ? draft.topology : NULL;
}

bool gg_draft_read_file(gg_draft *draft) {
    static const char *const keys[] = {"format", "directed", "component", "unit", "round_trip", NULL};
    const gg_graph_settings *settings = &draft->settings;
    if (!settings->path)
        return gg_setup_reject(draft->setup, "kind", "kind: file needs the file's name, such as path: network.graphml");
    const gg_topology *shared = gg_input_read(draft->setup, settings->path, keys, read_topology, settings);
    if (!shared)
        return false;
    *draft->topology = *shared;
    draft->nodes = shared->graph.nodes;
    g_autofree char *file_name = g_filename_display_basename(settings->path);
    return !settings->agents || settings->agents == draft->nodes ||
           gg_setup_reject(draft->setup, "agents", "agents is %d, but %s gives %d; remove the key",
                           (int)settings->agents, file_name, draft->nodes);
}
