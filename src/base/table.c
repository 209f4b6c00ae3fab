/* Telling a table's titles and header from its data. */
#include "base/table.h"

#include <string.h>

#include "base/compressed.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/setup.h"

enum { SAMPLE_ROWS = 200 };

static const char DIGITS[] = "0123456789";

bool gg_text_begin(const char *path, const char **text, size_t *length, gg_error *error) {
    if (memchr(*text, 0, *length))
        return gg_fail_in(error, path, 0, 0,
                          "is not UTF-8 text (it may be UTF-16, a workbook or an archive); save it as UTF-8 text");
    if (*length >= 3 && memcmp(*text, "\xEF\xBB\xBF", 3) == 0) {
        *text += 3;
        *length -= 3;
    }
    return true;
}

static const char *cell_at(const gg_table *table, int record, int column) {
    return gg_records_cell(&table->records, record, column);
}

/* "0,125" and "1,5" have a decimal comma. "1,125" may have a thousands separator, and "0031,1" is two padded codes. */
static bool shows_decimal_comma(const char *cell) {
    const char *digits = cell + (*cell == '-' || *cell == '+'), *comma = digits + strspn(digits, DIGITS);
    if (*comma != ',')
        return false;
    const size_t before = (size_t)(comma - digits), after = strspn(comma + 1, DIGITS);
    const char *rest = comma + 1 + after;
    if (after == 0 || rest[strspn(rest, "eE+-0123456789 mnsuµ")] || (*digits == '0' && before > 2))
        return false;
    return after != 3 || g_ascii_tolower(*rest) == 'e' || before > 3 || before == 0 || *digits == '0';
}

static bool has_decimal_comma(const gg_table *table) {
    for (int i = 0; i < table->records.count; i++)
        for (int j = 0; j < table->records.record[i].width; j++)
            if (shows_decimal_comma(cell_at(table, i, j)))
                return true;
    return false;
}

/* The greatest width among the records that have the usual number of cells. A tie goes to the later records. */
static int count_columns(const gg_records *records) {
    int usual = 0, most = 0, columns = 0;
    const int first = MAX(0, records->count - SAMPLE_ROWS);
    for (int i = records->count - 1; i >= first; i--) {
        int count = 0;
        for (int k = first; records->record[i].cells != usual && k < records->count; k++)
            count += records->record[k].cells == records->record[i].cells;
        if (count > most) {
            usual = records->record[i].cells;
            most = count;
        }
    }
    for (int i = 0; i < records->count; i++)
        if (records->record[i].cells == usual)
            columns = MAX(columns, records->record[i].width);
    return columns;
}

/* Which columns hold numbers, quantities or dates, to judge from the last rows. */
static const bool *find_numeric_columns(const gg_table *table) {
    bool *numeric = GG_ARENA_NEW(table->arena, bool, table->columns);
    const int count = table->records.count, first = MAX(count / 2, count - SAMPLE_ROWS);
    for (int j = 0; j < table->columns; j++) {
        int numbers = 0, words = 0;
        /* Where the sample has only gaps, the search goes further up. */
        for (int i = count - 1; i >= first || (i > 0 && numbers + words == 0); i--) {
            numbers += gg_cell_is_numeric(cell_at(table, i, j));
            words += !gg_cell_is_numeric(cell_at(table, i, j)) && !gg_cell_is_missing(cell_at(table, i, j));
        }
        /* Titles and the header may reach into the sample of a short table, so its last row settles a tie. */
        numeric[j] = numbers > words || gg_cell_is_numeric(cell_at(table, count - 1, j));
    }
    return numeric;
}

static bool is_full(const gg_table *table, int record) {
    const gg_record *cells = &table->records.record[record];
    return cells->width <= table->columns && cells->cells >= table->columns;
}

/* Whether a record near the top has only words that its columns have again further down, as categories are. */
static bool repeats_categories(const gg_table *table, int record) {
    enum { TOP_RECORDS = 8 };
    for (int j = 0; record < TOP_RECORDS && j < table->records.record[record].width; j++)
        if (*cell_at(table, record, j) && !gg_table_recurs_below(table, record, j))
            return false;
    return record < TOP_RECORDS;
}

/* Whether a record has values where the last rows have them, and so is neither a title nor a header. */
static bool looks_like_data(const gg_table *table, const bool *numeric, int record) {
    const int width = table->records.record[record].width;
    int numbers = 0, values = 0, words = 0;
    for (int j = 0; j < width; j++) {
        const char *cell = cell_at(table, record, j);
        numbers += gg_cell_is_numeric(cell) && !strchr(cell, ' ');
        if (j < table->columns && numeric[j] && *cell)
            ++*(gg_cell_is_numeric(cell) || gg_cell_is_missing(cell) ? &values : &words);
    }
    if (numbers == width || values > words || (words == 0 && repeats_categories(table, record)))
        return true;
    if (!memchr(numeric, true, (size_t)table->columns))
        return width == table->columns;
    return width == table->columns && values == words && values > 0;
}

void gg_table_start_at(gg_table *table, int record) {
    table->first = record;
    table->rows = table->records.count - record;
    table->origin = GG_NO_HEADER;
    table->header = NULL;
    table->header_line = 0;
    table->has_row_names = false;
    table->doubtful = -1;
}

/* R leaves out the cell above the rows' names, which `shift` puts back. pandas leaves it empty, and after reading its
 * own file calls it "Unnamed: 0". */
static void name_columns(gg_table *table, const gg_records *source, int record, int shift) {
    table->columns = MAX(table->columns, source->record[record].width + shift);
    table->header = GG_ARENA_NEW(table->arena, const char *, table->columns);
    for (int j = 0; j < table->columns; j++)
        table->header[j] = j < shift ? "" : gg_records_cell(source, record, j - shift);
    table->has_row_names = table->columns > 1 && (!*table->header[0] || strcmp(table->header[0], "Unnamed: 0") == 0);
    table->header_line = source->record[record].line;
    table->origin = GG_HEADER_OF_WORDS;
}

static bool is_one_short(const gg_table *table, int record) {
    const gg_record *cells = &table->records.record[record];
    return cells->cells == table->columns - 1 && cells->width == cells->cells;
}

void gg_table_take_header(gg_table *table, int record) {
    gg_table_start_at(table, record + 1);
    name_columns(table, &table->records, record, is_one_short(table, record));
}

/* Whether the record, after a corner that is no number, holds the first cells of the records below it, in any order. */
static bool repeats_row_names(const gg_table *table, int record) {
    const int names = table->records.record[record].width - 1;
    if (names < 2 || names != table->records.count - record - 1 || gg_cell_is_numeric(cell_at(table, record, 0)))
        return false;
    g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
    for (int j = 1; j <= names; j++)
        g_hash_table_add(unmatched, (void *)cell_at(table, record, j));
    for (int i = 1; i <= names; i++)
        if (!g_hash_table_remove(unmatched, cell_at(table, record + i, 0)))
            return false;
    if (strcmp(cell_at(table, record, 1), "1") == 0 && g_ascii_strtod(cell_at(table, record, names), NULL) == names)
        return true;
    /* A symmetric matrix without names repeats its first row as well, but has the same mark all along its diagonal. */
    return !gg_cell_is_missing(cell_at(table, record, 0)) ||
           strcmp(cell_at(table, record, 0), cell_at(table, record + 1, 1)) != 0 ||
           !gg_cell_is_numeric(cell_at(table, record, 1));
}

bool gg_table_recurs_below(const gg_table *table, int record, int column) {
    for (int i = record + 1; i < table->records.count; i++)
        if (strcmp(cell_at(table, i, column), cell_at(table, record, column)) == 0)
            return true;
    return false;
}

/* Whether each cell below the record has a decimal point and, if `whole`, only a zero after it. */
static bool has_points_below(const gg_table *table, int record, int column, bool whole) {
    for (int i = record + 1; i < table->records.count; i++) {
        const char *point = strchr(cell_at(table, i, column), table->decimal_comma ? ',' : '.');
        if (!point || (whole && strcmp(point + 1, "0") != 0))
            return false;
    }
    return true;
}

static bool has_numbers_below(const gg_table *table, int record, int column) {
    for (int i = record + 1; i < table->records.count; i++)
        if (gg_cell_is_numeric(cell_at(table, i, column)) || gg_cell_is_missing(cell_at(table, i, column)))
            return true;
    return false;
}

typedef enum { UNLIKELY, POSSIBLE, CERTAIN } likelihood;

/* Whether the record is the header 0, 1, 2, ... that pandas gives to columns without names. It is certain beside an
 * empty corner or a name, and above numbers that are written in another way. */
static likelihood is_pandas_header(const gg_table *table, const bool *numeric, int record) {
    int next = 0, pointed_columns = 0;
    bool certain = !*cell_at(table, record, 0);
    for (int j = certain; j < table->columns; j++) {
        const char *cell = cell_at(table, record, j);
        char number[16];
        g_snprintf(number, sizeof number, "%d", next);
        if (strcmp(cell, number) == 0) {
            next++;
            pointed_columns += has_points_below(table, record, j, false);
            certain |= has_points_below(table, record, j, true) || !has_numbers_below(table, record, j);
        } else if (gg_cell_is_numeric(cell) || gg_cell_is_missing(cell) || gg_table_recurs_below(table, record, j)) {
            return UNLIKELY;
        } else {
            certain |= numeric[j];
        }
    }
    const int rows_below = table->records.count - record - 1;
    if (next == 0 || rows_below == 0 || (rows_below == 1 && *cell_at(table, record, 0)))
        return UNLIKELY;
    return certain || pointed_columns >= 3 ? CERTAIN : POSSIBLE;
}

/* Whether the record above the data is R's header, which is one cell short, and not a title of as many words. The
 * table must start below it. R quotes its header unless it is told not to, and its rows have distinct names. */
static likelihood is_r_header(const gg_table *table, const bool *numeric, int record) {
    if (record < 0 || !is_one_short(table, record) || !gg_table_is_distinct(table, 0))
        return UNLIKELY;
    if (table->records.record[record].quoted && gg_table_row(table, 0)->quoted)
        return CERTAIN;
    if (gg_table_holds_words(table, 0))
        return table->columns > 2 && numeric[1] ? CERTAIN : UNLIKELY;
    for (int i = 0; i < table->rows; i++)
        if (gg_table_cell(table, i, 0)[strspn(gg_table_cell(table, i, 0), DIGITS)])
            return UNLIKELY;
    return POSSIBLE;
}

/* NumPy writes its header as a comment. It counts if it has one word for each column. */
static void take_header_from_comment(gg_table *table, gg_dialect dialect) {
    const char *comment = table->records.comment;
    gg_records names;
    if (!comment ||
        !gg_records_parse(table->arena, table->path, comment, strlen(comment), dialect, &names, &(gg_error){0}) ||
        names.count != 1 || names.record->width != table->columns || table->columns < 2)
        return;
    for (int j = 0; j < table->columns; j++)
        if (!*gg_records_cell(&names, 0, j) || gg_cell_is_numeric(gg_records_cell(&names, 0, j)))
            return;
    name_columns(table, &names, 0, 0);
    table->origin = GG_HEADER_IN_COMMENT;
    table->header_line = table->records.comment_line;
}

/* The last record above `data` that has a name for each column, or failing that for all but the last; otherwise -1. */
static int find_named_header(const gg_table *table, int data) {
    for (int unnamed = 0; unnamed < (table->columns > 2 ? 2 : 1); unnamed++)
        for (int i = data - 1; i >= 0; i--)
            if (is_full(table, i) && table->records.record[i].width == table->columns - unnamed)
                return i;
    return -1;
}

/* The first record from `record` on that looks like data, or else the last. */
static int find_data(const gg_table *table, const bool *numeric, int record, bool full) {
    while (record + 1 < table->records.count &&
           !((!full || is_full(table, record)) && looks_like_data(table, numeric, record)))
        record++;
    return record;
}

static void find_layout(gg_table *table, gg_dialect dialect, gg_header said) {
    const bool *numeric = find_numeric_columns(table);
    const int full = find_data(table, numeric, 0, true), first = find_data(table, numeric, 0, false);
    const int named = find_named_header(table, full);
    if (said == GG_HEADER_ABSENT) {
        gg_table_start_at(table, named >= 0 ? MIN(named, first) : first);
        return;
    }
    if (named >= 0) {
        gg_table_take_header(table, named);
        table->has_row_names |= repeats_row_names(table, named);
        table->first = find_data(table, numeric, named + 1, false);
        table->rows = table->records.count - table->first;
        return;
    }
    gg_table_start_at(table, first);
    const likelihood from_r = is_r_header(table, numeric, first - 1);
    const likelihood from_pandas = is_full(table, first) ? is_pandas_header(table, numeric, first) : UNLIKELY;
    const bool repeats = repeats_row_names(table, first);
    if (from_r == CERTAIN || (from_r == POSSIBLE && said == GG_HEADER_PRESENT)) {
        gg_table_take_header(table, first - 1);
    } else if (repeats || from_pandas == CERTAIN) {
        gg_table_take_header(table, first);
        table->has_row_names |= repeats;
        table->origin = said == GG_HEADER_AUTO ? GG_HEADER_OF_NUMBERS : GG_HEADER_OF_WORDS;
    } else {
        if (first == 0)
            take_header_from_comment(table, dialect);
        if (!table->header && said == GG_HEADER_PRESENT && table->rows > 1)
            gg_table_take_header(table, first);
        else if (!table->header)
            table->doubtful = from_r == POSSIBLE ? first - 1 : from_pandas == POSSIBLE ? first : -1;
    }
}

bool gg_table_parse(gg_arena *arena, const char *path, const char *text, size_t length, gg_dialect dialect,
                    gg_header header, gg_table *table, gg_error *error) {
    *table = (gg_table){.path = path, .arena = arena, .separator = dialect.separator};
    if (!gg_records_parse(arena, path, text, length, dialect, &table->records, error))
        return false;
    if (table->records.count <= (header == GG_HEADER_PRESENT && !table->records.comment))
        return gg_fail_in(error, path, 0, 0, "has no rows of data");
    /* Between commas, only a quoted cell can hold another comma. */
    table->decimal_comma = memchr(text, dialect.separator == ',' ? '"' : ',', length) && has_decimal_comma(table);
    table->columns = count_columns(&table->records);
    find_layout(table, dialect, header);
    return true;
}

bool gg_table_read(gg_arena *arena, const char *path, gg_header header, gg_table *table, gg_error *error) {
    size_t length;
    g_autofree char *bytes = gg_file_read_unpacked(path, GG_MAX_FILE_BYTES, &length, error);
    const char *text = bytes;
    return bytes && gg_text_begin(path, &text, &length, error) &&
           gg_table_parse(arena, path, text, length, gg_dialect_of(text, length), header, table, error);
}

/* The start of a record, for a message. */
static const char *quote_record(const gg_table *table, int record) {
    enum { MOST_BYTES = 60 };
    g_autoptr(GString) text = g_string_new(NULL);
    for (int j = 0; j < table->records.record[record].width && text->len <= MOST_BYTES; j++)
        g_string_append_printf(text, "%.*s%s", j > 0, &table->separator, cell_at(table, record, j));
    return gg_arena_printf(table->arena, "\"%.*s%s\"", MOST_BYTES, text->str, text->len > MOST_BYTES ? "..." : "");
}

bool gg_table_report_layout(const gg_table *table, gg_setup *setup, const char *key) {
    if (table->doubtful >= 0 && key)
        return gg_fail_in(setup->binding->error, table->path, table->records.record[table->doubtful].line, 0,
                          "%s may be %s; set %s to true if it is a header, and otherwise to false",
                          quote_record(table, table->doubtful),
                          table->doubtful < table->first
                              ? "a title, or R's header above rows that begin with their number"
                              : "data, or the header that pandas gives to unnamed columns",
                          key);
    g_autofree char *name = g_filename_display_basename(table->path);
    int skipped = 0, example = 0;
    for (int i = table->first - 1; i >= 0; i--)
        if (table->records.record[i].line != table->header_line) {
            skipped++;
            example = i;
        }
    if (skipped > 0) {
        const char *more =
            skipped > 1 ? gg_arena_printf(table->arena, ", and so are %d more above the data", skipped - 1) : "";
        gg_setup_note(setup, "%s: line %d, %s, is skipped as a title%s", name, table->records.record[example].line,
                      quote_record(table, example), more);
    }
    if (key && table->origin > GG_HEADER_OF_WORDS)
        gg_setup_note(setup, "%s: the %s line %d %s taken as the header; if not, set %s to false", name,
                      table->origin == GG_HEADER_IN_COMMENT ? "comment on" : "numbers on", table->header_line,
                      table->origin == GG_HEADER_IN_COMMENT ? "is" : "are", key);
    return true;
}
