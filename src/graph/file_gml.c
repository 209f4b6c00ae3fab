/* GML: nested lists of keys and values. igraph's reader keeps no line numbers for values, and follows the locale. */
#include <string.h>

#include "base/limits.h"
#include "graph/file_attributes.h"

typedef struct {
    gg_graph_file *file;
    const char *next;
    int line;
    GString *token;
    enum { END, OPEN, CLOSE, WORD, STRING } type;
} scanner;

static void advance(scanner *scan) {
    scan->line += *scan->next == '\n' || (*scan->next == '\r' && scan->next[1] != '\n');
    scan->next++;
}

/* Appends the character that an entity such as &amp; or &#233; stands for. A bare & stands for itself. */
static bool take_entity(scanner *scan) {
    static const char *const names[] = {"&amp;", "&quot;", "&lt;", "&gt;", "&apos;"};
    for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
        if (strncmp(scan->next, names[k], strlen(names[k])) == 0) {
            g_string_append_c(scan->token, "&\"<>'"[k]);
            scan->next += strlen(names[k]);
            return true;
        }
    if (scan->next[1] != '#')
        return false;
    bool hexadecimal = scan->next[2] == 'x';
    const char *digits = scan->next + 2 + hexadecimal;
    char *end;
    guint64 code = g_ascii_isxdigit(*digits) ? g_ascii_strtoull(digits, &end, hexadecimal ? 16 : 10) : 0;
    if (code == 0 || code > 0x10FFFF || *end != ';')
        return false;
    g_string_append_unichar(scan->token, (gunichar)code);
    scan->next = end + 1;
    return true;
}

static bool scan_token(scanner *scan) {
    g_string_truncate(scan->token, 0);
    while (g_ascii_isspace(*scan->next) || *scan->next == '#')
        if (*scan->next == '#')
            scan->next += strcspn(scan->next, "\r\n");
        else
            advance(scan);
    char first = *scan->next;
    scan->type = !first ? END : first == '[' ? OPEN : first == ']' ? CLOSE : first == '"' ? STRING : WORD;
    if (scan->type != STRING) {
        size_t length = scan->type == WORD ? strcspn(scan->next, " \t\r\n[]\"") : scan->type != END;
        g_string_append_len(scan->token, scan->next, (gssize)length);
        scan->next += length;
        return true;
    }
    int line = scan->line;
    for (scan->next++; *scan->next != '"';) {
        if (!*scan->next)
            return gg_graph_file_fail(scan->file, line, "a quotation mark opens here and is never closed");
        if (*scan->next != '&' || !take_entity(scan)) {
            g_string_append_c(scan->token, *scan->next);
            advance(scan);
        }
    }
    scan->next++;
    return true;
}

typedef enum { TOP, GRAPH, NODE, EDGE, OTHER } list_kind;

/* The node or edge being read. */
typedef struct {
    char *id, *source, *target;
} record;

static bool is(const char *key, const char *word) {
    return g_ascii_strcasecmp(key, word) == 0;
}

/* The node or edge that is being read is added when its list closes, and so has the next number. */
static void set_attribute(const scanner *scan, list_kind kind, const char *key, const char *text) {
    gg_graph_file *file = scan->file;
    gg_attribute_set(file, gg_attribute_named(file, kind == NODE ? GG_OF_NODE : GG_OF_EDGE, key),
                     kind == NODE ? file->declared : (int)file->pairs->len, text, scan->line);
}

static bool take_value(scanner *scan, list_kind kind, const char *key, record *item) {
    const char *text = g_strstrip(scan->token->str);
    char **name = kind == NODE && is(key, "id")       ? &item->id
                  : kind == EDGE && is(key, "source") ? &item->source
                  : kind == EDGE && is(key, "target") ? &item->target
                                                      : NULL;
    if (name && *name)
        return gg_graph_file_fail(scan->file, scan->line, "%s is repeated; keep one", key);
    if (name)
        *name = g_strdup(text);
    else if (kind == NODE || kind == EDGE)
        set_attribute(scan, kind, key, text);
    else if (kind == GRAPH && is(key, "directed"))
        scan->file->directed = strcmp(text, "0") != 0 && !is(text, "false");
    return true;
}

static bool store(gg_graph_file *file, list_kind kind, const record *item, int line) {
    if (kind == EDGE)
        return item->source && item->target ? gg_graph_file_connect(file, item->source, item->target, line)
                                            : gg_graph_file_fail(file, line, "this edge needs a source and a target");
    if (kind != NODE)
        return true;
    return item->id ? gg_graph_file_declare(file, item->id, line) >= 0
                    : gg_graph_file_fail(file, line, "this node needs an id");
}

static bool read_list(scanner *scan, list_kind kind, int depth);

static bool read_entries(scanner *scan, list_kind kind, int depth, record *item) {
    int opened = scan->line;
    while (scan_token(scan)) {
        if (scan->type == (kind == TOP ? END : CLOSE))
            return store(scan->file, kind, item, opened);
        if (scan->type == END)
            return gg_graph_file_fail(scan->file, opened, "a [ opens here and is never closed");
        if (scan->type != WORD || !(g_ascii_isalpha(*scan->token->str) || *scan->token->str == '_'))
            return gg_graph_file_fail(scan->file, scan->line, "found \"%.80s\"; expected a GML key", scan->token->str);
        g_autofree char *key = g_strdup(scan->token->str);
        if (!scan_token(scan))
            return false;
        if (scan->type == END || scan->type == CLOSE)
            return gg_graph_file_fail(scan->file, scan->line, "%.80s has no value", key);
        list_kind inner = kind == TOP && is(key, "graph")    ? GRAPH
                          : kind == GRAPH && is(key, "node") ? NODE
                          : kind == GRAPH && is(key, "edge") ? EDGE
                                                             : OTHER;
        if (inner == GRAPH && scan->file->nodes->len > 0)
            return gg_graph_file_fail(scan->file, scan->line, "a second graph begins here; keep one in a file");
        if (scan->type == OPEN && (kind == NODE || kind == EDGE))
            set_attribute(scan, kind, key, "[...]");
        if (!(scan->type == OPEN ? read_list(scan, inner, depth + 1) : take_value(scan, kind, key, item)))
            return false;
    }
    return false;
}

static bool read_list(scanner *scan, list_kind kind, int depth) {
    if (depth > GG_MAX_NESTING)
        return gg_graph_file_fail(scan->file, scan->line, "lists nest deeper than the limit of %d", GG_MAX_NESTING);
    record item = {0};
    bool read = read_entries(scan, kind, depth, &item);
    g_free(item.id);
    g_free(item.source);
    g_free(item.target);
    return read;
}

bool gg_graph_file_read_gml(gg_graph_file *file, const char *text) {
    g_autoptr(GString) token = g_string_new(NULL);
    scanner scan = {file, text, 1, token};
    return read_list(&scan, TOP, 0);
}
