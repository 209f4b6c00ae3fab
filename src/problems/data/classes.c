#include "problems/data/classes.h"

#include "base/units.h"

/* A label is a number, or else a word. */
typedef struct label {
    double number;
    const char *word;
} label;

static bool same_label(label a, label b) {
    return a.word && b.word ? g_ascii_strcasecmp(a.word, b.word) == 0 : !a.word && !b.word && a.number == b.number;
}

static const char *label_text(gg_arena *arena, label of) {
    return gg_arena_printf(arena, "%.60s", of.word ? of.word : gg_number_text(of.number).text);
}

static bool choose_positive(gg_setup *setup, gg_arena *arena, const gg_examples *data, label *positive) {
    const char *const *words = data->label_words;
    label first = {data->labels[0], words[0]}, second = first;
    for (int r = 0; r < data->rows; r++) {
        label own = {data->labels[r], words[r]};
        if (same_label(first, second))
            second = own;
        else if (!same_label(own, first) && !same_label(own, second))
            return gg_setup_reject(setup, "path",
                                   "the labels have more than two classes (%s, %s, %s); name the one to tell from the "
                                   "rest with problem.positive, or another column with problem.label",
                                   label_text(arena, first), label_text(arena, second), label_text(arena, own));
    }
    bool worded = first.word || second.word;
    *positive = (worded ? g_ascii_strcasecmp(label_text(arena, first), label_text(arena, second)) > 0
                        : first.number > second.number)
                    ? first
                    : second;
    if (worded)
        gg_setup_note(setup, "the positive class is \"%s\"; problem.positive chooses another",
                      label_text(arena, *positive));
    return true;
}

bool gg_examples_sign_labels(gg_setup *setup, const char *chosen, gg_examples *data) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    const char *const *words = data->label_words;
    label positive = {0, NULL};
    if (!chosen && !choose_positive(setup, arena, data, &positive))
        return false;
    if (chosen && !gg_number_parse(chosen, &positive.number))
        positive.word = chosen;
    int count = 0;
    for (int r = 0; r < data->rows; r++) {
        data->labels[r] = same_label((label){data->labels[r], words[r]}, positive) ? 1 : -1;
        count += data->labels[r] > 0;
    }
    return (count > 0 && count < data->rows) ||
           gg_setup_reject(setup, chosen ? "positive" : "path",
                           "%s row has the label %s; classification needs two classes", count ? "every" : "no",
                           label_text(arena, positive));
}
