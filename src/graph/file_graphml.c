/* GraphML, read as a stream with libxml2, since igraph's reader refuses files of the Topology Zoo; and written. */
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/units.h"
#include "graph/file_attributes.h"

typedef struct {
    const char *name;
    bool for_nodes, for_edges;
} declared_key;

typedef struct {
    gg_graph_file *file;
    xmlParserCtxt *parser;
    GHashTable *keys; /* id -> declared_key * */
    GString *text;    /* of the open <data> or <default> */
    const declared_key *key;
    int node, edge; /* the number of the open node or edge, or -1 */
    int depth, graphs;
    bool failed;
} reader;

static int line_of(const reader *read) {
    return xmlSAX2GetLineNumber(read->parser);
}

static void proceed_if(reader *read, bool fine) {
    read->failed |= !fine;
    if (!fine)
        xmlStopParser(read->parser);
}

/* libxml2 gives five pointers per attribute: name, prefix, namespace, and the start and end of the value. */
typedef struct {
    const xmlChar **fields;
    int count;
} attribute_list;

static char *value_of(attribute_list attributes, const char *name) {
    for (int k = 0; k < attributes.count; k++) {
        const xmlChar **field = attributes.fields + 5 * k;
        if (strcmp((const char *)field[0], name) != 0)
            continue;
        GString *value = g_string_new_len((const char *)field[3], field[4] - field[3]);
        g_string_replace(value, "&#38;", "&", 0); /* the one reference that it leaves in place */
        return g_string_free(value, FALSE);
    }
    return NULL;
}

static bool open_key(reader *read, attribute_list attributes) {
    g_autofree char *id = value_of(attributes, "id"), *domain = value_of(attributes, "for");
    g_autofree char *name = value_of(attributes, "attr.name");
    if (!id)
        return gg_graph_file_fail(read->file, line_of(read), "this key needs an id");
    declared_key *key = GG_ARENA_NEW(read->file->arena, declared_key, 1);
    bool for_all = !domain || strcmp(domain, "all") == 0;
    *key = (declared_key){gg_arena_printf(read->file->arena, "%s", name ? name : id),
                          for_all || strcmp(domain, "node") == 0, for_all || strcmp(domain, "edge") == 0};
    g_hash_table_insert(read->keys, g_steal_pointer(&id), key);
    read->key = key;
    return true;
}

static bool open_node(reader *read, attribute_list attributes) {
    g_autofree char *id = value_of(attributes, "id");
    if (!id)
        return gg_graph_file_fail(read->file, line_of(read), "this node needs an id");
    read->node = read->file->declared;
    return gg_graph_file_declare(read->file, id, line_of(read)) >= 0;
}

static bool open_edge(reader *read, attribute_list attributes) {
    gg_graph_file *file = read->file;
    g_autofree char *source = value_of(attributes, "source"), *target = value_of(attributes, "target");
    g_autofree char *directed = value_of(attributes, "directed");
    if (!source || !target)
        return gg_graph_file_fail(file, line_of(read), "this edge needs a source and a target");
    if (directed && (strcmp(directed, "true") == 0 || strcmp(directed, "1") == 0) != file->directed &&
        !gg_setup_given(file->setup, "directed"))
        return gg_graph_file_fail(
            file, line_of(read),
            "this edge has directed=\"%.20s\", unlike its graph; set topology.directed to say how "
            "all edges are read",
            directed);
    if (!gg_graph_file_connect(file, source, target, line_of(read)))
        return false;
    read->edge = (int)file->pairs->len - 1;
    return true;
}

static bool open_element(reader *read, const char *name, attribute_list attributes) {
    gg_graph_file *file = read->file;
    if (++read->depth > GG_MAX_NESTING)
        return gg_graph_file_fail(file, line_of(read), "elements nest deeper than the limit of %d", GG_MAX_NESTING);
    if (read->depth == 1 && strcmp(name, "graphml") != 0)
        return gg_graph_file_fail(file, line_of(read), "found <%.80s>; expected <graphml>%s", name,
                                  strcmp(name, "platform") == 0 ? " (a SimGrid file belongs in network.platform)" : "");
    if (strcmp(name, "hyperedge") == 0 || (strcmp(name, "graph") == 0 && read->graphs++ > 0))
        return gg_graph_file_fail(file, line_of(read), "found a further <%s>; expected one graph of plain edges", name);
    if (strcmp(name, "graph") == 0) {
        g_autofree char *direction = value_of(attributes, "edgedefault");
        file->directed = direction && g_ascii_strcasecmp(direction, "directed") == 0;
    } else if (strcmp(name, "data") == 0) {
        g_autofree char *id = value_of(attributes, "key");
        read->key = id ? g_hash_table_lookup(read->keys, id) : NULL;
        if (!read->key)
            return gg_graph_file_fail(file, line_of(read), "the key \"%.80s\" is not declared by a <key>",
                                      id ? id : "");
    }
    g_string_truncate(read->text, 0);
    return strcmp(name, "key") == 0    ? open_key(read, attributes)
           : strcmp(name, "node") == 0 ? open_node(read, attributes)
           : strcmp(name, "edge") == 0 ? open_edge(read, attributes)
                                       : true;
}

static void close_element(reader *read, const char *name) {
    gg_graph_file *file = read->file;
    read->depth--;
    if (strcmp(name, "node") == 0 || strcmp(name, "edge") == 0)
        read->node = read->edge = -1;
    bool is_default = strcmp(name, "default") == 0;
    if (!read->key || !(is_default || strcmp(name, "data") == 0))
        return;
    const char *text = g_strstrip(read->text->str);
    if (is_default ? read->key->for_nodes : read->node >= 0)
        gg_attribute_set(file, gg_attribute_named(file, GG_OF_NODE, read->key->name),
                         is_default ? GG_ALL_OTHERS : read->node, text, line_of(read));
    if (is_default ? read->key->for_edges : read->edge >= 0)
        gg_attribute_set(file, gg_attribute_named(file, GG_OF_EDGE, read->key->name),
                         is_default ? GG_ALL_OTHERS : read->edge, text, line_of(read));
}

static void on_open(void *context, const xmlChar *name, const xmlChar *prefix G_GNUC_UNUSED,
                    const xmlChar *uri G_GNUC_UNUSED, int namespace_count G_GNUC_UNUSED,
                    const xmlChar **namespaces G_GNUC_UNUSED, int count, int defaulted G_GNUC_UNUSED,
                    const xmlChar **fields) {
    proceed_if(context, open_element(context, (const char *)name, (attribute_list){fields, count}));
}

static void on_close(void *context, const xmlChar *name, const xmlChar *prefix G_GNUC_UNUSED,
                     const xmlChar *uri G_GNUC_UNUSED) {
    close_element(context, (const char *)name);
}

static void on_text(void *context, const xmlChar *text, int length) {
    g_string_append_len(((reader *)context)->text, (const char *)text, length);
}

static void on_entity(void *context, const xmlChar *name, int type G_GNUC_UNUSED,
                      const xmlChar *public_id G_GNUC_UNUSED, const xmlChar *system_id G_GNUC_UNUSED,
                      xmlChar *content G_GNUC_UNUSED) {
    reader *read = context;
    proceed_if(read,
               gg_graph_file_fail(read->file, line_of(read),
                                  "declares the entity \"%.80s\"; entities are not read, so write its text in place",
                                  (const char *)name));
}

static void on_error(void *context, const xmlError *error) {
    reader *read = context;
    if (error->level < XML_ERR_ERROR || error->domain == XML_FROM_NAMESPACE)
        return;
    const char *message = error->message ? error->message : "";
    gg_graph_file_fail(read->file, error->line, "is not well-formed XML: %.*s", (int)strcspn(message, "\n"), message);
    read->failed = true;
}

bool gg_graph_file_read_graphml(gg_graph_file *file, const char *text, size_t length) {
    enum { CHUNK_BYTES = 1 << 16 };
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) content = g_string_new(NULL);
    reader read = {file, .keys = keys, .text = content, .node = -1, .edge = -1};
    /* Without handlers for them, no DTD or entity is ever loaded. */
    xmlSAXHandler handlers = {.initialized = XML_SAX2_MAGIC,
                              .startElementNs = on_open,
                              .endElementNs = on_close,
                              .characters = on_text,
                              .cdataBlock = on_text,
                              .entityDecl = on_entity,
                              .serror = (xmlStructuredErrorFunc)on_error};
    xmlInitParser();
    /* Errors of encoding go to the thread's handler, which would print them. */
    xmlStructuredErrorFunc their_handler = xmlStructuredError;
    void *their_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(&read, handlers.serror);
    read.parser = xmlCreatePushParserCtxt(&handlers, &read, NULL, 0, NULL);
    xmlCtxtUseOptions(read.parser, XML_PARSE_NONET);
    size_t done = strspn(text, " \t\r\n");
    do {
        size_t count = MIN(length - done, CHUNK_BYTES);
        if (xmlParseChunk(read.parser, text + done, (int)count, done + count == length) != 0 &&
            !read.parser->wellFormed)
            proceed_if(&read, gg_graph_file_fail(file, line_of(&read), "is not well-formed XML"));
        done += count;
    } while (done < length && !read.failed);
    xmlFreeDoc(read.parser->myDoc);
    xmlFreeParserCtxt(read.parser);
    xmlSetStructuredErrorFunc(their_context, their_handler);
    return !read.failed;
}

typedef struct {
    const char *name;
    const double *values;
} column;

static void write_keys(GString *text, const char *domain, const column *columns) {
    for (; columns->name; columns++)
        if (columns->values)
            g_string_append_printf(text, "  <key id=\"%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"double\"/>\n",
                                   columns->name, domain, columns->name);
}

static void write_data(GString *text, const column *columns, int row) {
    for (; columns->name; columns++)
        if (columns->values && isfinite(columns->values[row]))
            g_string_append_printf(text, "<data key=\"%s\">%s</data>", columns->name,
                                   gg_number_text(columns->values[row]).text);
}

void gg_topology_graphml(const gg_topology *topology, const double *latency_s, const double *bandwidth, GString *text) {
    const column of_nodes[] = {{"Latitude", topology->latitude},
                               {"Longitude", topology->longitude},
                               {"uplink_Bps", topology->uplink},
                               {"downlink_Bps", topology->downlink},
                               {0}};
    const column of_edges[] = {{"latency_s", latency_s}, {"bandwidth_Bps", bandwidth}, {"loss", topology->loss}, {0}};
    g_string_append(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                          "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    if (topology->labels)
        g_string_append(text, "  <key id=\"label\" for=\"node\" attr.name=\"label\" attr.type=\"string\"/>\n");
    write_keys(text, "node", of_nodes);
    write_keys(text, "edge", of_edges);
    g_string_append_printf(text, "  <graph edgedefault=\"%sdirected\">\n", topology->graph.directed ? "" : "un");
    for (int i = 0; i < topology->graph.nodes; i++) {
        g_string_append_printf(text, "    <node id=\"%d\">", i);
        if (topology->labels) {
            g_autofree char *label = g_markup_escape_text(topology->labels[i], -1);
            g_string_append_printf(text, "<data key=\"label\">%s</data>", label);
        }
        write_data(text, of_nodes, i);
        g_string_append(text, "</node>\n");
    }
    for (int e = 0; e < topology->edges; e++) {
        g_string_append_printf(text, "    <edge source=\"%d\" target=\"%d\">", topology->from[e], topology->to[e]);
        write_data(text, of_edges, e);
        g_string_append(text, "</edge>\n");
    }
    g_string_append(text, "  </graph>\n</graphml>\n");
}
