#include "store/columns.h"

#include <math.h>
#include <string.h>

#include "base/records.h"

typedef struct {
    gg_arena *arena;
    gg_column *columns;
    int count;
    int *positions; /* per wanted column, its position in the file */
    int width;      /* of the header; 0 until that is read */
    size_t most_rows;
    gg_columns_outcome outcome;
} reader;

static void read_header(reader *in, const gg_record *header) {
    in->width = header->count;
    for (int i = 0; i < in->count; i++) {
        gg_column *column = &in->columns[i];
        for (int position = 0; position < header->count && !column->found; position++) {
            column->found = strcmp(header->fields[position], column->name) == 0;
            in->positions[i] = position;
        }
        if (column->found && column->type == GG_COLUMN_TEXTS)
            column->texts = GG_ARENA_NEW(in->arena, const char *, in->most_rows);
        else if (column->found)
            column->numbers = GG_ARENA_NEW(in->arena, double, in->most_rows);
    }
}

static void read_field(reader *in, const gg_column *column, const char *text) {
    if (column->type == GG_COLUMN_TEXTS) {
        bool guarded = text[0] == '\'' && text[1] && strchr("=+-@", text[1]);
        column->texts[in->outcome.rows] = gg_arena_printf(in->arena, "%s", text + guarded);
        return;
    }
    char *end;
    double number = g_ascii_strtod(text, &end);
    ((double *)column->numbers)[in->outcome.rows] = *end || !*text ? NAN : number;
    if (*end && column->type == GG_COLUMN_NUMBERS)
        in->outcome.damage = gg_arena_printf(in->arena, "\"%.40s\" is not a number", text);
}

static bool read_record(void *context, const gg_record *record) {
    reader *in = context;
    if (in->width == 0) {
        read_header(in, record);
        return true;
    }
    if (record->count != in->width)
        in->outcome.damage =
            gg_arena_printf(in->arena, "this row has %d fields and the header %d", record->count, in->width);
    for (int i = 0; i < in->count && !in->outcome.damage; i++)
        if (in->columns[i].found)
            read_field(in, &in->columns[i], record->fields[in->positions[i]]);
    in->outcome.line = record->line;
    in->outcome.rows += !in->outcome.damage;
    return !in->outcome.damage;
}

gg_columns_outcome gg_columns_read(gg_arena *arena, const char *text, size_t length, gg_column *columns, int count) {
    reader in = {arena, columns, count, GG_ARENA_NEW(arena, int, count), .most_rows = 1};
    for (size_t i = 0; i < length; i++)
        in.most_rows += text[i] == '\n' || text[i] == '\r';
    gg_records_read(text, length, ',', read_record, &in);
    return in.outcome;
}
