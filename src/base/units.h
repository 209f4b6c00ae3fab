/* Numbers and quantities as text. Nothing here depends on the locale. */
#ifndef GG_BASE_UNITS_H
#define GG_BASE_UNITS_H

#include "gossipgrid/settings.h"

/* A finite decimal number, and nothing else but spaces. */
bool gg_number_parse(const char *text, double *value);

/* A GG_KEY_TIME, _BANDWIDTH or _SIZE with its unit, in seconds, bytes per second or bytes. Only 0 may go bare. */
bool gg_quantity_parse(const char *text, gg_key_type type, double *value);

/* For messages: "10ms or 2s". */
const char *gg_quantity_examples(gg_key_type type);

typedef struct gg_text {
    char text[40];
} gg_text;

/* The shortest text that reads back exactly. */
gg_text gg_number_text(double value);

/* For people: three or four digits, and for a quantity the unit that suits it ("1.25ms"). */
gg_text gg_quantity_text(double value, gg_key_type type);

#endif
