#ifndef GG_BASE_ERROR_H
#define GG_BASE_ERROR_H

#include <stdarg.h>

#include "gossipgrid/settings.h"

/* These fill in `error` and return false. The first error stays: later ones are its consequences. */
bool gg_fail(gg_error *error, gg_code code, const char *format, ...) GG_PRINTF(3);

/* Bad input, as "source:line:column: message". A line or column of 0 is left out. */
bool gg_fail_in(gg_error *error, const char *source, int line, int column, const char *format, ...) GG_PRINTF(5);
bool gg_fail_at(gg_error *error, const gg_node *node, const char *format, ...) GG_PRINTF(3);
bool gg_fail_in_v(gg_error *error, const char *source, int line, int column, const char *format, va_list arguments);

/* For `did you mean`: the closest of the NULL-terminated `words`, or NULL when none is close. */
const char *gg_closest_word(const char *word, const char *const *words);

#endif
