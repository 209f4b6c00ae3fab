/* Reading and writing SimGrid's XML files. */
#ifndef GG_NETWORK_XML_H
#define GG_NETWORK_XML_H

#include <libxml/tree.h>

#include "base/arena.h"
#include "base/error.h"

/* The <platform> element of the file, which lives as long as the arena; NULL on bad input. The file's bytes are added
 * to `checksum`, unless that is NULL. */
xmlNode *gg_xml_read(gg_arena *arena, const char *path, GChecksum *checksum, gg_error *error);

bool gg_xml_is(const xmlNode *node, const char *element_name);

/* NULL when it is absent or empty. */
const char *gg_xml_attribute(const xmlNode *element, const char *name);

/* Reports bad input at the element's line. */
#define GG_XML_FAIL(error, path, element, ...) gg_fail_in(error, path, (int)xmlGetLineNo(element), 0, __VA_ARGS__)

/* Like g_string_append_printf, with the arguments escaped. */
#define GG_XML_APPEND(text, ...)                                      \
    do {                                                              \
        g_autofree char *line = g_markup_printf_escaped(__VA_ARGS__); \
        g_string_append(text, line);                                  \
    } while (0)

#endif
