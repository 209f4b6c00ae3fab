/* The one reader of CSV: it splits a text into records and their fields, and gives them no meaning. */
#ifndef GG_BASE_RECORDS_H
#define GG_BASE_RECORDS_H

#include <stdbool.h>
#include <stddef.h>

/* The fields are unquoted and trimmed, and live until the callback returns. */
typedef struct gg_record {
    const char *const *fields;
    int count;
    int line; /* on which the record starts, counted from 1 */
} gg_record;

/* Calls `on_record` for each record of the text, and skips empty lines. Returns false as soon as a call does. */
bool gg_records_read(const char *text, size_t length, char separator,
                     bool (*on_record)(void *context, const gg_record *record), void *context);

#endif
