#include "base/records.h"

#include <csv.h>
#include <glib.h>
#include <string.h>

typedef struct {
    bool (*on_record)(void *context, const gg_record *record);
    void *context;
    GString *texts; /* the record's fields, each ended by NUL */
    GPtrArray *fields;
    int count, line, first_line;
    bool stopped;
} splitter;

static void add_field(void *field, size_t length, void *context) {
    splitter *split = context;
    g_string_append_len(split->texts, field, (gssize)strnlen(field, length) + 1);
    split->count++;
    for (const char *at = field; (at = strchr(at, '\n')); at++)
        split->line++;
}

static void end_record(int terminator, void *context) {
    splitter *split = context;
    g_ptr_array_set_size(split->fields, split->count);
    char *field = split->texts->str;
    for (int i = 0; i < split->count; i++, field += strlen(field) + 1)
        split->fields->pdata[i] = field;
    gg_record record = {(const char *const *)split->fields->pdata, split->count, split->first_line};
    if (split->count && !split->stopped)
        split->stopped = !split->on_record(split->context, &record);
    g_string_truncate(split->texts, 0);
    split->count = 0;
    split->first_line = split->line += terminator == '\n';
}

bool gg_records_read(const char *text, size_t length, char separator,
                     bool (*on_record)(void *context, const gg_record *record), void *context) {
    enum { BLOCK_BYTES = 1 << 16 };
    g_autoptr(GString) texts = g_string_new(NULL);
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    splitter split = {on_record, context, texts, fields, .line = 1, .first_line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, BLOCK_BYTES);
    for (size_t at = 0; at < length && !split.stopped; at += BLOCK_BYTES)
        csv_parse(&parser, text + at, MIN(length - at, (size_t)BLOCK_BYTES), add_field, end_record, &split);
    csv_fini(&parser, add_field, end_record, &split);
    csv_free(&parser);
    return !split.stopped;
}
