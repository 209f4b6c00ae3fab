#include "report/sheet.h"

#include <string.h>

#include "report/text.h"
#include "store/columns.h"

gg_sheet gg_sheet_read(gg_arena *arena, const gg_archive *results, int run, const char *file_name,
                       const char *columns) {
    size_t length;
    g_autofree char *text = gg_store_read(results->store, run, file_name, &length, results->error);
    if (!text)
        return (gg_sheet){0};
    g_auto(GStrv) names = g_strsplit(columns, ",", GG_MOST_SHEET_COLUMNS);
    gg_column wanted[GG_MOST_SHEET_COLUMNS];
    int count = (int)g_strv_length(names);
    for (int i = 0; i < count; i++)
        wanted[i] =
            (gg_column){names[i] + strspn(names[i], "$?"), *names[i] == '$' ? GG_COLUMN_TEXTS : GG_COLUMN_NUMBERS};
    gg_columns_outcome read = gg_columns_read(arena, text, length, wanted, count);
    gg_sheet sheet = {.rows = read.rows};
    for (int i = 0; i < count; i++) {
        if (!wanted[i].found && *names[i] != '?')
            read = (gg_columns_outcome){0, gg_arena_printf(arena, "it has no column %s", wanted[i].name), 1};
        for (int row = 0; wanted[i].texts && row < read.rows; row++)
            wanted[i].texts[row] = gg_printable(arena, wanted[i].texts[row]);
        sheet.numbers[i] = wanted[i].numbers;
        sheet.texts = wanted[i].texts ?: sheet.texts;
    }
    if (!read.damage)
        return sheet;
    gg_archive_damaged(results, run, file_name, read.line, read.damage);
    return (gg_sheet){0};
}

int gg_sheet_index(const gg_sheet *sheet, int column, int row, int count) {
    double value = sheet->numbers[column][row];
    return value >= 0 && value < count ? (int)value : -1;
}
