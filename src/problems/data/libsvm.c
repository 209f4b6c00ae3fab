#include "problems/data/libsvm.h"

#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/table.h"
#include "base/units.h"

enum { SNIFFED_BYTES = 1 << 16, LONGEST_WORD = 127 };

/* The text is read twice: first for its size and its faults, and then, once `values` is there, for its numbers. */
typedef struct reader {
    const char *path;
    gg_error *error;
    const char *at, *end, *line_start, *word_start;
    int line;
    char word[LONGEST_WORD + 1];
    int rows, lowest, highest;
    int seen_in_row[GG_MAX_FEATURES + 1]; /* per index: the last row that had it, plus 1 */
    double *values, *labels;
} reader;

static bool ends_line(const reader *r) {
    return r->at == r->end || *r->at == '\n' || *r->at == '\r';
}

/* Moves to the line's next word, and copies it. A word that is too long is left as no number. */
static bool next_word(reader *r) {
    while (!ends_line(r) && g_ascii_isspace(*r->at))
        r->at++;
    if (ends_line(r) || *r->at == '#')
        return false;
    size_t length = 0;
    for (r->word_start = r->at; r->at < r->end && !g_ascii_isspace(*r->at) && *r->at != '#'; r->at++) {
        if (length == LONGEST_WORD)
            r->word[length - 1] = '?';
        else
            r->word[length++] = *r->at ? *r->at : '?';
    }
    r->word[length] = 0;
    return true;
}

static void next_line(reader *r) {
    while (!ends_line(r))
        r->at++;
    if (r->at < r->end)
        r->at += r->at[0] == '\r' && r->at + 1 < r->end && r->at[1] == '\n' ? 2 : 1;
    r->line_start = r->at;
    r->line++;
}

static bool reject_word(const reader *r, const char *expected) {
    return gg_fail_in(r->error, r->path, r->line, (int)(r->word_start - r->line_start) + 1,
                      "found \"%.80s\"; expected %s%s", r->word, expected,
                      strchr(r->word, ',') ? " (write decimals with a point, and separate with spaces)" : "");
}

/* The value's text, if the word is digits and then a colon. */
static const char *after_index(const char *word) {
    size_t digits = strspn(word, "0123456789");
    return digits > 0 && word[digits] == ':' ? word + digits + 1 : NULL;
}

static bool is_query(const char *word) {
    return g_ascii_strncasecmp(word, "qid:", 4) == 0;
}

static bool read_pair(reader *r) {
    const char *text = after_index(r->word);
    double value;
    if (!text || !gg_number_parse(text, &value))
        return reject_word(r, "index:value with a finite value, such as 3:0.25");
    guint64 index = g_ascii_strtoull(r->word, NULL, 10);
    if (index > GG_MAX_FEATURES)
        return reject_word(r, "an index of at most " G_STRINGIFY(GG_MAX_FEATURES) ", which is the limit on features");
    if (r->values) {
        r->values[(size_t)r->rows * (size_t)(r->highest - r->lowest + 1) + index - (size_t)r->lowest] = value;
        return true;
    }
    if (r->seen_in_row[index] == r->rows + 1)
        return reject_word(r, "each index only once on a line");
    r->seen_in_row[index] = r->rows + 1;
    r->lowest = MIN(r->lowest, (int)index);
    r->highest = MAX(r->highest, (int)index);
    return true;
}

static bool read_lines(reader *r, const char *text) {
    r->at = r->line_start = text;
    r->rows = 0;
    for (r->line = 1; r->at < r->end; next_line(r)) {
        if (!next_word(r))
            continue;
        double label;
        if (!gg_number_parse(r->word, &label))
            return reject_word(r, "one number as the label, or # before a comment");
        if (r->labels)
            r->labels[r->rows] = label;
        while (next_word(r))
            if (!is_query(r->word) && !read_pair(r))
                return false;
        if (++r->rows * (r->highest - r->lowest + 1.0) > GG_MAX_DATA_VALUES)
            return gg_fail_in(r->error, r->path, r->line, 0, "rows times features pass the limit of %.0f here",
                              GG_MAX_DATA_VALUES);
    }
    return true;
}

bool gg_libsvm_recognise(const char *text, size_t length) {
    reader r = {.at = text, .end = text + MIN(length, SNIFFED_BYTES)};
    for (double label; r.at < r.end; next_line(&r))
        if (next_word(&r) && gg_number_parse(r.word, &label) && next_word(&r) &&
            (after_index(r.word) || is_query(r.word)))
            return true;
    return false;
}

bool gg_libsvm_parse(gg_arena *arena, const char *path, const char *text, size_t length, gg_examples *examples,
                     gg_error *error) {
    if (!gg_text_begin(path, &text, &length, error))
        return false;
    reader r = {.path = path, .error = error, .end = text + length, .lowest = 1};
    if (!read_lines(&r, text))
        return false;
    int columns = r.highest - r.lowest + 1;
    if (columns == 0)
        return gg_fail_in(error, path, 0, 0, "has no features; expected lines such as \"1 3:0.25 7:1\"");
    r.values = GG_ARENA_NEW(arena, double, (size_t)r.rows *(size_t)columns);
    r.labels = GG_ARENA_NEW(arena, double, r.rows);
    *examples = (gg_examples){r.rows,
                              columns,
                              r.values,
                              .labels = r.labels,
                              .label_words = GG_ARENA_NEW(arena, const char *, r.rows),
                              .first_index = r.lowest};
    return read_lines(&r, text);
}
