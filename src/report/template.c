#include "report/template.h"

#include <string.h>

static const struct {
    const char *name, *text;
} templates[] = {
#include "templates.inc"
};

const char *gg_template(const char *file_name) {
    for (size_t i = 0; i < G_N_ELEMENTS(templates); i++)
        if (strcmp(templates[i].name, file_name) == 0)
            return templates[i].text;
    g_error("no template is called %s", file_name);
}

void gg_template_fill(GString *out, const char *file_name, const gg_template_field *fields) {
    const char *rest = gg_template(file_name);
    for (const char *open; (open = strstr(rest, "{{"));) {
        const char *name = open + 2;
        const gg_template_field *field = fields;
        size_t length = strcspn(name, "}");
        while (field->name && (strlen(field->name) != length || strncmp(field->name, name, length) != 0))
            field++;
        g_assert(field->name);
        g_string_append(g_string_append_len(out, rest, open - rest), field->value);
        rest = name + length + 2;
    }
    g_string_append(out, rest);
}
