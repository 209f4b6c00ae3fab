/* The files of src/report/templates/, which are built into the library. */
#ifndef GG_REPORT_TEMPLATE_H
#define GG_REPORT_TEMPLATE_H

#include <glib.h>

const char *gg_template(const char *file_name);

typedef struct gg_template_field {
    const char *name, *value;
} gg_template_field;

/* Appends a template with each {{name}} replaced. `fields` ends with {0}. Values are not searched for names. */
void gg_template_fill(GString *out, const char *file_name, const gg_template_field *fields);

#endif
