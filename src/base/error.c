#include "base/error.h"

#include <glib.h>
#include <string.h>

static bool store(gg_error *error, gg_code code, const char *prefix, const char *format, va_list arguments) {
    if (error->code != GG_OK)
        return false;
    error->code = code;
    size_t used = MIN(g_strlcpy(error->message, prefix, sizeof error->message), sizeof error->message - 1);
    g_vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    /* Messages quote users' text, which must not drive their terminal. */
    for (char *c = error->message; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n')
            *c = ' ';
    g_autofree char *valid = g_utf8_make_valid(error->message, -1);
    g_utf8_strncpy(error->message, valid, (gsize)g_utf8_strlen(valid, sizeof error->message - 1));
    return false;
}

bool gg_fail(gg_error *error, gg_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    store(error, code, "", format, arguments);
    va_end(arguments);
    return false;
}

bool gg_fail_in_v(gg_error *error, const char *source, int line, int column, const char *format, va_list arguments) {
    g_autofree char *place = line == 0     ? g_strdup_printf("%s: ", source)
                             : column == 0 ? g_strdup_printf("%s:%d: ", source, line)
                                           : g_strdup_printf("%s:%d:%d: ", source, line, column);
    return store(error, GG_BAD_INPUT, place, format, arguments);
}

bool gg_fail_in(gg_error *error, const char *source, int line, int column, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gg_fail_in_v(error, source, line, column, format, arguments);
    va_end(arguments);
    return false;
}

bool gg_fail_at(gg_error *error, const gg_node *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gg_fail_in_v(error, node->source, node->line, node->column, format, arguments);
    va_end(arguments);
    return false;
}

enum { LONGEST_WORD = 64 };

/* Levenshtein distance, ignoring case. */
static int edit_distance(const char *a, const char *b) {
    int length = (int)strlen(b), row[LONGEST_WORD + 1];
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int replace = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *gg_closest_word(const char *word, const char *const *words) {
    if (strlen(word) > LONGEST_WORD)
        return NULL;
    const char *closest = NULL;
    int least = 2 + (int)strlen(word) / 4;
    for (; *words; words++) {
        int distance = strlen(*words) > LONGEST_WORD ? least : edit_distance(word, *words);
        if (distance < least) {
            least = distance;
            closest = *words;
        }
    }
    return closest;
}
