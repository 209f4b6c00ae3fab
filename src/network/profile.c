#include "network/profile.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

#include "base/units.h"

/* The range within which a number falls, but for a chance of about 1e-9. */
typedef struct {
    double low, high, mean;
} range;

static bool take_number(char ***words, double *number) {
    return **words && gg_number_parse(*(*words)++, number) && isfinite(*number);
}

static bool take_word(char ***words, const char *const *choices) {
    const bool is_there = **words && g_strv_contains(choices, **words);
    *words += is_there;
    return is_there;
}

#define TAKE_WORD(words, ...) take_word(words, (const char *const[]){__VA_ARGS__, NULL})

/* Reads a law with its parameters or, if `may_be_bare`, a plain number. */
static bool take_range(char ***words, bool may_be_bare, range *found) {
    double a, b;
    if (TAKE_WORD(words, "UNIF", "UNIFORM")) {
        if (!take_number(words, &a) || !take_number(words, &b) || a > b)
            return false;
        *found = (range){a, b, (a + b) / 2};
    } else if (TAKE_WORD(words, "NORM", "NORMAL", "GAUSS", "GAUSSIAN")) {
        if (!take_number(words, &a) || !take_number(words, &b) || b < 0)
            return false;
        *found = (range){a - 6 * b, a + 6 * b, a};
    } else if (TAKE_WORD(words, "EXP", "EXPONENTIAL")) { /* Its parameter is the rate. */
        if (!take_number(words, &a) || a <= 0)
            return false;
        *found = (range){1e-3 / a, -log(1e-9) / a, 1 / a};
    } else {
        if (!(TAKE_WORD(words, "DET") || may_be_bare) || !take_number(words, &a))
            return false;
        *found = (range){a, a, a};
    }
    return true;
}

typedef struct {
    gg_profile profile;
    bool is_stochastic, loops, is_ever_on;
    double period_s, pause_s;
    double mean_span_s;
} reading;

/* These return the line's fault, or NULL. */
static const char *read_event(reading *so_far, char **words) {
    gg_profile *profile = &so_far->profile;
    range time_s, value;
    if (!take_range(&words, !so_far->is_stochastic, &time_s) || !take_range(&words, !so_far->is_stochastic, &value) ||
        (*words && **words != '#'))
        return so_far->is_stochastic ? "is not two laws, such as \"DET 2.5 UNIF 1e5 2e5\""
                                     : "is not a time and a value, such as \"2.5 1\"";
    if (time_s.low < 0 || value.low < 0)
        return "can give a negative number, on which SimGrid aborts; a NORM needs a mean of at least 6 deviations";
    if (!so_far->is_stochastic && time_s.high < profile->span_s)
        return "has an earlier time than the line before it";
    profile->span_s = time_s.high + (so_far->is_stochastic ? profile->span_s : 0);
    so_far->mean_span_s = time_s.mean + (so_far->is_stochastic ? so_far->mean_span_s : 0);
    profile->least = fmin(profile->least, value.low);
    profile->gone_s = value.high > 0 ? INFINITY : fmin(profile->gone_s, profile->span_s);
    so_far->is_ever_on |= value.high > 0;
    return NULL;
}

static char **split_words(const char *line) {
    char **words = g_strsplit_set(line, " \t", -1), **kept = words;
    for (char **word = words; *word; word++)
        if (**word)
            *kept++ = *word;
        else
            g_free(*word);
    *kept = NULL;
    return words;
}

static const char *read_line(reading *so_far, const char *line) {
    if (!*line || *line == '#' || *line == '%')
        return NULL;
    g_auto(GStrv) all = split_words(line);
    char **words = all;
    double *length_s = TAKE_WORD(&words, "PERIODICITY") ? &so_far->period_s
                       : TAKE_WORD(&words, "LOOPAFTER") ? &so_far->pause_s
                                                        : NULL;
    if (length_s) {
        so_far->loops = true;
        return take_number(&words, length_s) ? NULL : "needs a number of seconds";
    }
    if (!TAKE_WORD(&words, "STOCHASTIC"))
        return read_event(so_far, words);
    so_far->is_stochastic = true;
    so_far->loops |= TAKE_WORD(&words, "LOOP");
    return NULL;
}

gg_profile gg_profile_read(const char *text, double period_s) {
    reading so_far = {{.least = INFINITY, .gone_s = INFINITY}, .loops = period_s > 0, .period_s = period_s};
    gg_profile *profile = &so_far.profile;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        profile->fault = read_line(&so_far, g_strstrip(lines[i]));
        if (profile->fault)
            return (gg_profile){.fault = profile->fault, .fault_line = i + 1};
    }
    if (!so_far.loops || isinf(profile->least))
        return *profile;
    if (fmax(so_far.mean_span_s + so_far.pause_s, so_far.period_s) < 1e-7)
        profile->fault = "repeats in under 100ns, so that the clock would never move on; make its pauses longer";
    profile->span_s = fmax(profile->span_s + so_far.pause_s, so_far.period_s);
    if (so_far.is_ever_on)
        profile->gone_s = INFINITY;
    return *profile;
}
