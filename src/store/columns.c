#include "store/columns.h"

#include <math.h>
#include <string.h>

#include "base/records.h"

typedef struct {
    gg_arena *arena;
    gg_column *columns;
    int count;
    int *positions; /* per wanted column, its position in the file */
    int width;      /* of the header */
    size_t most_rows;
    gg_columns_outcome outcome;
} reader;

static void read_header(reader *in, const gg_records *records) {
    in->width = records->record->cells;
    for (int i = 0; i < in->count; i++) {
        gg_column *column = &in->columns[i];
        for (int position = 0; position < in->width && !column->found; position++) {
            column->found = strcmp(gg_records_cell(records, 0, position), column->name) == 0;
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

static void read_record(reader *in, const gg_records *records, int number) {
    const gg_record *record = &records->record[number];
    if (record->cells != in->width)
        in->outcome.damage =
            gg_arena_printf(in->arena, "this row has %d fields and the header %d", record->cells, in->width);
    for (int i = 0; i < in->count && !in->outcome.damage; i++)
        if (in->columns[i].found)
            read_field(in, &in->columns[i], gg_records_cell(records, number, in->positions[i]));
    in->outcome.line = record->line;
    in->outcome.rows += !in->outcome.damage;
}

gg_columns_outcome gg_columns_read(gg_arena *arena, const char *text, size_t length, gg_column *columns, int count) {
    g_autoptr(gg_arena) scratch = gg_arena_new();
    gg_records records;
    const bool whole = gg_records_parse(scratch, "", text, length, GG_PLAIN_CSV, &records, &(gg_error){0});
    reader in = {arena, columns, count, GG_ARENA_NEW(arena, int, count), .most_rows = (size_t)records.count};
    if (records.count > 0)
        read_header(&in, &records);
    for (int number = 1; number < records.count && !in.outcome.damage; number++)
        read_record(&in, &records, number);
    if (!whole && !in.outcome.damage) {
        in.outcome.damage = "a quotation mark is never closed";
        in.outcome.line = MAX(in.outcome.line, 1) + 1;
    }
    return in.outcome;
}
