/* One of the CSV files that a run wrote, by columns. */
#ifndef GG_REPORT_SHEET_H
#define GG_REPORT_SHEET_H

#include "report/archive.h"

enum { GG_MOST_SHEET_COLUMNS = 16 };

/* The columns stand in the order in which they were asked for. */
typedef struct gg_sheet {
    int rows;
    const double *numbers[GG_MOST_SHEET_COLUMNS]; /* NaN for an empty field; NULL for an absent column */
    const char *const *texts;                     /* of the one text column */
} gg_sheet;

/* Reads the `columns` of a run's file, such as "agent,$label,?latitude": `$` marks the text column, and `?` one that
 * may be absent. A file that is absent gives no rows; so does a damaged one, which also sets the results' error. */
gg_sheet gg_sheet_read(gg_arena *arena, const gg_archive *results, int run, const char *file_name, const char *columns);

/* A field as an index below `count`, or -1. */
int gg_sheet_index(const gg_sheet *sheet, int column, int row, int count);

#endif
