/* What a run or a check has to say, held in memory until a caller stores or shows it. */
#ifndef GG_BASE_OUTPUT_H
#define GG_BASE_OUTPUT_H

#include <glib.h>
#include <jansson.h>

#include "gossipgrid/settings.h"

typedef struct gg_output_file {
    char *name;
    GString *text;
} gg_output_file;

struct gg_output {
    json_t *facts;    /* an object, in the order of reporting; numbers that are not finite are null */
    GPtrArray *files; /* of gg_output_file * */
};

gg_output *gg_output_new(void);
void gg_output_free(gg_output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_output, gg_output_free)

/* Adds an empty file, and returns its text to append to. */
GString *gg_output_open(gg_output *output, const char *file_name);

/* These append one CSV field and then `end`, which is ',' or '\n'. Numbers read back exactly; NaN is left empty. */
void gg_csv_number(GString *csv, double value, char end);
void gg_csv_rounded(GString *csv, double value, int digits, char end);
/* Quoted where needed, and with a leading apostrophe where a spreadsheet would take it for a formula. */
void gg_csv_text(GString *csv, const char *text, char end);

#endif
