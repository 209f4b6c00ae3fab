/* Splitting a table's text into rows and cells, and finding where its data begins. */
#include "base/table.h"

#include <csv.h>
#include <string.h>

#include "base/compressed.h"
#include "base/error.h"
#include "base/limits.h"

enum { SAMPLE_ROWS = 200 };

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

typedef struct {
    const char *next, *end;
    const char *start, *stop; /* the current line, without its ending */
    int number;
} line_reader;

static bool next_line(line_reader *lines) {
    if (lines->next == lines->end)
        return false;
    const char *c = lines->start = lines->next;
    while (c < lines->end && *c != '\n' && *c != '\r')
        c++;
    lines->stop = c;
    lines->next = c == lines->end ? c : c + 1 + (*c == '\r' && c + 1 < lines->end && c[1] == '\n');
    lines->number++;
    return true;
}

/* Cuts any comment from the line, and says whether something is left. "#N/A" and the like are a spreadsheet's cells. */
static bool keep_content(line_reader *lines) {
    const char *c = lines->start;
    while (c < lines->stop && (*c == ' ' || *c == '\t'))
        c++;
    size_t length = (size_t)(lines->stop - c);
    bool failed_formula = length >= 4 && (memcmp(c, "#N/A", 4) == 0 || memcmp(c, "#DIV/", MIN(length, 5)) == 0);
    if (length == 0 || (*c == '#' && !failed_formula) || *c == '%' || (length > 1 && c[0] == '/' && c[1] == '/'))
        return false;
    const char *comment = memmem(c, length, " # ", 3);
    if (comment && !memchr(c, '"', length))
        lines->stop = comment;
    return true;
}

/* Whether the line is like "0,5 1,25": several numbers, whose commas all stand alone between digits. */
static bool has_spaced_decimal_commas(const line_reader *lines) {
    int words = 0, commas = 0;
    for (const char *c = lines->start; c < lines->stop; c++) {
        bool begins_word = *c != ' ' && (c == lines->start || c[-1] == ' ');
        if (begins_word) {
            words++;
            commas = 0;
        }
        if (!strchr("0123456789+-eE, ", *c) ||
            (*c == ',' && (begins_word || commas++ || c + 1 == lines->stop || !g_ascii_isdigit(c[1]))))
            return false;
    }
    return words > 1;
}

/* The first of tab, semicolon, bar and comma that splits the last line of a sample and a third of its lines. */
static char find_separator(line_reader lines) {
    static const char candidates[] = "\t;|,";
    int votes[4] = {0}, sampled = 0;
    unsigned latest = 0;
    while (sampled < SAMPLE_ROWS && next_line(&lines)) {
        if (!keep_content(&lines))
            continue;
        sampled++;
        while (lines.stop > lines.start && g_ascii_isspace(lines.stop[-1]))
            lines.stop--;
        while (lines.start < lines.stop && g_ascii_isspace(*lines.start))
            lines.start++;
        bool quoted = false;
        latest = 0;
        for (const char *c = lines.start; c < lines.stop && (quoted || *c != '{'); c++) {
            quoted ^= *c == '"';
            const char *candidate = quoted ? NULL : strchr(candidates, *c);
            latest |= candidate ? 1U << (candidate - candidates) : 0;
        }
        if (has_spaced_decimal_commas(&lines))
            latest = 0;
        for (int k = 0; k < 4; k++)
            votes[k] += latest >> k & 1;
    }
    for (int k = 0; k < 4; k++)
        if (2 * votes[k] > sampled || (latest >> k & 1 && 3 * votes[k] >= sampled))
            return candidates[k];
    return ' ';
}

typedef struct {
    char separator;
    char *text; /* the cells, each ended by a NUL */
    uint32_t used;
    GArray *starts, *rows;
    gg_table_row row; /* the one being read */
    int padded_width; /* of the latest row, counting empty cells */
    bool in_row, decimal_comma;
} splitter;

/* "0,125" and "1,5" have a decimal comma, while "1,125" may have a thousands separator. */
static bool shows_decimal_comma(const char *cell, const char *comma) {
    const char *digits = cell + (*cell == '-' || *cell == '+');
    size_t before = strspn(digits, "0123456789"), after = strspn(comma + 1, "0123456789");
    const char *rest = comma + 1 + after;
    return digits + before == comma && after > 0 && rest[strspn(rest, "eE+-0123456789")] == 0 &&
           (after != 3 || *rest || before > 3 || before == 0 || *digits == '0');
}

static void add_cell(void *bytes, size_t length, void *context) {
    splitter *split = context;
    const char *text = bytes;
    for (; length > 0 && g_ascii_isspace(*text); length--)
        text++;
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;
    if (length == 0 && split->separator == ' ')
        return;
    char *cell = split->text + split->used;
    g_array_append_val(split->starts, split->used);
    split->used += (uint32_t)length + 1;
    cell[length] = 0;
    if (length == 0)
        return;
    memcpy(cell, text, length);
    split->row.width = (int)(split->starts->len - split->row.first);
    const char *comma = split->decimal_comma ? NULL : memchr(cell, ',', length);
    if (comma)
        split->decimal_comma = shows_decimal_comma(cell, comma);
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    splitter *split = context;
    split->in_row = false;
    if (split->row.width == 0)
        return;
    g_array_append_val(split->rows, split->row);
    split->padded_width = (int)(split->starts->len - split->row.first);
}

static void split_lines(splitter *split, line_reader lines) {
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)split->separator);
    csv_set_blk_size(&parser, 1 << 16);
    while (next_line(&lines)) {
        if (!split->in_row) {
            if (!keep_content(&lines))
                continue;
            split->row = (gg_table_row){split->starts->len, 0, lines.number};
            split->in_row = true;
        }
        csv_parse(&parser, lines.start, (size_t)(lines.stop - lines.start), add_cell, end_row, split);
        csv_parse(&parser, "\n", 1, add_cell, end_row, split);
    }
    csv_free(&parser);
}

/* A number, quantity or date, or the mark of a missing one. */
static bool is_value(const char *cell) {
    static const char *const missing[] = {"nan", "na", "n/a", "#n/a", "inf", "-inf", "infinity", "null", "?", "-"};
    for (size_t k = 0; k < G_N_ELEMENTS(missing); k++)
        if (g_ascii_strcasecmp(cell, missing[k]) == 0)
            return true;
    return g_ascii_isdigit(cell[strspn(cell, "+-.,")]) && !strchr(cell, '_');
}

static int usual_width(const gg_table *table) {
    int best = 0, best_count = 0, first = MAX(0, table->rows - SAMPLE_ROWS);
    for (int i = first; i < table->rows; i++) {
        int count = 0, width = table->row[i].width;
        if (width == best)
            continue;
        for (int j = first; j < table->rows; j++)
            count += table->row[j].width == width;
        if (count >= best_count) {
            best = width;
            best_count = count;
        }
    }
    return best;
}

/* As pandas writes ",0,1,2" over rows that begin with 0, 1, 2. */
static bool repeats_row_labels(const gg_table *table, int row) {
    bool repeats = !*gg_table_cell(table, row, 0) && table->row[row].width > 2;
    for (int j = 1; repeats && j < table->row[row].width && row + j < table->rows; j++)
        repeats = strcmp(gg_table_cell(table, row, j), gg_table_cell(table, row + j, 0)) == 0;
    return repeats;
}

/* Whether a row near the top looks like the table's last row, and not like a title or a header. */
static bool is_data(const gg_table *table, int row) {
    int width = table->row[row].width, numbers = 0, expected = 0, found = 0;
    for (int j = 0; j < width; j++) {
        double number;
        bool holds_value = is_value(gg_table_cell(table, table->rows - 1, j));
        numbers += gg_table_is_number(table, row, j, &number);
        expected += holds_value;
        found += holds_value && is_value(gg_table_cell(table, row, j));
    }
    if (width != table->columns)
        return numbers == width || 2 * numbers > table->columns;
    return !repeats_row_labels(table, row) && 2 * found >= expected;
}

static void skip_titles(gg_table *table, int padded_width) {
    int first = 0, header = -1;
    for (; first + 1 < table->rows && !is_data(table, first); first++)
        if (table->row[first].width >= table->columns && table->row[first].width <= MAX(padded_width, table->columns))
            header = first;
    if (header >= 0) {
        first = header + 1;
        table->columns = table->row[header].width;
        table->has_header = true;
    }
    table->row += first;
    table->rows -= first;
}

bool gg_table_parse(gg_arena *arena, const char *path, const char *text, size_t length, gg_table *table,
                    gg_error *error) {
    if (!gg_text_begin(path, &text, &length, error))
        return false;
    splitter split = {
        .separator = find_separator((line_reader){text, text + length}),
        .text = gg_arena_keep(arena, g_malloc(length + 2), g_free),
        .starts = gg_arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(uint32_t)), (GDestroyNotify)g_array_unref),
        .rows = gg_arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(gg_table_row)), (GDestroyNotify)g_array_unref),
    };
    g_autofree char *spaced = split.separator == ' ' ? g_strdelimit(g_strndup(text, length), "\t", ' ') : NULL;
    text = spaced ? spaced : text;
    split_lines(&split, (line_reader){text, text + length});
    if (split.in_row)
        return gg_fail_in(error, path, split.row.line, 0, "a quotation mark opens here and is never closed");
    if (split.rows->len == 0)
        return gg_fail_in(error, path, 0, 0, "has no rows of data");
    *table = (gg_table){
        .path = path,
        .rows = (int)split.rows->len,
        .row = &g_array_index(split.rows, gg_table_row, 0),
        .decimal_comma = split.decimal_comma,
        .text = split.text,
        .starts = &g_array_index(split.starts, uint32_t, 0),
    };
    table->columns = usual_width(table);
    skip_titles(table, split.padded_width);
    return true;
}

bool gg_table_read(gg_arena *arena, const char *path, gg_table *table, gg_error *error) {
    size_t length;
    g_autofree char *text = gg_file_read_unpacked(path, GG_MAX_FILE_BYTES, &length, error);
    return text && gg_table_parse(arena, path, text, length, table, error);
}
