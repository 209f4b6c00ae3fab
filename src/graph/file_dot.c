/* Graphviz's DOT, read with its own library, cgraph. */
#include <cgraph.h>
#include <string.h>

#include "base/limits.h"
#include "graph/file_attributes.h"

/* The parser is global, and its callbacks have no context, so this is shared under a lock. */
static GMutex lock;
static struct {
    const char *next, *end;
    GString *complaints;
    int64_t edges;
} reading;

/* One line at a time, as cgraph's own reader does, so that nothing beyond the graph is consumed. */
static int give_text(void *channel G_GNUC_UNUSED, char *buffer, int size) {
    const size_t most = MIN((size_t)size, (size_t)(reading.end - reading.next));
    const char *newline = memchr(reading.next, '\n', most);
    const size_t count = newline ? (size_t)(newline + 1 - reading.next) : most;
    memcpy(buffer, reading.next, count);
    reading.next += count;
    return (int)count;
}

static int take_complaint(char *text) {
    g_string_append(reading.complaints, text);
    return 0;
}

/* "{a b c} -- {d e f}" makes nine edges, so a short file can ask for very many. Those past the limit get no id, and
 * are then not made. */
static long give_id(void *state, int type, char *name, IDTYPE *id, int create) {
    if (type == AGEDGE && create && ++reading.edges > GG_MAX_EDGES)
        return 0;
    return AgIdDisc.map(state, type, name, id, create);
}

static void read_attributes(gg_graph_file *file, Agraph_t *graph, gg_owner owner, int number, void *object) {
    const int kind = owner == GG_OF_NODE ? AGNODE : AGEDGE;
    for (Agsym_t *symbol = agnxtattr(graph, kind, NULL); symbol; symbol = agnxtattr(graph, kind, symbol)) {
        const char *text = agxget(object, symbol);
        if (strcmp(text, "\\N") != 0) /* This label stands for the node's own name. */
            gg_attribute_set(file, gg_attribute_named(file, owner, symbol->name), number, text, 0);
    }
}

static int in_order_of_file(const void *one, const void *other) {
    const unsigned a = AGSEQ(*(Agedge_t *const *)one), b = AGSEQ(*(Agedge_t *const *)other);
    return (a > b) - (a < b);
}

static bool read_graph(gg_graph_file *file, Agraph_t *graph) {
    file->directed = agisdirected(graph);
    g_autoptr(GPtrArray) edges = g_ptr_array_new();
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
        read_attributes(file, graph, GG_OF_NODE, file->declared, node);
        if (gg_graph_file_declare(file, agnameof(node), 0) < 0)
            return false;
        for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge))
            g_ptr_array_add(edges, edge);
    }
    g_ptr_array_sort(edges, in_order_of_file);
    for (guint k = 0; k < edges->len; k++) {
        Agedge_t *edge = edges->pdata[k];
        read_attributes(file, graph, GG_OF_EDGE, (int)k, edge);
        g_autofree char *from = g_strdup(agnameof(agtail(edge)));
        if (!gg_graph_file_connect(file, from, agnameof(aghead(edge)), 0))
            return false;
    }
    return true;
}

/* Reads to the end of the text, which also leaves the parser ready for another file. */
static bool parse(gg_graph_file *file) {
    Agiodisc_t input = AgIoDisc;
    Agiddisc_t ids = AgIdDisc;
    input.afread = give_text;
    ids.map = give_id;
    Agdisc_t discipline = AgDefaultDisc;
    discipline.io = &input;
    discipline.id = &ids;
    Agraph_t *graph = agread(&reading, &discipline);
    int further = 0;
    for (Agraph_t *other; graph && (other = agread(&reading, &discipline)); further++)
        agclose(other);
    /* A warning counts too: "latency=10ms" without quotation marks is read as two words. */
    const char *complaint = reading.complaints->str;
    if (*complaint || !graph)
        gg_graph_file_fail(file, 0, "is not valid DOT: %.*s%s", (int)strcspn(complaint, "\n"), complaint,
                           strstr(complaint, "number") ? "; quote a value that has a unit, as in latency=\"10ms\""
                                                       : "");
    else if (further)
        gg_graph_file_fail(file, 0, "has %d graphs; keep one in a file", further + 1);
    else if (reading.edges > GG_MAX_EDGES)
        gg_graph_file_fail(file, 0, "has more edges than the limit of %d", GG_MAX_EDGES);
    const bool read = !file->error->code && read_graph(file, graph);
    if (graph)
        agclose(graph);
    return read;
}

bool gg_graph_file_read_dot(gg_graph_file *file, const char *text, size_t length) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    g_autoptr(GString) complaints = g_string_new(NULL);
    reading.next = text;
    reading.end = text + length;
    reading.complaints = complaints;
    reading.edges = 0;
    const agusererrf their_handler = agseterrf(take_complaint);
    agreadline(1);
    const bool read = parse(file);
    agseterrf(their_handler);
    return read;
}
