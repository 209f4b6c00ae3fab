#include "report/sheet.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "report/text.h"

typedef struct {
    gg_arena *arena;
    char **wanted;
    GArray *slots; /* per column of the file, the index in `wanted` or -1 */
    GArray *numbers[GG_MOST_SHEET_COLUMNS];
    GPtrArray *texts;
    int row; /* -1 in the header */
    guint column;
    const char *damage;
} reader;

static void on_header(reader *r, const char *name) {
    int slot = -1;
    for (int i = 0; r->wanted[i]; i++)
        if (!r->numbers[i] && strcmp(r->wanted[i] + strspn(r->wanted[i], "$?"), name) == 0) {
            slot = i;
            r->numbers[i] =
                gg_arena_keep(r->arena, g_array_new(FALSE, FALSE, sizeof(double)), (GDestroyNotify)g_array_unref);
        }
    g_array_append_val(r->slots, slot);
}

static void on_field(void *field, size_t length, void *context) {
    reader *r = context;
    const char *text = length ? field : "";
    guint column = r->column++;
    if (r->row < 0)
        on_header(r, text);
    int slot = r->row >= 0 && column < r->slots->len && !r->damage ? g_array_index(r->slots, int, column) : -1;
    if (slot < 0)
        return;
    if (r->wanted[slot][0] == '$') {
        /* gg_csv_text guards what looks like a formula with an apostrophe. */
        bool guarded = text[0] == '\'' && text[1] && strchr("=+-@", text[1]);
        g_ptr_array_add(r->texts, (char *)gg_printable(r->arena, text + guarded));
        return;
    }
    char *end = NULL;
    double value = length ? g_ascii_strtod(text, &end) : NAN;
    if (end && *end)
        r->damage = gg_arena_printf(r->arena, "\"%.40s\" is not a number", text);
    g_array_append_val(r->numbers[slot], value);
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    reader *r = context;
    if (!r->damage && r->column != r->slots->len)
        r->damage = gg_arena_printf(r->arena, "this row has %u fields and the header %u", r->column, r->slots->len);
    r->row += !r->damage;
    r->column = 0;
}

gg_sheet gg_sheet_read(gg_arena *arena, const gg_archive *results, int run, const char *file_name,
                       const char *columns) {
    if (!gg_archive_has(results, run, file_name))
        return (gg_sheet){0};
    g_autofree char *path = gg_archive_path(results, run, file_name);
    size_t length;
    g_autofree char *text = gg_file_read(path, GG_MAX_FILE_BYTES, &length, results->error);
    if (!text)
        return (gg_sheet){0};
    g_auto(GStrv) wanted = g_strsplit(columns, ",", GG_MOST_SHEET_COLUMNS);
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(int));
    reader r = {.arena = arena, .wanted = wanted, .slots = slots, .texts = gg_arena_list(arena), .row = -1};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    csv_parse(&parser, text, length, on_field, on_row, &r);
    csv_fini(&parser, on_field, on_row, &r);
    csv_free(&parser);

    gg_sheet sheet = {.rows = r.row, .texts = (const char *const *)r.texts->pdata};
    for (int i = 0; wanted[i]; i++) {
        if (r.numbers[i]) {
            sheet.numbers[i] = (const double *)(void *)r.numbers[i]->data;
        } else if (wanted[i][0] != '?') {
            r.damage = gg_arena_printf(arena, "it has no column %s", wanted[i] + strspn(wanted[i], "$"));
            r.row = -1;
        }
    }
    if (!r.damage)
        return sheet;
    gg_archive_damaged(results, path, r.row + 2, r.damage);
    return (gg_sheet){0};
}

int gg_sheet_index(const gg_sheet *sheet, int column, int row, int count) {
    double value = sheet->numbers[column][row];
    return value >= 0 && value < count ? (int)value : -1;
}
