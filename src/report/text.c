#include "report/text.h"

#include <math.h>
#include <string.h>

gg_text gg_brief(double value, gg_key_type type) {
    gg_text out;
    bool plain = type == GG_KEY_REAL;
    g_ascii_formatd(out.text, sizeof out.text, plain && fabs(value) >= 100 && fabs(value) < 1e7 ? "%.0f" : "%.3g",
                    value);
    return plain ? out : gg_quantity_text(g_ascii_strtod(out.text, NULL), type);
}

gg_key_type gg_unit_type(const char *unit) {
    return strcmp(unit, "s") == 0     ? GG_KEY_TIME
           : strcmp(unit, "B") == 0   ? GG_KEY_SIZE
           : strcmp(unit, "B/s") == 0 ? GG_KEY_BANDWIDTH
                                      : GG_KEY_REAL;
}

const char *gg_printable(gg_arena *arena, const char *text) {
    if (!text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        bool outside_xml = character == 0xFFFE || character == 0xFFFF;
        g_string_append_unichar(line, g_unichar_iscntrl(character) || outside_xml ? ' ' : character);
    }
    return gg_arena_printf(arena, "%s", line->str);
}

const char *gg_shortened(gg_arena *arena, const char *text, int characters) {
    return gg_shortened_among(arena, text, NULL, 0, characters);
}

static bool fits_another(const char *text, size_t head_bytes, const char *tail, const char *const *others, int count) {
    for (int i = 0; i < count; i++)
        if (strncmp(others[i], text, head_bytes) == 0 && g_str_has_suffix(others[i] + head_bytes, tail) &&
            strcmp(others[i], text) != 0)
            return true;
    return false;
}

const char *gg_shortened_among(gg_arena *arena, const char *text, const char *const *others, int count,
                               int characters) {
    const glong length = g_utf8_strlen(text, -1);
    for (glong kept = characters - 1; kept + 1 < length; kept += kept / 4 + 1)
        for (glong step = 0; step <= kept; step++) {
            /* The cut moves outwards from the middle, to the left and to the right in turn. */
            glong head = (kept + 1) / 2 + (step % 2 ? -(step + 1) / 2 : step / 2);
            size_t head_bytes = (size_t)(g_utf8_offset_to_pointer(text, head) - text);
            const char *tail = g_utf8_offset_to_pointer(text, length - (kept - head));
            /* A cut within a word may leave a single letter to tell two names apart, so it takes whole words. */
            size_t word_start = head_bytes;
            while (word_start > 0 && text[word_start] != ' ')
                word_start--;
            if (count && word_start > 0 && strchr(tail, ' ')) {
                head_bytes = word_start;
                tail = strchr(tail, ' ');
            }
            if (!fits_another(text, head_bytes, tail, others, count))
                return gg_arena_printf(arena, "%.*s…%s", (int)head_bytes, text, tail);
        }
    return text;
}

const char *gg_listed(gg_arena *arena, const char *const *names, int count, int most, const char *conjunction) {
    GString *text = gg_arena_string(arena);
    for (int i = 0; i < MIN(count, most); i++)
        g_string_append_printf(text, "%s%s",
                               i == 0          ? ""
                               : i + 1 < count ? ", "
                                               : gg_arena_printf(arena, " %s ", conjunction),
                               names[i]);
    if (count > most)
        g_string_append_printf(text, " %s %d more", conjunction, count - most);
    return text->str;
}

const char *gg_counted(gg_arena *arena, int count, const char *noun) {
    return gg_arena_printf(arena, "%d %s%s", count, noun, count == 1 ? "" : "s");
}

const char *gg_capitalised(gg_arena *arena, const char *text) {
    char *copy = gg_arena_printf(arena, "%s", text);
    *copy = g_ascii_toupper(*copy);
    return copy;
}

const char *gg_in_words(gg_arena *arena, const char *key, bool capital) {
    static const struct {
        const char *pattern, *words;
    } phrases[] = {{"network.loss", "share of messages lost"},
                   {"network.burst", "mean length of a burst of losses"},
                   {"network.latency", "link latency"},
                   {"network.bandwidth", "link bandwidth"},
                   {"network.message_size", "message size"},
                   {"network.model_size", "model size"},
                   {"compute.time", "compute time per round"},
                   {"topology.agents", "number of agents"},
                   {"topology.probability", "probability of an edge"},
                   {"algorithm.step", "step size"},
                   {"algorithm.edge_factor", "edge factor"},
                   {"schedule.timeout", "timeout"},
                   {"stop.error", "target error"},
                   {"stop.rounds", "round limit"},
                   {"stop.time", "time limit"},
                   {"faults.*.mttf", "mean time to failure"},
                   {"faults.*.mttr", "mean time to repair"},
                   {"faults.*.from", "start of the fault"},
                   {"faults.*.until", "end of the fault"},
                   {"energy_j", "energy (J)"}};
    const char *words = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(phrases) && !words; i++)
        words = g_pattern_match_simple(phrases[i].pattern, key) ? phrases[i].words : NULL;
    int length = (int)(strlen(key) - (g_str_has_suffix(key, ".kind") ? strlen(".kind") : 0));
    words = words ? words : g_strdelimit(gg_arena_printf(arena, "%.*s", length, key), "._", ' ');
    return capital ? gg_capitalised(arena, words) : words;
}

double gg_text_width_em(const char *text) {
    double width = 0;
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        width += character >= 0x2000 || strchr("mwMW@%", *c) ? 1.0
                 : g_unichar_isupper(character)              ? 0.76
                 : strchr(" iljtfr.,:;'()-", *c)             ? 0.38
                                                             : 0.64;
    }
    return width;
}

static void free_string(void *string) {
    g_string_free(string, TRUE);
}

GString *gg_arena_string(gg_arena *arena) {
    return gg_arena_keep(arena, g_string_new(NULL), free_string);
}

GPtrArray *gg_arena_list(gg_arena *arena) {
    return gg_arena_keep(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}
