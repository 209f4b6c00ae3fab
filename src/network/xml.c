#include "network/xml.h"

#include <libxml/parser.h>

#include "base/file.h"
#include "base/limits.h"

static void ignore(void *context, const void *error) {
    (void)context, (void)error;
}

xmlNode *gg_xml_read(gg_arena *arena, const char *path, GChecksum *checksum, gg_error *error) {
    size_t length;
    g_autofree char *text = gg_file_read(path, GG_MAX_FILE_BYTES, &length, error);
    if (!text)
        return NULL;
    if (checksum)
        g_checksum_update(checksum, (const guchar *)text, (gssize)length);
    xmlParserCtxt *parser = gg_arena_keep(arena, xmlNewParserCtxt(), (GDestroyNotify)xmlFreeParserCtxt);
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
    gg_arena_keep(arena, document, (GDestroyNotify)xmlFreeDoc);
    xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
    if (root && xmlStrEqual(root->name, BAD_CAST "platform"))
        return root;
    gg_fail_in(error, path, root ? (int)xmlGetLineNo(root) : 1, 0,
               "not a SimGrid XML file, whose outer element is <platform version=\"4.1\">");
    return NULL;
}

bool gg_xml_is(const xmlNode *node, const char *element_name) {
    return node->type == XML_ELEMENT_NODE && xmlStrEqual(node->name, BAD_CAST element_name);
}

const char *gg_xml_attribute(const xmlNode *element, const char *name) {
    const xmlAttr *found = xmlHasProp(element, BAD_CAST name);
    const char *text =
        found && found->type == XML_ATTRIBUTE_NODE && found->children ? (const char *)found->children->content : NULL;
    return text && *text ? text : NULL;
}
